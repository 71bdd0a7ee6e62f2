import random
import textwrap
from collections import Counter

import pytest
from samples_subtitles import WRITERS

from corpusdb.readers import formats

TRIGGERS = [
    "Contents",
    "Table of Contents",
    "Table",
    "Tables",
    "Figures",
    "List of Figures",
    "Plates",
    "Illustrations",
    "Index",
    "Register",
    "Inhalt",
    "Sommaire",
    "Note",
    "Transcriber's note",
    "Scanner's comments",
    "Project Gutenberg",
    "End of Project Gutenberg",
    "end of the Project Gutenberg",
    "Start of the Project Gutenberg",
    "Produced by",
    "The Project Gutenberg eBook of Emma",
    "The small print",
    "End the small print",
    "Executive Director's Notes",
    "The full Project Gutenberg license",
    "This file should be named",
    "Updated editions will replace",
]
SENTENCES = [
    "Sales rose by 12.",
    "Costs fell to 9.",
    "It rose in 1850.",
    "See above.",
    "We see it.",
    "Yes.",
    "Room 12",
    "The printer had his own spelling.",
    "Nobody minded the errors.",
    "1. Flour",
    "2. Sugar",
    "1. Mix it well.",
    "The carter left the town before dawn, and went as far as the mill, where the road forks.",
]
PROSE = SENTENCES[-1]
START = "*** START OF THE PROJECT GUTENBERG EBOOK THE MILL ***"
END = "*** END OF THE PROJECT GUTENBERG EBOOK THE MILL ***"
CUTS = [
    ["[Illustration: A mill]"],
    ["It turned. [Project Gutenberg Editor's Note: a page is torn.] It stopped."],
    ["Transcriber's note: the tape starts late."],
    ["Contents", "The Road ..... 3", "The Mill ..... 9"],
    ["Index", "Carter, 3, 9.", "Mill, 12.", "Road, 4."],
]


def read(texts, **recipe):
    return formats.read("\n\n".join(texts).encode(), {"reader": "plain"} | recipe)[0]


def prose(rng):
    texts = []
    for trigger in rng.sample(TRIGGERS, 4):
        sentence = f"{trigger} or of the library was all that they spoke of."
        texts.append(rng.choice([trigger, trigger.upper(), sentence, f"It was the\n{sentence}"]))
        texts += rng.choices(SENTENCES, k=rng.randint(1, 6))
    return texts


def words(texts):
    return Counter(" ".join(texts).split())


def test_prose_with_the_words_that_trigger_cuts_all_stays():
    for seed in range(400):
        texts = prose(random.Random(seed))
        document = read(texts)
        assert document.passages == [], seed
        assert words(document.paragraphs) == words(texts)


@pytest.mark.parametrize("kind", ["txt", *WRITERS])
def test_every_word_is_kept_or_counted(kind):
    for seed in range(60):
        rng = random.Random(seed)
        texts = [text for cut in rng.sample(CUTS, 3) for text in prose(rng) + cut]
        texts = ["Title: The Mill", START, *texts, END, "Please donate."] if seed % 2 else texts
        if kind == "txt":
            data = "\n\n".join(textwrap.fill(text, 70) for text in texts).encode()
            recipe = {"reader": "plain"} | ({} if seed % 3 else {"first_line": 3, "last_line": 60})
        else:
            data, recipe = WRITERS[kind](texts), {"reader": "subtitles"}
        [document] = formats.read(data, recipe)
        cut = words(text for _, text in document.passages)
        assert words(document.paragraphs) + cut == words(texts), seed
        assert sum(document.left_out.values()) == cut.total()
        [whole] = formats.read(data, {"reader": recipe["reader"], "keep_all": True})
        assert words(whole.paragraphs) == words(texts)


def test_a_transcribers_note_does_not_take_the_interview():
    note, interview = "Transcriber's note: the tape starts late.", SENTENCES[7:9]
    assert read([note, *interview]).paragraphs == interview
    assert words(read([f"{note}\n{interview[0]}", PROSE]).paragraphs) >= words([interview[0]])


def test_a_book_may_speak_of_its_own_end():
    book = [PROSE, "End of Project Gutenberg's funding was near.", PROSE]
    assert read([START, *book, END]).paragraphs == book


def test_notes_and_signatures_of_real_books(data):
    hamlet = (data / "books/en-shakespeare-hamlet-folio-2265.txt").read_bytes()
    assert formats.read(hamlet, {"reader": "plain"})[0].paragraphs[0] == "The Tragedie of Hamlet"


def test_passages_are_shown_and_keep_all_holds_until_undone(corpus, write):
    path = write("a.txt", "One.\n\n[Illustration: A mill]\n\nTwo.")

    def ingest(**options):
        row = corpus.ingest(path, left_out=True, **options).row(0, named=True)
        return row["status"], row["passages"], corpus.documents()["words"].item()

    passages = [{"reason": "picture notes", "text": "[Illustration: A mill]"}]
    assert ingest() == ("added", passages, 2)
    assert ingest() == ("unchanged", passages, 2)
    assert b"A mill" not in corpus.path.read_bytes()
    assert ingest(keep_all=True) == ("replaced", [], 5)
    assert ingest() == ("unchanged", [], 5)
    assert ingest(no_keep_all=True) == ("replaced", passages, 2)


def test_the_terminal_shows_passages(cli, write):
    done = cli("ingest", write("a.txt", "One. [Illustration: \u202e mill] Two."), "--left-out")
    assert done.stdout.startswith("== a.txt: picture notes ==\n[Illustration: \\u202e mill]")
