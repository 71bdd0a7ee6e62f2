"""HTML, EPUB, Markdown, DOCX, ODT and RTF, as their specifications define them."""

import pytest
import samples
from test_formats import read

from corpusdb import CorpusError


def paragraphs(name, data):
    [document] = read(name, data)
    return document.paragraphs


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<h3><button>How do I apply?</button></h3>", "How do I apply?"),
        ('king<sup><a href="#fn1">1</a></sup>, queen<a href="n.html#2">[2]</a>', "king, queen"),
        ("<fieldset><legend>Legend</legend>inside</fieldset>", "Legend|inside"),
        ("1<sup>st</sup> king<sup>2</sup> ri<wbr>ver", "1st king 2 river"),
        ("<label>Name</label><select><option>a<option>b</select>here", "Name here"),
        ('<a href="a">Home</a><a href="b">About</a>', "Home About"),
        ('<img alt="T">he mill<img alt="A wheel">turns', "The mill turns"),
        ('<p hidden>No<p hidden="until-found">Yes<p style="DISPLAY: none">No', "Yes"),
        ("<svg><title>A chart</title><text>One</text><text>two</text></svg>", "One two"),
        ("<p>Open <![CDATA[a < b]]> shut", "Open a < b shut"),
    ],
)
def test_html_elements(markup, text):
    assert paragraphs("a.html", markup) == text.split("|")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("drop-cap.docx", "Once upon a time."),
        ("text-box.docx", "The sentence goes on.|Box text."),
        ("hidden-text.docx", "Shown words."),
        ("cdata.epub", "Before inside cdata after.|One default"),
        ("not-linear.epub", "Main one.|Main two."),
        ("iso-8859-15.html", "Le cœur de sa sœur est une œuvre très chère."),
        ("mac-roman.html", "Il était une fois à la forêt un garçon très âgé."),
    ],
)
def test_awkward_files(data, name, text):
    assert paragraphs(name, (data / "faults" / name).read_bytes()) == text.split("|")


def test_a_translator_is_no_author(data):
    [document] = read("a.epub", (data / "faults/translator.epub").read_bytes())
    assert document.metadata["author"] == "Leo Tolstoy"


def test_epub_reads_the_fallback_of_a_foreign_page():
    package = (
        '<package><item id="a" href="a.json" media-type="application/json" fallback="b"/>'
        '<item id="b" href="b.xhtml" media-type="application/xhtml+xml"/><itemref idref="a"/></package>'
    )
    book = samples.epub({"b.xhtml": "<p>Text</p>"}, extra={"b/c.opf": package, "b/a.json": "{}"})
    assert paragraphs("a.epub", book) == ["Text"]


@pytest.mark.parametrize("tag", ["<title>", "<script>", "<select>", "<nav>", "<!--", "<name>"])
@pytest.mark.parametrize("before", ["", "Every page needs a "])
def test_markdown_may_mention_a_tag(before, tag):
    text = f"{before}{tag} element.\n\nMore *of* <b>it</b>."
    assert paragraphs("a.md", text) == [f"{before}{tag} element.", "More of it."]


def test_markdown_tells_mentioned_tags_from_markup():
    text = '<a name="top">Open with <nav> here.\n\nEnd with `</nav>`.<!-- Draft -->'
    assert paragraphs("a.md", text) == ["Open with <nav> here.", "End with </nav>."]


def test_markdown_lists_nest_to_a_stated_depth():
    def nested(depth):
        return "".join(f"{'  ' * level}- item\n" for level in range(depth)) + "\nEnd."

    assert paragraphs("a.md", nested(100)) == [*["item"] * 100, "End."]
    with pytest.raises(CorpusError, match="over 100 deep"):
        read("a.md", nested(150))


def test_markdown_keeps_a_long_table_row():
    assert paragraphs("a.md", "| a | b |\n|-|-|\n| c | d | *e* |") == ["a b", "c d e"]


@pytest.mark.parametrize(
    "top",
    [
        "---\n# Draft\ntitle: >\n  Mill:\n  a tale\nauthor:\n- Ann\n- name: Bob\ngenre: no\n---",
        "---\ntitle: Mill: a tale\nauthors: Ann; Bob\nGenre: 'no'\n---",
        '+++\ntitle = "Mill: a tale"\nauthors = ["Ann", "Bob"]\ngenre = "no"\n+++',
    ],
)
def test_front_matter(top):
    [document] = read("a.md", f"{top}\nText.")
    assert document.metadata == {"title": "Mill: a tale", "author": "Ann; Bob", "genre": "no"}
    assert document.paragraphs == ["Text."]


def test_front_matter_that_repeats_itself_is_refused():
    doubling = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
    with pytest.raises(CorpusError, match="front matter is over"):
        read("a.md", f"---\na0: &a0 {'ha' * 500}\n{doubling}---\nText.")


def test_prose_between_rules_is_no_front_matter():
    assert paragraphs("a.md", "---\nAn old tale\n---\nText.") == ["An old tale", "Text."]


def test_docx_styles_are_inherited():
    styles = (
        '<w:style w:styleId="a"><w:name w:val="heading 1"/></w:style>'
        '<w:style w:styleId="b"><w:name w:val="Mine"/><w:basedOn w:val="a"/></w:style>'
        '<w:style w:styleId="c"><w:basedOn w:val="c"/><w:rPr><w:vanish/></w:rPr></w:style>'
    )
    body = (
        '<w:p><w:pPr><w:pStyle w:val="b"/></w:pPr><w:r><w:t>Top</w:t></w:r></w:p>'
        '<w:p><w:r><w:rPr><w:rStyle w:val="c"/></w:rPr><w:t>No</w:t></w:r>'
        '<w:r><w:rPr><w:rStyle w:val="c"/><w:vanish w:val="0"/></w:rPr><w:t>Yes</w:t></w:r></w:p>'
    )
    [document] = read("a.docx", samples.docx(body, styles=styles))
    assert (document.paragraphs, document.headings) == (["Top", "Yes"], {0: "Top"})


