"""Speeches, stage directions and verse in the formats that mark them."""

import json
import re
from collections import Counter

import pytest
import samples
from lxml import etree
from marked import Marked, parse, read

from corpusdb.readers.document import Document
from corpusdb.text.language import language
from corpusdb.text.parsing import to_frames

PERSONS = """<profileDesc><particDesc><listPerson>
<person xml:id="ann" sex="FEMALE" role="miller"><persName>Ann</persName><age>30</age></person>
<person xml:id="eve"><persName><forename>Eve</forename><surname>Lee</surname></persName>
  <sex value="F"/></person>
<person xml:id="s1" sex="1"><persName>Servant</persName></person>
<person xml:id="s2" sex="UNKNOWN"><persName>Servant</persName></person>
<personGrp xml:id="all" gender="MALE"><name>Carters</name></personGrp>
</listPerson></particDesc></profileDesc>"""


def tei(body, front="", **recipe):
    text = f"<teiHeader>{PERSONS}</teiHeader><text><front>{front}</front><body>{body}</body></text>"
    return Marked("a.xml", f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{text}</TEI>', **recipe)


def test_tei_speakers_come_from_the_header():
    who = ["#ann", "#eve", "#ann #eve", "#s1", "#s2", "#all", "#ann #s1"]
    play = tei("".join(f'<sp who="{each}"><speaker>X.</speaker><p>Yes</p></sp>' for each in who))
    assert [label for label, _ in play.spans("speech")] == [
        *("Ann", "Eve Lee", "Ann & Eve Lee", "Servant (s1)", "Servant (s2)", "Carters"),
        "Ann & Servant (s1)",
    ]
    assert play.attributes()[0] == {"id": "ann", "role": "miller", "age": "30", "sex": "female"}
    assert play.attributes()[2] == {"sex": "female"}
    sexes = [each.get("sex") for each in play.attributes()]
    assert sexes == ["female", "female", "female", "male", None, "male", None]


@pytest.mark.parametrize(
    ("speech", "name"),
    [
        ('<sp who="#tom">', "Tom"),
        ('<sp who="#x"><speaker>Carter.</speaker>', "Carter"),
        ('<sp who="#x">', "x"),
        ("<sp><speaker>ANN.</speaker>", "Ann"),
        ("<sp><speaker>LÉANDRE, à part.</speaker>", "LÉANDRE"),
        ("<sp><speaker>LE COMTE bas à Léandre</speaker>", "LE COMTE"),
        ("<sp><speaker>Der Wirt (leise):</speaker>", "Der Wirt"),
        ("<sp><speaker>Max <stage>aside</stage></speaker>", "Max"),
        ("<sp><speaker>[??].</speaker>", None),
        ("<sp>", None),
    ],
)
def test_tei_speakers_who_are_not_in_the_header(speech, name):
    cast = '<castList><castItem><role xml:id="tom">Tom,</role> a carter</castItem></castList>'
    assert tei(f"{speech}<p>Yes.</p></sp>", cast).spans("speech") == [(name, "Yes")]


def test_nested_speeches_neither_overlap_nor_share_a_sentence():
    play = tei('<sp who="#ann"><p>He said</p><sp who="#eve"><p>go on</p></sp><p>and left.</p></sp>')
    assert play.spans("speech") == [("Ann", "He said"), ("Eve Lee", "go on"), ("Ann", "and left")]
    assert play.frames.sentences["text"].to_list() == ["He said", "go on", "and left."]


@pytest.mark.parametrize("word", ["{}", '<w lemma="x">{}</w>'])
def test_tei_lines_and_directions_keep_their_places(word):
    body = """<div type="scene"><head>The long first <stage>Night</stage> scene</head>
    <sp who="#ann"><speaker>Ann</speaker><l>[Cafe\u0301] [ﬁﬂﬃ] <stage>sits</stage> [doors]</l>
    <p>[Plain] [prose].</p><lg><l>[Sing] [on].</l><l/><l>[Again]</l></lg></sp>
    <u who="#eve">[Well]—<stage>low</stage>[no]</u><stage>Both go.</stage></div>"""
    play = tei(re.sub(r"\[(.*?)\]", lambda found: word.format(found[1]), body))
    assert play.lines == ["Café fiflffi doors", "Sing on", "Again"]
    assert play.directions == [
        ("Night", "Café"),
        ("sits", "doors"),
        ("low", "no"),
        ("Both go.", None),
    ]
    assert play.spans("speech")[1] == ("Eve Lee", "Well no")


def test_a_direction_keeps_its_place_when_broken_words_are_mended():
    play = tei("<sp><p>Wun-<lb/>der wun-<lb/>der wun-<lb/>der <stage>ab</stage> a b c</p></sp>")
    assert play.directions == [("ab", "a")]


def _counted_in_xml(path):
    """Words by speaker and by sex, without our reader. Each speech is cut into words alone."""
    root = etree.parse(path)
    persons = {p.xpath("string(@xml:id)"): p for p in root.iter("{*}person", "{*}personGrp")}
    etree.strip_elements(root, "{*}speaker", "{*}stage", "{*}note", "{*}front", with_tail=False)
    for block in root.iter("{*}l", "{*}p", "{*}lb"):
        block.tail = f" {block.tail or ''}"
    speeches = [(each, "".join(each.itertext())) for each in root.find(".//{*}body").iter("{*}sp")]
    speeches = [(each, text) for each, text in speeches if re.search(r"\w", text)]
    texts = [Document([" ".join(text.split())]) for _, text in speeches]
    sizes = to_frames(texts, language("en"), "none").documents["words"]
    counts = Counter()
    for (speech, _), size in zip(speeches, sizes, strict=True):
        ids = speech.get("who").replace("#", "").split()
        sexes = {persons[each].get("sex", "unknown").strip().lower() for each in ids}
        sex = sexes.pop() if len(sexes) == 1 else "unknown"
        counts[ids[0] if len(ids) == 1 else None, sex] += size
    return counts


@pytest.mark.parametrize(
    ("pattern", "women"),
    [
        ("racine/*.xml", 0.41),
        ("formats/tei-drama/lessing*", 0.29),
        ("formats/tei-drama/a-mid*", 0.31),
    ],
)
def test_words_by_speaker_and_sex_equal_a_count_from_the_xml(data, pattern, women):
    by_sex = Counter()
    for path in data.glob(pattern):
        counts = Counter()
        speeches = parse(read(path.name, path.read_bytes())).spans.filter(kind="speech")
        for _, _, first, last, _, attributes in speeches.rows():
            own = json.loads(attributes or "{}")
            counts[own.get("id"), own.get("sex", "unknown")] += last - first + 1
            by_sex[own.get("sex")] += last - first + 1
        assert counts == _counted_in_xml(path), path.name
    # Of those whose sex is known.
    assert by_sex["female"] / (by_sex["female"] + by_sex["male"]) == pytest.approx(women, abs=0.01)


def test_epub_plays_name_speakers_in_table_cells():
    rows = """<tr><td/><td><i epub:type="z3998:stage-direction">Enter Ann.</i></td></tr>
    <tr><td epub:type="z3998:persona" rowspan="2">Ann</td><td>Who?</td></tr><tr><td>You?</td></tr>
    <tr><td epub:type="z3998:persona">Tom<br/>Eve</td><td epub:type="z3998:verse">
    <p><span>We come</span><br/><span>and go.</span></p></td></tr>"""
    play = Marked("a.epub", samples.epub({"a.xhtml": f"<table>{rows}</table><p>Notice</p>"}))
    assert play.spans("speech") == [("Ann", "Who"), ("Ann", "You"), ("Tom & Eve", "We come and go")]
    assert play.directions == [("Enter Ann.", "Who")]
    assert play.lines == ["We come", "and go"]


@pytest.mark.parametrize("cells", ["", "\tNN\tx"])
def test_vertical_speeches(cells):
    speeches = [
        '<speech id="u1" date="2020" speaker_id="a" speaker_name="Lee" speaker_gender="F" speaker_party="-">',
        '<speech id="u2" speaker_id="b" speaker_name="Lee" speaker_gender="M" speaker_party="Red">',
        '<speaker who="Dr. Ann" name="Ann" role="mp">',
        '<speaker who="Ann" name="Ann" type="interjection">',
        '<u who="#tom #eve">',
        "<sp>",
    ]
    text = "".join(
        f"{tag}\n<s>\nword{number}{cells}\n</s>\n</{tag[1:].split()[0].rstrip('>')}>\nrest{cells}\n"
        for number, tag in enumerate(speeches)
    )
    debate = Marked("a.vrt", text)
    names = ["Lee (a)", "Lee (b)", "Ann", None, "tom & eve", None]
    assert debate.spans("speech") == [(name, f"word{n}") for n, name in enumerate(names)]
    assert debate.attributes()[1:4] == [
        {"id": "b", "gender": "M", "sex": "male", "party": "Red"},
        {"role": "mp"},
        {"type": "interjection"},
    ]
    assert not any(name.startswith("speaker") for name in debate.documents[0].metadata)


def test_conllu_speaker_comments():
    comments = [
        "# newdoc\n# newpar\n# speaker = Ann\n",
        "# speaker = Ann\n",
        "# speaker_id = t1\n# speaker_sex = m\n",
        "",
        "# speaker = Ann\n",
        "# newdoc\n# speaker = Ann\n",
    ]
    text = "".join(f"{each}1\tw{n}\tw\tX\t_\t_\t_\t_\t_\t_\n\n" for n, each in enumerate(comments))
    talk = Marked("a.conllu", text)
    assert talk.spans("speech") == [("Ann", "w0 w1"), ("t1", "w2"), ("Ann", "w4"), ("Ann", "w5")]
    assert talk.attributes()[1] == {"id": "t1", "sex": "male"}


def _cues(lines):
    return "WEBVTT\n\n" + "".join(
        f"00:{n:02}.000 --> 00:{n:02}.900\n{x}\n\n" for n, x in enumerate(lines)
    )


def test_subtitle_voices():
    film = Marked("a.vtt", _cues(["Night.", "<v Ann>Who is", "there?", "<v.loud Tom>I.</v>"]))
    assert film.spans("speech") == [("Ann", "Who is there"), ("Tom", "I")]


def test_subtitle_prefixes():
    film = Marked("a.vtt", _cues([*["ANN: Who is", "there?\n- TOM: I."] * 3, "- And I."]))
    assert film.spans("speech") == [*[("ANN", "Who is there"), ("TOM", "I")] * 3, (None, "And I")]
    assert film.documents[0].paragraphs[0] == "Who is there?"
