"""Whole names: their spans, their labels, and `correct`."""

import random
import re
import shutil
from dataclasses import replace
from itertools import pairwise

import pytest
from helpers import column
from marked import Marked

from corpusdb import Corpus
from corpusdb.readers.document import Document
from corpusdb.text import names
from corpusdb.text.language import language
from corpusdb.text.parsing import to_frames

# Brackets mark each mention. After a bar stands its label, where that is not its own text.
CASES = {
    "en": [
        "We met [Colonel Forster] and [Sir William Lucas] at the [Cape of Good Hope].",
        "They left [New York], and then the [United States], with [J. R. Hartley].",
        "Poor [Jane]! Nobody told [Jane] [Mr. Long] was here. On Monday [Jane]'s aunt came.",
        "CHAPTER IV. Then I cried, STOP THAT NOISE, and the Colonel said Yes, Sir, to Miss.",
        "We saw [Tom] and [Huck], [Ben], [Amy] and a Frenchman who spoke English.",
        "He saw a Sperm Whale. The Sperm Whale dived. A sperm whale is large.",
        "Here is [Mr. Darcy]. She saw [Darcy|Mr. Darcy] with [Miss Darcy] and [Mrs. Darcy].",
        "It was [Mr. Bennet], with [Mrs. Bennet], [Miss Bennet] and [Elizabeth Bennet]. "
        "So [Elizabeth|Elizabeth Bennet] sat down.",
        "She is [Lady Catherine de Bourgh]. We fear [Lady Catherine|Lady Catherine de Bourgh].",
        "I knew [Sherlock Holmes] when he was young. “Come,” said [Holmes|Sherlock Holmes]. "
        "Is [Mr. Holmes|Sherlock Holmes] in? A card read [HOLMES|Sherlock Holmes] and no more.",
        "Both [Ann Lee] and [Ann Hart] came, and then [Ann] left [York] for [New York].",
        "We saw [Mary Smith] as she left. Later [Mr. Smith] came to [St. Paul] with [Paul].",
        "They lived in [Greece], and wrote of [Classical Greece] and the several States.",
        "We met [Lord St. Simon] and [Lady St. Simon], and then [Vice President Biden].",
        "Then the [Hatter] sang. She told the [Hatter] so, and the [Hatter] wept.",
        "We saw [Fezziwig] dance with [Mrs. Fezziwig], and heard [Fezziwig] laugh.",
        "We saw [Mrs. Aouda], and " * 2 + "then [Aouda|Mrs. Aouda] left.",
        "We saw [James Gatz]. " * 4 + "Then came [Henry C. Gatz]. We let [Mr. Gatz] in.",
        "We met [Edgar Linton] and [Mrs. Linton]. " * 2 + "Where is [Mrs. Linton Heathcliff]?",
        "We left [Dulminster]. " * 6 + "He got [Dulminster Archdeaconry|Dulminster] at last.",
        "We saw [Scrooge]. " * 70
        + "We met [Mr. Scrooge|Scrooge]. " * 3
        + "It was [Ebenezer Scrooge|Scrooge], once [Master Scrooge].",
        "We saw [Edgar Linton] as he left, and called [Edgar|Edgar Linton]. " * 2
        + "Is [Mr. Edgar|Edgar Linton] in?",
        "We saw [Isabella Linton] as she left, and called [Isabella|Isabella Linton]. " * 2
        + "Is [Miss Isabella|Isabella Linton] in?",
        "We left [Wuthering Heights] at last. " * 4 + "We saw the [Heights] again. " * 3,
        "We saw the [Palace of Green Porcelain] and the [Ghost of Christmas Past]. " * 3,
        "She read [Thomas À Kempis] to us.",
    ],
    "fr": [
        "Il vit [M. de Rênal] et [madame de Rênal] à [Besançon].",
        "C'était [Phileas Fogg]. À [Londres], dit [Fogg|Phileas Fogg], Monsieur est servi.",
        "Il offense [Don_Diègue|Don Diègue], et méprise son roi.",
    ],
    "de": [
        "Da kam [Herr von Appiani] mit [Frau Samsa] in das Zimmer und hatte Angst.",
        "Der Vater gab [Gregor] Milch, und die Schwester sah [Gregors|Gregor] Zimmer in [Berlin].",
        "Er sah [Herrn Samsa|Herr Samsa], und dann kam [Herr Samsa].",
        "Dann ging [Herr Müller] mit der Frau nach Hause.",
        "Man sah [Emilia Galotti] und rief [Emilia|Emilia Galotti]. " * 2 + "Da kam [Galotti].",
    ],
    "af": ["Gister het ons [Anna Karenina] in [Kaapstad] gesien. Toe reën dit."],
}
MARK = re.compile(r"\[([^]|]+)\|?([^]]*)]")


