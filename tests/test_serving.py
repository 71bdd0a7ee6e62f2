"""Who is let in, how uploads are named and erased, and that pages are slices of one result."""

import io
import os
import re
import signal
import socket
import subprocess
import sys
import threading
import time
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import polars as pl
import psutil
import pytest
import uvicorn
from helpers import story
from starlette.responses import HTMLResponse

from benchmarks.serving import serving
from corpusdb import Corpus
from corpusdb.server import logins
from corpusdb.server.guards import Access, Guards
from corpusdb.server.naming import ingest_upload
from corpusdb.server.peers import peer_user
from corpusdb.store.database import Database
from corpusdb.store.queries import rows_of


def test_the_user_of_a_connection_is_known_while_it_is_open():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = listener.getsockname()
        with socket.create_connection(server) as client:
            accepted, peer = listener.accept()
            assert peer_user(client.getsockname(), server) == os.geteuid()
        with accepted:
            assert peer_user(peer, server) is None
        assert peer_user(server, peer) in (None, os.geteuid())
        assert peer_user(server, server) is None


@contextmanager
def guarded():
    """The address and token of a page behind the default guards."""
    access = Access("127.0.0.1", None, [], False, False, 1)
    app = Guards(HTMLResponse("<link rel=icon href=data:,><h1>In</h1>"), access)
    server = uvicorn.Server(uvicorn.Config(app, lifespan="off", log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}", access.token
        finally:
            server.should_exit = True
            thread.join()


def test_other_users_need_the_token_and_cannot_use_anothers_cookie(monkeypatch):
    with guarded() as (address, token), httpx.Client(base_url=address, trust_env=False) as client:
        assert client.get("/").is_success
        assert not client.get(f"/?token={token}").cookies
        for user in (None, os.geteuid() + 1):
            monkeypatch.setattr(logins, "peer_user", lambda *_, user=user: user)
            for method in ("GET", "POST", "DELETE"):
                assert client.request(method, "/api/documents").status_code == 401
            assert client.get("/", headers={"Authorization": f"bearer {token}"}).is_success
            assert client.get(f"/?token={token}", follow_redirects=True).is_success


def test_a_browser_gets_no_cookie_where_its_user_is_unknown(monkeypatch, browser):
    monkeypatch.setattr(logins, "peer_user", lambda *_: None)
    with guarded() as (address, token), browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{address}/search?query=fox&token={token}")
        page.wait_for_selector("h1")
        assert page.url == f"{address}/search?query=fox"
        assert page.goto(f"{address}/read").ok
        assert page.evaluate("fetch('/api/documents').then((answer) => answer.ok)")
        assert not context.cookies()


def test_documents_keep_their_names_when_uploads_come(corpus, write):
    def upload(name, content):
        number = len(list(Path().glob("corpus.duckdb.uploads/*")))
        file = write(f"corpus.duckdb.uploads/{number:016}{Path(name).suffix}", content)
        ingest_upload(corpus, file, name)

    corpus.ingest(write("t/notes.txt", "One fox."), write("t/lost.txt", story(seed=1)))
    Path("t/lost.txt").unlink()
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as opened:
        opened.writestr("ann.txt", "Ann had a zip.")
        opened.writestr("ann (2).txt", "So had her twin sister.")
    upload("ann.txt", story())
    upload("bob.txt", story())
    upload("found.txt", story(seed=1))
    upload("notes.txt", "Two red foxes.")
    upload("notes.md", "Three big red foxes.")
    upload("set.zip", archive.getvalue())
    assert dict(corpus.documents()["name", "words"].rows()) == {
        "ann": 3000,
        "ann (2)": 5,
        "ann (3)": 4,
        "lost": 3000,
        "notes": 2,
        "notes (2)": 3,
        "notes (3)": 4,
    }


def test_an_upload_goes_with_any_of_its_documents(corpus):
    corpus.database.create()
    corpus.path.chmod(0o600)
    with serving(corpus.path) as client:
        for _ in range(2):
            client.post("/api/upload?name=t.csv", content="text\nA red fox.\nAn owl.\nA grey wolf.")
    assert corpus.documents()["name"].to_list() == ["t:1", "t:2", "t:3"]
    assert Path("corpus.duckdb.uploads").stat().st_mode & 0o777 == 0o700
    corpus.remove("t:2")
    assert not list(Path("corpus.duckdb.uploads").iterdir())
    assert corpus.documents()["name"].to_list() == ["t:1", "t:3"]


@pytest.fixture(scope="module")
def one_thread(tmp_path_factory):
    path = tmp_path_factory.mktemp("paged") / "c.duckdb"
    Corpus(path).database.create()
    ties = "CREATE TABLE t AS SELECT i, hash(i) % 3 AS tie, 'é' || i AS s FROM range(5000) r(i)"
    Corpus(path).sql(ties, write=True)
    return Database(path, threads=1)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT s, tie FROM t ORDER BY tie DESC",
        "SELECT s, tie, 'é;' FROM t ORDER BY -tie::INT; -- by ties;",
        "(SELECT s, tie FROM t ORDER BY tie DESC)",
        "SELECT s, tie FROM t ORDER BY tie DESC LIMIT 4000",
        "SELECT s, tie FROM t ORDER BY COLUMNS('tie') DESC",
        "WITH sorted AS (FROM t ORDER BY tie DESC) SELECT s, tie FROM sorted",
        "SELECT tie, s, s FROM t ORDER BY ALL DESC",
        "SELECT s, count(*) FROM t GROUP BY s",
        "SELECT s FROM t ORDER BY random()",
    ],
)
def test_pages_of_sql_are_slices_of_one_result(one_thread, query):
    with one_thread.read() as session:
        plain, whole = rows_of(session, query), rows_of(session, query, (10_000, 0))
        pages = [rows_of(session, query, (701, start)).head(700) for start in range(0, 5000, 700)]
    assert pl.concat(pages).equals(whole)
    assert Counter(whole.rows()) == Counter(plain.rows())
    assert "tie" not in whole.columns or whole["tie"].is_sorted(descending=True)


