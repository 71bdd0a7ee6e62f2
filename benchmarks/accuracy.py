"""Sentence boundaries and lemmas against Universal Dependencies treebanks.

For other treebanks: python -m benchmarks.accuracy en_gum-ud-test.conllu ...
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import data
from corpusdb import Corpus

CONTENT = {"NOUN", "VERB", "ADJ", "ADV"}
HEADER = "| Treebank | Lemmatiser | Sentence F1 | Lemmas right | Words cut as there |\n|---|---|---|---|---|"
# Treebanks without paragraphs are joined in groups of this many sentences.
GROUP = 10


@dataclass
class Sentence:
    text: str = ""
    opens: bool = False
    words: list[tuple[int, str, str]] = field(default_factory=list)  # Offset, form, lemma.


@dataclass
class Score:
    f1: float
    lemmas: float  # Of the content words that both cut alike.
    alike: float
    errors: list[tuple[str, str, str]]


def treebank(file: Path) -> Iterator[Sentence]:
    source = file.read_text(encoding="utf-8")
    for number, block in enumerate(source.strip().split("\n\n")):
        opens = "# newpar" in block if "# newpar" in source else number % GROUP == 0
        sentence, at, fused_until = Sentence(opens=opens or "# newdoc" in block), 0, 0
        for line in block.split("\n"):
            if line.startswith("# text = "):
                sentence.text = " ".join(line.removeprefix("# text = ").split())
            elif not line.startswith("#") and "." not in line.split("\t")[0]:
                id_, form, lemma, tag, *_ = line.split("\t")
                found = sentence.text.find(form, at)
                if "-" in id_:  # Such as "du" or "don't": its parts follow.
                    fused_until, start, at = int(id_.split("-")[1]), found, found + len(form)
                    continue
                if int(id_) <= fused_until:
                    found = sentence.text.find(form, start, at)
                elif found >= 0:
                    at = found + len(form)
                if tag in CONTENT and found >= 0 and lemma != "_":
                    sentence.words.append((found, form, lemma.lower().replace("’", "'")))
        yield sentence


def score(file: Path, scratch: Path, lemmatizer: str = "simplemma") -> Score:
    """Offsets count the characters that are not spaces, which both sides keep."""
    gold = list(treebank(file))
    text = scratch / f"{file.stem}.txt"
    text.write_text("".join(("\n\n" if s.opens else " ") + s.text for s in gold), encoding="utf-8")
    corpus = Corpus(scratch / f"{file.stem}-{lemmatizer}.duckdb")
    corpus.ingest(text, language=file.name.split("_")[0], lemmatizer=lemmatizer)  # type: ignore[arg-type]
    whole = _bare("".join(sentence.text for sentence in gold))

    ours, words, at = set(), {}, 0
    for sentence, forms, lemmas in corpus.sql(
        "SELECT text, list(form ORDER BY position), list(lemma ORDER BY position) "
        "FROM sentences JOIN occurrences USING (document, sentence) "
        "GROUP BY sentence, text ORDER BY sentence"
    ).iter_rows():
        found = whole.find(_bare(sentence), at)
        if found < 0:
            continue
        ours.add(found)
        cursor, at = found, found + len(_bare(sentence))
        for form, lemma in zip(forms, lemmas, strict=True):
            cursor = whole.find(form, cursor)
            words[cursor, form] = words[cursor, form.removesuffix("'s").removesuffix("’s")] = lemma
            cursor += len(form)

    theirs, given, pairs, at = set(), set(), [], 0
    for sentence in gold:
        (given if sentence.opens else theirs).add(at)
        for offset, form, lemma in sentence.words:
            pairs.append((form, lemma, words.get((at + len(_bare(sentence.text[:offset])), form))))
        at += len(_bare(sentence.text))
    ours -= given
    alike = [(form, lemma, own) for form, lemma, own in pairs if own]
    errors = [each for each in alike if each[2] not in each[1].split("|")]
    f1 = 2 * len(ours & theirs) / (len(ours) + len(theirs))
    return Score(f1, 1 - len(errors) / len(alike), len(alike) / len(pairs), errors)


def _bare(text: str) -> str:
    return "".join(text.split())


def run(scratch: Path, files: list[Path] | None = None) -> None:
    print(HEADER)
    for file in files or sorted((data() / "gold").glob("*.conllu")):
        for lemmatizer in ["simplemma", *(["spacy"] if _has_model(file) else [])]:
            found = score(file, scratch, lemmatizer)
            print(
                f"| {file.stem} | {lemmatizer} | {found.f1:.3f} | {found.lemmas:.1%} | {found.alike:.1%} |"
            )


def _has_model(file: Path) -> bool:
    return file.name.startswith("en_") and all(map(find_spec, ["spacy", "en_core_web_sm"]))


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        run(Path(folder), [Path(name) for name in sys.argv[1:]])
