import random

from corpusdb.readers.document import Document
from corpusdb.text.language import language
from corpusdb.text.parsing import to_frames

FILLER = ["stone", "river", "field", "cloud", "road", "house", "garden", "window", "bridge", "lamp"]


def frames(text, code="en"):
    return to_frames([Document(text.split("\n\n"))], language(code))


def sentences(text, code="en"):
    return frames(text, code).sentences["text"].to_list()


def words(text, code="en", column="lemma"):
    parsed = frames(text, code)
    return parsed.words[column].gather(parsed.occurrences["word"]).to_list()


def story(length=600, planted=None, seed=0):
    """Sentences of filler, with each planted word in the sentences (from 1) given for it."""
    rng = random.Random(seed)
    lines = []
    for number in range(1, length + 1):
        extra = [word for word, places in (planted or {}).items() if number in places]
        lines.append(f"The {' and the '.join([*rng.sample(FILLER, 2), *extra])}.")
    return " ".join(lines)


def statuses(summary):
    return {file.rpartition("/")[2]: status for file, status in summary["file", "status"].rows()}


def column(corpus, query):
    return corpus.sql(query).to_series().to_list()


def everything(corpus):
    """The rows of every view, but for the record of when things were computed."""
    views = set(column(corpus, "SHOW TABLES")) - {"runs", "versions"}
    return {view: corpus.sql(f"FROM {view} ORDER BY ALL") for view in views}
