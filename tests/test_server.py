import io
import shutil
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import httpx
import polars as pl
import pytest
from helpers import story

from benchmarks.serving import serving
from corpusdb import Corpus
from corpusdb.options import HTTP_COMMANDS
from corpusdb.server.guards import Access
from corpusdb.server.service import public_parameters
from corpusdb.server.views import VIEWS

HOSTILE = "<img src=x onerror=alert(1)>"
ENDLESS = "SELECT count(*) FROM range(1000000000000) t(i) WHERE i % 7 = hash(i)"


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    for number in range(3):
        text = story(1200, {"wolf": [1, *range(100, 190), 1200]}, seed=number)
        (folder / f"tale{number}.txt").write_text(f"{text} The wolf saw {HOSTILE}.")
    (folder / "metadata.csv").write_text(
        f"file,year,title,genre\ntale0,1,{HOSTILE},a\ntale1,2,,a\ntale2,3,,b"
    )
    corpus = Corpus(folder / "corpus.duckdb")
    corpus.ingest(folder)
    return corpus


@pytest.fixture(scope="module")
def client(stored):
    with serving(
        stored.path, "--sql-seconds", 2, "--sql-megabytes", 500, "--upload-megabytes", 1
    ) as opened:
        yield opened


def sql(client, query):
    return client.get("/api/sql", params={"query": query})


def address(client, path):
    return str(client.base_url.join(path))


ARGUMENTS = {
    "sql": {"query": "FROM documents ORDER BY name"},
    "search": {"query": "wolf", "sort": "left"},
    "collocates": {"word": "wolf"},
    "bursts": {"word": "wolf"},
    "keyness": {"target": "genre = 'a'"},
    "documents": {"doc": ["tale0", "tale2"], "where": "year > 0"},
}


# These need grammar and speakers, so their own tests serve other corpora.
@pytest.mark.parametrize("name", sorted(set(HTTP_COMMANDS) - {"sketch", "speakers"}))
def test_a_route_gives_its_commands_rows(client, stored, name):
    options = ARGUMENTS.get(name, {})
    response = client.get(f"/api/{name}", params=options)
    assert response.json()["rows"] == getattr(stored, name)(**options).head(1000).to_dicts()
    assert f"/api/{name}" in client.get("/openapi.json").json()["paths"]


def test_the_graphs_focus_is_split_at_commas(client):
    page = client.get("/graph", params={"focus": "wolf saw, wolf"}).text
    assert "focus=wolf+saw&amp;focus=wolf" in page.replace("%20", "+")
    assert ">wolf saw</text>" in page


@pytest.mark.parametrize(
    "path", ["/api/search?query=wolf", "/api/frequencies?ngram=2", "/api/sql?query=FROM range(95)"]
)
def test_paging(client, path):
    everything, rows, following = client.get(path).json()["rows"], [], path + "&limit=19"
    while following:
        page = client.get(following).json()
        rows, following = rows + page["rows"], page["next"]
    assert rows == everything
    assert pl.read_csv(client.get(path + "&format=csv").content).height == len(rows) > 19


@pytest.mark.parametrize(
    "path",
    [
        "/api/search",
        "/api/search?query=[",
        "/api/sql?query=SELEC",
        "/api/sql",
        "/api/growth?step=0",
        "/api/documents?by=nope",
        "/api/documents?limit=100001",
        "/api/segments?alpha=nan",
        "/api/search?query=wolf&query=road",
        "/search?query=wolf&query=road",
        "/api/nope",
        "/static/../pyproject.toml",
    ],
)
def test_errors_are_json(client, path):
    response = client.get(path)
    assert 400 <= response.status_code < 500
    assert response.json()["error"]


def test_no_option_names_a_file(client, tmp_path):
    names = {name for command in HTTP_COMMANDS for name in public_parameters(command)}
    assert not names & {
        "file",
        "series",
        "stopwords",
        "focus_file",
        "chart",
        "output",
        "db",
        "write",
    }
    assert client.get("/api/growth", params={"chart": str(tmp_path / "g.svg")}).status_code == 400
    assert not (tmp_path / "g.svg").exists()


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM _store.documents",
        "WITH x AS (DELETE FROM _store.documents RETURNING 1) SELECT 1",
        "WITH x AS (COPY (SELECT 1) TO '{folder}/out.csv') SELECT 1",
        "FROM read_text('{folder}/secret.txt')",
        "FROM read_blob('{database}')",
        "FROM glob('{folder}/*')",
        "ATTACH '{folder}/out.csv'",
        "LOAD fts",
        "SET enable_external_access = true",
        "CREATE TEMP VIEW documents AS SELECT 1",
        "SELECT 1; SELECT 2",
    ],
)
def test_sql_can_only_read_the_corpus(client, stored, write, tmp_path, query):
    write("secret.txt", "hidden words")
    query = query.format(folder=tmp_path, database=stored.path)
    for response in (
        sql(client, query),
        client.get("/api/documents", params={"where": f"EXISTS ({query})"}),
        client.get("/api/keyness", params={"target": f"EXISTS ({query})"}),
        client.get("/sql", params={"query": query}),
    ):
        assert response.status_code == 400
        assert "hidden words" not in response.text
    assert not (tmp_path / "out.csv").exists()
    assert stored.documents().height == 3


