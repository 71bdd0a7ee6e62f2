"""simplemma's dictionaries of forms and lemmas, kept in the user's cache folder."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import lru_cache
from importlib.metadata import version

from corpusdb.caching import cached

_SIMPLEMMA_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs", "sh": "hbs"}


def simplemma_code(code: str) -> str:
    return _SIMPLEMMA_CODES.get(code, code)


def has_lemmas(code: str) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return simplemma_code(code) in SUPPORTED_LANGUAGES


def _lines(code: str) -> bytes:
    """A sorted line for each form, with a tab and its lemma. Empty for an unknown language."""

    def unpack() -> bytes:
        from simplemma.strategies.dictionaries import DefaultDictionaryFactory

        if not has_lemmas(code):
            return b""
        entries = DefaultDictionaryFactory().get_dictionary(simplemma_code(code)).items()
        return "".join(f"{form}\t{lemma}\n" for form, lemma in sorted(entries)).encode()

    return cached(f"simplemma-{version('simplemma')}-{code}.tsv", unpack)


@lru_cache(maxsize=8)
def loaded_dictionary(code: str) -> dict[str, str]:
    """The whole dictionary in memory, for ingest, which looks up many words."""
    cells = iter(_lines(code).decode().replace("\n", "\t").split("\t"))
    return dict(zip(cells, cells, strict=False))


class SortedDictionary(Mapping[str, str]):
    """Looks up forms by binary search, so that a query need not load a million entries."""

    def __init__(self, code: str) -> None:
        self._lines = _lines(code)

    def _line_at(self, offset: int) -> bytes:
        lines = self._lines
        return lines[lines.rfind(b"\n", 0, offset) + 1 : lines.find(b"\n", offset)]

    def __getitem__(self, form: str) -> str:
        prefix = f"{form}\t".encode()
        offset = bisect_left(range(len(self._lines)), prefix, key=self._line_at)
        if not (line := self._line_at(offset)).startswith(prefix):
            raise KeyError(form)
        return line.removeprefix(prefix).decode()

    def __iter__(self) -> Iterator[str]:
        return (line.partition("\t")[0] for line in self._lines.decode().split("\n")[:-1])

    def __len__(self) -> int:
        return self._lines.count(b"\n")

    def __bool__(self) -> bool:
        return bool(self._lines)

    def is_lemma(self, word: str) -> bool:
        """Whether any form has this lemma."""
        return f"\t{word}\n".encode() in self._lines
