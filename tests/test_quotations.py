"""In the cases, square brackets hold the words that are direct speech."""

import random
import re
import time
from functools import partial

import numpy as np
import polars as pl
import pytest
from helpers import column

from corpusdb import Corpus
from corpusdb.ingest import changes, large_files
from corpusdb.ingest.pieces import in_pieces
from corpusdb.readers import tei
from corpusdb.readers.document import Document
from corpusdb.text.annotated import annotated_frames
from corpusdb.text.language import language
from corpusdb.text.parsing import to_frames
from corpusdb.text.quotations import QuotationFinder, with_quotations
from corpusdb.text.quotations.intervals import merged, without

CASES = {
    "en": [
        # Kinds of mark.
        "“[Shut the barn],” said Ann. “[It rains. Hurry]!” Nobody moved.",
        '"[Shut the barn]," said Ann, "[and come in]." Nobody moved.',
        "‘[Shut the barn]’, said Ann. ‘[It rains]’. Nobody moved.",
        "`[It's shut],' said Ann. ``[Who said `no' to me]?'' Nobody knew.",
        '" [Shut it] , " said Ann . " [It rains] . " Nobody moved .',
        '"[Wait]--" he began--"[no, go]"--and left.',
        "“_[Never]_,” she said. “…[and yet I might].”",
        '"[I know]" she said, and he said "[No]."',
        # Only the outermost.
        "“[He said ‘go home,’ and I went],” said Ann.",
        "'[He said \"go home,\" and I went],' said Ann.",
        '"[He said "go home," and I went]," said Ann.',
        # Apostrophes and inches.
        "'Tis the boys' turn, and 'twas so in the '90s. They were goin' to tell 'em.",
        "'[I was goin' to tell 'em of the boys' dog],' said Tom's aunt. '[It's ours].'",
        "‘[I was goin’ to tell ’em],’ he told ’em, ‘[at the Smiths’ house].’",
        "''[Tis late],' said he. '[As the boys' mother, I say so].' She was the M.P.'s wife.",
        "'[Tis for 'em, not the boys' dog],' said he.",
        'The 12" disc and the 6\' 2" man. "[It is 3" too long]," he said.',
        "Run `make` and then `make test`, in the users' folder.",
        "Then ’twas said, and ol’ Tom was jus’ asleep.",
        # Titles and scare quotes.
        "The so-called “gift” was a copy of “Bleak House,” unread.",
        "He saw the words “apology,” “rent” and ‘soon’ in it.",
        "The place was called “Bleak House” then.",
        "He woke to a cry of “[Fire]!” in the street.",
        # Over paragraphs.
        "“[One thing.¶“And another],” he said.¶He left.",
        "'[No],' said he, '[the boys' dog is lost.¶'It ran off].'¶He left.",
        "“[It goes:¶The mill is old,¶the wheel is still.¶Is it not sad]?” He wept.",
        # Stray marks.
        '"[It has no end].¶He left.¶"[Stay]," she said.¶He stayed.',
        '[It has no start]," he said.¶He left.¶"[Stay]," she said.',
        'He left " and ran.¶He stood.¶"[Stay]," she said.',
        # Dashes.
        "—[Come up], he said, laughing.¶He went up.¶—[Is it far]? Ned asked. [I am tired].",
        "Buy these:¶- Apples.¶- Pears, if ripe.¶- Any plums?",
        "All is vanity.¶—Ecclesiastes.¶The rest is silence.¶—Hamlet.",
    ],
    "de": [
        "„[Geh heim]“, sagte er, „[es ist ‚spät‘ geworden].“ Sie ging.",
        "»[Geht’s gut]?« fragte er. Sie sagte: »[Ja]« und ging.",
        "‚[Es regnet. Geh ins Haus]‘, sagte er.",
        "«[Geh heim]», sagte er. «[Sag ‹ja› dazu].»",
        "„ [Geh heim] , “ sagte er . „ [Jetzt] . “ Sie ging .",
    ],
    "fr": [
        "Il dit : « [Viens ici]. » Elle vint. « [Me voici] », dit-elle.",
        "« [Oui], dit-il en riant, [c'est l'heure]. » Il sortit.",
        "« [Il a dit « non » hier], reprit M. Roux. [Tant pis]. »",
        "« [Un mot.¶» Et un autre]. »¶Il se tut.",
        "« [Viens-tu] ?¶— [Non] ! s'écria Paul, qui boudait.¶Il plut.¶— [Adieu]. » Elle sortit.",
        "--[Pars], lui répondit-elle, [et vite--très vite].¶--[Pourquoi, dis-moi]?",
        "Il faut :¶– du pain ;¶– du vin.",
    ],
    "es": [
        "—[¿Vienes]? —preguntó Ana—. [Es tarde].¶—[No] —dijo él, y se fue.¶Llovía.",
        "--[Sí]--dijo él--, [vamos].",
        "«[Sí] —dijo—, [vamos]». Y salió.",
        "- ¿Vienes? - No.¶- ¡Vamos! - Ya voy.",
    ],
    "ru": [
        "— [Да], — сказал он. — [Москва — столица].¶Он ушёл.",
        "- [Иду]! - крикнул он. - [Жди].¶- [Жду]. - Она села.",
        "«[Да], — подумал он, — [пора]». «[Нет]», — сказала она, — «[рано]».",
    ],
    "it": ["— [Vieni] — disse Anna — [è un po' tardi].¶— [No], rispose lui, [resto]."],
    "sv": [
        "”[Kom hit]”, sa hon. ”[Det regnar].” Han kom.",
        "– [Kom hit], sa hon. [Det regnar].¶Han kom.",
    ],
    "fi": ["»[Tule tänne]», hän sanoi. »[Sataa].»"],
    "ja": ["彼は「[はい]」と言った。「[あの『本』を読む]。」雨だ。"],
    "zh": ["他说：“[你好。再见]。”她走了。所谓“礼物”不见了。", '"[你好]。"他说。"[再见]。"'],
    "he": ['הוא קרא בתנ"ך ואמר: "[בוא הנה מהר]." היא באה.'],
}


