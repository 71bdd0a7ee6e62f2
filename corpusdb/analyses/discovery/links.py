"""Chance discovery (Hatton 2007): terms, links, bridges, whispers and their passages at once."""

import re

import numpy as np
import polars as pl

from corpusdb.analyses.concatenation import Concatenation
from corpusdb.analyses.discovery import DISCOVERY, DiscoveryOptions
from corpusdb.analyses.discovery.expressions import side_by_side
from corpusdb.analyses.discovery.findings import IS_TOPICAL, Findings
from corpusdb.analyses.discovery.focus import read_focus_file, resolve_focus
from corpusdb.analyses.discovery.passages import PASSAGES, PassageFinder, closest_per_pair
from corpusdb.analyses.discovery.terms import Terms, find_terms
from corpusdb.analyses.discovery.units import load_units
from corpusdb.analyses.stopwords import Stopwords
from corpusdb.arrays import Floats, Ints, changes
from corpusdb.errors import NotApplicable, UsageError
from corpusdb.feedback import notice
from corpusdb.options import as_list
from corpusdb.results.result import Result, Tables
from corpusdb.results.runner import run
from corpusdb.results.scope import Scope
from corpusdb.search.passages import passage_texts
from corpusdb.stats.significance import IS_SIGNIFICANT

MOST_WEIGHTS = 51
_BEYOND_CHANCE = 2  # The standard deviations of association that make a link strong.


def discover(scope: Scope, options: DiscoveryOptions, sort: str = "association") -> Result:
    """Run chance discovery. Returns `terms`, `links`, `bridges`, `whispers` and `passages`."""
    stop = Stopwords.load(options["stopwords"])
    typed = [*read_focus_file(options["focus_file"]), *as_list(options["focus"])]
    focus = sorted({" ".join(each.split()) for each in typed} - {""})
    if options["subphrases"] and options["unit"] == "term":
        raise UsageError("--subphrases needs the paper's phrases: add --unit lemma.")
    if options["only_focus"] and not focus:
        raise UsageError("--only-focus needs a word: give --focus or --focus-file.")
    weights = _weights(options["persistence"])

    def compute(part: Scope) -> Tables:
        resolved = resolve_focus(part, options["unit"], focus)
        text = Concatenation(resolved.scope)
        units = load_units(resolved, options["unit"], stop)
        terms = find_terms(text, units, options, padding=len(weights) - 1)
        return _analyse(text, terms, weights, options, sort)

    key = {**options, "stopwords": stop.label, "focus": focus, "persistence": weights.tolist()}
    del key["focus_file"]
    return run(DISCOVERY, scope, key | {"sort": sort}, compute)


def listed(scope: Scope, tables: Result, table: str, passages: bool) -> pl.DataFrame:
    """One of the tables as its command gives it, with a notice if it has nothing significant."""
    if table != "terms":
        require_links(tables)
    if table in ("bridges", "whispers") and (cause := nothing_significant(tables[table], table)):
        notice(
            f"{cause} Those listed are only the best candidates." if tables[table].height else cause
        )
    return _with_passages(scope, tables, table) if passages else tables[table]


def require_links(tables: Result) -> None:
    if tables["links"].is_empty():
        raise NotApplicable(
            "Only one term is kept, so there is no link."
            if tables["terms"].height == 1
            else "The text is too short for any link: no two terms occur near each other."
        )


def nothing_significant(rows: pl.DataFrame, table: str) -> str | None:
    """What to say if none of these `bridges` or `whispers` is significant."""
    if rows.filter(IS_SIGNIFICANT).height:
        return None
    return f"No {table.removesuffix('s')} is significant: chance could explain all that were tried."


def _with_passages(scope: Scope, tables: Result, table: str) -> pl.DataFrame:
    """The rows of `links`, `bridges` or `whispers`, each repeated for its passages."""
    passages = tables["passages"].filter(kind=table.removesuffix("s"))
    key = [name for name in ("part", "rank") if name in passages]
    found = passages.select(*key, "document", "sentence", text=passage_texts(scope, passages))
    rows = tables[table].select(*key, "^term.*$", "^q_value$")
    return rows.join(found, on=key, nulls_equal=True, maintain_order="left_right")


def _weights(given: object) -> Floats:
    try:
        parts = re.split(r"[,;\s]+", given.strip("[](){} ")) if isinstance(given, str) else given
        weights = np.array(parts, dtype=float, ndmin=1)
    except ValueError, TypeError:
        weights = np.array([])
    usable = weights.ndim == 1 and ((weights == 0) | ((weights >= 1e-9) & (weights <= 1e9))).all()
    if not usable or not weights.any() or len(weights) > MOST_WEIGHTS:
        raise UsageError(
            f"--persistence must be 1 to {MOST_WEIGHTS} numbers, none negative and not all zero, "
            f"such as 0.25,0.5,0.25 or just 1; not {given!r}."
        )
    return np.trim_zeros(weights)


