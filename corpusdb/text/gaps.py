"""Parses the text that a partly annotated file leaves without sentences or lemmas."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise

from corpusdb.readers.document import Document, Sentence, Word
from corpusdb.readers.grammar import UNKNOWN, Grammar
from corpusdb.readers.tokens import PartlyAnnotated, Unsegmented
from corpusdb.text.chunks import clean
from corpusdb.text.frames import Frames

_Placed = tuple[int, Word]  # A word, after its start in the text.


def fill_gaps(sentences: list[Sentence], parse: Callable[[Document], Frames]) -> list[Sentence]:
    """Parse the unannotated parts of a document's sentences. The file's annotations are kept."""
    texts = clean([sentence.text for sentence in sentences])
    sentences = [
        sentence if sentence.text == text else _cleaned(sentence)
        for sentence, text in zip(sentences, texts, strict=True)
    ]
    partial: list[Sentence] = [each for each in sentences if isinstance(each, PartlyAnnotated)]
    if not partial:
        return sentences
    parsed = _parsed(partial, parse(Document([each.text for each in partial])))
    return [
        complete
        for each in sentences
        for complete in (
            _merged(each, *next(parsed)) if isinstance(each, PartlyAnnotated) else [each]
        )
    ]


def _cleaned(sentence: Sentence) -> Sentence:
    """Normalise a sentence's text as `clean` does, and adjust its words' offsets."""
    text, words = sentence.text, sentence.words
    cuts = [0, *sentence.starts, len(text)]
    # The bars keep the spaces at the ends of a piece.
    pieces = [each[1:-1] for each in clean([f"|{text[a:b]}|" for a, b in pairwise(cuts)])]
    forms = clean([form for form, _, _ in words])
    whole = "".join(pieces)
    return sentence._replace(
        text=whole,
        words=[(form, lemma, pos) for form, (_, lemma, pos) in zip(forms, words, strict=True)],
        starts=[at + whole.startswith(" ", at) for at in accumulate(map(len, pieces[:-1]))],
    )


def _parsed(passages: list[Sentence], frames: Frames) -> Iterator[tuple[list[int], list[_Placed]]]:
    """For each passage, where the parser starts its sentences, and the words that it finds."""
    words = frames.words["form", "lemma", "pos"].rows()
    placed: dict[int, list[_Placed]] = defaultdict(list)
    for number, start, word in frames.occurrences["sentence", "start", "word"].iter_rows():
        placed[number].append((start, words[word]))
    waiting = frames.sentences["sentence", "text"].rows()[::-1]
    for passage in passages:
        starts, found, at = [], [], 0
        while waiting and (at := passage.text.find(waiting[-1][1], at)) >= 0:
            number, text = waiting.pop()
            starts.append(at)
            found += [(at + start, word) for start, word in placed[number]]
            at += len(text)
        yield starts, found


def _merged(passage: Sentence, cuts: list[int], parsed: list[_Placed]) -> Iterator[Sentence]:
    """Add the parser's words and sentence breaks to a passage, where the file gave none."""
    text = passage.text
    words = list(zip(passage.starts, passage.words, strict=True))
    sharing = Counter(passage.starts)  # The parts of a contraction start at one place.
    free = list(text)  # With spaces in place of the file's own words.
    for start, (form, _, _) in words:
        spelled = text.startswith(form, start) and sharing[start] == 1
        size = len(form) if spelled else len(re.split(r"\W", text[start : start + 100])[0])
        free[start : start + size] = " " * size
    rest = "".join(free)
    for start, word in parsed:
        end = start + len(word[0])
        if rest[start:end] == text[start:end]:
            words.append((start, word))
        else:  # The file annotates part of it, as in `<w>well</w>-known`.
            pieces = re.finditer(r"[^\W_]+", rest[start:end])
            words += [(start + each.start(), (each[0], "", None)) for each in pieces]
    inside = {at for start, word in words for at in range(start + 1, start + len(word[0]))}
    cuts = [0, *(cut for cut in cuts[1:] if isinstance(passage, Unsegmented) and cut not in inside)]
    found = [
        Sentence(passage.paragraph, text[a:b].rstrip(), [], [])
        for a, b in pairwise([*cuts, len(text)])
    ]
    places = {}  # By index in `words`: the word's new sentence, and its number there.
    for at, (start, word) in sorted(enumerate(words), key=lambda each: each[1][0]):
        index = bisect_right(cuts, start) - 1
        places[at] = index, len(found[index].words) + 1
        found[index].words.append(word)
        found[index].starts.append(start - cuts[index])
    if passage.grammar:
        found = _with_grammar(found, passage.grammar, places)
    return (sentence for sentence in found if sentence.words)


def _with_grammar(
    sentences: list[Sentence], grammar: list[Grammar], places: dict[int, tuple[int, int]]
) -> list[Sentence]:
    """Move the file's grammar to its words' new places. A head in another sentence is lost."""
    moved = [[UNKNOWN] * len(sentence.words) for sentence in sentences]
    for at, own in enumerate(grammar):
        index, number = places[at]
        if own.head:
            other, head = places[own.head - 1]
            own = own._replace(head=head if other == index else None)
        moved[index][number - 1] = own
    return [each._replace(grammar=own) for each, own in zip(sentences, moved, strict=True)]
