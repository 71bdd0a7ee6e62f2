"""Distances between documents or parts, with a tree and a map of them."""

import numpy as np
import polars as pl

from corpusdb.analyses.joint import Tables, joint_result
from corpusdb.analyses.scope import Scope
from corpusdb.declarations import DistanceOptions
from corpusdb.errors import NotApplicable

MOST_PARTS = 2000


def distances(scope: Scope, settings: DistanceOptions) -> Tables:
    measure, words = settings["measure"], settings["words"]
    labels = scope.index["part" if "part" in scope.index else "document"]
    order = labels.unique().sort(nulls_last=True) if scope.selection.get("by") else labels
    fewest = 2 if measure == "labbe" else 3  # Of two texts, the z-scores are always opposite.
    if not fewest <= len(order) <= MOST_PARTS:
        raise NotApplicable(
            f"This distance needs {fewest} to {MOST_PARTS:,} documents or parts, not {len(order):,}. "
            "Change the selection, or group with --by."
        )
    names = order.cast(pl.String).fill_null("(none)")

    def compute(whole: Scope) -> Tables:
        from scipy import sparse

        from corpusdb.stats import distances as stats

        groups = whole.index.select(
            "document_id", group=labels.replace_strict(order, range(len(order)))
        )
        with whole.database.read() as session:
            cells = session.frame("analyses/part_counts", grouped=groups)
        rows, columns = cells["group"].to_numpy(), cells["lemma"].to_numpy()
        counts = sparse.csr_array((cells["frequency"].to_numpy().astype(float), (rows, columns)))
        matrix = (
            stats.labbe(counts)
            if measure == "labbe"
            else stats.delta(counts, words, cosine=measure == "cosine")
        )
        a, b = np.triu_indices(len(order), 1)
        pairs = pl.DataFrame({"part_a": names[a], "part_b": names[b], "distance": matrix[a, b]})
        matrix = np.nan_to_num(matrix, nan=1)
        parent, height, place = stats.tree(matrix)
        x, y = stats.flat_map(matrix).T
        nodes = pl.DataFrame(
            {"parent": parent + 1, "height": height, "place": place}
        ).with_row_index("node", 1)
        leaves = pl.DataFrame({"label": names, "x": x, "y": y}).with_row_index("node", 1)
        return {
            "distances": pairs.sort("distance", maintain_order=True),
            "distance_tree": nodes.join(
                leaves, on="node", how="left", maintain_order="left"
            ).with_columns(pl.col("parent").replace(0, None)),
        }

    options = {"measure": measure} | ({} if measure == "labbe" else {"words": words})
    return joint_result(scope, "distances", options, compute, typed_parts=False)
