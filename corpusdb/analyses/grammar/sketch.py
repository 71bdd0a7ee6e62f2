"""Word sketches: the lemmas that stand in each grammatical relation to a word, and their lines."""

from typing import NamedTuple, get_args

import numpy as np
import polars as pl

from corpusdb.analyses.grammar import CONVERSES, SKETCH, Relation, SketchOptions
from corpusdb.arrays import Ints, changes
from corpusdb.errors import NotApplicable, UsageError, counted
from corpusdb.feedback import Message, notice
from corpusdb.options import completed
from corpusdb.results.result import Tables
from corpusdb.results.runner import run
from corpusdb.results.scope import Scope
from corpusdb.search import SearchOptions
from corpusdb.search.concordance import concordance
from corpusdb.search.hints import explain_no_hits
from corpusdb.search.hits import Hits
from corpusdb.search.matcher import Matcher
from corpusdb.text.tagging import download_command

_SENTENCES = 10_000  # With hits, in one query. More would spill to disk.
_PAIRS = pl.Schema(
    {"hit": pl.UInt32, "part": pl.Int32} | dict.fromkeys(["relation", "term", "lemma"], pl.String)
)


class _Found(NamedTuple):
    """A word's hits, and for each segment's hits the rows of sql/grammar/pairs.sql."""

    matcher: Matcher
    pieces: list[tuple[Hits, pl.DataFrame]]
    sizes: Ints  # The hits in each part.


def sketch(scope: Scope, words: list[str], options: SketchOptions) -> pl.DataFrame:
    """List one word's or two words' terms in each relation, the highest logDice first."""

    def count(parsed: Scope) -> Tables:
        labels, part = _parts(parsed)
        found = [_find(parsed, word, part, options) for word in words]
        pairs = [
            rows.with_columns(side=side)
            for side, each in enumerate(found)
            for rows in [_PAIRS.to_frame(), *(rows for _, rows in each.pieces)]
        ]
        sizes = pl.DataFrame({"hits": found[0].sizes, "other_hits": found[-1].sizes})
        rows = parsed.query(
            "grammar/sketch",
            pairs=pl.concat(pairs),
            sizes=sizes.with_row_index("part"),
            texts=parsed.index.select("document_id", part=part),
            relations=list(get_args(Relation)),
            min_frequency=options["min_frequency"],
        )
        return {"sketch": rows.with_columns(part=labels.gather(rows["part"]))}

    rows = run(SKETCH, _parsed(scope), options, count)["sketch"]
    return rows if len(words) > 1 else rows.drop("other_frequency", "other_log_dice", "log_ratio")


def sketch_lines(scope: Scope, words: list[str], options: SketchOptions) -> pl.DataFrame:
    """The concordance behind a sketch's rows: a line for each time that a row counts."""
    if options["min_frequency"] > 1:
        raise UsageError("--lines has no --min-frequency. Choose a row with --relation and --term.")
    scope = _parsed(scope)
    _, part = _parts(scope)
    tables = []
    for word in words:
        matcher, pieces, _ = _find(scope, word, part, options)
        chosen = [hits.only(rows["hit"].sort().to_numpy()) for hits, rows in pieces if rows.height]
        lines = concordance(scope, matcher, chosen, completed(SearchOptions, {}))
        tables.append(lines.select(pl.lit(word).alias("word"), pl.all()))
    return pl.concat(tables) if len(words) > 1 else tables[0].drop("word")


def has_grammar(scope: Scope) -> pl.Series:
    """Flag the scope's texts whose documents have heads and relations."""
    parsed = scope.database.cached("parsed", lambda s: s.frame("grammar/parsed_documents"))
    return scope.source_index["document_id"].is_in(parsed["document_id"].implode())


def _parsed(scope: Scope) -> Scope:
    """Narrow a scope to the texts that have grammar, and say how the others can get it."""
    flags = has_grammar(scope)
    if flags.all():
        return scope
    lacking = scope.source_index.filter(~flags)
    commands = filter(None, map(download_command, lacking["language"].unique().sort()))
    models = " and ".join(f"`{command}`" for command in commands)
    advice = (
        "Ingest the files with --lemmatizer spacy, which needs the `spacy` extra and a model"
        f"{f' from {models}' if models else ''}; or ingest parsed files, such as CoNLL-U."
    )
    if not flags.any():
        raise NotApplicable(Message("The selected documents have no grammar.", advice))
    count = counted(lacking["document_id"].n_unique(), "selected document")
    notice(Message(f"The sketch leaves out {count} without grammar.", advice))
    return scope.only(flags)


def _parts(scope: Scope) -> tuple[pl.Series, Ints]:
    """The labels of the parts in their order, and each text's index among them."""
    if not scope.by:
        return pl.Series([None], dtype=pl.String), np.zeros(len(scope.ids), dtype=np.int32)
    values = scope.documents["part"]
    labels = values.unique().sort(nulls_last=True)
    number = (values.rank("dense") - 1).fill_null(len(labels) - 1)
    return labels.cast(pl.String), number.cast(pl.Int32).to_numpy()


def _find(scope: Scope, word: str, part: Ints, options: SketchOptions) -> _Found:
    """Find a word, and the words related to it that the options ask for."""
    matcher = Matcher(scope, word)
    index = matcher.segments.index
    ranges = scope.ranges.places.with_columns(part=part[scope.ranges.text])
    relations = pl.DataFrame({"relation": list(CONVERSES), "converse": list(CONVERSES.values())})

    def pairs(hits: pl.DataFrame) -> pl.DataFrame:
        rows = scope.query("grammar/pairs", hits=hits, ranges=ranges, relations=relations)
        if options["relation"]:
            rows = rows.filter(relation=options["relation"])
        if options["term"]:
            rows = rows.filter(pl.col("term").str.to_lowercase() == options["term"].lower())
        return rows.cast(_PAIRS)

    sizes = np.zeros(part.max() + 1, dtype=np.int64)
    pieces = []
    for hits in matcher.each(lambda found: found.own):
        own = part[matcher.ranks(hits)]
        sizes += np.bincount(own, minlength=len(sizes))
        places = index.places(hits.begin + index.origins[hits.number], hits.end - hits.begin)
        sentence = hits.segment.sentence_at(hits.at)
        places = places.with_row_index("hit").with_columns(
            sentence=hits.segment.sentences[sentence],
            part=own,
            batch=np.cumsum(changes(sentence)) // _SENTENCES,
        )
        rows = pl.concat([_PAIRS.to_frame(), *map(pairs, places.partition_by("batch"))])
        pieces.append((hits, rows))
    if not sizes.any():
        explain_no_hits(scope, matcher.meanings)
    return _Found(matcher, pieces, sizes)
