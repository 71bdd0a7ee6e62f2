"""A graph of who meets whom, as DOT."""

import polars as pl

from corpusdb.render.graphs import quote

# Fill and shape, so that it also reads in grey.
_STYLES = {
    "female": ("#fbd9b5", "shape=ellipse"),
    "male": ("#c9def0", 'shape=box, style="rounded,filled"'),
}
_OTHER = ("#e6e8ea", "shape=box")
_LONGEST_NAME = 22
_LINE = "#5b6670"


def to_dot(speakers: pl.DataFrame, pairs: pl.DataFrame) -> str:
    """Write one document's graph. A speaker's size shows the words, and a line's the meetings."""
    ids = {name: number for number, name in enumerate(speakers["speaker"])}
    legend = [
        f'<td bgcolor="{fill}" width="16"></td><td>{sex}</td>'
        for sex, (fill, _) in _STYLES.items()
        if sex in speakers["speaker_sex"]
    ]
    label = f'<<table border="0" cellpadding="3"><tr>{"".join(legend)}</tr></table>>'
    lines = [
        "graph speakers {",
        '  graph [layout=neato, overlap=vpsc, sep="+10", pack=14, outputorder=edgesfirst, start=1, pad=0.15,',
        f'    fontname=Helvetica, fontsize=12, tooltip=" ", label={label if legend else quote("")}];',
        '  node [style=filled, penwidth=0, height=0.3, margin="0.09,0.04", fontname=Helvetica];',
    ]
    most_words = max(speakers["words"])
    for name, sex, words in speakers["speaker", "speaker_sex", "words"].iter_rows():
        fill, shape = _STYLES.get(sex, _OTHER)
        size = 10 + 12 * (words / most_words) ** 0.5
        shown = name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
        style = f'{shape}, fillcolor="{fill}", fontsize={size:.1f}'
        tip = quote(f"{name}: {words:,} words")
        lines.append(f"  n{ids[name]} [label={quote(shown)}, {style}, tooltip={tip}];")
    most = max(pairs["meetings"], default=1)
    room = max(1.5, 0.75 * len(ids) ** 0.5)  # A large cast needs longer lines.
    for a, b, meetings, unit in pairs["speaker_a", "speaker_b", "meetings", "unit"].iter_rows():
        if a in ids and b in ids:
            weight = meetings / most
            style = (
                f'penwidth={0.5 + 4.5 * weight**2:.1f}, color="{_LINE}{int(45 + 170 * weight):02x}"'
            )
            style += f', len={room * (1.5 - weight):.2f}, tooltip="{unit}: {meetings:,}"'
            lines.append(f"  n{ids[a]} -- n{ids[b]} [{style}];")
    return "\n".join([*lines, "}\n"])
