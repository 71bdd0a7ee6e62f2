"""Maps words to the units that terms are made of: lemmas, forms or stems, without stop words.

A name or fixed phrase that reads as one word is a unit too.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from corpusdb.analyses.discovery.focus import Focus
from corpusdb.analyses.discovery.titles import bare_titles
from corpusdb.analyses.stopwords import Stopwords, WordFilter
from corpusdb.arrays import Flags, Ints
from corpusdb.errors import NotApplicable
from corpusdb.feedback import Message
from corpusdb.search.lexicon import Lexicon
from corpusdb.search.meaning import Meaning
from corpusdb.search.syntax import Word, tests_in
from corpusdb.text.language import language
from corpusdb.text.spelling import lower_cases

_BY_LEMMA = ("term", "lemma")


@dataclass(frozen=True)
class Units:
    of_word: Ints  # By group of documents and word id; −1 for a stop word or a number.
    group: Ints  # By document. Those of a group share their stop words and significant words.
    spelling: Ints  # By word id; the same for words that are written alike.
    is_focus: Flags  # By unit.

    def at(self, documents: Ints, words: Ints) -> Ints:
        """The unit of each word id, given its document's index in the scope."""
        return self.of_word[self.group[documents], words]


def load_units(focus: Focus, kind: str, stop: Stopwords) -> Units:
    """Map the scope's words to units of this `kind`, and flag those of the focus words."""
    scope, significant = focus.scope, focus.words
    lexicon = Lexicon.of(scope)
    names = scope.terms.table.filter(kind="name")["word_id"].to_list() if scope.terms else []
    words = lexicon.words.with_columns(
        total=lexicon.totals(scope)[lexicon.words["word_id"].to_numpy()],
        is_name=pl.col("word_id").is_in(names),
    ).filter(pl.col("total") > 0)
    languages = scope.documents["language"]
    marks = [pl.Series(str(n), m.documents) for n, m in enumerate(significant)]
    group = pl.DataFrame([languages, *marks]).select(pl.struct(pl.all()).rank("dense") - 1)
    groups = group.to_series().to_numpy().astype(np.int32)
    ignored = WordFilter(True, stop).ignored(scope)
    if stop.own is None:  # A character may be called Will.
        ignored = ignored.filter(~pl.col("word_id").is_in(names))

    frames = []
    for number, first in enumerate(np.unique(groups, return_index=True)[1].tolist()):
        rules = language(languages[first])
        lower = lower_cases(words["form"], rules.dotless_i)
        unit = words["lemma"] if kind in _BY_LEMMA else lower
        if kind == "stem":
            unit = _stems(lower, languages.unique().to_list())
        own = words.with_columns(unit=unit, is_focus=pl.col("word_id").is_in(focus.term_ids))
        for meaning in (each for each in significant if each.documents[first]):
            own = _focused(own, meaning, lexicon, kind)
        stop_ids = ignored.filter(language=languages[first])["word_id"]
        is_stopped = pl.col("word_id").is_in(stop_ids.implode())
        if kind == "term":
            is_stopped |= bare_titles(own, rules)
        is_focus = pl.col("is_focus").any().over("unit")
        own = own.with_columns(is_focus, group=number).filter(pl.col("is_focus") | ~is_stopped)
        frames.append(own["group", "word_id", "unit", "is_focus"])
    rows = pl.concat(frames).with_columns(pl.col("unit").rank("dense"))
    of_word = np.full((len(frames), len(lexicon.sizes)), -1, dtype=np.int32)
    of_word[rows["group"].to_numpy(), rows["word_id"].to_numpy()] = rows["unit"].to_numpy()
    spelling = np.zeros(len(lexicon.sizes), dtype=np.int32)
    spelling[words["word_id"].to_numpy()] = words["form"].rank("dense").to_numpy()
    flags = np.zeros(rows.height + 1, dtype=bool)
    flags[rows.filter("is_focus")["unit"].to_numpy()] = True
    return Units(of_word, groups, spelling, flags)


def _focused(words: pl.DataFrame, meaning: Meaning, lexicon: Lexicon, kind: str) -> pl.DataFrame:
    """Flag the words that match a focus word, and as lemmas give them a unit of their own.

    So a focus on `rose` leaves out `rising`.
    """
    for test in tests_in(pattern for pattern in meaning.patterns if len(pattern) == 1):
        matches = pl.col("word_id").is_in(pl.Series(lexicon.matching(test)).implode())
        words = words.with_columns(is_focus=pl.col("is_focus") | matches)
        if kind in _BY_LEMMA and isinstance(test, Word):
            # Lemmas are in lower case, so no other word has this unit.
            name = f"Focus {test.lemma or test.form}"
            words = words.with_columns(unit=pl.when(matches).then(pl.lit(name)).otherwise("unit"))
    return words


def _stems(forms: pl.Series, codes: list[str]) -> pl.Series:
    import Stemmer

    try:
        [code] = codes
        stemmer = Stemmer.Stemmer("porter" if code == "en" else code, 0)
    except KeyError, ValueError:
        cause = f"There is no one stemmer for {', '.join(sorted(codes))}."
        raise NotApplicable(Message(cause, "Use --unit lemma.")) from None
    return pl.Series(stemmer.stemWords(forms.str.strip_suffix("'s").to_list()), dtype=pl.String)
