"""One word: where it occurs, its bursts, its sketch and its collocates."""

from collections.abc import Callable

import polars as pl

from corpusdb.analyses.grammar.sketch import has_grammar
from corpusdb.analyses.keywords.bursts import bursts
from corpusdb.analyses.wordlists import CollocateOptions
from corpusdb.analyses.wordlists.collocates import collocates
from corpusdb.errors import counted
from corpusdb.options import completed
from corpusdb.pages.keywords import burst_chart
from corpusdb.pages.sketch import sketch_table
from corpusdb.render.blocks import Chart, Content, Table, Text
from corpusdb.results.scope import Scope
from corpusdb.search.counts import count_hits
from corpusdb.search.passages import section_starts

_TOP = 25


def word_blocks(scope: Scope, query: str, link: Callable[..., str]) -> list[Content]:
    """Build the page of a word or query. `link` gives another page's URL on the same selection."""
    whole = scope.whole()
    total = count_hits(whole, query).row(0, named=True)
    if not total["hits"]:
        return [Text(f"“{query}” has no hits.")]
    each = count_hits(whole.regrouped(whole.documents["name"]), query).filter(pl.col("hits") > 0)
    counts = count_hits(scope, query) if scope.by else each
    top = counts.sort("per_million", "part", descending=[True, False]).head(_TOP)
    rows = top.select("hits", "per_million", name=pl.col("part").cast(pl.String))
    most = each.sort("hits", "part", descending=[True, False]).head(_TOP)
    blocks: list[Content] = [
        Text(
            f"“{query}” occurs {counted(total['hits'], 'time')} "
            f"in {each.height:,} of {counted(len(scope.ids), 'document')}."
            + (f" Its forms: {total['forms']}." if total["forms"] else "")
        ),
        Chart(
            "Where it is most frequent",
            f"Up to {_TOP}, by occurrences in a million words.",
            "rates-by-part",
            {"rows": rows},
        ),
        Table(
            "Where it occurs most",
            "Choose a document for its lines.",
            most.select(document="part", hits="hits", **{"per million": "per_million"}),
            {name: link("/search", query=query, doc=name) for name in most["part"]},
        ),
    ]
    for name in most["part"].head(3):
        own = whole.only(whole.documents["name"] == name)
        if (found := bursts(own, query)).height:
            chart = burst_chart(found, section_starts(own), own.source_index["sentences"][0])
            blocks.append(Chart(f"Its bursts in {name}", chart.caption, chart.spec, chart.data))
    if has_grammar(whole).any():
        blocks.append(sketch_table(whole, [query], link, 3))
    options = completed(
        CollocateOptions, {"content_words": True, "min_frequency": 2, "unit": "term"}
    )
    near = collocates(whole, query, options).head(_TOP)
    table = near.select(
        "term", together="frequency", logDice="log_dice", MI="mi", **{"G²": "log_likelihood"}
    )
    caption = "The words within five of it that are most attached to it."
    return [
        *blocks,
        Table("Collocates", caption, table, {t: link("/word", word=t) for t in near["term"]}),
    ]
