"""Markdown, by way of HTML."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from corpusdb.errors import CorpusError
from corpusdb.readers import front_matter, html
from corpusdb.readers.decoding import decode
from corpusdb.readers.document import Document
from corpusdb.readers.markup import text_of
from corpusdb.readers.structure import finish

MAX_DEPTH = 100  # Of lists. The parser counts two levels for each, and one for a quotation.

_NOTE_MARK = re.compile(r"\[\^[^\]\s]{1,40}\]:?")
_LESS_THAN = "\ufdd0"  # Stands for a `<` that opens no tag, until the HTML is written.
_TAG = re.compile(r"(?<!\]\()(?<!\\)<(?:(/?)([A-Za-z][\w-]*)(?=[\s>]|/>)|!--|\?|!\[CDATA)")
_NEEDS_NO_END = re.compile(
    "area|br|col|embed|hr|img|input|link|meta|source|track|wbr|p|li|d[dt]|t[dhr]"
)
_NEVER_MARKUP = ("title", "textarea", "xmp", "noembed", "noframes", "plaintext")


def read(data: bytes) -> Document:
    metadata, text = front_matter.split(decode(data))
    document = Document([])
    for name, value in metadata.items():
        if value := " ".join(value.split()):
            document.metadata[name] = value
    page = html.parse(_to_html(_without_false_tags(_NOTE_MARK.sub("", text))))
    html.add_text(page, document)
    if len(titles := page.findall(".//h1")) == 1:
        document.describe(title=text_of(titles[0]))
    return finish(document)


def _without_false_tags(text: str) -> str:
    """A tag that prose only mentions is text. As HTML it could swallow the rest of the file."""
    ends = {end[1].lower(): end.start() for end in re.finditer(r"</([\w-]+)\s*>", text)}
    last_comment_end = text.rfind("-->")

    def settled(tag: re.Match[str]) -> str:
        name, at = (tag[2] or "").lower(), tag.start()
        if not name:
            is_markup = tag[0] == "<!--" and at < last_comment_end
        elif name in _NEVER_MARKUP:
            is_markup = False
        elif (
            tag[1]
            or _NEEDS_NO_END.fullmatch(name)
            or re.match(r"[^<>]*/>", text[at + 1 : at + 500])
        ):
            is_markup = True
        else:
            in_prose = text[max(at - 2, 0) : at].strip(" ")[-1:] not in ("", "\n", ">")
            is_markup = at < ends.get(name, -1) and not (in_prose and name in ("script", "style"))
        return tag[0] if is_markup else _LESS_THAN + tag[0][1:]

    return _TAG.sub(settled, text)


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
    """The parser drops the cells of a row beyond those of the table's header."""
    line, cells = "", 0
    for token in tokens:
        if token.type == "tr_open" and token.map:
            line, cells = lines[token.map[0]].lstrip("> \t").removeprefix("|"), 0
        elif token.type in ("td_open", "th_open"):
            cells += 1
        elif token.type == "tr_close" and (excess := " ".join(escapedSplit(line)[cells:]).strip()):
            token.type, token.content = "html_block", f"<td>{parser.renderInline(excess)}</td></tr>"