def _analyse(
    text: Concatenation, terms: Terms, weights: Floats, options: DiscoveryOptions, sort: str
) -> Tables:
    """Compute the result tables from the occurrences of the terms."""
    from corpusdb.stats import bridges as graph
    from corpusdb.stats import persistence

    if terms.rows.is_empty():
        raise NotApplicable("The text has no terms, only stop words and numbers. Select more text.")
    size, names = terms.rows.height, terms.rows["term"]
    sentences = terms.sentences
    timeline = persistence.Timeline(terms.sentence, terms.term, size, weights)
    frequency = terms.rows["frequency"].to_numpy().astype(float)
    together, echo = _cooccurrence_and_echo(terms, sentences)
    related, most_links = terms.related, options["links"]
    if options["unit"] == "term":
        related = related | side_by_side(terms, together)
    strength = np.where(related, 0, timeline.strengths())
    linked = strength > 0
    score = persistence.association(strength, frequency * weights.sum(), sentences)
    score[related] = -np.inf
    reach = persistence.outreach(strength)

    is_focus = terms.rows["is_focus"].to_numpy()
    focused = is_focus[:, None] | is_focus
    measure = score if sort == "association" else strength
    tiers = [focused, ~focused]
    if options["unit"] == "term" and sort == "association":  # One meeting may be an accident.
        tiers = [each & often for each in tiers for often in (together >= 2, together < 2)]
    best_of_each = [graph.best_pairs(measure, linked & each, most_links) for each in tiers]
    a, b = np.hstack(best_of_each)[:, :most_links]
    # Smoothing narrows the spread of association under independence by this much.
    spread = np.sqrt((np.correlate(weights, weights, "full") ** 2).sum()) / weights.sum()
    strong = linked & (score >= _BEYOND_CHANCE * spread) & (together >= 2)
    recurring = linked & (together >= 2) & (together * sentences > np.outer(frequency, frequency))
    is_topical = terms.rows.with_columns(echo=echo).select(IS_TOPICAL).to_series().to_numpy()
    findings = Findings(terms, len(weights) - 1, is_topical)
    if options["unit"] == "term":
        bridges = graph.find_go_betweens(score, strong, recurring)
        merit = score * (1 + 2 * (is_topical[:, None] & is_topical))
    else:
        merit = score
        bridges = graph.find_bridges(score, strong, recurring, reach, frequency)
    bridge_tests = findings.bridges(bridges)
    bridges = bridges[bridge_tests["index"].to_numpy()]
    whispers, residue, excess, tried = graph.find_whispers(
        timeline, score, merit, linked, related, sentences
    )
    whisper_tests = findings.whispers(whispers, tried)
    best = whisper_tests["index"].to_numpy()
    whispers, residue, excess = whispers[best], residue[best], excess[best]

    def ranked(**columns: object) -> pl.DataFrame:
        return pl.DataFrame(columns).with_row_index("rank", 1)

    finder = PassageFinder(text, terms, reach=len(weights) - 1)
    return {
        "terms": terms.rows.with_columns(
            outreach=reach, echo=echo, **_homes(terms, text.size)
        ).with_row_index("rank", 1),
        "links": ranked(
            term_a=names[a],
            term_b=names[b],
            strength=strength[a, b],
            association=score[a, b],
            meetings=together[a, b],
        ),
        "bridges": ranked(
            term=names[bridges[:, 0]],
            term_a=names[bridges[:, 1]],
            term_b=names[bridges[:, 2]],
            association=score[bridges[:, 0], bridges[:, 2]],
        ).hstack(bridge_tests),
        "whispers": ranked(
            **{f"term_{letter}": names[whispers[:, index]] for index, letter in enumerate("abcd")},
            strength=residue,
            association=excess,
        ).hstack(whisper_tests),
        "passages": pl.concat(
            [
                finder.passages(finder.closest(a, b), "link"),
                finder.passages(_bridge_passages(finder, bridges), "bridge"),
                finder.passages(_whisper_passages(finder, terms, whispers), "whisper"),
            ]
        ),
    }


def _homes(terms: Terms, words: int) -> dict[str, Floats]:
    """The middle (`place`) and the length (`stretch`) of the densest half of each term's uses."""
    by_term = terms.position[np.argsort(terms.term, kind="stable")] - 1
    found = []
    for own in np.split(by_term, np.cumsum(np.bincount(terms.term))[:-1]):
        half = len(own) // 2
        lengths = own[half:] - own[: len(own) - half]
        first = lengths.argmin()
        found.append((own[first + half // 2], lengths[first]))
    place, stretch = np.array(found).T / words
    return {"place": place, "stretch": stretch}


def _cooccurrence_and_echo(terms: Terms, sentences: int) -> tuple[Floats, Floats]:
    """How many sentences hold each two terms, and each term's echo."""
    from corpusdb.stats.persistence import Timeline, echo

    size = terms.rows.height
    cells = np.sort(terms.sentence.astype(np.int64) << 16 | terms.term)
    cells = cells[changes(cells)]
    sentence, term = (cells >> 16).astype(np.int32), cells.astype(np.int16)
    by_term = np.argsort(term, kind="stable")
    together = Timeline(sentence, term, size, np.ones(1)).strengths()
    return together, echo(sentence[by_term], term[by_term], size, sentences)


def _bridge_passages(finder: PassageFinder, bridges: Ints) -> pl.DataFrame:
    sides = finder.closest(np.repeat(bridges[:, 0], 2), bridges[:, 1:].ravel(), keep=2)
    return sides.with_columns(pl.col("pair") // 2)


def _whisper_passages(finder: PassageFinder, terms: Terms, whispers: Ints) -> pl.DataFrame:
    """Passages that join a whisper's two links, preferring those with the fewest of its terms."""
    a, b = whispers[:, [0, 0, 1, 1]].ravel(), whispers[:, [2, 3, 2, 3]].ravel()
    across = finder.closest(a, b, keep=20).with_columns(pl.col("pair") // 4)
    low = np.searchsorted(terms.sentence, across["from"].to_numpy())
    high = np.searchsorted(terms.sentence, across["to"].to_numpy(), side="right")
    present = [
        len(set(whispers[pair].tolist()).intersection(terms.term[first:last].tolist()))
        for pair, first, last in zip(across["pair"], low.tolist(), high.tolist(), strict=True)
    ]
    penalty = pl.Series(present, dtype=pl.Int64) * 2**48
    return closest_per_pair(across.with_columns(pl.col("distance") + penalty), PASSAGES)
