"""The text of passages, and where given words stand in it."""

import polars as pl

from corpusdb.results.scope import Scope
from corpusdb.search.sentences import sentence_texts

_SENTENCES = pl.int_ranges("sentence", pl.col("last_sentence") + 1, dtype=pl.Int32)


def _with_ids(scope: Scope, passages: pl.DataFrame) -> pl.DataFrame:
    ids = scope.source_index["document", "document_id"].unique()
    return passages.with_row_index().join(ids, on="document", maintain_order="left")


def _sentences(scope: Scope, passages: pl.DataFrame) -> pl.DataFrame:
    wanted = _with_ids(scope, passages).select("index", "document_id", sentence=_SENTENCES)
    index, document, sentence = wanted.explode("sentence")
    texts = sentence_texts(scope, document.to_numpy(), sentence.to_numpy())
    return pl.DataFrame([index, sentence, texts])


def passage_texts(scope: Scope, passages: pl.DataFrame) -> pl.Series:
    """`passages` has `document`, `sentence` and `last_sentence`."""
    sentences = _sentences(scope, passages).group_by("index", maintain_order=True)
    return sentences.agg(pl.col("text").str.join(" "))["text"]


def marked_texts(scope: Scope, passages: pl.DataFrame) -> list[list[str]]:
    """Each passage in pieces, every second of which is one of the words in its list `positions`."""
    wanted = _with_ids(scope, passages).select("index", "document_id", position="positions")
    found = scope.query("search/spans", wanted=wanted.explode("position").unique())
    spans: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for index, sentence, start, size in found.iter_rows():
        spans.setdefault((index, sentence), []).append((start, start + size))
    marked = [[""] for _ in range(passages.height)]
    for index, sentence, text in _sentences(scope, passages).iter_rows():
        pieces, done = marked[index], 0
        for start, end in spans.get((index, sentence), []):
            pieces[-1] += text[done:start]
            pieces += [text[start:end], ""]
            done = end
        pieces[-1] += text[done:] + " "
    return marked


def consecutive_sentences(scope: Scope, first: int, count: int) -> pl.DataFrame:
    """Consecutive sentences of the scope's first document."""
    return scope.query(
        "search/consecutive_sentences", document=scope.sources[0], first=first, count=count
    )


def sentence_notes(scope: Scope, first: int, count: int) -> dict[int, list[tuple[str, str]]]:
    """The speakers and stage directions before each of those sentences, as (kind, text)."""
    rows = scope.query("search/sentence_notes", document=scope.sources[0], first=first, count=count)
    return rows.rows_by_key("sentence")


def section_starts(scope: Scope) -> pl.DataFrame:
    """Each titled section's `document`, `title`, first `sentence` and first `position`."""
    rows = scope.query("search/section_starts", documents=scope.sources)
    names = scope.source_index["document_id", "document"].unique(maintain_order=True)
    return names.join(rows, on="document_id", maintain_order="left_right").drop("document_id")
