"""A document's keywords, with their bursts and autocorrelations."""

import polars as pl

from corpusdb.errors import counted, listing
from corpusdb.render.blocks import Block, Chart, Table, Text

TOP = 15
_CURVES = 6


def keyword_blocks(
    sentences: int, keywords: pl.DataFrame, bursts: pl.DataFrame, curves: pl.DataFrame
) -> list[Block]:
    """`keywords` holds the document's significant ones, best first."""
    if keywords.is_empty():
        return [
            Text("No word clusters more than chance would explain. Short texts seldom have one.")
        ]
    top = keywords.head(TOP)
    lemmas = top.select("lemma")
    blocks: list[Block] = [
        Text(
            f"{counted(keywords.height, 'word')} of this text come in clusters, "
            f"led by {listing(top['lemma'].head(5))}."
        ),
        Table(
            "Keywords",
            "Type I words echo from sentence to sentence, and ΔBIC says how clearly. Rarer words "
            "are ranked by burstiness; q is the share of false finds to expect at that level.",
            top.select(
                "lemma",
                "sentences",
                type="word_type",
                ΔBIC="delta_bic",
                bursts=pl.col("transitions") // 2,
                burstiness="burstiness",
                q="q_value",
            ),
        ),
    ]
    bursts = lemmas.join(bursts, on="lemma", maintain_order="left_right")
    if bursts.height:
        blocks.append(
            Chart(
                "Where the keywords burst",
                "A bar is a stretch of the text where the word is unusually dense. "
                "Each level is twice as dense as the one before.",
                "bursts",
                {"rows": bursts.with_columns(length=sentences)},
            )
        )
    curves = lemmas.join(curves, on="lemma", maintain_order="left").head(_CURVES)
    if curves.height:
        rows = curves.with_columns(lag=pl.int_ranges(pl.col("observed").list.len()))
        blocks.append(
            Chart(
                "How long a keyword echoes",
                "Dots: the chance of meeting the word again so many sentences after it occurs. "
                "Line: the fitted model. A slow decline marks a topic; a flat line, mere habit.",
                "autocorrelation",
                {"rows": rows.explode("observed", "fitted", "lag").filter(pl.col("lag") > 0)},
            )
        )
    return blocks