def parsed(texts, code="en"):
    documents = [Document(text.split("¶")) for text in texts]
    return to_frames(documents, language(code), "none", is_spaced=True)


def quotations(frames, code="en"):
    spans = with_quotations(frames, language(code)).spans.filter(kind="quotation")
    return spans["document", "first_position", "last_position"].rows()


def bracketed(cases, code):
    """The spans that the brackets give, found by counting the words before each."""
    places = [
        (number, re.sub(r"[\[\]]", "", case[: bracket.start()]))
        for number, case in enumerate(cases)
        for bracket in re.finditer(r"[\[\]]", case)
    ]
    words = parsed([f"x¶{text}" for _, text in places], code).documents["words"] - 1
    return [(places[i][0], words[i] + 1, words[i + 1]) for i in range(0, len(places), 2)]


@pytest.mark.parametrize("code", CASES)
def test_conventions(code):
    cases = CASES[code]
    found = quotations(parsed([re.sub(r"[\[\]]", "", case) for case in cases], code), code)
    wrong = set(found) ^ set(bracketed(cases, code))
    assert not {cases[n]: [each[1:] for each in found if each[0] == n] for n, *_ in wrong}


def test_a_text_without_marks_has_none():
    assert quotations(parsed(["Nobody spoke."])) == []


@pytest.mark.parametrize("between", ["¶", " "])
@pytest.mark.parametrize("stray", ['"Odd', 'odd."', "'Odd", "«Odd"])
def test_a_stray_mark_spoils_only_its_neighbourhood(stray, between):
    rest = ["It rained all day."] * 100 + ['"Stay here," she said.', "He left."] * 50
    found = quotations(parsed([between.join([f"It was so. {stray} it was.", *rest])]))
    assert [(first, last) for _, first, last in found if last > 6] == [
        (407 + 6 * n, 408 + 6 * n) for n in range(50)
    ]


def jumble(rng, size):
    pieces = [*"\"\"''“”‘’„«»「」`—¶¶,.!", "--", "- ", *[" "] * 12, "dit-il", "said", "Ann", "boys"]
    return "".join(rng.choices([*pieces, "tis", " go ", " So "], k=size)) + " end"


@pytest.mark.parametrize("code", ["en", "fr", "ru"])
def test_any_text_gives_ordered_spans_whatever_its_batch_and_pieces(code):
    rng = random.Random(0)
    frames = parsed([jumble(rng, rng.randrange(150)) for _ in range(300)], code)
    found = quotations(frames, code)
    assert len(found) > 300
    last_seen = {}
    for document, first, last in found:
        assert last_seen.get(document, 0) < first <= last <= frames.documents["words"][document]
        last_seen[document] = last
    paragraphs = frames.sentences["document", "sentence", "paragraph"]
    words = frames.occurrences.join(paragraphs, ["document", "sentence"], maintain_order="left")
    for document in range(20):
        finder = QuotationFinder(language(code))
        for piece in (pl.col("paragraph") < 3, pl.col("paragraph") >= 3):
            finder.read(*(f.filter(piece, document=document) for f in (frames.sentences, words)))
        alone = finder.spans()["document", "first_position", "last_position"].rows()
        assert alone == [each for each in found if each[0] == document]


def test_intervals_agree_with_sets():
    def covered(intervals):
        return [n for first, last in intervals.tolist() for n in range(first, last)]

    rng = np.random.default_rng(0)
    for _ in range(200):
        whole, holes = (np.sort(rng.integers(30, size=(rng.integers(5), 2))) for _ in range(2))
        expected = sorted(set(covered(whole)) - set(covered(holes)))
        assert covered(without(merged(whole), merged(holes))) == expected