def test_a_runaway_is_stopped_while_others_are_answered(client):
    with ThreadPoolExecutor() as pool:
        runaways = [
            pool.submit(sql, client, ENDLESS),
            pool.submit(client.get, "/api/documents", params={"where": f"({ENDLESS}) > 0"}),
        ]
        answered = 0
        while not runaways[0].done():
            assert client.get("/api/search?query=wolf&limit=3").is_success
            answered += 1
    assert answered > 3
    assert all("time limit of 2 s" in each.result().json()["error"] for each in runaways)
    assert sql(client, "SELECT 1 AS n").json()["rows"] == [{"n": 1}]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT len(list(repeat('x', 100000) || i)) FROM range(40000) t(i)", "memory limit"),
        ("SELECT repeat('x', 100000) || i FROM range(600) t(i)", "limit of"),
        ("SELECT " + "1 + " * 6000 + "1", "characters"),
    ],
    ids=["memory", "result", "length"],
)
def test_other_limits(client, query, message):
    assert message in sql(client, query).json()["error"]
    assert len(sql(client, "FROM range(1000000000000)").json()["rows"]) == 1000


def test_a_runaway_makes_way_for_a_writer(stored, tmp_path, write, cli):
    shutil.copy(stored.path, "corpus.duckdb")
    with (
        serving(tmp_path / "corpus.duckdb", "--sql-seconds", 8) as client,
        ThreadPoolExecutor() as pool,
    ):
        sql(client, "SELECT 1")
        runaway = pool.submit(sql, client, ENDLESS)
        assert cli("remove", "tale0", CORPUSDB_WAIT="4").returncode == 0
        assert len(client.get("/api/documents").json()["rows"]) == 2
        assert "time limit" in runaway.result().json()["error"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "rebound.example"}, 400),
        ({"Host": "localhost.rebound.example:80"}, 400),
        ({"Host": "localhost:9"}, 200),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
    ],
)
def test_host_and_origin(client, headers, status):
    assert client.get("/api/documents", headers=headers).status_code == status


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "server.example"])
def test_other_addresses_need_a_token_and_do_not_write(host):
    access = Access(host, None, [], False, False, 1)
    assert len(access.token) > 20
    assert not access.writable
    assert not access.knows("rebound.example")
    assert Access(host, None, [], True, False, 1).writable


def test_a_proxy_does_not_pass_for_the_owner(client):
    assert client.get("/api/documents").is_success
    assert client.get("/api/documents", headers={"X-Forwarded-For": "127.0.0.1"}).status_code == 401


def test_the_token(stored):
    with serving(stored.path, "--allow-host", "corpus.example", "--token", "sesame") as client:
        for path in ("/", "/api/documents", "/openapi.json", "/api/documents?token=wrong"):
            assert client.get(path).status_code == 401
        assert client.get(
            "/api/documents", headers={"Authorization": "Bearer sesame", "Host": "corpus.example"}
        ).is_success
        assert (
            client.get("/search?query=wolf&token=sesame").headers["location"]
            == "/search?query=wolf"
        )
        assert client.get("/").is_success
        assert "sesame" not in str(dict(client.cookies))
        assert client.post("/api/upload?name=a.txt", content="The fox.").status_code == 403
        assert client.delete("/api/documents?name=tale0").status_code == 403


def test_uploads(client, stored):
    folder = Path(f"{stored.path}.uploads")

    def upload(name, content):
        return client.post("/api/upload", params={"name": name}, content=content)

    assert upload("big.txt", b"a " * 600_000).status_code == 413
    assert upload("big.txt", iter([b"a " * 300_000] * 2)).status_code == 413
    assert "empty" in upload("none.txt", b"").json()["error"]
    assert not list(folder.iterdir())
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as opened:
        opened.writestr("inside.txt", "The zipped fox.")
    assert upload("../../escape.txt", "The red fox.").json()["rows"][0]["status"] == "added"
    assert upload("set.zip", archive.getvalue()).is_success
    assert not list(stored.path.parent.parent.rglob("escape*"))
    assert client.delete("/api/documents?name=*").status_code == 404
    for name in ("escape", "inside"):
        assert client.delete("/api/documents", params={"name": name}).is_success
    assert not list(folder.iterdir())


