"""A typed word means one thing, whatever else is stored and whichever command takes it."""

import random
import re

import pytest
from helpers import story, words

from corpusdb import Corpus, CorpusError

TEXTS = {
    "en/tale": "She felt cold and feels it still. He thought of a thought, thinking. It was late. "
    "The sun rose, rising over a red rose. The war made a man die in his hat. A wolf met wolves. "
    "He gave him his coat; she gave her her coat. Civil rights are human rights, a CIVIL matter. "
    "See chapter xiv or XIV. Holmes said a well-known, well-read man. Émile met Natásha and Oenone.",
    "en/odd": "The ﬁnal word: I donʼt trust AT&T after 9/11. See https://example.org/a?x=1 now.",
    "en/laugh": "ha ha laughed ha ha. One two three four five six seven eight nine ten.",
    "de/german": "Was war das? Man hat die Katze gesehen, und was hat sie getan?",
    "fr/french": "Il voit qu’elle part. Ils restent, et elles aussi. Elle rit.",
}
ANNOTATED = """# language = fr
# text = Elle parle du porte-monnaie de 10 000 francs, avant de le vendre pour des francs.
1 Elle il PRON
2 parle parler VERB
3-4 du _ _
3 de de ADP
4 le le DET
5 porte porter VERB
6 - - PUNCT
7 monnaie monnaie NOUN
8 de de ADP
9 10~000 10~000 NUM
10 francs franc NOUN
11 avant avant ADP
12 de de ADP
13 le le PRON
14 vendre vendre VERB
15 pour pour ADP
16-17 des _ _
16 de de ADP
17 leur le DET
18 francs franc NOUN
"""


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mixed")
    rows = ["file,language"]
    for path, text in TEXTS.items():
        code, name = path.split("/")
        (folder / f"{name}.txt").write_text(text)
        rows.append(f"{name},{code}")
    (folder / "metadata.csv").write_text("\n".join(rows))
    lines = (n if n[0] == "#" else n.replace(" ", "\t") for n in ANNOTATED.splitlines())
    (folder / "tagged.conllu").write_text("\n".join(lines).replace("~", " "))
    with Corpus(folder / "c.duckdb") as corpus:
        corpus.ingest(folder)
        yield corpus


@pytest.mark.parametrize(
    ("doc", "query", "matches"),
    [
        ("tale", "wolves", ["wolf", "wolves"]),
        ("tale", "rose", ["rose", "rose"]),
        ("tale", "rise", ["rose", "rising"]),
        ("tale", "was", ["was", "are"]),
        ("german", "was", ["Was", "was"]),
        ("tale", "he", ["He", "He"]),
        ("tale", "she", ["She", "she"]),
        ("french", "il", ["Il"]),
        ("french", "elle", ["elle", "Elle"]),
        ("tagged", "il", []),
        ("tagged", "elle", ["Elle"]),
        ("tagged", "parle du", ["parle du"]),
        ("tagged", "du vendre", []),
        ("tagged", "des francs", ["des francs"]),
        ("tagged", "porte-monnaie de 10 000 francs", ["porte-monnaie de 10 000 francs"]),
        ("tale", "civil rights|human rights", ["Civil rights", "human rights"]),
        ("tale", "(civil|human) rights", ["Civil rights", "human rights"]),
        ("tale", "wolf met|coat", ["wolf met", "coat", "coat"]),
        ("tale", '"well-(known|read)"', ["well-known", "well-read"]),
        ("tale", "well-(known|read)", ["well-known", "well-read"]),
        ("tale", '[word="[[:upper:]]m[[:alpha:]]+"]', ["Émile"]),
        ("tale", '[word="[[:^lower:]]mile"]', ["Émile"]),
        ("tale", "Œnone", ["Oenone"]),
        ("odd", '"now."', ["now"]),
        ("odd", "ﬁnal", ["final"]),
        ("odd", "donʼt", ["donʼt"]),
        ("odd", "don't", ["donʼt"]),
        ("odd", '"AT&T"', ["AT&T"]),
        ("odd", '"9/11"', ["9/11"]),
        ("odd", "https://example.org/a?x=1", ["https://example.org/a?x=1"]),
    ],
)
def test_what_a_query_finds(mixed, doc, query, matches):
    assert mixed.search(query, doc=doc)["match"].to_list() == matches
    assert mixed.search(query).filter(document=doc)["match"].to_list() == matches
    assert mixed.search(query, count=True, by="name").filter(part=doc)["hits"][0] == len(matches)