def test_docx_rejoins_paragraphs_whose_end_was_deleted():
    cut = "<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr><w:r><w:t>{}</w:t></w:r></w:p>"
    body = cut.format("Mi") + cut.format("ll") + "<w:p><w:r><w:t>pond</w:t></w:r></w:p>"
    assert paragraphs("a.docx", samples.docx(body)) == ["Millpond"]


def test_odt():
    [document] = read(
        "a.odt",
        samples.odt(
            "<text:h>Top</text:h><text:p>A<text:s/>mi<draw:frame><draw:text-box><text:p>Box</text:p>"
            "</draw:text-box></draw:frame>ll<text:note><text:note-citation>1</text:note-citation>"
            "<text:note-body><text:p>A note</text:p></text:note-body></text:note>.</text:p>",
            meta="<dc:title>T</dc:title><meta:initial-creator>Ann</meta:initial-creator>",
        ),
    )
    assert (document.paragraphs, document.headings) == (["Top", "A mill.", "Box"], {0: "Top"})
    assert (document.metadata, document.left_out) == ({"title": "T", "author": "Ann"}, {"notes": 2})


def test_rtf():
    [document] = read(
        "a.rtf",
        samples.rtf(
            r"{\fonttbl{\f0 Times;}{\f1\fcharset204 Arial;}}{\stylesheet{\s1\b heading 1;}}"
            r"{\info{\title T}{\author Ann}{\author Bob}}\pard\s1 Top\par\pard\f0 Caf\'e9 {\f1\'e4\'e0} "
            r'{\field{\*\fldinst{HYPERLINK "a.html"}}{\fldrslt{\ul link}}} \u-10179?\u-8704?\line '
            r"\{x\}{\*\footnote\pard A note} {\pict\bin2 }}}\v no \v0 end\par a\cell b\cell\row"
            r"{\upr{?}{\*\ud{\u947?}}}{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt Box\par}}}"
        ),
    )
    assert document.paragraphs == ["Top", "Café да link 😀\n{x} end", "a", "b", "γ", "Box"]
    assert (document.metadata, document.headings) == ({"title": "T", "author": "Ann"}, {0: "Top"})
    assert document.left_out == {"notes": 2, "hidden text": 1}


def test_a_date_field_of_odt_is_text_and_a_comments_date_is_not():
    markup = (
        "<text:p>On <text:date>4 May</text:date><office:annotation><dc:creator>Ann</dc:creator>"
        "<dc:date>2001-05-04</dc:date><text:p>Why?</text:p></office:annotation> we met.</text:p>"
    )
    [document] = read("a.odt", samples.odt(markup))
    assert (document.paragraphs, document.left_out) == (["On 4 May we met."], {"comments": 1})


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"1{\super st} king{\super 12} queen\super 3\nosupersub s", "1st king 12 queen 3 s"),
        (r"a{\v\super 1} b", "a b"),
        (r"{\field{\*\fldinst{ EQ \\* jc0 \\o\\ad(\\s\\up 9(gloss),}{base)}}{\fldrslt}}", "base"),
        (r"a {\object{\*\objdata 01}{\result shown}}", "a shown"),
        (r"a{\*\do\dptxbx{\dptxbxtext box\par}} b", "a b|box"),
        (r"a{\shp{\shptxt box}{\shprslt{\*\do{\dptxbxtext box}}}} b", "a b|box"),
        (r"a\zwnj b {\NeXTGraphic c.png \width9}", "a\u200cb"),
    ],
)
def test_rtf_groups(source, text):
    assert paragraphs("a.rtf", samples.rtf(source)) == text.split("|")


def test_text_after_the_end_of_rtf_gets_a_warning():
    assert "closing brace" in read("a.rtf", samples.rtf("one") + samples.rtf("two"))[0].warning
    assert not read("a.rtf", samples.rtf("one") + b"\r\n\0")[0].warning


WRAPPED = "他们每天下午都在学校的图书\n馆里学习中国古代的历史和文\n学。"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.txt", WRAPPED.encode()),
        ("a.md", WRAPPED.encode()),
        ("a.html", f"<p>{WRAPPED}".replace("\n", "\n  ").encode()),
        ("a.xml", samples.tei(f"<p>{WRAPPED}</p>".replace("\n", "\n<lb/>"))),
    ],
)
def test_a_line_break_does_not_cut_a_chinese_word(name, data):
    assert paragraphs(name, data) == [WRAPPED.replace("\n", "")]


@pytest.mark.parametrize("text", ["床前明月光\n疑是地上霜", "他们 每天 下午 都 在 学校\n学习 历史"])
def test_chinese_verse_and_spaced_words_stay_apart(text):
    assert " ".join(paragraphs("a.txt", text.encode())).split() == text.split()


def test_a_short_turn_in_markdown_is_no_links_definition():
    text = "[Ann]: Yes.\n\n[Bob]: See [the map].\n\n[the map]: map.png\n[old]: https://example.org"
    assert paragraphs("a.md", text) == ["[Ann]: Yes.", "[Bob]: See the map."]


@pytest.mark.parametrize(
    "data",
    [
        samples.rtf(r"\b Yes."),
        b"1\r\n00:00:01,000 --> 00:00:02,000\r\nYes.",
        b"\xef\xbb\xbfWEBVTT\n\n00:01.000 --> 00:02.000\nYes.",
    ],
)
def test_rtf_and_subtitles_under_another_suffix(data):
    assert paragraphs("a.txt", data) == ["Yes."]
