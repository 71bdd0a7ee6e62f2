"""Documents' keywords, with their bursts, autocorrelations and passages."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from corpusdb.analyses.keywords import KeywordOptions
from corpusdb.errors import counted
from corpusdb.options import completed
from corpusdb.pages.layout import in_words, sampled, spaced_marks
from corpusdb.pages.quotes import quotes
from corpusdb.render.blocks import Chart, Content, Evidence, Finding, Passage, Table, Text
from corpusdb.results.result import Result
from corpusdb.results.scope import Scope
from corpusdb.search.lexicon import Lexicon
from corpusdb.search.passages import section_starts
from corpusdb.stats.significance import IS_SIGNIFICANT
from corpusdb.terms.units import in_terms

TOP = 12
_CURVES = 6
_MOST_POINTS = 250


def keyword_options(given: Mapping[str, Any]) -> KeywordOptions:
    """The options of the keywords on a page, which are terms."""
    return completed(KeywordOptions, {**given, "unit": "term"})


def keyword_blocks(
    scope: Scope, result: Result, anchors: dict[str, str]
) -> dict[str, list[Content]]:
    """The blocks of each document of a scope without --by, from the result of `keywords`."""
    result = result.only(scope)
    found = result["keywords"]
    # Type I alone is no evidence: shuffled books have such words too.
    top = found.filter(IS_SIGNIFICANT).filter(pl.int_range(pl.len()).over("document") < TOP)
    words = top["document", "lemma"]
    bursts, curves = (
        words.join(result[name], on=words.columns, maintain_order="left_right")
        for name in ("bursts", "autocorrelations")
    )
    sections = section_starts(scope)
    passages = _passages(scope, words)
    blocks = {}
    for name, sentences in scope.source_index["document", "sentences"].iter_rows():
        every, own, own_bursts, own_curves, own_sections = (
            frame.filter(document=name) for frame in (found, top, bursts, curves, sections)
        )
        own_passages = {word: passages[name, word] for word in own["lemma"]}
        blocks[name] = _keyword_list(own, every, anchors[name], own_passages)
        if own_bursts.height:
            blocks[name].append(burst_chart(own_bursts, own_sections, sentences))
        blocks[name] += _model_charts(every, own_curves)
    return blocks


def _passages(scope: Scope, words: pl.DataFrame) -> dict[tuple[str, str], list[Passage]]:
    """The three sentences of each keyword that lie closest together."""
    found = _mentions(in_terms(scope, each_text=True), words)
    rows = scope.query("pages/densest_sentences", found=found, most=3)
    rows = rows.with_columns(last_sentence="sentence")
    return quotes(scope, rows, "document", "lemma")


def _mentions(scope: Scope, words: pl.DataFrame) -> pl.DataFrame:
    """The `sentence` and the positions of each mention of a `document`'s `lemma` in `words`."""
    assert scope.terms
    wanted = words.join(Lexicon.of(scope).words["lemma", "word_id"], on="lemma")
    selected, pieces = scope.ranges, []
    for done in selected.batches():
        batch = selected.read(done, "word_id", "range")
        at = np.flatnonzero(np.isin(batch["word_id"], wanted["word_id"].to_numpy()))
        row = batch["range"][at]
        first = selected.offsets(row, done + at)
        sizes = np.concatenate([scope.terms.sizes, [1]])[scope.terms.holding(first)]
        places = selected.index.places(first, sizes).with_columns(
            document=scope.index["document"].gather(selected.text[row]),
            word_id=batch["word_id"][at],
            sentence=selected.sentence_at(first).astype(np.int32),
        )
        pieces.append(places.join(wanted, on=["document", "word_id"]))
    return pl.concat(pieces)


