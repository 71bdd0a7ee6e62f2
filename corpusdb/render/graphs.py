"""A graph of terms as DOT, and DOT as a picture."""

import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl

from corpusdb.render.network import Network

# From low to high outreach. One hue, so it also reads in grey.
_FILLS = ["#eef5fb", "#c9def0", "#93bfe0", "#3f88c0", "#14588f"]
_BRIDGE, _WHISPER, _LINK = "#d55e00", "#a8508b", "#8c949c"
_LEGEND = f"""<<table border="0" cellspacing="0" cellpadding="3"><tr>
<td>Outreach: low</td>{"".join(f'<td bgcolor="{fill}" width="16"></td>' for fill in _FILLS)}<td>high</td>
<td width="18"></td><td><font color="{_LINK}"><b>——</b></font> link (thick if strong)</td>
<td width="18"></td><td><font color="{_BRIDGE}"><b>—— bridge</b></font></td>
<td width="18"></td><td><font color="{_WHISPER}"><b>- - - whisper</b></font></td></tr></table>>"""
_BUSY = threading.Lock()  # Graphviz keeps global state.


def quote(text: str) -> str:
    """Quote text for DOT. Graphviz reads backslash escapes and HTML entities even inside quotes."""
    text = re.sub(r"[\x00-\x1f]", " ", text).replace("&", "&amp;")
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def to_dot(network: Network, terms: pl.DataFrame, anchors: str | None = None) -> str:
    """Write the graph as DOT. With `anchors`, terms and edges link to #{anchors}-{kind}-{rank}."""
    drawn = terms.filter(pl.col("term").is_in(list(network.degree)))
    shade = (pl.col("outreach").fill_null(0).rank("min") - 1) * len(_FILLS) // pl.len()
    ids = dict(drawn["term", "rank"].iter_rows())

    def link(kind: str, rank: int) -> str:
        return f", href={quote(f'#{anchors}-{kind}-{rank}')}" if anchors else ""

    lines = [
        "graph terms {",
        '  graph [layout=neato, overlap=vpsc, sep="+7", pack=14, splines=true, outputorder=edgesfirst,',
        f'    start=1, pad=0.15, fontname=Helvetica, fontsize=12, tooltip=" ", label={_LEGEND}];',
        '  node [shape=box, style="rounded,filled", penwidth=0, height=0.3, width=0.4, margin="0.09,0.03",',
        "    fontname=Helvetica, fontsize=14];",
        f'  edge [color="{_LINK}"];',
    ]
    for row in drawn.with_columns(shade=shade).iter_rows(named=True):
        term = row["term"]
        style = f'fillcolor="{_FILLS[row["shade"]]}", fontcolor={"white" if row["shade"] > 2 else "black"}'
        if term in network.bridges:
            style += f', color="{_BRIDGE}", penwidth=3'
        elif row["is_focus"]:
            style += ", color=black, penwidth=1.3"
        tip = quote(f"{row['frequency']:,} times; outreach {row['outreach'] or 0:.1f}")
        lines.append(
            f"  n{ids[term]} [label={quote(term)}, {style}, tooltip={tip}{link('term', ids[term])}];"
        )
    strongest = max(1e-9, *(edge.association for edge in network.edges))
    for edge in network.edges:
        style = f"penwidth={1 + 4 * max(edge.association, 0) / strongest:.1f}"
        busiest = max(network.degree[edge.a], network.degree[edge.b])
        length = 0.9 + 0.1 * min(busiest, 10)  # A hub needs room around it.
        if edge.kind == "bridge":
            style += f', color="{_BRIDGE}"'
        elif edge.kind == "whisper":
            style = f'penwidth=1.8, color="{_WHISPER}", style=dashed'
        style += f", len={length:.1f}, tooltip={edge.kind}{link(edge.kind, edge.rank)}"
        lines.append(f"  n{ids[edge.a]} -- n{ids[edge.b]} [{style}];")
    return "\n".join([*lines, "}\n"])


def draw(dot: str, format_: str) -> bytes:
    if format_ == "dot":
        return dot.encode()
    import pygraphviz

    with _BUSY, _without_stderr():
        resolution = "-Gdpi=130" if format_ == "png" else ""
        picture: bytes = pygraphviz.AGraph(string=dot).draw(
            format=format_, prog="neato", args=resolution
        )
    return picture


def inline_svg(dot: str) -> str:
    """Draw DOT as SVG to embed in HTML: no prologue, and no ids, which would repeat on a page."""
    svg = draw(dot, "svg").decode()
    svg = re.sub(r"<!--.*?-->\n?|<title>.*?</title>\n?", "", svg[svg.index("<svg") :], flags=re.S)
    return re.sub(r'<g id="[^"]*"', "<g", svg)


@contextmanager
def _without_stderr() -> Iterator[None]:
    """Silence stderr, where the wheel's fontconfig warns harmlessly of newer systems' settings."""
    saved = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