def test_an_idle_server_lets_other_clients_in(client, stored):
    assert sql(client, "FROM documents").is_success
    assert client.get("/api/search?query=wolf").is_success
    time.sleep(1)
    with duckdb.connect(stored.path) as own:
        assert own.sql("SELECT count(*) FROM documents").fetchall() == [(3,)]


@pytest.mark.parametrize("path", VIEWS)
def test_pages_draw_and_text_stays_text(client, visit, path):
    query = "SELECT title FROM documents" if path == "/sql" else "wolf"
    options = httpx.QueryParams(query=query, word="wolf", by="title", sentence=1201)
    client.get(path, params=options)
    page = visit(address(client, f"{path}?{options}"))
    assert not page.locator("main img, .problem").count()
    for link in page.locator(".data a").all():
        assert client.get(link.get_attribute("href")).is_success
    assert client.get(path, params={"doc": HOSTILE}).text.count(HOSTILE) == 0


def test_a_visit_from_the_start(data, tmp_path, visit):
    with serving(tmp_path / "new.duckdb") as client:
        page = visit(address(client, "/"))
        assert "empty" in page.inner_text("h1")
        page.set_input_files("input[type=file]", data / "ogura/carroll.txt")
        page.wait_for_selector("td a:text-is('carroll')")
        page.click("header >> text=Search")
        page.fill("[name=query]", "cheshire cat")
        page.press("[name=query]", "Enter")
        page.locator(".concordance a").first.click()
        assert "Cheshire" in page.inner_text("#here")
        page.click("header >> text=Keywords")
        page.wait_for_selector("[data-spec=bursts] svg")
        page.click("header >> text=Graph")
        page.wait_for_selector(".node:has-text('Hatter')")
        page.click("header >> text=SQL")
        page.fill("textarea", "SELECT lemma, frequency FROM vocabulary WHERE lemma = 'dodo'")
        page.press("textarea", "Control+Enter")
        with page.expect_download() as download:
            page.click(".data >> text=CSV")
        assert pl.read_csv(download.value.path()).rows() == [("dodo", 13)]
        page.click("header >> text=Documents")
        page.evaluate("() => { window.confirm = () => true }")
        page.click("text=remove")
        page.wait_for_selector("h1:has-text('empty')")


def test_a_slow_page_shows_progress(client, visit):
    slow = "SELECT sleep_ms(1700) AS slept, 'finished' AS state"
    blocker = ThreadPoolExecutor(4)
    for _ in range(4):  # They take every worker, so the page has to queue as well.
        blocker.submit(sql, client, slow)
    page = visit(address(client, f"/sql?{httpx.QueryParams(query=slow)}"))
    assert page.locator("#waiting progress").count() == 1
    page.wait_for_selector("td:text-is('finished')")
    blocker.shutdown()


WHOLE = """
SELECT name FROM documents d
WHERE words != (SELECT count(*) FROM occurrences WHERE document = d.name)
   OR sentences != (SELECT count(*) FROM sentences WHERE document = d.name)
"""


def test_sixteen_clients_during_ingests(data, tmp_path, books, write):
    """For a minute the books are ingested and removed from the command line."""
    database, deadline = tmp_path / "busy.duckdb", time.monotonic() + 60
    Corpus(database).ingest(write("seed.txt", story(60, {"nature": [3]})))
    whole = dict(books.search("nature", count=True, by="name")["part", "hits"].rows()) | {"seed": 1}

    def ask(number):
        paths = [
            "/api/search?query=nature&count=true&by=name",
            "/api/search?query=of+the&limit=20",
            "/api/documents?where=words>0",
            "/api/profile?doc=seed",
            "/api/collocates?word=nature&limit=9",
            "/",
            "/search?query=nature",
        ]
        seen = set()
        with httpx.Client(base_url=client.base_url, timeout=60, trust_env=False) as own:
            for turn in range(number, number + 20_000):
                if time.monotonic() > deadline:
                    break
                response = sql(own, WHOLE) if turn % 23 == 0 else own.get(paths[turn % len(paths)])
                assert response.status_code == 200, response.text
                if turn % 23 == 0:
                    assert response.json()["rows"] == []
                elif turn % len(paths) == 0:
                    assert all(whole[row["part"]] == row["hits"] for row in response.json()["rows"])
                    seen.add(len(response.json()["rows"]))
        return seen

    with serving(database) as client, ThreadPoolExecutor(16) as pool:
        clients = [pool.submit(ask, number) for number in range(16)]
        while time.monotonic() < deadline:
            for command in (["ingest", data / "ogura"], ["remove", *books.documents()["name"]]):
                subprocess.run(
                    [sys.executable, "-m", "corpusdb", *command, "--db", database], check=True
                )
        assert {1, 13} <= set().union(*(each.result() for each in clients))
