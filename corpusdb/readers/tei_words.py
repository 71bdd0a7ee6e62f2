"""TEI's own words and sentences: `w`, `pc` and `s`, with their attributes."""

from collections import defaultdict
from collections.abc import Iterator

from corpusdb.readers.document import Sentence, Word
from corpusdb.readers.markup import Element, tag
from corpusdb.readers.tei_grammar import Grammars, has_grammar
from corpusdb.readers.tokens import ALPHANUMERIC, PartlyAnnotated, Unsegmented, stored_word
from corpusdb.readers.walker import Span

GLUE = "corpusdb-glue"  # The element that stands for `@join`.

_LEMMAS = ("lemma", "norm", "reg")
_TAGS = ("pos", "msd", "ana", "type")
_TXM = "{http://textometrie.org/1.0}"


def adopt_txm(text: Element) -> None:
    """TXM writes a word's lemma and tag as elements inside it. Make attributes of them."""
    for analysis in list(text.iter(f"{_TXM}ana")):
        word, kind = analysis.getparent(), analysis.get("type", "")
        for name in ("lemma", "pos"):
            if word is not None and kind.endswith(name) and not word.get(name):
                word.set(name, analysis.text or "")
        analysis.text = None


def settle_spaces(text: Element) -> None:
    """Take out the spaces that only lay the file out, and mark the tokens that touch."""
    for element in text.iter("{*}choice", "{*}subst", "{*}w"):
        if len(element) and (tag(element) != "w" or element.find("{*}w") is None):
            element.text = element.text if (element.text or "").strip() else None
            for child in element:
                child.tail = child.tail if (child.tail or "").strip() else None
    for token in list(text.iter("{*}w", "{*}pc")):
        join = token.get("join")
        if _continues(token):
            token.addprevious(token.makeelement("lb", {"break": "no"}))
        elif join in ("left", "both"):
            token.addprevious(token.makeelement(GLUE))
        if join in ("right", "both"):
            glue = token.makeelement(GLUE)
            glue.tail, token.tail = token.tail, None
            token.addnext(glue)


def tracked_tags(text: Element) -> set[str]:
    return {element.tag for element in text.iter("{*}w", "{*}s")}


def sentences(work: Element, paragraphs: list[str], spans: list[Span]) -> list[Sentence]:
    """Sentences that cover all the text, or none if the file has no annotation worth keeping."""
    words: dict[int, list[Span]] = defaultdict(list)
    marked: dict[int, list[Span]] = defaultdict(list)
    for span in spans:
        is_word = tag(span.element) == "w"
        if is_word and _is_divided(span.element):
            continue
        found = (words if is_word else marked)[span.paragraph]
        if found and (_continues(span.element) or span.start < found[-1].end):
            found[-1].end = max(found[-1].end, span.end)
        elif not is_word or any(map(_is_annotated, span.element.iter("{*}w"))):
            found.append(span)
    in_sentences = sum(span.end - span.start for found in marked.values() for span in found)
    if not any(words.values()) and 2 * in_sentences <= sum(map(len, paragraphs)):
        return []
    grammars = Grammars(work) if has_grammar(work) else None
    return [
        sentence
        for index, text in enumerate(paragraphs)
        for sentence in _sentences_of(index, text, marked[index], words[index], grammars)
    ]


def _continues(element: Element) -> bool:
    """Whether it is a later fragment of a word or sentence."""
    return element.get("part") in ("M", "F")


def _is_annotated(word: Element) -> bool:
    return any(map(word.get, (*_LEMMAS, "pos", "msd", "ana", "deprel")))


def _is_divided(word: Element) -> bool:
    """Whether its text is in annotated words of its own, as `do` and `n't` may be."""
    return len(word) > 0 and any(w.text and _is_annotated(w) for w in word.iterfind("{*}w"))


def _sentences_of(
    index: int, text: str, marked: list[Span], words: list[Span], grammars: Grammars | None
) -> Iterator[Sentence]:
    waiting = words[::-1]
    for start, end, is_marked in _stretches(text, marked):
        found, starts, rest, at = [], [], [], start
        elements, is_word = [], []
        while waiting and waiting[-1].start < end:
            span = waiting.pop()
            for element, given in _words(span.element, text[span.start : span.end]):
                if word := stored_word(given):
                    found.append(word)
                    starts.append(span.start - start)
                elements.append(element)
                is_word.append(word is not None)
            rest.append(text[at : span.start])
            at = span.end
        has_gaps = ALPHANUMERIC.search("".join(rest) + text[at:end])
        if found or has_gaps:
            kind = (PartlyAnnotated if has_gaps else Sentence) if is_marked else Unsegmented
            grammar = grammars.of(elements, is_word) if grammars else None
            yield kind(index, text[start:end].rstrip(), found, starts, grammar)


def _stretches(text: str, marked: list[Span]) -> Iterator[tuple[int, int, bool]]:
    """A paragraph's marked sentences and the text between them. Punctuation joins a sentence."""
    at = 0
    for number, span in enumerate(marked, 1):
        start, following = at, marked[number].start if number < len(marked) else len(text)
        if ALPHANUMERIC.search(text, at, span.start):
            yield at, span.start, False
            start = span.start
        at = span.end
        if number == len(marked) and not ALPHANUMERIC.search(text, at):
            at = following
        while at < following and not text[at].isspace() and not text[at].isalnum():
            at += 1
        yield start, at, True
        at += text[at : at + 1].isspace()
    if at < len(text):
        yield at, len(text), False


def _words(element: Element, form: str) -> list[tuple[Element, Word]]:
    """One word or, for a contraction such as `du`, the empty `w` elements that it holds."""
    parts = [each for each in element if tag(each) == "w" and _is_annotated(each)]
    if not parts:
        return [(element, _word(element, form))]
    return [(each, _word(each, each.get("norm") or each.get("lemma") or form)) for each in parts]


def _word(element: Element, form: str) -> Word:
    lemma = next(filter(None, map(element.get, _LEMMAS)), "")
    pos = next(filter(None, map(element.get, _TAGS)), "").removeprefix("#")
    if pos.startswith("UPosTag="):  # Universal Dependencies' features, as ParlaMint writes them.
        pos = pos.removeprefix("UPosTag=").partition("|")[0]
    return form, lemma.strip(), pos or None
