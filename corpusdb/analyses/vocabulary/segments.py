"""Where a body of work changes its vocabulary diversity (Labbé, Labbé and Hubert 2004)."""

import numpy as np
import polars as pl

from corpusdb.analyses.concatenation import Concatenation
from corpusdb.analyses.stopwords import Stopwords
from corpusdb.analyses.vocabulary import SEGMENTS, SegmentOptions
from corpusdb.analyses.vocabulary.growth import along_text, too_short
from corpusdb.arrays import Floats, Ints
from corpusdb.errors import NotApplicable
from corpusdb.feedback import Message, notice
from corpusdb.results.result import Result, Tables
from corpusdb.results.scope import Scope
from corpusdb.stats import segmentation
from corpusdb.stats.specificity import specificity
from corpusdb.stats.windows import window_types
from corpusdb.text.numbers import is_number

MOST_SEGMENTS = 40  # The search stops here, unless --segments asks for more.
_CANDIDATES = 20_000  # Only the most frequent lemmas can stand out in a segment.
_LEMMAS_KEPT = 25


def segments(scope: Scope, settings: SegmentOptions) -> Result:
    """Cut the text where its diversity changes. Returns the tables that SEGMENTS declares."""
    window = settings["window"]

    def compute(text: Concatenation) -> Tables:
        if text.size // window < 2 * settings["min_size"]:
            purpose = f"two segments of {settings['min_size']} windows of {window:,}"
            raise too_short(text, purpose, "--window or --min-size")
        # Overlapping windows are correlated, and the test would split far too many texts.
        types = window_types(text.lemma_stream(), window, window)
        tables = _cut(types.astype(float), window, text.size, settings)
        first, last = tables["segments"]["first_position", "last_position"].to_numpy().T
        lemmas = _characteristic(text, first)
        best = lemmas.group_by("segment").agg(
            characteristic_lemmas=pl.col("lemma").head(10).str.join(", ")
        )
        places = text.locate(first)
        rows = (
            tables["segments"]
            .hstack(places.select(pl.all().name.prefix("first_")))
            .with_columns(last_document=text.name_at(last))
            .join(best, on="segment", how="left", maintain_order="left")
        )
        return {**tables, "segments": rows, "segment_lemmas": lemmas}

    return along_text(SEGMENTS, scope, settings, compute)


def series_segments(series: Floats, settings: SegmentOptions) -> Tables:
    """Cut a series of numbers. Positions are row numbers, and nothing is stored."""
    if len(series) < 2 * settings["min_size"]:
        notice(
            f"{len(series)} values are too few for two segments of --min-size {settings['min_size']}."
        )
    tables = _cut(series, 1, len(series), settings)
    rows = tables["segments"].fill_nan(None)
    rows.insert_column(3, pl.lit(None, pl.String).alias("first_document"))
    rows.insert_column(4, pl.lit(None, pl.Int32).alias("first_word"))
    return {**tables, "segments": rows}


def _cut(values: Floats, unit: int, end: int, settings: SegmentOptions) -> Tables:
    """Segment a series whose values cover `unit` positions each. The last segment runs on to `end`."""
    pool = -(-len(values) // settings["max_points"])
    firsts = np.arange(0, len(values), pool)
    series = np.add.reduceat(values, firsts) / np.diff(firsts, append=len(values))
    edges = np.append(firsts * unit, end)
    min_size = -(-settings["min_size"] // pool)
    if count := settings["segments"]:
        if count > max(1, len(series) // min_size):
            cause = f"{len(series):,} points cannot make {count} segments of {min_size}."
            raise NotApplicable(Message(cause, "Lower --segments or --min-size."))
        all_bounds = segmentation.optimal_bounds(series, count, min_size)
        tried = [segmentation.assess(series, bounds, settings["variance"]) for bounds in all_bounds]
        chosen = tried[-1]
    else:
        tried, chosen = segmentation.search(
            series,
            alpha=settings["alpha"],
            min_size=min_size,
            variance=settings["variance"],
            look_ahead=settings["look_ahead"],
            most=MOST_SEGMENTS,
        )
    if pool > 1:
        noun = "values" if unit == 1 else "windows"
        cause = (
            f"The series was coarsened: each point is the mean of {pool} {noun}, "
            f"so cuts are placed to within {pool * unit:,} positions."
        )
        notice(Message(cause, "Raise --max-points for finer ones."))
    if not count and len(chosen.means) == MOST_SEGMENTS:
        cause = f"The search ends at {MOST_SEGMENTS} segments."
        notice(Message(cause, "Ask for more with --segments."))
    p_values = segmentation.permutation_p_values(series, chosen.bounds, min_size)
    rows = {
        "segment": np.arange(1, len(chosen.bounds)),
        "first_position": edges[chosen.bounds[:-1]] + 1,
        "last_position": edges[chosen.bounds[1:]],
        "mean": chosen.means,
        "quality": np.append(np.nan, 100 * (1 - chosen.alphas)),
        "p_value": np.append(np.nan, p_values),
    }
    orders = {
        "segments": range(1, len(tried) + 1),
        "cuts": pl.Series(
            [(edges[o.bounds[1:-1]] + 1).tolist() for o in tried], dtype=pl.List(pl.Int64)
        ),
        "squared_error": [order.squared_error for order in tried],
        "alpha": pl.Series([max(order.alphas, default=None) for order in tried], dtype=pl.Float64),
        "accepted": [order.passes(settings["alpha"]) for order in tried],
        "chosen": [order is chosen for order in tried],
    }
    return {
        "segments": pl.DataFrame(rows),
        "segmentations": pl.DataFrame(orders),
        "segment_series": pl.DataFrame({"position": edges[1:], "value": series}),
    }


def _characteristic(text: Concatenation, first: Ints) -> pl.DataFrame:
    """Each segment's over-used lemmas, the most specific first, but content words before the rest."""
    lemmas = text.lemmas.head(_CANDIDATES)
    counts = np.zeros((len(first), lemmas.height + 1), dtype=np.int64)
    done = 0
    for stretch in text.lemma_stream() if len(first) > 1 else ():
        pieces = np.split(np.minimum(stretch, lemmas.height), np.maximum(first[1:] - 1 - done, 0))
        for index, piece in enumerate(pieces):
            if len(piece):
                counts[index] += np.bincount(piece, minlength=lemmas.height + 1)
        done += len(stretch)
    sizes, totals = counts.sum(axis=1), lemmas["total"].to_numpy()
    expected = sizes[:, None] * totals / text.size
    spread = np.sqrt(expected * (1 - sizes[:, None] / text.size))
    segment, row = np.nonzero(counts[:, :-1] > expected + 2 * spread)
    stop = Stopwords().frame(text.scope.documents["language"].unique())["lemma"]
    is_content = ~pl.col("lemma").is_in(stop.implode()) & ~is_number(pl.col("lemma"))
    found = {
        "segment": segment + 1,
        "lemma": lemmas["lemma"].gather(row),
        "frequency": counts[segment, row],
        "total": totals[row],
        "specificity": specificity(counts[segment, row], totals[row], sizes[segment], text.size),
    }
    rows = pl.DataFrame(found).with_columns(is_content=is_content)
    return text.scope.query("vocabulary/segment_lemmas", found=rows, most=_LEMMAS_KEPT)
