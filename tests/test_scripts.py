"""Words in other scripts, and kinds of word that are not just letters."""

import pytest
from helpers import sentences, words

from corpusdb.text import unspaced


@pytest.mark.parametrize(
    ("code", "text", "forms"),
    [
        ("he", "הוא קרא בתנ״ך ואכל צ׳יפס.", "הוא קרא בתנ״ך ואכל צ׳יפס"),
        ("he", 'צה"ל אמר "שלום".', 'צה"ל אמר שלום'),
        ("ca", "Una col·lecció.", "Una col·lecció"),
        ("hy", "Ինչո՞ւ եկար։", "Ինչո՞ւ եկար"),
        ("fa", "می\u200cروم\u200f ۳٫۵", "می\u200cروم ۳٫۵"),
        ("en", "har\u200ebour one\u200btwo", "harbour one two"),
        ("en", "We love #rain, (@rain_man) and C# #1.", "We love #rain @rain_man and C 1"),
        (
            "en",
            "Write a.b@example.org, or www.example.org/#top.",
            "Write a.b@example.org or www.example.org/#top",
        ),
        ("en", "Yes😀👍🏽! ❤️ 🇫🇷🇩🇪 👩‍💻 ©", "Yes 😀 👍🏽 ❤️ 🇫🇷 🇩🇪 👩‍💻"),
        ("zh", "我们今天去北京大学。他学习AI。", "我们 今天 去 北京大学 他 学习 AI"),
        ("ja", "私はパンを食べました。", "私 は パン を 食べ まし た"),
        ("th", "เราไปโรงเรียน อากาศดี", "เรา ไป โรงเรียน อากาศ ดี"),
        ("en", "To 東京 by train.", "To 東 京 by train"),
    ],
)
def test_words(code, text, forms):
    assert words(text, code, "form") == forms.split()


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("ur", ["وہ گیا۔", "وہ آئی۔"]),
        ("el", ["Πού είσαι;", "Έλα εδώ."]),
        ("ko", ["네.", "갑니다."]),
        ("km", ["ខ្ញុំទៅ។", "គាត់មក។"]),
        ("he", ["הוא בא.", "היא הלכה."]),
    ],
)
def test_sentence_ends(code, expected):
    assert sentences(" ".join(expected), code) == expected


@pytest.mark.parametrize(
    ("code", "text", "lemma"),
    [
        ("de", "Straße STRASSE Strasse Strassen", "straße"),
        ("de", "Fluß Fluss Flusse FLUSS", "fluss"),
        ("de", "Fuß Fuss Füsse", "fuß"),
        ("de", "Tür Thür Thüren Tu\u0364r", "tür"),
        ("de", "Häuser Haeuser Hauſe", "haus"),
        ("en", "Cæsar Caesar", "caesar"),
        ("fr", "Œnone Oenone", "oenone"),
        ("ru", "хлеб хлѣбъ хле́ба", "хлеб"),
        ("tr", "Işık ışık IŞIK IŞIKLAR", "ışık"),
        ("en", "İzmir Izmir", "izmir"),
    ],
)
def test_spellings_share_a_lemma(code, text, lemma):
    assert {words(f"1 2 3 {word}", code)[-1] for word in text.split()} == {lemma}


def test_a_short_vowel_keeps_its_word_apart():
    assert words("die Masse, die Maße, die Busse, die Buße, das Aussehen", "de")[1::2] == [
        *["masse", "maß", "bus", "buße", "aussehen"]
    ]


def hits(corpus, query, **options):
    return corpus.search(query, **options)["match"].to_list()


def test_turkish_case(corpus, write):
    corpus.ingest(
        write("tr.txt", "Işık geldi. Bu ışık güzel. IŞIK söndü. İnsan geldi."), language="tr"
    )
    corpus.ingest(write("en.txt", "It is I."), language="en")
    for query in ("ışık", "IŞIK", "ış*", '[word="ışık"%c]', '[lemma="IŞIK"]'):
        assert hits(corpus, query) == ["Işık", "ışık", "IŞIK"], query
    assert hits(corpus, "İnsan") == hits(corpus, "insan") == ["İnsan"]
    assert corpus.search("Işık", count=True)["forms"][0] == "ışık 3 (100%)"
    forms = dict(corpus.frequencies(unit="form")["term", "frequency"].rows())
    assert (forms["ışık"], forms["insan"], forms["it"], forms["i"]) == (3, 1, 1, 1)
    assert "ışık" not in corpus.frequencies(stopwords=write("stop.lst", "IŞIK"))["term"]


def test_hashtags_mentions_and_emoji(corpus, write):
    write("t/a.txt", "We love #rain but rain hates @rain today 🌧️.")
    write("t/b.txt", "😀")
    corpus.ingest("t", language="en")
    found = [hits(corpus, query) for query in ("#rain", "#*", "@*", "rain", "😀", "today 🌧️")]
    assert found == [["#rain"], ["#rain"], ["@rain"], ["rain"], ["😀"], ["today 🌧️"]]
    assert "😀" in corpus.frequencies(content_words=True)["term"]


CHINESE = "我们今天去北京大学。他在家里学习中文，她也学习。"


def test_chinese(corpus, write):
    corpus.ingest(
        write("plain.txt", CHINESE),
        write("spaced.txt", "我们 今天 去 北京 大学 。 他 在家里 学习 。"),
        language="zh",
    )
    assert corpus.documents(doc="spaced")["words"][0] == 8
    assert hits(corpus, "去北京大学") == ["去北京大学", "去 北京 大学"]
    assert hits(corpus, "大学") == ["大学"]
    assert hits(corpus, "北京*") == ["北京大学", "北京"]
    lines = corpus.search("他", context=2)["before", "match", "after"].rows()
    assert lines == [("去北京大学。", "他", "在家里"), ("北京 大学 。", "他", "在家里 学习 。")]


def test_japanese_has_lemmas(corpus, write):
    corpus.ingest(write("a.txt", "私はパンを食べました。猫も食べる。"), language="ja")
    assert hits(corpus, "食べる") == ["食べ", "食べる"]
    assert hits(corpus, "パンを食べました") == ["パンを食べました"]


def test_a_missing_extra_is_named_and_then_used(corpus, write, caplog, monkeypatch):
    path = write("a.txt", CHINESE)
    with monkeypatch.context() as patch:
        patch.setattr(unspaced, "_has_module", lambda name: False)
        corpus.ingest(path)
        assert "`chinese` extra" in caplog.text
        assert corpus.documents()["words"][0] == 21
        assert hits(corpus, "北京大学") == ["北京大学"]
        assert corpus.ingest(path)["status"][0] == "unchanged"
    assert corpus.ingest(path)["status"][0] == "replaced"
    assert corpus.documents()["words"][0] < 15