def test_a_count_names_its_forms(mixed):
    assert mixed.search("think", count=True)["forms"][0] == "thinking 1 (50%), thought 1 (50%)"
    counts = mixed.search("was", count=True, by="language")
    assert counts["forms"].to_list() == ["was 2 (100%)", "are 1 (50%), was 1 (50%)", None]
    assert mixed.search("* rights", count=True)["forms"][0].startswith(
        "civil rights 1 (50%), human"
    )
    assert mixed.search("*", count=True, doc="laugh")["forms"][0].endswith("3 other forms: 3 (20%)")


@pytest.mark.parametrize(
    ("query", "hint"),
    [
        ('"holmes"', "there is Holmes. CQL minds case"),
        ("Natasha", "Did you mean natásha?"),
        ("Emile", "Did you mean émile?"),
        ('[pos="JJ"]', "The tags are ADP, DET, NOUN, NUM, PRON, VERB."),
        ('[pos="noun"]', "no parts of speech in 5 selected documents"),
        ("old man|woman", "Read as “old man” or “woman”"),
    ],
)
def test_hints(mixed, caplog, query, hint):
    assert mixed.search(query).is_empty()
    assert hint in caplog.text


def test_tags_elsewhere_do_not_hide_that_the_selection_has_none(mixed):
    with pytest.raises(CorpusError, match="no parts of speech"):
        mixed.search('[pos="NOUN"]', doc="tale")


@pytest.mark.parametrize("word", ["thought", "rose", "wolves", "felt"])
def test_focus_counts_what_search_finds(mixed, word):
    terms = mixed.terms(doc="tale", focus=word, only_focus=True)
    assert terms["frequency"][0] == mixed.search(word, doc="tale", count=True)["hits"][0]


def test_bursts_are_those_of_the_hits(corpus, write):
    planted = {"rose": [5, *range(100, 120), 590], "rising": range(300, 330)}
    corpus.ingest(write("a.txt", story(600, planted) + " The sun rose."))
    found = corpus.bursts("rose")
    assert set(found["first_sentence", "last_sentence"].rows()) == {(100, 119)}
    assert corpus.bursts("the rose")["first_sentence"][0] == 100
    assert set(corpus.sql("SELECT lemma FROM bursts")["lemma"]) == {"“rose”", "“the rose”"}


def test_each_document_has_its_own_stop_words(mixed):
    counts = dict(mixed.frequencies(content_words=True)["term", "frequency"].rows())
    assert [counts[word] for word in ("war", "man", "die", "hat", "civil")] == [1, 2, 1, 1, 2]
    assert "xiv" not in counts
    assert "man die" in mixed.frequencies(content_words=True, ngram=2)["term"]
    near = mixed.collocates("war", content_words=True).filter(term="man")
    assert near["frequency", "total"].rows() == [(1, 2)]
    terms = dict(mixed.terms()["term", "frequency"].rows())
    assert (terms["man"], terms["Civil"], terms.get("xiv")) == (2, 2, None)


def test_log_dice_is_at_most_14(mixed):
    rows = mixed.collocates("laughed", window=2)
    assert rows["term", "frequency", "log_dice"].rows() == [("ha", 4, pytest.approx(12.678, 1e-4))]


def test_mi_has_a_floor(books, caplog):
    assert books.collocates("whale", sort="mi")["frequency"].min() == 5
    assert "fewer than 5 times" in caplog.text
    assert books.collocates("whale", sort="mi", min_frequency=1)["frequency"].min() == 1


