from importlib.util import find_spec

import pytest
from helpers import column, sentences, statuses, words

from benchmarks.accuracy import score
from corpusdb.text.language import language, language_code


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("fr", ["Hélas ! je pars.", "« Viens-tu ? » dit M. le maire."]),
        ("fr", ["« Il pleut. »", "Personne ne sort."]),
        ("de", ["Am 3. Oktober kam z. B. Dr. Weiß.", "»Wer da?« rief er.", "Es war 1990.", "Gut."]),
        ("es", ["El Sr. Gil llegó.", "¿Quién es?", "¡Nadie!"]),
        ("ru", ["Он ушёл.", "Она осталась."]),
        ("hi", ["वह गया।", "वह आई।"]),
    ],
)
def test_sentences(code, expected):
    assert sentences(" ".join(expected), code) == expected


@pytest.mark.parametrize(
    ("code", "text", "lemmas"),
    [
        ("fr", "L’arbre cache un arbre aujourd’hui.", "le arbre cacher un arbre aujourd'hui"),
        (
            "fr",
            "Hélas, je saurai. Y a-t-il peut-être un rendez-vous ?",
            "hélas je savoir y avoir il peut-être un rendez-vous",
        ),
        ("fr", "Il avoit un roy, il étoit foible.", "il avoir un roi il être faible"),
        ("fr", "Il la porte dans la porte.", "il le porter dans le porte"),
        ("fr", "Je ne me bats pas contre moi.", "je ne me battre pas contre moi"),
        ("fr", "Puis nous sommes las. Que puis-je ?", "puis nous être las que pouvoir je"),
        ("en", "He hath it. 3:4 Hath the Goddess?", "he have it 3:4 have the goddess"),
        ("fr", "On voit Octavie et Pompée, ô Dieux.", "on voir octavie et pompée ô dieu"),
        ("fr", "Les coeurs et les cœurs.", "le cœur et le cœur"),
        (
            "de",
            "Essen ist gut, wir essen das Essen der Männer.",
            "essen sein gut wir essen der essen der mann",
        ),
        ("de", "Er weiß, daß es geht's.", "er wissen dass es gehen es"),
        ("it", "L’amor dell’altre stelle.", "il amore di altro stella"),
        (
            "en",
            "He left the building while building boats.",
            "he leave the building while build boat",
        ),
        ("en", "It was growing, playing, fixed and unseen.", "it be grow play fix and unseen"),
        ("en", "He that hideth liveth.", "he that hide live"),
        ("ru", "Книги лежали.", "книга лежать"),
    ],
)
def test_lemmas(code, text, lemmas):
    assert words(text, code) == lemmas.split()


@pytest.mark.parametrize(
    ("declared", "code"),
    [("fr-CA", "fr"), ("GER", "de"), ("Dutch", "nl"), ("grc", "grc"), ("EN", "en")],
)
def test_language_codes(declared, code):
    assert language_code(declared) == code


def test_function_words_spare_content_words():
    assert not {"man", "world", "state", "fact"} & language("en").function_words
    for code, word in {
        "fr": "dont",
        "de": "weil",
        "es": "aunque",
        "it": "perché",
        "nl": "het",
    }.items():
        assert word in language(code).function_words


def test_detection_and_notices(corpus, write, caplog):
    texts = {
        "en": "red fox",
        "fr": "L’arbre cache un arbre aujourd’hui.",
        "de": "Der Hund bellt die ganze Nacht.",
        "nl": "De kinderen spelen vandaag in de tuin van het oude huis.",
        "ko": "오늘 아이들이 정원에서 놀고 있습니다.",
        "zh": "我们去学校。他在家。",
    }
    corpus.ingest([write(f"{code}.txt", text) for code, text in texts.items()])
    assert dict(corpus.documents()["name", "language"].rows()) == {code: code for code in texts}
    assert corpus.documents(doc="zh")["words", "sentences"].row(0) == (5, 2)
    assert "ko has no lemma dictionary" in caplog.text


def test_no_lemmatizer(corpus, write, caplog):
    corpus.ingest(write("a.txt", "The Wolves ran."), lemmatizer="none")
    assert column(corpus, "SELECT lemma FROM occurrences ORDER BY position") == [
        "the",
        "wolves",
        "ran",
    ]
    corpus.ingest(write("b.txt", "The cats ran."))
    assert "mixes lemmatisers" in caplog.text
    assert statuses(corpus.ingest("a.txt", lemmatizer="simplemma")) == {"a.txt": "replaced"}


@pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="needs spaCy's model en_core_web_sm")
def test_spacy(corpus, write):
    write("a.txt", "The cook’s well-known saw didn’t cut. I saw it.")
    write("b.txt", "Les enfants jouent dans le jardin de la maison.")
    summary = corpus.ingest(".", lemmatizer="spacy")
    assert "no spaCy model for the language fr" in summary["note"][1]
    assert "python -m spacy download fr_core_news_sm" in summary["note"][1]
    rows = corpus.sql("SELECT form, lemma, pos FROM occurrences ORDER BY position").rows()
    assert rows[1] == ("cook’s", "cook", "NOUN")
    assert rows[5] == ("n’t", "not", "PART")
    assert rows[8] == ("saw", "see", "VERB")
    rows = corpus.sql("SELECT head, relation, tag FROM dependencies ORDER BY position").rows()
    assert rows[1:3] == [(4, "poss", "NN"), (4, "amod", "VBN")]
    assert rows[7:] == [(9, "nsubj", "PRP"), (0, "root", "VBD"), (9, "dobj", "PRP")]
    assert corpus.sketch("see")["relation", "term"].rows() == [("subject", "i"), ("object", "it")]


@pytest.mark.parametrize(
    ("name", "f1", "lemmas"),
    [("en_gum", 0.95, 0.965), ("fr_gsd", 0.98, 0.94), ("de_gsd", 0.97, 0.95)],
)
def test_accuracy_on_treebanks(data, tmp_path, name, f1, lemmas):
    found = score(data / f"gold/{name}-ud-dev.conllu", tmp_path)
    assert found.f1 >= f1
    assert found.lemmas >= lemmas
    assert found.alike >= 0.98
