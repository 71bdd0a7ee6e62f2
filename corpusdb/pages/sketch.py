"""A word's sketch as a table whose rows lead to their lines."""

from collections.abc import Callable

import polars as pl

from corpusdb.analyses.grammar import SketchOptions
from corpusdb.analyses.grammar.sketch import sketch
from corpusdb.options import completed
from corpusdb.render.blocks import Table
from corpusdb.results.scope import Scope


def sketch_table(scope: Scope, words: list[str], link: Callable[..., str], top: int) -> Table:
    """Show the `top` terms of each relation. `link` gives a page's URL on the same selection."""
    rows = sketch(scope, words, completed(SketchOptions, {}))
    rows = rows.filter(pl.int_range(pl.len()).over("relation") < top)
    names = rows["relation"].str.replace_all("_", " ") + ": " + rows["term"]
    asked = dict(zip(["word", "other"], words, strict=False))
    links = {
        name: link("/sketch", **asked, relation=relation, term=term)
        for name, relation, term in zip(names, rows["relation"], rows["term"], strict=True)
    }
    caption = f"Up to {top} words in each grammatical relation. Choose one for its lines."
    headings = {"frequency": "together", "log_dice": "logDice"}
    if len(words) > 1:
        caption += f" A positive log ratio leans to “{words[0]}”."
        headings = {"log_ratio": "log ratio"}
        for prefix, word in zip(["", "other_"], words, strict=True):
            headings[f"{prefix}frequency"] = f"with “{word}”"
            headings[f"{prefix}log_dice"] = f"logDice with “{word}”"
    table = rows.select(names.alias("relation and term"), pl.exclude("relation", "term"))
    return Table("Sketch", caption, table.rename(headings), links)
