"""A graph of terms as DOT, and DOT as a picture."""

import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl

from corpusdb.render.network import Layout, Network

# From low to high outreach. One hue, so it also reads in grey.
_FILLS = ["#eef5fb", "#c9def0", "#93bfe0", "#3f88c0", "#14588f"]
_BRIDGE, _WHISPER, _LINK = "#d55e00", "#a8508b", "#8c949c"
_AXIS = "#6b737b"
_QUARTERS = ["beginning", "¼", "½", "¾", "end"]
_BUSY = threading.Lock()  # Graphviz keeps global state.


def quote(text: str) -> str:
    """Quote text for DOT. Graphviz reads backslash escapes and HTML entities even inside quotes."""
    text = re.sub(r"[\x00-\x1f]", " ", text).replace("&", "&amp;")
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def to_dot(
    network: Network, layout: Layout, terms: pl.DataFrame, anchors: str | None = None
) -> str:
    """Write the graph as DOT. With `anchors`, terms and edges link to #{anchors}-{kind}-{rank}."""
    drawn = terms.filter(pl.col("term").is_in(list(network.degree)))
    shade = (pl.col("outreach").fill_null(0).rank("min") - 1) * len(_FILLS) // pl.len()
    ids = dict(drawn["term", "rank"].iter_rows())

    def link(kind: str, rank: int) -> str:
        return f", href={quote(f'#{anchors}-{kind}-{rank}')}" if anchors else ""

    lines = [
        "graph terms {",
        "  graph [layout=neato, inputscale=72, splines=true, outputorder=edgesfirst, pad=0.2,",
        f'    fontname=Helvetica, fontsize=12, tooltip=" ", label={_legend(network)}];',
        '  node [shape=box, style="rounded,filled", penwidth=0, height=0.3, width=0.4, margin="0.09,0.03",',
        "    fontname=Helvetica, fontsize=14];",
        f'  edge [color="{_LINK}"];',
    ]
    for row in drawn.with_columns(shade=shade).iter_rows(named=True):
        term, (x, y) = row["term"], layout.spots[row["term"]]
        style = f'pos="{x:.0f},{y:.0f}!", fillcolor="{_FILLS[row["shade"]]}"'
        style += f", fontcolor={'white' if row['shade'] > 2 else 'black'}"
        if term in network.leading:
            style += f', fontname="Helvetica-Bold", fontsize={12.5 * network.scale(term):.0f}'
        if term in network.bridges:
            style += f', color="{_BRIDGE}", penwidth=3'
        elif row["is_focus"]:
            style += ", color=black, penwidth=1.3"
        tip = quote(f"{row['frequency']:,} times; outreach {row['outreach'] or 0:.1f}")
        lines.append(
            f"  n{ids[term]} [label={quote(term)}, {style}, tooltip={tip}{link('term', ids[term])}];"
        )
    strongest = max([1e-9, *(edge.association for edge in network.edges)])
    for edge in network.edges:
        style = f"penwidth={1 + 4 * max(edge.association, 0) / strongest:.1f}"
        if edge.kind == "bridge":
            style += f', color="{_BRIDGE}"'
        elif edge.kind == "whisper":
            style = f'penwidth=1.8, color="{_WHISPER}", style=dashed'
        style += f", tooltip={edge.kind}{link(edge.kind, edge.rank)}"
        lines.append(f"  n{ids[edge.a]} -- n{ids[edge.b]} [{style}];")
    return "\n".join([*lines, *_axis(layout), "}\n"])


def _axis(layout: Layout) -> list[str]:
    """The course of the text, as a line under the terms."""
    y = min(y for _, y in layout.spots.values()) - 50
    style = f'shape=plaintext, style="", fontsize=12, fontcolor="{_AXIS}", class=axis'
    marks = [
        f'  axis{n} [label="{label}", pos="{x:.0f},{y:.0f}!", {style}];'
        for n, (label, x) in enumerate(zip(_QUARTERS, layout.quarters, strict=True))
    ]
    chain = " -- ".join(f"axis{n}" for n in range(len(marks)))
    return [*marks, f'  {chain} [color="{_AXIS}", penwidth=0.6, class=axis];']


def _legend(network: Network) -> str:
    """Explain the shades, and the kinds of line that are drawn."""
    keys = {
        "link": f'<font color="{_LINK}"><b>——</b></font> link (thick if strong)',
        "bridge": f'<font color="{_BRIDGE}"><b>—— bridge</b></font>',
        "whisper": f'<font color="{_WHISPER}"><b>- - - whisper</b></font>',
    }
    kinds = {edge.kind for edge in network.edges}
    shades = "".join(f'<td bgcolor="{fill}" width="16"></td>' for fill in _FILLS)
    cells = "".join(f'<td width="18"></td><td>{keys[kind]}</td>' for kind in keys if kind in kinds)
    row = f"<tr><td>Outreach: low</td>{shades}<td>high</td>{cells}</tr>"
    return f'<<table border="0" cellspacing="0" cellpadding="3">{row}</table>>'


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
