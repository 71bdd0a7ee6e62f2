import polars as pl
import pytest
import samples
from helpers import column

from corpusdb.readers import formats

TEXTS = ["The mill turned in the wind all day.", "Nobody came to the door of the house."]


def read(name, data, **recipe):
    data = data.encode() if isinstance(data, str) else data
    return formats.read(data, {"reader": formats.kind_of(name), **recipe})


@pytest.mark.parametrize("suffix", samples.WRITERS)
def test_every_format_gives_the_same_sentences(corpus, write, suffix):
    corpus.ingest(write(f"t/a.{suffix}", samples.WRITERS[suffix](TEXTS)).parent)
    assert column(corpus, "SELECT text FROM sentences ORDER BY document, sentence") == TEXTS


def test_tei_gives_the_corrected_reading():
    body = (
        "<div><head>One</head><p>A <choice><sic>hosue</sic> <corr>house</corr></choice>"
        '<note>Not so.</note>, can\n<lb break="no"/>\ndle<lb/>light, caf&eacute;</p></div>'
    )
    header = (
        "<fileDesc><titleStmt><title>Light</title><author>Anonymous (1800-1850)</author></titleStmt>"
        "<publicationStmt><date>2020</date></publicationStmt>"
        "<sourceDesc><bibl><date>1840</date></bibl></sourceDesc></fileDesc>"
    )
    [document] = read("a.xml", samples.tei(body, header))
    assert document.paragraphs == ["One", "A house, candle light, café"]
    assert document.metadata == {"title": "Light", "author": "Anonymous", "year": "1840"}
    assert (document.headings, document.left_out) == ({0: "One"}, {"variants": 1, "notes": 2})


def test_a_play_is_its_spoken_text():
    speech = (
        "<sp><speaker>KING</speaker><l>Open the gate <stage>aside</stage></l><l>And go.</l></sp>"
    )
    scenes = "".join(f"<div><head>Scene {n}</head>{speech}</div>" for n in (1, 2))
    [document] = read("a.xml", samples.tei(f"<div><head>Act 1</head>{scenes}</div>"))
    assert document.paragraphs == ["Open the gate\nAnd go."] * 2
    assert document.headings == {0: "Act 1, Scene 1", 1: "Act 1, Scene 2"}


def test_html():
    [document] = read(
        "a.html",
        "<html lang=fr><title>Mill</title><script>var a</script><nav>Home</nav><main><h1>Top</h1>"
        "<p>Un<b>bro</b>ken<span class=pagenum>[3]</span> line<br>Next<p>More"
        "<table><tr><td>a<td>b</table></main><footer>Legal</footer></body></html><p>Late",
    )
    assert document.paragraphs == ["Top", "Unbroken line\nNext", "More", "a b", "Late"]
    assert document.metadata == {"title": "Mill", "language": "fr"}


def test_html_with_many_open_tags_loses_nothing():
    [document] = read("a.html", "<font>word " * 1000)
    assert document.paragraphs[0].split() == ["word"] * 1000


def test_epub_follows_its_spine():
    pages = {"nav.xhtml": "<p>Menu</p>", "z.xhtml": "<p>One</p>", "part%20two.xhtml": "<p>Two</p>"}
    [document] = read(
        "a.epub", samples.epub(pages, "<dc:title>T</dc:title><dc:date>2014</dc:date>")
    )
    assert (document.paragraphs, document.metadata) == (["One", "Two"], {"title": "T"})


def test_docx_accepts_tracked_changes():
    body = (
        '<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>Top</w:t></w:r></w:p>'
        "<w:p><w:r><w:t>Mi</w:t></w:r>\n<w:del><w:r><w:delText>x</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>ll</w:t><w:tab/><w:instrText>PAGE</w:instrText><w:t>pond</w:t></w:r></w:ins></w:p>"
    )
    [document] = read("a.docx", samples.docx(body))
    assert (document.paragraphs, document.headings) == (["Top", "Mill pond"], {0: "Top"})


def test_markdown():
    text = '---\ntitle: "Mill"\ndate: 1850-01-02\n---\n# Top\n\nA *big*\n[wheel](a.html).[^1]'
    [document] = read("a.md", text)
    assert document.paragraphs == ["Top", "A big wheel."]
    assert document.metadata == {"title": "Mill", "year": "1850", "date": "1850-01-02"}


def test_pdf_loses_running_heads_and_mends_words(corpus, write):
    ends = ["fell and the", "rose and the", "shone and the", "went out."]
    starts = ["The", "old", "red", "big"]
    pages = [
        [(760, "A Tale"), (700, f"{start} ~our by the lan-"), (686, f"tern {end}"), (40, 7 + n)]
        for n, (start, end) in enumerate(zip(starts, ends, strict=True))
    ]
    summary = corpus.ingest(write("a.pdf", samples.pdf(pages)))
    expected = [f"{a} flour by the lantern {b}" for a, b in zip(starts, ends, strict=True)]
    assert column(corpus, "SELECT text FROM sentences") == [" ".join(expected)]
    assert summary["left_out", "words_left_out"].rows() == [("running heads 12", 12)]


def test_pdf_keeps_a_chapter_heading_on_each_page():
    pages = [
        [(740, f"Chapter {n}"), (700, f"It was day {n}."), (686, f"Rain {n}.")] for n in (1, 2, 3)
    ]
    [document] = read("a.pdf", samples.pdf(pages))
    assert list(document.headings.values()) == ["Chapter 1", "Chapter 2", "Chapter 3"]


def test_real_files(corpus, data):
    summary = corpus.ingest(data / "formats", data / "ogura/carroll.txt")
    assert set(summary["status"]) == {"added"}
    alice = corpus.documents(doc=["carroll", "*alice*", "*Carroll"])["words"]
    assert alice.len() == 5
    assert alice.max() <= 1.02 * alice.min()
    assert not column(
        corpus,
        "SELECT text FROM sentences WHERE regexp_matches(text, "
        "'(?i)gutenberg|standard ebooks|small print|Ã[©¨¤¶¼]|[�\ufffe]')",
    )


def test_racine_is_as_long_as_labbe_counted(corpus, data):
    corpus.ingest(data / "racine")
    ours = dict(corpus.documents()["name", "words"].rows())
    paper = dict(pl.read_csv(data / "expected/labbe-racine.csv")["document", "words"].rows())
    assert ours == pytest.approx(paper, rel=0.03)