def parse(code, *documents):
    texts = [Document(paragraphs) for paragraphs in documents]
    return to_frames(texts, language(code), "none")


def found(frames):
    spans = frames.spans.filter(kind="name")
    return spans["document", "first_position", "last_position", "label"].rows()


@pytest.mark.parametrize("code", CASES)
def test_mentions_and_their_labels(code):
    frames = parse(code, *([MARK.sub(r"\1", text)] for text in CASES[code]))
    spans = found(names.with_names(frames, language(code)))
    forms = frames.words["form"].gather(frames.occurrences["word"])
    for number, text in enumerate(CASES[code]):
        words = forms.filter(frames.occurrences["document"] == number).to_list()
        own = [
            (" ".join(words[first - 1 : last]).removesuffix("'s"), label)
            for document, first, last, label in spans
            if document == number
        ]
        marked = MARK.findall(text)
        assert own == [(n.replace(".", "").replace("_", " "), label or n) for n, label in marked]


def test_the_capitals_of_verse_are_no_names():
    lines = "".join(f"<l>{line}</l>" for line in ["We sang of Zephyrine and", "Thither flew"] * 3)
    data = (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body><lg>{lines}</lg></body></text></TEI>'
    )
    frames = names.with_names(Marked("a.xml", data).frames, language("en"))
    assert [label for *_, label in found(frames)] == ["Zephyrine"] * 3


def in_pieces(frames, document):
    """A document as the pieces of a large file, of three sentences each."""
    own = frames.occurrences.filter(document=document)
    for first in range(1, own["sentence"].max() + 1, 3):
        piece = own.filter(own["sentence"].is_between(first, first + 2))
        yield replace(frames, occurrences=piece, documents=frames.documents.clear())
    yield replace(frames, occurrences=own.clear())


@pytest.mark.parametrize("code", ["en", "de"])
def test_any_text_gives_the_same_ordered_spans_alone_in_a_batch_and_in_pieces(code, monkeypatch):
    for module in names, names.tokens:
        monkeypatch.setattr(module, "STRETCH", 50)
    words = (
        "Mr. Mrs. Miss Herr King Ann Lee Lee's Gregors Gregor LEE J. II de la of Cape New May the "
        "a said she he king and saw . . , “ ! 7 I"
    )
    choose, rules = random.Random(1), language(code)
    texts = [
        [" ".join(["so", *choose.choices(words.split(), k=choose.randrange(40))]) for _ in range(n)]
        for n in [1, 1, 2, 3, 6, 6]
    ]
    batch = parse(code, *texts)
    spans = found(names.with_names(batch, rules))
    assert len(spans) > 20
    for number in range(len(texts)):
        own = [span[1:] for span in spans if span[0] == number]
        pieces = names.with_names_across(in_pieces(batch, number), rules)
        assert [span[1:] for piece in pieces for span in found(piece)] == own
        sentence = batch.occurrences.filter(document=number)["sentence"]
        assert all(sentence[first - 1] == sentence[last - 1] for first, last, _ in own)
        assert all(a[1] < b[0] for a, b in pairwise(own))


BALL = (
    "At the ball Elizabeth met Mr. Darcy. “Come, Lizzy,” said Jane, “for Miss Bennet is tired.” "
    "Then Darcy bowed to Miss Bennet, and took Lizzy's hand. So Lizzy sat by Elizabeth."
)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("names")
    (folder / "t").mkdir()
    (folder / "t/ball.txt").write_text(BALL)
    (folder / "t/walk.txt").write_text("They walked with Lizzy and Miss Bennet.")
    Corpus(folder / "corpus.duckdb").ingest(folder / "t", language="en")
    return folder


