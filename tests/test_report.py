from pathlib import Path

import polars as pl
import pytest
from helpers import story

from corpusdb import Corpus, CorpusError

HOSTILE = "</script><script>alert(1)</script><img src=x onerror=alert(2)>"


@pytest.fixture
def corpus(corpus, write):
    write("t/<b>one.txt", story(planted={"wolf": [1, *range(100, 170), 590]}))
    write("t/two.txt", "The end.")
    write("t/metadata.csv", f"file,title,genre\n<b>one,{HOSTILE},{HOSTILE}\ntwo,Two,")
    corpus.ingest("t")
    return corpus


def test_charts_draw_and_text_stays_text(corpus, write, visit, tmp_path):
    hostile = f" The wolf saw {HOSTILE} and the lamp."
    write(
        "t/three.txt", story(2500, {"wolf": range(50, 400), "owl": range(900, 990)}) + hostile * 9
    )
    corpus.ingest("t")
    corpus.report("r.html", by="genre", title=HOSTILE)
    page = visit(tmp_path / "r.html")
    assert page.inner_text("h1") == HOSTILE
    assert HOSTILE in page.locator("h2").all_inner_texts()
    assert HOSTILE in page.text_content(".findings blockquote:has-text('alert(2)')")
    assert page.locator(".chart svg").count() == page.locator(".chart").count() >= 10
    assert not page.locator("main img").count()
    assert "too short to be cut into segments" in page.inner_text("main")
    page.locator("[data-spec=map] .role-mark.mark-symbol path").first.hover(force=True)
    assert "document" in page.inner_text("#vg-tooltip-element")


def test_the_report_of_the_twelve_books(books, visit, tmp_path):
    assert books.report("r.html", by="genre")["bytes"][0] < 5e6
    runs = books.sql("SELECT max(run) FROM runs").item()
    books.report("r.html", by="genre")
    assert books.sql("SELECT max(run) FROM runs").item() == runs
    page = visit(tmp_path / "r.html", viewport={"width": 390, "height": 800}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.evaluate(
        "[...document.querySelectorAll('.chart')].every(c => c.querySelector('.role-mark *'))"
    )
    assert {
        "map",
        "tree",
        "shared",
        "key-words",
        "growth",
        "growth-z",
        "diversity",
        "rates",
    } <= set(page.evaluate("[...document.querySelectorAll('.chart')].map(c => c.dataset.spec)"))

    table = page.locator("figure:has(h3:text-is('Documents'))")
    table.get_by_role("button", name="words", exact=True).press("Enter")
    assert table.locator("tbody td").first.inner_text() == "tolstoy"
    table.get_by_role("searchbox").fill("DARWIN")
    with page.expect_download() as download:
        table.get_by_role("button", name="CSV").click()
    assert pl.read_csv(download.value.path())["name", "year"].rows() == [("darwin", 1859)]
    for kind, start in (("SVG", b"<svg"), ("PNG", b"\x89PNG")):
        with page.expect_download() as download:
            page.locator("figure:has([data-spec=map])").get_by_role("button", name=kind).click()
        assert Path(download.value.path()).read_bytes().startswith(start)

    page.locator("td a:text-is('whale')").click()
    assert page.locator("details[open] mark").first.inner_text().lower().startswith("whal")


def test_what_does_not_apply_says_why(corpus, write):
    corpus.ingest(write("fr.txt", "Le renard court dans la forêt."), language="fr")
    corpus.report("r.html", by="language")
    assert Path("r.html").read_text().count("mixes the languages en, fr") == 3
    corpus.report("r.html", doc="two")
    assert "nothing to compare" in Path("r.html").read_text()


def test_a_thousand_documents_are_summarised(corpus, write):
    rows = (f"{n},{1000 + n},p{n % 30},{story(12, seed=n)}" for n in range(1100))
    corpus.ingest(write("many.csv", "id,year,genre,text\n" + "\n".join(rows)))
    assert corpus.report("r.html", by="genre")["bytes"][0] < 3e6
    assert "12 of the 1,102 documents" in Path("r.html").read_text()


def test_a_folder_of_pages(corpus, visit, write, tmp_path):
    corpus.report("site", pages=True)
    page = visit(tmp_path / "site/index.html")
    page.click("td a:text-is('<b>one')")
    page.wait_for_selector("[data-spec=bursts] svg")
    corpus.remove("two")
    corpus.report("site", pages=True)
    assert not Path("site/document-2.html").exists()
    mine = write("site/notes.txt", "mine")
    with pytest.raises(CorpusError, match="did not write"):
        corpus.report("site", pages=True)
    assert mine.exists()


def test_a_failure_keeps_the_previous_report(corpus, write):
    old = write("r.html", "old")
    with pytest.raises(CorpusError, match="No document"):
        corpus.report(old, where="false")
    with pytest.raises(CorpusError, match="no folder"):
        corpus.report("missing/r.html")
    assert old.read_text() == "old"


def test_the_demo(cli, visit, tmp_path):
    assert cli("demo").returncode == 0
    text = visit(tmp_path / "demo.html").inner_text("main")
    assert all(each in text for each in ("Compared by party", "Compared by delivery", "Over time"))
    assert Corpus("demo.duckdb").documents().height > 200
    assert not Path("corpus.duckdb").exists()


def test_the_demo_stays_out_of_a_users_corpus(corpus):
    with pytest.raises(CorpusError, match="other documents"):
        corpus.demo()