def test_repeated_options_are_never_dropped(mixed, cli):
    parts = mixed.search("was", count=True, by=["language", "name"], where=["words > 13", "true"])
    assert parts["part"].to_list()[:2] == ["en / laugh", "en / odd"]
    done = cli("search", "was", "--db", mixed.path, "--sort", "left", "--sort=right")
    assert (done.returncode, "--sort takes one value" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "he him his she her hers"),
        ("fr", "il ils elle elles celui celle"),
        ("es", "él ella ellos ellas"),
        ("pt", "ele ela"),
        ("de", "er ihn sie seine ihre mich"),
    ],
)
def test_pronouns_keep_their_gender(code, text):
    assert words(text, code) == text.split()


SHARED = (
    "The United Nations met the several States. Nations rise. We told Representatives so. "
    "Our Fellow-Citizens and the Russians love the Armed Forces. Russians came. Thou art late. "
    "She slowly rose."
)


@pytest.mark.parametrize(
    "habit",
    [
        "All nations and states have representatives, armed forces and fellow-citizens. " * 5,
        "It is for Nations to have Representatives, and so it is with Forces or with States. " * 5,
    ],
    ids=["lower case", "capitals"],
)
def test_lemmas_do_not_follow_a_habit_of_capitals(habit):
    alone = words(SHARED)
    assert words(f"{SHARED} {habit}")[: len(alone)] == alone
    assert " ".join(alone) == (
        "the united nation meet the several state nation rise we tell representative so "
        "our fellow-citizen and the russian love the arm force russian come thou be late "
        "she slowly rise"
    )


def test_names_stay_whole():
    text = (
        "We met Mr. Banks and went to Fielding. Fielding knew Banks. Banks fished from the Banks."
    )
    assert [w for w in words(text) if w[:4] in ("bank", "fiel")] == [
        *["banks", "fielding", "fielding", "banks", "banks", "bank"]
    ]


def finds_itself(corpus, document, sentence, stretch):
    is_wildcard = re.search(r"(?<!\S)\*(?!\S)|\w\*+\w|\?[^\W_]", stretch)
    is_cql = re.search(r"\[\s*\]|\[[ (!]*\w+ *!?=", stretch)
    if is_wildcard or is_cql or not re.search(r"[^\W_]", stretch):
        return True
    return sentence in corpus.search(stretch, doc=document, context=0)["sentence"]


def stretches(corpus, count, seed):
    rng = random.Random(seed)
    rows = corpus.sql("SELECT document, sentence, text FROM sentences ORDER BY ALL")
    for document, sentence, text in rows.sample(count, seed=seed).iter_rows():
        chunks = text.split(" ")
        first = rng.randrange(len(chunks))
        yield document, sentence, " ".join(chunks[first : first + rng.choice([1, 2, 5, 200])])


def test_passages_of_real_texts_find_themselves(corpus, data):
    names = ["ogura/twain.txt", "racine/phedre.xml", "books/de-*", "gold/fr_gsd-ud-dev.conllu"]
    with corpus:
        corpus.ingest([data / name for name in names])
        assert [each for each in stretches(corpus, 100, 0) if not finds_itself(corpus, *each)] == []


PIECES = ["no", "No", "don’t", "l'air", "ﬁn", "é", "İ", "Σ", "9", "U.S.", "www.a.b", "東", "x_"]
PIECES += [*" " * 8, *".,;:!?'\"“”()[]<>{}=&/-—+%$#|ʼ", "\u00ad"]


def test_any_passage_finds_itself(corpus, write):
    rng = random.Random(0)
    paragraphs = ("".join(rng.choices(PIECES, k=rng.randint(3, 12))) for _ in range(150))
    with corpus:
        corpus.ingest(write("a.txt", "\n\n".join(paragraphs)), language="en")
        passages = corpus.sql("SELECT document, sentence, text FROM sentences").rows()
        assert [each for each in passages if not finds_itself(corpus, *each)] == []
