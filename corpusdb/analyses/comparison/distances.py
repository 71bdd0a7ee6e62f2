"""Distances between documents or parts, with a tree and a map of them."""

import numpy as np
import polars as pl

from corpusdb.analyses.comparison import DISTANCES, DistanceOptions
from corpusdb.arrays import Flags, Floats, Ints
from corpusdb.errors import NotApplicable, UsageError, counted, listing
from corpusdb.feedback import Message, notice
from corpusdb.results.result import Tables
from corpusdb.results.runner import run
from corpusdb.results.scope import Scope

MOST_PARTS = 2000
_TINY = 50  # If every text has fewer words, there is nothing to sample.
_ENOUGH = 900  # A text of this many words is never too short to set the samples' size.
_MOST_SAMPLED = 20_000_000  # Words in all samples together, which bounds time and memory.


def distances(scope: Scope, settings: DistanceOptions) -> Tables:
    """Measure the distance of each pair. Returns the tables `distances` and `distance_tree`."""
    measure = settings["measure"]
    labels = scope.index["part" if scope.by else "document"]
    order = labels.unique().sort(nulls_last=True) if scope.by else labels
    fewest = 2 if measure == "labbe" else 3  # Of two texts, the z-scores are always opposite.
    if not fewest <= len(order) <= MOST_PARTS:
        cause = f"This distance needs {fewest} to {MOST_PARTS:,} documents or parts, not {len(order):,}."
        raise NotApplicable(Message(cause, "Change the selection, or group with --by."))
    names = order.cast(pl.String).fill_null("(none)")
    numbers = labels.replace_strict(order, range(len(order)))
    groups = scope.index.select("document_id", group=numbers)
    lengths = np.bincount(groups["group"], scope.index["words"]).astype(np.int64)
    size = _sample_size(lengths, fewest, settings)
    is_long = lengths >= (size or 0)

    def compute(whole: Scope) -> Tables:
        matrix = np.full((len(order), len(order)), np.nan)
        measured = _measure(whole, groups, is_long, size, settings)
        matrix[np.ix_(is_long, is_long)] = measured
        a, b = np.triu_indices(len(order), 1)
        pairs = pl.DataFrame({"part_a": names[a], "part_b": names[b], "distance": matrix[a, b]})
        return {
            "distances": pairs.sort("distance", maintain_order=True),
            "distance_tree": _tree(measured, names.filter(is_long)),
        }

    options = {"measure": measure, "sample": size}
    options |= {} if measure == "labbe" else {"words": settings["words"]}
    tables = run(DISTANCES, scope, options, compute)
    if size:
        cause = f"Texts are compared by samples of {counted(size, 'word')}, so that length does not count."
        notice(Message(cause, "See --sample and --whole."))
    if len(languages := scope.index["language"].unique().sort()) > 1:
        notice(
            f"The texts are in several languages ({listing(languages)}), whose distances say little."
        )
    if not is_long.all():
        cause = f"Too short for such a sample, and so without distances: {listing(names.filter(~is_long))}."
        notice(Message(cause, f"Give --sample {lengths.min()} to compare them too."))
    return {name: rows.drop("part", strict=False) for name, rows in tables.items()}


def _sample_size(lengths: Ints, fewest: int, settings: DistanceOptions) -> int | None:
    """Choose how many words to sample from each text; None to compare whole texts."""
    size, most = settings["sample"], _MOST_SAMPLED // len(lengths)
    longest = int(np.sort(lengths)[-fewest])  # The largest sample that enough texts can fill.
    if size:
        if settings["whole"]:
            raise UsageError("Give either --sample or --whole.")
        if size > (most := min(most, longest)):
            cause = f"Samples of these texts can have at most {counted(most, 'word')}."
            raise NotApplicable(Message(cause, "Lower --sample, or give --whole."))
        return size
    if settings["whole"] or lengths.max() < _TINY or lengths.min() == lengths.max():
        return None
    # One very short text among books must not shrink every sample to a few words.
    floor = min(_ENOUGH, np.median(lengths) / 4, longest)
    return min(int(lengths[lengths >= floor].min()), most)


def _measure(
    scope: Scope, groups: pl.DataFrame, kept: Flags, size: int | None, settings: DistanceOptions
) -> Floats:
    from scipy import sparse

    from corpusdb.stats import distances as stats

    cells = scope.query("comparison/part_counts", grouped=groups.filter(kept[groups["group"]]))
    rows, columns = cells["group"].to_numpy(), cells["lemma"].to_numpy()
    counts = sparse.csr_array(
        (cells["frequency"].to_numpy().astype(float), (np.cumsum(kept)[rows] - 1, columns))
    )
    if (measure := settings["measure"]) == "labbe":
        matrix = stats.labbe_of_samples(counts, size) if size else stats.labbe(counts)
    else:
        matrix = stats.delta(counts, settings["words"], size, cosine=measure == "cosine")
    return matrix.round(12)  # So that equal distances tie.


def _tree(matrix: Floats, names: pl.Series) -> pl.DataFrame:
    from corpusdb.stats.distances import classical_scaling, tree

    matrix = np.nan_to_num(matrix, nan=1)
    parent, height, place = tree(matrix)
    x, y = classical_scaling(matrix).T
    nodes = pl.DataFrame({"parent": parent + 1, "height": height, "place": place})
    leaves = pl.DataFrame({"label": names, "x": x, "y": y}).with_row_index("node", 1)
    return (
        nodes.with_row_index("node", 1)
        .join(leaves, on="node", how="left", maintain_order="left")
        .with_columns(pl.col("parent").replace(0, None))
    )