def test_pruning_spares_the_other_rows_of_a_deleted_upload(corpus, write):
    table = write(f"corpus.duckdb.uploads/{'a' * 16}.csv", "text\nA red fox.\nAn owl.\nA wolf.")
    ingest_upload(corpus, table, "t.csv")
    corpus.remove("t:2")
    write("b.txt", "Hello there.")
    corpus.ingest(".", prune=True)
    assert corpus.documents()["name"].to_list() == ["b", "t:1", "t:3"]


@contextmanager
def serving_script(write, last_lines):
    """Run a script that has no `__main__` guard, and give its process and a client."""
    script = write("script.py", f"import asyncio, corpusdb\nprint('ran', flush=True)\n{last_lines}")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, script], **pipes) as process:
        try:
            address, token = re.search(
                r"(http\S+)\?token=(\S+)", process.stderr.readline()
            ).groups()
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(base_url=address, headers=headers, timeout=60, trust_env=False) as c:
                yield process, c
        finally:
            process.kill()


SERVE = "corpusdb.Corpus().serve(port=0)"
IN_A_NOTEBOOK = f"async def cell(): {SERVE}\nasyncio.new_event_loop().run_until_complete(cell())"


@pytest.mark.parametrize("lines", [SERVE, IN_A_NOTEBOOK], ids=["script", "notebook"])
def test_python_serves_until_it_is_interrupted(write, lines):
    with serving_script(write, f"{lines}\nprint('went on')") as (process, client):
        assert client.post("/api/upload?name=a.txt", content="The red fox.").is_success
        rows = client.get("/api/sql", params={"query": "SELECT words FROM documents"}).json()
        assert rows["rows"] == [{"words": 3}]
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=8) == ("ran\nwent on\n", "")
        assert process.returncode == 0


def test_an_upload_ends_with_a_killed_server(corpus, write, monkeypatch):
    """The upload's process is held up in the middle of its work, as by a long book."""
    write(
        "site/sitecustomize.py",
        """
import sys, time
def hold_up(event, arguments):
    if event == "open" and ".uploads" in str(arguments[0]) and sys.argv[0] == "-c":
        open("reading", "w").close()
        time.sleep(60)
sys.addaudithook(hold_up)
""",
    )
    monkeypatch.setenv("PYTHONPATH", "site", prepend=os.pathsep)
    with ThreadPoolExecutor() as pool, serving_script(write, SERVE) as (process, client):
        upload = pool.submit(client.post, "/api/upload?name=a.txt", content="The red fox.")
        while not Path("reading").exists():
            assert not upload.done()
            time.sleep(0.01)
        assert len(psutil.Process(process.pid).children()) == 2
        process.kill()
        process.communicate(timeout=20)  # The children share this pipe, so they have ended too.
    assert corpus.documents().is_empty()