def _keyword_list(
    top: pl.DataFrame, every: pl.DataFrame, anchor: str, passages: dict[str, list[Passage]]
) -> list[Content]:
    if top.is_empty():
        finding = "No word is shown to cluster more than chance would explain. Short texts seldom have one."
        return [Text(finding)]
    findings = [
        Finding(f"{anchor}-word-{n}", word, "", passages[word])
        for n, word in enumerate(top["lemma"], 1)
    ]
    table = top.select(
        pl.col("lemma").alias("term"),
        "sentences",
        type="word_type",
        ΔBIC="delta_bic",
        bursts=pl.col("transitions") // 2,
        burstiness="burstiness",
        q="q_value",
    )
    clustered = every.filter(IS_SIGNIFICANT).height
    verb = "comes in clusters:" if clustered == 1 else "come in clusters, led by"
    return [
        Text(
            f"Of {counted(every.height, 'recurring word')}, {clustered:,} {verb} "
            f"{in_words(top['lemma'].head(5).to_list())}."
        ),
        Table(
            "Keywords",
            "Ranked by how strongly they cluster (burstiness) and how often they occur; q is the share "
            "of false finds to expect. Type I words echo from sentence to sentence, and ΔBIC says "
            "how clearly.",
            table.select(column.name for column in table if column.count()),
            {finding.label: f"#{finding.anchor}" for finding in findings},
        ),
        Evidence(
            "Keywords in the text", "Each opens the three passages where it is densest.", findings
        ),
    ]


def burst_chart(bursts: pl.DataFrame, sections: pl.DataFrame, sentences: int) -> Chart:
    rows = bursts.select("lemma", "level", "first_sentence", "last_sentence", length=sentences)
    at = sections["sentence"].search_sorted(rows["first_sentence"], side="right")
    titles = pl.concat([pl.Series([""]), sections["title"].str.head(60)])
    rows = rows.with_columns(section=titles.gather(at))
    marks = spaced_marks(sections.select(position="sentence", label="title"), sentences)
    caption = (
        "A bar is a stretch where the word is unusually dense. Each level doubles the density."
    )
    if marks.height:
        which = "the" if marks.height == sections.height else "some of the"
        caption += f" Dashed lines mark {which} chapters or sections."
    return Chart("Where the words burst", caption, "bursts", {"rows": rows, "marks": marks})


def _model_charts(every: pl.DataFrame, curves: pl.DataFrame) -> list[Content]:
    blocks: list[Content] = []
    if curves.height:
        rows = curves.head(_CURVES).select(
            "lemma", "observed", "fitted", lag=pl.int_ranges(pl.col("observed").list.len())
        )
        rows = rows.with_row_index("order").explode("observed", "fitted", "lag")
        rows = rows.filter(pl.col("lag") > 0)
        caption = (
            "Dots: the chance of meeting the word again so many sentences after it occurs. "
            "Line: the fitted model. A slow decline marks a topic; a flat line, mere habit."
        )
        blocks.append(
            Chart("How long a keyword echoes", caption, "autocorrelation", {"rows": rows})
        )
    bursty, even = (every.filter(word_type=type_) for type_ in ("I", "II"))
    if bursty.height >= 5:
        r = bursty.select(pl.corr("delta_bic", "transitions").fill_nan(None)).item()
        data, which = _points(bursty["lemma", "delta_bic", "transitions"])
        caption = (
            f"Each point is a Type I word{which}. Two measures of clustering should rise together; "
            + ("here one of them does not vary." if r is None else f"their correlation is {r:.2f}.")
        )
        blocks.append(Chart("ΔBIC against bursts", caption, "transitions", data, half=True))
    if even.height >= 5:
        ratio = even.select(pl.col("gamma").mean() / pl.col("rate").mean()).item()
        data, which = _points(even["lemma", "rate", "gamma"])
        caption = (
            f"Each point is a Type II word{which}. On the line, meeting it once says nothing "
            f"about meeting it again; on average that is {ratio:.1f} times as likely here."
        )
        blocks.append(Chart("γ against rate", caption, "rates", data, half=True))
    return blocks


def _points(words: pl.DataFrame) -> tuple[dict[str, pl.DataFrame], str]:
    """A scatter plot's data, and words for its caption if that is only a sample."""
    rows, step = sampled(words, _MOST_POINTS)
    return {"rows": rows}, f", from a sample of the {words.height:,}" if step > 1 else ""
