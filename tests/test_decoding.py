import pytest

from corpusdb.errors import CorpusError
from corpusdb.readers import formats

TEXTS = {
    "fr": "Le cœur de l'été était déjà loin, et la fenêtre restait fermée à cause du vent.",
    "de": "„Der Hof ist groß“, sagte der Müller, und öffnete die Tür für die müden Gäste.",
    "pl": "Jesteś już w domu, a księżyc świeci nad łąką. Może jutro pójdziemy nad rzekę.",
    "ru": "Мельница стояла у реки, и каждое утро мельник открывал тяжёлые ворота.",
    "ja": "川のそばに古い水車があり、毎朝おじいさんが門を開けていました。",
}


def read(data, **recipe):
    return formats.read(data, {"reader": "plain"} | recipe)[0].paragraphs


@pytest.mark.parametrize(
    "case",
    [
        "fr:cp1252",
        "fr:iso-8859-15",
        "fr:mac-roman",
        "de:cp1252",
        "pl:iso-8859-2",
        "pl:cp1250",
        "ru:cp1251",
        "ru:koi8-r",
        "ru:cp866",
        "ja:shift-jis",
        "ja:euc-jp",
    ],
)
def test_older_encodings_give_the_same_text(case):
    code, encoding = case.split(":")
    data = "\n\n".join([TEXTS[code]] * 5).encode(encoding)
    assert read(data) == read(data, encoding=encoding) == [TEXTS[code]] * 5


@pytest.mark.parametrize("text", [*TEXTS.values(), "I don’t know the way to the mill."])
def test_a_stray_byte_is_named_and_the_option_passes_over_it(text):
    data = text.encode() + b"\n\nA\xa0b."
    with pytest.raises(CorpusError, match=r"0xA0, line 3.*--encoding"):
        read(data)
    assert read(data, encoding="utf-8") == [text, "A\ufffdb."]


def test_a_wrong_encoding_is_refused():
    with pytest.raises(CorpusError, match="another --encoding"):
        read(TEXTS["ru"].encode("cp1251"), encoding="utf-8")


def test_real_files(data):
    assert "jesteś" in " ".join(read((data / "faults/iso-8859-2.txt").read_bytes())).lower()
    book = (data / "books/en-fitzgerald-great-gatsby-64317.txt").read_bytes()
    with pytest.raises(CorpusError, match="--encoding"):
        read(book + b"\xa0")
