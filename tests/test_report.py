from pathlib import Path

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


def test_charts_draw_and_text_stays_text(corpus, visit, tmp_path):
    corpus.report("r.html", by="genre", title=HOSTILE)
    page = visit(tmp_path / "r.html")
    assert page.inner_text("h1") == HOSTILE
    assert HOSTILE in page.locator("h2").all_inner_texts()
    assert page.locator(".chart svg").count() == page.locator(".chart").count() >= 3
    assert "wolf" in page.locator("[data-spec=bursts]").first.text_content()


def test_a_failure_keeps_the_previous_report(corpus, write):
    old = write("r.html", "old")
    with pytest.raises(CorpusError, match="No document"):
        corpus.report(old, where="false")
    with pytest.raises(CorpusError, match="no folder"):
        corpus.report("missing/r.html")
    assert old.read_text() == "old"


def test_the_demo(cli, visit, tmp_path):
    assert cli("demo").returncode == 0
    assert "Abraham Lincoln" in visit(tmp_path / "demo.html").inner_text("main")
    assert Corpus("demo.duckdb").documents().height > 200
    assert not Path("corpus.duckdb").exists()


def test_the_demo_stays_out_of_a_users_corpus(corpus):
    with pytest.raises(CorpusError, match="other documents"):
        corpus.demo()
