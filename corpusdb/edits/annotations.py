"""Labels the hits of a query, single passages, or the lines of a saved concordance."""

import re
from collections.abc import Iterable

import polars as pl

from corpusdb.edits.lines import SCHEMA, read_lines
from corpusdb.edits.places import selected
from corpusdb.edits.tables import tidy
from corpusdb.errors import CorpusError, UsageError, counted, listing
from corpusdb.feedback import notice
from corpusdb.options import FilePath
from corpusdb.results.scope import Scope
from corpusdb.search.concordance import hit_positions
from corpusdb.store.edits import anchors
from corpusdb.store.edits.anchors import IN_PLACE, PLACE
from corpusdb.store.session import Session

_SHOWN = ["document", "label", "first_position", "last_position", "before", "text", "after"]


def annotate(
    scope: Scope,
    query: str | None,
    label: str | None,
    positions: object,
    file: FilePath | None,
    undo: bool,
) -> pl.DataFrame:
    """Add or remove annotations, and return them."""
    ranges = _ranges(positions)
    if label is None and (ranges or file or undo):
        query, label = None, query  # On the command line, the only argument is the label.
    label = None if label is None else tidy(label)
    if file and (query is not None or ranges):
        raise UsageError("--file names the lines itself, and takes no query or --position.")
    if not file and not (label and (query is not None or ranges or undo)):
        raise UsageError("Give a query and a label, as in: annotate 'white whale' omen")
    if file:
        places = selected(scope, read_lines(scope.database, file, label))
    elif query is not None or ranges:
        places = _places(scope, query, ranges, undo).with_columns(label=pl.lit(label))
    else:
        places = None
    labels = pl.DataFrame({"label": [label]}) if places is None else places.select("label").unique()

    with scope.database.write() as session:
        stored = session.frame("edits/annotations", labels=labels)
        if undo:
            rows = _to_undo(scope, stored, places, is_by_position=query is None and not file)
            session.rows("edits/delete_annotations", doomed=rows)
            if rows.is_empty():
                known = listing(each for (each,) in session.rows("edits/labels")) or "none"
                notice(f"No such annotation is stored, so nothing was undone. Labels: {known}.")
        else:
            assert places is not None
            rows = _add(session, stored, places.unique(), labels)
        anchors.update_spans(session, rows["document_id"].unique().to_list())
    return rows.select(_SHOWN).sort("document", "first_position", "last_position", "label")


def _add(
    session: Session, stored: pl.DataFrame, places: pl.DataFrame, labels: pl.DataFrame
) -> pl.DataFrame:
    """Store annotations in place of equal ones, which confirms those that had moved."""
    if places.is_empty():
        notice("Nothing matches in the selection, so nothing was labelled.")
    session.rows("edits/delete_annotations", doomed=_among(stored, places))
    anchors.add(session, places)
    return _among(session.frame("edits/annotations", labels=labels), places)


def _among(stored: pl.DataFrame, places: pl.DataFrame) -> pl.DataFrame:
    """The annotations that give these very words these labels."""
    in_place = stored.filter(pl.col("status").is_in(IN_PLACE))
    return in_place.join(places, on=list(SCHEMA), how="semi")


def _to_undo(
    scope: Scope, stored: pl.DataFrame, places: pl.DataFrame | None, is_by_position: bool
) -> pl.DataFrame:
    if places is None:
        is_limited = scope.selection.get("doc") or scope.selection.get("where")
        return selected(scope, stored) if is_limited else stored
    if not is_by_position:
        return _among(stored, places)
    # A lone position stands for any annotation that begins there.
    is_lone = pl.col("first_position") == pl.col("last_position")
    lone = stored.join(places.filter(is_lone), on=PLACE[:2], how="semi")
    return pl.concat([lone, stored.join(places, on=PLACE, how="semi")]).unique()


def _ranges(positions: object) -> list[tuple[int, int]]:
    """The first and last position of each value of --position."""
    if positions is None:
        return []
    is_many = isinstance(positions, Iterable) and not isinstance(positions, str)
    found = []
    for each in positions if is_many else [positions]:  # type: ignore[attr-defined]
        match = re.fullmatch(r"(\d{1,9})(?: ?[-–] ?(\d{1,9}))?", str(each).strip())
        if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
            raise UsageError(f"--position must be like 120 or 120-135, from 1, not {each!r}.")
        found.append((int(match[1]), int(match[2] or match[1])))
    return found


def _places(
    scope: Scope, query: str | None, ranges: list[tuple[int, int]], undo: bool
) -> pl.DataFrame:
    """The hits of the query, or those that begin in the ranges, or the ranges themselves."""
    if ranges and len(documents := set(scope.sources)) > 1:
        raise UsageError(
            f"--position needs one document, but {counted(len(documents), 'document')} are "
            "selected. Add --doc NAME."
        )
    if query is not None:
        hits = hit_positions(scope, query).cast(pl.Int32)
        begins = (pl.col("first_position").is_between(*each) for each in ranges)
        return hits.filter(pl.any_horizontal(begins)) if ranges else hits
    rows = [(scope.sources[0], *each) for each in ranges]
    places = pl.DataFrame(rows, dict.fromkeys(PLACE, pl.Int32), orient="row")
    with scope.database.read() as session:
        [(name, words)] = session.rows("edits/document_size", document=scope.sources[0])
    if (last := max(last for _, last in ranges)) > words and not undo:
        raise CorpusError(f"There is no position {last}: {name} has {counted(words, 'word')}.")
    return selected(scope, places)
