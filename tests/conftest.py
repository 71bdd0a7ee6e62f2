import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from corpusdb import Corpus

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_sessionfinish(session):
    if hasattr(session.config, "workerinput"):  # Only the controller sees every test.
        return
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and os.environ.get("CORPUSDB_TEST_NO_SKIPS"):
        print(f"\n{len(skipped)} tests skipped, and CORPUSDB_TEST_NO_SKIPS is set.")
        session.exitstatus = 1


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CORPUSDB", raising=False)


@pytest.fixture(scope="session")
def data(request):
    folder = os.environ.get("CORPUSDB_TEST_DATA")
    if not folder:
        pytest.skip("needs real books: set CORPUSDB_TEST_DATA to their folder")
    return (request.config.invocation_params.dir / folder).resolve()


@pytest.fixture(scope="session")
def books(data, tmp_path_factory):
    """The 12 books of Ogura et al. Tests may analyse it, but not change its documents."""
    corpus = Corpus(tmp_path_factory.mktemp("books") / "books.duckdb")
    corpus.ingest(data / "ogura")
    return corpus


@pytest.fixture
def corpus(tmp_path):
    return Corpus(tmp_path / "corpus.duckdb")


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture
def cli():
    def run(*arguments, piped=None, **environment):
        done = subprocess.run(
            [sys.executable, "-m", "corpusdb", *map(str, arguments)],
            input=piped,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | environment,
            cwd=Path.cwd(),
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def browser():
    import shutil

    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=["--disable-background-networking"]
        )


@pytest.fixture
def visit(browser):
    """Opens a page and waits for its charts. The test fails on any console error or request."""
    problems, pages = [], []

    def open_page(target, **context):
        url = target.as_uri() if isinstance(target, Path) else target
        home = "/".join(url.split("/")[:3]) if url.startswith("http") else url.rpartition("/")[0]
        page = browser.new_page(**context)
        pages.append(page)
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda m: m.type in ("error", "warning") and problems.append(m.text))
        page.on("request", lambda r: r.url.startswith((home, "blob:")) or problems.append(r.url))
        page.goto(url)
        page.wait_for_function(
            "() => !document.querySelector('.chart:not([data-drawn])')", timeout=90_000
        )
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not problems


@pytest.fixture(scope="session")
def plays(data, tmp_path_factory):
    """Racine and Corneille, under the same terms as `books`."""
    corpus = Corpus(tmp_path_factory.mktemp("plays") / "plays.duckdb")
    corpus.ingest(data / "racine", data / "corneille")
    return corpus


def pytest_collection_modifyitems(items):
    """Start with the slowest files, so that no worker is left with one at the end."""
    slow = ("server", "faults", "histories", "search", "report", "ogura", "cluster", "selection")
    slow += ("spans", "discovery", "migration", "edit_histories")
    items.sort(key=lambda item: item.path.stem.removeprefix("test_") not in slow)
