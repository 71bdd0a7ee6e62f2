"""A play's speakers, as a table and a graph of who meets whom."""

from pathlib import Path

import polars as pl

from corpusdb.analyses.speakers.speakers import speakers
from corpusdb.errors import CorpusError, NotApplicable, counted, listing
from corpusdb.feedback import collecting
from corpusdb.files import write_files
from corpusdb.options import FilePath
from corpusdb.render import cast_graph, graphs
from corpusdb.render.blocks import Content, Graph, Table, Text
from corpusdb.results.result import Tables
from corpusdb.results.scope import Scope

_MOST_NODES = 30
_MOST_ROWS = 60
_LINES = {
    "scenes": "A line joins two who speak in the same scene, and is thicker the more scenes they share.",
    "turns": "The text has no scenes, so a line joins two who speak one after the other, and is "
    "thicker the more often they do.",
}


def speaker_blocks(scope: Scope) -> dict[str, list[Content]]:
    """The blocks of each document that has several speakers, for a scope without --by."""
    with collecting():
        try:
            tables = speakers(scope, with_pairs=True)
        except NotApplicable:
            return {}
    return {
        name: _blocks(rows, tables["pairs"].filter(document=name))
        for (name,), rows in tables["speakers"].group_by("document")
        if rows.height > 1
    }


def _blocks(rows: pl.DataFrame, pairs: pl.DataFrame) -> list[Content]:
    table = rows.select(
        pl.col("speaker").fill_null("(unknown)"),
        sex="speaker_sex",
        speeches="speeches",
        words="words",
        percent=100 * pl.col("share"),
        scenes="scenes",
    )
    caption = "A speech of several speakers counts once, under all their names."
    if rows.height > _MOST_ROWS:
        caption += f" These are the first {_MOST_ROWS} of {rows.height:,} rows."
    filled = table.select(column.name for column in table if column.count())
    blocks: list[Content] = [
        Text(_finding(rows)),
        Table("Speakers", caption, filled.head(_MOST_ROWS)),
    ]
    if pairs.height:
        caption = f"{_LINES[pairs['unit'][0]]} Larger names speak more words."
        if _drawn(rows, rows.height).height > _MOST_NODES:
            caption += f" The {_MOST_NODES} who speak most are drawn."
        blocks.append(Graph("Who meets whom", caption, cast_graph.to_dot(_drawn(rows), pairs)))
    return blocks


def _finding(rows: pl.DataFrame) -> str:
    named = _drawn(rows, rows.height)
    if named.is_empty():
        return "No speech has one known speaker."
    leaders = named.filter(pl.col("words") == pl.col("words").max())
    finding = (
        f"Of {counted(named.height, 'speaker')}, {listing(leaders['speaker'])} "
        f"{'has' if leaders.height == 1 else 'each have'} the most words: "
        f"{leaders['share'][0]:.0%} of those spoken here."
    )
    if women := rows.filter(speaker_sex="female")["share"].sum():
        finding += f" Speakers known to be female have {women:.0%}."
    return finding


def _drawn(rows: pl.DataFrame, most: int = _MOST_NODES) -> pl.DataFrame:
    """The single speakers with the most words."""
    names = set(rows["speaker"].drop_nulls())
    joint = [name for name in names if " & " in name and names.intersection(name.split(" & "))]
    single = rows.drop_nulls("speaker").filter(~pl.col("speaker").is_in(joint))
    return single.unique("speaker", keep="first", maintain_order=True).head(most)


def write_graph(tables: Tables, output: FilePath) -> None:
    """Draw the graph of the one selected document."""
    rows, path = tables["speakers"], Path(output).expanduser()
    if "part" in rows or len(names := rows["document"].unique(maintain_order=True)) > 1:
        which = "Leave out --by." if "part" in rows else f"Choose one with --doc: {listing(names)}."
        raise CorpusError(f"--graph draws one whole cast. {which}")
    if _drawn(rows).is_empty():
        raise CorpusError("There is no graph to draw: no speech has one known speaker.")
    dot = cast_graph.to_dot(_drawn(rows), tables["pairs"])
    write_files({path: graphs.draw(dot, path.suffix[1:].lower())})