@pytest.fixture
def corpus(built, tmp_path):
    shutil.copytree(built, tmp_path, dirs_exist_ok=True)
    with Corpus(threads=1) as corpus:
        yield corpus


def labels(corpus):
    query = "SELECT label FROM spans WHERE kind = 'name' ORDER BY document, first_position"
    return ", ".join(column(corpus, query))


def test_names_are_joined_parted_and_restored(corpus):
    before = corpus.sql("FROM spans ORDER BY ALL")
    corpus.frequencies(unit="term")
    corpus.correct("Lizzy", "Elizabeth")
    assert corpus.correct("Miss Bennet", "Jane", doc="ball").rows() == [("Miss Bennet", "jane", 2)]
    corpus.correct("Darcy", "Darcy")
    corpus.correct("Jane", "jane")  # Only a lemma.
    assert labels(corpus) == (
        "Elizabeth, Mr. Darcy, Elizabeth, Jane, Jane, Darcy, Jane, Elizabeth, Elizabeth, Elizabeth, "
        "Elizabeth, Miss Bennet"
    )
    assert ("Elizabeth", 6) in corpus.frequencies(unit="term")["term", "frequency"].rows()
    listed = corpus.sql("SELECT form, occurrences FROM corrections").rows()
    assert listed == [("Lizzy", 3), ("Miss Bennet", 2), ("Darcy", 2), ("Jane", 1)]
    corpus.correct("elizabeth", "Eliza")
    assert labels(corpus).count("Eliza,") == 6
    corpus.correct("Lizzy", "Elizabeth", undo=True)
    assert labels(corpus).count("Eliza,") == 2
    corpus.correct("*", undo=True)
    assert corpus.sql("FROM spans ORDER BY ALL").equals(before)


def test_a_correction_to_a_name_of_several_words_changes_only_labels(corpus, caplog):
    query = "SELECT form, lemma FROM occurrences ORDER BY ALL"
    lemmas = corpus.sql(query)
    assert corpus.correct("Lizzy", "Miss Eliza")["occurrences"].to_list() == [4]
    assert "Lizzy → Miss Eliza (4)" in caplog.text
    assert corpus.correct("Darcy", "Mr. Darcy")["occurrences"].to_list() == [0]
    corpus.correct("ball", "Netherfield Ball")
    assert "No name in the corpus matches “ball”" in caplog.text
    assert corpus.sql(query).equals(lemmas)
    assert corpus.search("Lizzy").height == 4
    corpus.correct("Jane", "Eliza")
    corpus.correct("Eliza", "Beth")
    assert "may need correcting too: Miss Eliza" in caplog.text


def test_full_stops_do_not_tell_corrections_of_names_apart(corpus):
    before = labels(corpus)
    corpus.correct("Mr. Darcy", "Will")
    corpus.correct("Mr Darcy", "Mr. F. Darcy")
    assert column(corpus, "SELECT form FROM corrections") == ["Mr Darcy"]
    assert corpus.correct("Mr. Darcy", "Mr F Darcy", undo=True)["occurrences"].to_list() == [2]
    assert labels(corpus) == before


def test_corrections_of_passages_survive_a_new_ingest(corpus, write):
    corpus.correct("Miss Bennet", "Jane", where="voice = 'dialogue'")
    corpus.correct("Lizzy", "Elizabeth", where="voice = 'narration'", doc="ball")
    corpus.correct("miss", "missed")
    corpus.correct("miss", undo=True)
    joined = labels(corpus)
    assert joined.startswith(
        "Elizabeth, Mr. Darcy, Lizzy, Jane, Jane, Mr. Darcy, Miss Bennet, Elizabeth, Elizabeth,"
    )
    write("t/ball.txt", f"It was late.\n\n{BALL}")
    corpus.ingest("t")
    assert labels(corpus) == joined
    assert set(column(corpus, "SELECT lemma FROM occurrences WHERE form = 'Miss'")) == {"miss"}
