"""TEI's elements, header and annotation, as its Guidelines define them."""

import pytest
import samples
from helpers import column
from test_formats import read

from corpusdb import CorpusError


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<w>Then</w><name><w>John</w></name><pc>,</pc><w>too</w>", "Then John, too"),
        ("<seg>order</seg><seg>The end.</seg><seg>No</seg>", "order The end. No"),
        ("<name>John</name>s w<seg>or</seg>d <hi>O</hi><hi>nce</hi>", "Johns word Once"),
        ("<forename>Ann</forename><surname>Lee</surname>", "Ann Lee"),
        ('<seg type="syll">ri</seg><seg type="syll">ver</seg>', "river"),
        ("<w>\n <m>un</m>\n <m>do</m>\n</w>", "undo"),
        ("yes<pause/>no<vocal><desc>coughs</desc></vocal>well", "yes no well"),
        ("“<quote>not</quote>”<bibl>Hamlet</bibl>", "“not” Hamlet"),
        ("<form><orth>cat</orth></form><sense><def>a pet</def></sense>", "cat a pet"),
        ("<app><rdgGrp><rdg>a</rdg><lem>the</lem></rdgGrp><rdg>one</rdg></app>", "the"),
        ("<app><rdgGrp><rdg>a</rdg><rdg>b</rdg></rdgGrp><rdg>c</rdg></app>", "a"),
        ("<app><lem>the</lem><wit>A B</wit><witDetail>torn</witDetail></app> sea", "the sea"),
        ("wunder-<lb/>\nschöner Ein-<lb/>und Aus¬\n<lb/>gang", "wunderschöner Ein- und Ausgang"),
        ("Wun-<lb/><fw>12</fw><pb/>der Nord-<lb/>Ost", "Wunder Nord-Ost"),
        ("well-known, well-<lb/>known", "well-known, well-known"),
        ('a-<lb break="yes"/>b', "a- b"),
        ("c<subst>\n<del>o</del>\n<add>a</add>\n</subst>t", "cat"),
        ("<restore><del>stet</del></restore> one<note>x</note>two", "stet one two"),
        ('<w join="right">do</w>\n<w>n’t</w>\n<pc join="left">!</pc>', "don’t!"),
        ("<ruby><rb>base</rb><rt>gloss</rt></ruby>", "base"),
    ],
)
def test_elements(markup, text):
    [document] = read("a.xml", samples.tei(f"<p>{markup}</p>"))
    assert document.paragraphs == [text]


@pytest.mark.parametrize(
    ("date", "year"),
    [
        ('<date when="-0429"/>', "-429"),
        ('<date notBefore="-0430" notAfter="-0425"/>', "-425"),
        ('<date when="0850-03"/>', "850"),
        ("<date>about 44 BC</date>", "-44"),
        ("Written in 1790", "1790"),
        ("", "1912"),
    ],
)
def test_the_year_is_the_works(date, year):
    edition = "<sourceDesc><bibl><date>1912</date></bibl></sourceDesc>"
    header = f"<fileDesc>{edition}</fileDesc><profileDesc><creation>{date}</creation></profileDesc>"
    assert read("a.xml", samples.tei("<p>A</p>", header))[0].metadata["year"] == year


@pytest.mark.parametrize(
    "author",
    [
        "<persName>Johann Wolfgang <surname>Goethe</surname></persName>",
        "Johann Wolfgang Goethe<idno>Q5879</idno>",
        "<idno>1</idno><name>Johann Wolfgang Goethe</name> (<date>1749-1832</date>)",
        "<forename>Johann</forename><forename>Wolfgang</forename><surname>Goethe</surname>",
        "Johann Wolfgang <persName>Goethe</persName><note>poet</note>",
    ],
)
def test_the_author_is_the_whole_name_alone(author):
    header = f"<fileDesc><titleStmt><author>{author}</author></titleStmt></fileDesc>"
    [document] = read("a.xml", samples.tei("<p>A</p>", header))
    assert document.metadata["author"] == "Johann Wolfgang Goethe"


