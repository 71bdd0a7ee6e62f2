"""Archives, downloads and bad files."""

import gzip
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import samples
from helpers import column, statuses

from corpusdb.ingest import mirror


def test_an_archive_is_a_folder(corpus, write):
    files = {"x/a.txt": "Red fox.", "x/b.txt": "Blue fox.", "x/metadata.csv": "file,year\na,1850"}
    write("t/books.zip", samples.zipped(files | {"__MACOSX/._a.txt": "junk"}))
    write("t/c.html.gz", gzip.compress(b"<p>Green fox.</p>"))
    corpus.ingest("t")
    assert set(corpus.documents()["name", "year"].rows()) == {("a", 1850), ("b", None), ("c", None)}
    del files["x/b.txt"]
    write("t/books.zip", samples.zipped(files | {"in.zip": samples.zipped({"d.txt": "Grey fox."})}))
    assert statuses(corpus.ingest("t/books.zip", prune=True)) == {
        "a.txt": "unchanged",
        "b.txt": "removed",
        "d.txt": "added",
    }


def test_members_stay_inside_their_archive(corpus, write, tmp_path):
    write("secret.txt", "Outside.")
    corpus.ingest(write("t/a.zip", samples.zipped({"../../secret.txt": "Inside."})))
    assert corpus.documents()["source"].to_list() == [str(tmp_path / "t/a.zip/secret.txt")]
    assert column(corpus, "SELECT text FROM sentences") == ["Inside."]


def test_our_own_reports_are_not_texts(corpus, write):
    write("t/a.txt", "A fox.")
    write("t/report.html", '<meta name="generator" content="corpusdb 1"><p>Keywords')
    assert statuses(corpus.ingest("t")) == {"a.txt": "added"}


def nested(levels):
    return samples.zipped({"in.zip": nested(levels - 1)} if levels else {"a.txt": "Deep."})


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"
DRM = {"META-INF/encryption.xml": '<e><CipherReference URI="b/a.xhtml"/></e>'}
FAR_CELL = '<row r="1000000"><c r="XFD1000000"><v>1</v></c></row>'
BAD = {
    "scan.pdf": (lambda: samples.pdf([[], []]), "OCR"),
    "locked.pdf": (lambda: samples.pdf([[(700, "Hidden.")]], LOCK), "encrypted"),
    "locked.docx": (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
    "locked.epub": (lambda: samples.epub({"a.xhtml": "x"}, extra=DRM), "encrypted"),
    "numbers.csv": (lambda: "a,b\n1,2", "--text-column"),
    "other.xml": (lambda: "<catalog>Words</catalog>", "<catalog>"),
    "outside.xml": (
        lambda: samples.tei(
            "<p>&x;</p>", prolog='<!DOCTYPE TEI [<!ENTITY x SYSTEM "t/good.txt">]>'
        ),
        "outside entities",
    ),
    "laughs.xml": (
        lambda: samples.tei("<p>&e10;</p>", prolog=f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{LAUGHS}]>'),
        "XML cannot be read",
    ),
    "deep.xml": (lambda: samples.tei("<div>" * 5000 + "</div>" * 5000), "depth"),
    "deep.html": (lambda: "<div>a" * 5000, "nested too deeply"),
    "deep.json": (lambda: "[" * 100_000, "nested too deeply"),
    "deep.zip": (lambda: nested(6), "nest more than"),
    "bomb.txt.gz": (lambda: gzip.compress(bytes(70 << 20), 1), "100 times"),
    "bomb.zip": (lambda: samples.zipped({"a.txt": bytes(70 << 20)}), "100 times"),
    "sparse.xlsx": (lambda: samples.xlsx([["text"]], FAR_CELL), "stray cells"),
    "broken.jsonl": (lambda: '{"text": "A."}\n{"text"', "line 2"),
    "broken.conllu": (lambda: "Just words.", "line 1"),
} | {
    f"cut.{suffix}": (lambda s=suffix: samples.WRITERS[s](["Some words."])[:60], "damaged")
    for suffix in ("pdf", "epub", "docx", "xlsx", "parquet", "zip")
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_named_and_the_others_go_in(corpus, write, name):
    content, cause = BAD[name]
    write("t/good.txt", "The fox ran.")
    write(f"t/{name}", content())
    [(file, note)] = corpus.ingest("t").filter(status="failed")["file", "note"].rows()
    assert name in file
    assert cause in note
    assert corpus.documents()["name"].to_list() == ["good"]


@pytest.fixture
def requests(monkeypatch, tmp_path):
    """The paths asked of a mirror that has book 1342, sends half of book 7 and stalls on book 8."""
    asked, finished = [], threading.Event()

    class Mirror(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            if "pg8." in self.path:
                finished.wait()
            elif self.path in ("/1/3/4/1342/1342-0.txt", "/cache/epub/7/pg7.txt"):
                self.send_response(200)
                self.send_header("Content-Length", "24" if "pg7." in self.path else "12")
                self.end_headers()
                self.wfile.write(b"The fox ran.")
            else:
                self.send_error(404)

    server = ThreadingHTTPServer(("127.0.0.1", 0), Mirror)
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    monkeypatch.setenv(mirror.VARIABLE, f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(mirror, "SILENCE_SECONDS", 1.0)
    yield asked
    finished.set()
    server.shutdown()
    server.server_close()


def test_a_book_is_fetched_once(corpus, requests):
    assert statuses(corpus.ingest("gutenberg:1342")) == {"pg1342.txt": "added"}
    assert statuses(corpus.ingest("gutenberg:1342")) == {"pg1342.txt": "unchanged"}
    assert requests == ["/cache/epub/1342/pg1342.txt", "/1/3/4/1342/1342-0.txt"]


@pytest.mark.parametrize(
    ("book", "cause"),
    [("9", "no plain text"), ("7", "cut short"), ("8", "timed out"), ("emma", "number")],
)
def test_a_failed_download_leaves_nothing(corpus, requests, tmp_path, book, cause):
    assert cause in corpus.ingest(f"gutenberg:{book}")["note"].item()
    assert not list(tmp_path.rglob("pg*.txt"))