@pytest.mark.parametrize("unit", ['"', "“a ", "a” ", "'a b' ", "— Да, — а ", "— A, dit-il ¶"])
def test_a_file_full_of_marks_takes_little_time(unit):
    code = "ru" if "Да" in unit else "fr"
    frames = parsed([f"{unit * 40_000}end."], code)
    started = time.process_time()
    quotations(frames, code)
    assert time.process_time() - started < 2


def test_speech_runs_across_the_pieces_of_a_long_document():
    document = Document(["He began.", "“One thing.", "“Another thing.", "“The last.”", "He left."])
    [frames] = in_pieces([document], lambda each: to_frames(each, language("en"), "none"), 15)
    assert quotations(frames) == [(0, 3, 8)]


def test_large_and_annotated_files_have_quotations(corpus, write, monkeypatch):
    monkeypatch.setattr(changes, "LARGE_BYTES", 100_000)
    monkeypatch.setattr(large_files, "PIECE_BYTES", 100_000)
    write("texts/large.txt", "He began.\n\n" + "“The mill is shut.\n\n" * 10_000 + "“So.” He left.")
    tokens = ["He", "said", ",", '"', "Go", "home", ".", '"']
    rows = [f"{n}\t{t}\t{t}\t{'X' if t.isalpha() else 'PUNCT'}" for n, t in enumerate(tokens, 1)]
    write("texts/tagged.conllu", "".join(row + "\t_" * 6 + "\n" for row in rows))
    corpus.ingest("texts", language="en", lemmatizer="none")
    query = "SELECT document, first_position, last_position FROM spans WHERE kind = 'quotation'"
    assert sorted(corpus.sql(query).rows()) == [("large", 3, 40_003), ("tagged", 3, 4)]


def test_alice_has_one_share_of_dialogue(data, write, tmp_path):
    text = (data / "ogura/carroll.txt").read_text(encoding="utf-8-sig")
    # Its speech is in single marks. One that closes follows punctuation.
    double = re.sub(r"‘|(?<=[^\w\s])’(?!\w)|[“”]", lambda m: "“”‘’"["‘’“”".index(m[0])], text)
    straight = str.maketrans("‘’“”", "''\"\"")
    variants = [
        double,
        double.translate(straight),
        text.translate(straight),
        text.replace("‘", "`"),
    ]
    assert len({text, *variants}) == 5
    corpus = Corpus(tmp_path / "alice.duckdb")
    others = [
        "html/alice-11.htm",
        "tei-novel/ENG18652_Carroll.xml",
        "pdf/alice-11.pdf",
        "pdf/alice30-tex.pdf",
    ]
    corpus.ingest(
        *(write(f"alice{n}.txt", each) for n, each in enumerate([text, *variants])),
        *(data / "formats" / name for name in others),
        language="en",
        lemmatizer="none",
    )
    shares = column(
        corpus,
        "SELECT sum(last_position - first_position + 1) / any_value(words) "
        "FROM spans JOIN documents ON name = document WHERE kind = 'quotation' GROUP BY name",
    )
    assert len(shares) == 9
    assert max(shares) - min(shares) < 0.03
    # A plain rule, on the paragraphs of the book proper, comes close.
    book = double[double.index("Alice was beginning") : double.index("THE END")]
    spoken = " ".join(re.findall(r"“(?:[^”\n]|\n(?!\n))*", book))
    assert shares[0] == pytest.approx(len(spoken.split()) / len(book.split()), abs=0.03)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<said>Go home,</said> said Ann. <q>Now</q><q>Why?</q> None", ["Go home", "Now", "Why"]),
        ("<said>He said <q>go</q>, “Go home!” and left</said>.", ["He said go Go home and left"]),
        ("<said>“Go,” said Ann, “now.”</said> “<q>Yes</q>, I will.”", ["Go", "now", "Yes I will"]),
        ("Ann said <said direct='false'>that it <q>rained</q></said>.", ["rained"]),
        ("A <q type='soCalled'>gift</q> <q/>came, <q>'tis true</q>", ["tis true"]),
        ("So <q><l>One line</l><l>and two</l></q> end", ["One line and two"]),
        ("So</p><q><p>One <note>no</note></p><p>and two</p></q><p>end", ["One and two"]),
        ("<w lemma='so'>So</w> <said><w lemma='go'>go</w> on</said> then", ["go on"]),
    ],
)
def test_speech_that_tei_marks_up(body, expected):
    documents = tei.read(f"<TEI><text><body><p>{body}</p></body></text></TEI>".encode())
    parser = (
        annotated_frames if documents[0].sentences else partial(to_frames, language=language("en"))
    )
    for most in (5, 1000):  # In pieces, and whole.
        [frames] = in_pieces(documents, parser, most)
        forms = frames.words["form"].gather(frames.occurrences["word"])
        spans = with_quotations(frames, language("en")).spans.filter(kind="quotation")
        found = [
            " ".join(forms[a - 1 : b]) for a, b in spans["first_position", "last_position"].rows()
        ]
        assert found == expected
