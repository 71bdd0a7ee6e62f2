"""Reads Markdown, by converting it to HTML."""

import re
from bisect import bisect_left
from collections import defaultdict

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from corpusdb.errors import CorpusError
from corpusdb.readers import front_matter, html
from corpusdb.readers.decoding import decode
from corpusdb.readers.document import Document
from corpusdb.readers.markup import text_of
from corpusdb.readers.plays import spaced
from corpusdb.readers.structure import finish

MAX_DEPTH = 100  # Of lists. The parser counts two levels for each, and one for a quotation.

_NOTE_MARK = re.compile(r"\[\^[^\]\s]{1,40}\]:?")
_DEFINITION = re.compile(r"(?m)^( {0,3})\[([^][\n]{1,100})\]:(?=[ \t]*[^\s/#<]+[ \t]*$)")
_LESS_THAN = "\ufdd0"  # Stands for a `<` that opens no tag, until the HTML is written.
_TAG = re.compile(r"(?<!\]\()(?<!\\)<(?:(/?)([A-Za-z][\w-]*)(?=[\s>]|/>)|!--|\?|!\[CDATA)")
# Empty elements, those whose end tag is optional, and harmless ones that people leave open.
_NEEDS_NO_END = re.compile(
    r"<(?:area|br|col|embed|hr|img|input|link|meta|source|track|wbr|p|li|d[dt]|t[dhr])[\s>]"
    r"|<\w[^<>]*/>|<(?:a|div|span|font)\s+[\w-]+=",
    re.I,
)
_NEVER_MARKUP = ("title", "textarea", "xmp", "noembed", "noframes", "plaintext")


def read(data: bytes) -> Document:
    metadata, text = front_matter.split(decode(data))
    document = Document([])
    for name, value in metadata.items():
        if value := " ".join(value.split()):
            document.metadata[name] = value
    text = spaced(
        _NOTE_MARK.sub("", text)
    )  # Or turns on neighbouring lines would be one paragraph.
    page = html.parse(_to_html(_without_false_tags(_without_false_links(text))))
    html.add_text(page, document)
    if len(titles := page.findall(".//h1")) == 1:
        document.describe(title=text_of(titles[0]))
    return finish(document)


def _without_false_links(text: str) -> str:
    """`[Ann]: Yes.` has the form of a link's definition, but is text if no link refers to it."""
    used = {label.casefold() for label in re.findall(r"\[([^][\n]{1,100})\](?!:)", text)}
    return _DEFINITION.sub(
        lambda line: line[0] if line[2].casefold() in used else rf"{line[1]}\[{line[2]}]:", text
    )


def _without_false_tags(text: str) -> str:
    """Escape the tags that prose only mentions, which could swallow the rest of the file."""
    places: dict[str, list[int]] = defaultdict(list)  # Of end tags, and of empty lines.
    for end in re.finditer(r"</[\w-]+(?=\s*>)|-->|\n(?=[ \t]*\n)", text):
        places[end[0].lower()].append(end.start())

    def following(end: str, at: int) -> int:
        index = bisect_left(places[end], at)
        return places[end][index] if index < len(places[end]) else len(text)

    def is_markup(tag: re.Match[str]) -> bool:
        name, at = (tag[2] or "").lower(), tag.start()
        if name in _NEVER_MARKUP or tag[0] in ("<?", "<![CDATA"):
            return False
        if tag[1] or _NEEDS_NO_END.match(text, at, at + 500):
            return True
        # A tag in mid-sentence has to end within its paragraph.
        in_prose = text[max(at - 2, 0) : at].strip(" ")[-1:] not in ("", "\n", ">")
        limit = following("\n", at) if in_prose else len(text)
        return following(f"</{name}" if name else "-->", at) < limit

    return _TAG.sub(lambda tag: tag[0] if is_markup(tag) else _LESS_THAN + tag[0][1:], text)


def _to_html(text: str) -> str:
    deepest = 2 * MAX_DEPTH + 1
    parser = MarkdownIt("commonmark", {"maxNesting": deepest + 4}).enable(
        ["table", "strikethrough"]
    )
    tokens = parser.parse(text)
    if any(token.level > deepest for token in tokens):
        raise CorpusError(f"its lists or quotations are nested over {MAX_DEPTH} deep. Flatten them")
    _keep_excess_cells(tokens, text.split("\n"), parser)
    page: str = parser.renderer.render(tokens, parser.options, {})
    return page.replace(_LESS_THAN, "&lt;")


def _keep_excess_cells(tokens: list[Token], lines: list[str], parser: MarkdownIt) -> None:
    """Restore the cells of a row beyond those of the table's header, which the parser drops."""
    line, cells = "", 0
    for token in tokens:
        if token.type == "tr_open" and token.map:
            line, cells = lines[token.map[0]].lstrip("> \t").removeprefix("|"), 0
        elif token.type in ("td_open", "th_open"):
            cells += 1
        elif token.type == "tr_close" and (excess := " ".join(escapedSplit(line)[cells:]).strip()):
            token.type, token.content = "html_block", f"<td>{parser.renderInline(excess)}</td></tr>"
