"""The index's file of distinct words, which finds and names a few words without loading them all."""

import hashlib
from dataclasses import dataclass

import numpy as np
import polars as pl

from corpusdb.arrays import Ints, narrowed, ranges, starts
from corpusdb.store.index_files import Arrays, IndexFolder
from corpusdb.store.session import Session
from corpusdb.text.spelling import lower_cases, plain_spellings

FORMAT = 1  # Raise it when the arrays change their meaning.
_LAST_ID = 2**31 - 1
_ATTRIBUTES = ("form", "lower", "lemma")


def read_words(session: Session, last: int = _LAST_ID) -> pl.DataFrame:
    """`word_id`, `form` in its plain spelling, `lower`, `lemma`, `lemma_id` and `pos`."""
    words = session.frame("search/lexicon", last=last).rechunk()
    return words.with_columns(plain_spellings(words["form"]), lower=lower_cases(words["form"]))


@dataclass(frozen=True)
class WordTable:
    sizes: Ints  # Characters, by word id. An unused id, such as 0, has none.
    alphabet: Ints  # The alphabetical rank, by word id.
    text: Ints  # The forms in lower case as UTF-8, each with a line end.
    text_edges: Ints  # Where each id's form begins in `text`, and the last ends.
    # A hash table for each attribute: sorted hashes, and the word id of each.
    form_hashes: Ints
    form_ids: Ints
    lower_hashes: Ints
    lower_ids: Ints
    lemma_hashes: Ints
    lemma_ids: Ints

    @staticmethod
    def open(folder: IndexFolder, session: Session) -> WordTable:
        """Map the file for the corpus as it is now, building it if need be."""
        [(revision,)] = session.execute("SELECT revision FROM _store.about")
        # Polars may hash otherwise in another version.
        key = hashlib.sha256(f"{FORMAT} {revision} {pl.__version__}".encode()).hexdigest()
        name = f"0-{_LAST_ID}-{key[:24]}.lexicon"
        if not (arrays := folder.load(name)):
            arrays = folder.save(name, _build(read_words(session)))
            folder.delete(
                [n for n in folder.ranges() if ".lexicon" in n and not n.startswith(name)]
            )
        return WordTable(**arrays)

    def find(self, attribute: str, values: list[str]) -> Ints:
        """The ids of the words whose form, lower case or lemma is one of these values."""
        hashes, ids = getattr(self, f"{attribute}_hashes"), getattr(self, f"{attribute}_ids")
        wanted = pl.Series(values, dtype=pl.String).hash().to_numpy()
        first = hashes.searchsorted(wanted)
        found: Ints = ids[ranges(first, hashes.searchsorted(wanted, "right") - first)]
        return found

    def lower(self, ids: Ints) -> list[str]:
        """The forms of these words, in lower case."""
        first = self.text_edges[ids].astype(np.int64)
        text = self.text[ranges(first, self.text_edges[ids + 1] - first)].tobytes().decode()
        return text.split("\n")[:-1]


def _build(words: pl.DataFrame) -> Arrays:
    words = words.sort("word_id")
    ids, lower = words["word_id"].to_numpy(), words["lower"]

    def by_id(values: pl.Series) -> Ints:
        found = np.zeros(ids[-1] + 1, dtype=np.int32)
        found[ids] = values.to_numpy()
        return found

    # Accents only break ties.
    accented = (lower.str.len_bytes() > lower.str.len_chars()).arg_true()
    bare = lower.gather(accented).str.normalize("NFD").str.replace_all(r"\p{M}", "")
    lines = lower.str.replace_all("\n", " ", literal=True) + "\n"
    text = np.frombuffer(lines.str.join().cast(pl.Binary).item(), np.uint8)
    arrays = {
        "sizes": by_id(words["form"].str.len_chars()),
        "alphabet": by_id((lower.clone().scatter(accented, bare) + " " + lower).rank("dense")),
        "text": text,
        "text_edges": narrowed(np.concatenate([starts(by_id(lines.str.len_bytes())), [len(text)]])),
    }
    for attribute in _ATTRIBUTES:
        hashes = words[attribute].hash().to_numpy()
        order = np.argsort(hashes)
        arrays |= {f"{attribute}_hashes": hashes[order], f"{attribute}_ids": ids[order]}
    return arrays
