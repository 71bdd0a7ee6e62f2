"""Large corpora made from the 12 books, with a vocabulary that keeps growing."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from benchmarks.harness import data
from corpusdb.readers import plain

WORDS_A_ROUND = 2_170_000


def texts(words: int) -> Iterator[tuple[str, str]]:
    """Names and texts. In each round of the books after the first, every rare word gets a new ending."""
    books = {
        f.stem: "\n\n".join(plain.read(f.read_bytes()).paragraphs)
        for f in sorted((data() / "ogura").glob("*.txt"))
    }
    pieces = {name: re.split(r"([a-z]{5,})", text) for name, text in books.items()}
    counts = Counter(word for each in pieces.values() for word in each[1::2])
    templates = {
        name: "".join(word + "\0" if counts[word] in (1, 2) else word for word in each)
        for name, each in pieces.items()
    }
    for round_ in range(max(1, round(words / WORDS_A_ROUND))):
        ending = "".join("bcdfgjkmpq"[int(digit)] + "o" for digit in str(round_)) if round_ else ""
        for name, template in templates.items():
            yield f"{name}-{round_:03}", template.replace("\0", ending)


def books(folder: Path, words: int) -> Path:
    folder.mkdir(parents=True)
    rows = ["file,year,half"]
    for year, (name, text) in zip(count(1), texts(words)):
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
        rows.append(f"{name}.txt,{year},{'first' if name < 'l' else 'second'}")
    (folder / "metadata.csv").write_text("\n".join(rows))
    return folder


def one_file(folder: Path, words: int) -> Path:
    folder.mkdir(parents=True)
    with (folder / "huge.txt").open("w", encoding="utf-8") as file:
        file.writelines(text for _, text in texts(words))
    return folder


def short_files(folder: Path, files: int, size: int = 1100) -> Path:
    """Each has about `size` characters, or 200 words."""
    folder.mkdir(parents=True)
    pieces = (
        text[i : i + size]
        for _, text in texts(files * size // 5)
        for i in range(0, len(text), size)
    )
    for number, piece in zip(range(files), pieces, strict=False):
        (folder / f"{number:06}.txt").write_text(
            f"Note {number} of the set.\n\n{piece}", encoding="utf-8"
        )
    return folder