def test_entities_of_the_file_and_of_html():
    prolog = '<!DOCTYPE TEI [<!ENTITY who "Ren&eacute;"><!ENTITY para "own">]>'
    data = samples.tei("<p>&who; caf&eacute; &para; <![CDATA[&eacute;]]></p>", prolog=prolog)
    assert read("a.xml", data)[0].paragraphs == ["René café own &eacute;"]


def test_a_documentary_transcription():
    lines = "<line>The old</line><line>mill</line>"
    [document] = read("a.xml", f"<TEI><sourceDoc><surface>{lines}</surface></sourceDoc></TEI>")
    assert document.paragraphs == ["The old mill"]


def test_a_corpus_of_includes():
    include = '<include xmlns="http://www.w3.org/2001/XInclude" href="a.xml"/>'
    with pytest.raises(CorpusError, match="Ingest their folder"):
        read("a.xml", f"<teiCorpus><teiHeader/>{include}</teiCorpus>")


def stored(corpus, write, body):
    corpus.ingest(write("a.xml", samples.tei(body)), language="en")
    words = corpus.sql("SELECT form, lemma, pos FROM occurrences ORDER BY position").rows()
    return column(corpus, "SELECT text FROM sentences ORDER BY sentence"), words


def test_own_lemmas_tags_and_sentences(corpus, write):
    sentences, words = stored(
        corpus,
        write,
        '<p><s><w lemma="See" pos="V">Saw</w><pc>.</pc><w norm="und">Vnd</w></s>'
        '<s><w lemma="x" msd="UPosTag=NOUN|Case=Nom">ﬁ<lb/>sh</w>'
        '<w>du<w lemma="de" pos="P"/><w lemma="le" pos="D"/></w>'
        '<w part="I" lemma="river">ri-</w> <w part="F">vers</w><pc>!</pc></s></p>',
    )
    assert sentences == ["Saw. Vnd", "fish du rivers!"]
    assert words == [
        ("Saw", "see", "V"),
        ("Vnd", "und", None),
        ("fish", "x", "NOUN"),
        ("de", "de", "P"),
        ("le", "le", "D"),
        ("rivers", "river", None),
    ]


def test_a_partly_annotated_file_loses_no_word(corpus, write):
    sentences, words = stored(
        corpus,
        write,
        '<div><head>The mills</head><p>It rained. <s>The <w lemma="own" pos="N">dogs</w> ran. '
        "Cats too</s>. They hid.<note>Not here.</note></p></div>"
        '<div><head>End</head><p>A <w lemma="good">well</w>-known tale. It ends.</p></div>',
    )
    expected = (
        "The mills|It rained.|The dogs ran. Cats too.|They hid.|End|A well-known tale.|It ends."
    )
    assert sentences == expected.split("|")
    forms = "The mills It rained The dogs ran Cats too They hid End A well known tale It ends"
    assert [form for form, _, _ in words] == forms.split()
    assert words[5:7] == [("dogs", "own", "N"), ("ran", "run", None)]
    assert column(corpus, "SELECT title FROM sections ORDER BY section") == ["The mills", "End"]


def test_sentences_without_lemmas(corpus, write):
    sentences, words = stored(corpus, write, "<p><s>The dogs ran. Yes</s><s>and hid</s></p>")
    assert (sentences, words[1]) == (["The dogs ran. Yes", "and hid"], ("dogs", "dog", None))


def test_words_as_txm_writes_them():
    markup = (
        '<p xmlns:t="http://textometrie.org/1.0"><s><w>\n<t:form>chats</t:form>\n'
        '<t:ana type="#frpos">NOM</t:ana>\n<t:ana type="#frlemma">chat</t:ana>\n</w></s></p>'
    )
    [sentence] = read("a.xml", samples.tei(markup))[0].sentences
    assert (sentence.text, sentence.words) == ("chats", [("chats", "chat", "NOM")])
