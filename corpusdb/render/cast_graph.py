"""A graph of who meets whom, as DOT."""

import polars as pl

from corpusdb.render.graphs import quote

# Fill and shape, so that it also reads in grey.
_STYLES = {"female": ("#fbd9b5", "ellipse"), "male": ("#c9def0", "box")}
_OTHER = ("#e6e8ea", "octagon")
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
        '  graph [layout=neato, overlap=vpsc, sep="+12", pack=14, splines=true, outputorder=edgesfirst,',
        f'    start=1, pad=0.15, fontname=Helvetica, fontsize=12, tooltip=" ", label={label if legend else quote("")}];',
        '  node [style="rounded,filled", penwidth=0, height=0.3, margin="0.09,0.04", fontname=Helvetica];',
    ]
    most_words = max(speakers["words"])
    for name, sex, words in speakers["speaker", "speaker_sex", "words"].iter_rows():
        fill, shape = _STYLES.get(sex, _OTHER)
        style = f'shape={shape}, fillcolor="{fill}", fontsize={10 + 12 * (words / most_words) ** 0.5:.1f}'
        lines.append(f'  n{ids[name]} [label={quote(name)}, {style}, tooltip="{words:,} words"];')
    most = max(pairs["meetings"], default=1)
    for a, b, meetings, unit in pairs["speaker_a", "speaker_b", "meetings", "unit"].iter_rows():
        if a in ids and b in ids:
            weight = meetings / most
            style = f'penwidth={0.6 + 5 * weight:.1f}, color="{_LINE}{int(60 + 170 * weight):02x}"'
            lines.append(
                f'  n{ids[a]} -- n{ids[b]} [{style}, len={2.2 - 0.9 * weight:.2f}, tooltip="{unit}: {meetings:,}"];'
            )
    return "\n".join([*lines, "}\n"])
