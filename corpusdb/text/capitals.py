"""Tells names from other capitalised words, so that a name such as `Banks` keeps its ending.

Writers differ in how freely they capitalise nouns, so a capital alone changes few lemmas. The rest
of a document counts only where it uses the word as a name.
"""

import numpy as np
import polars as pl

from corpusdb.arrays import Flags, Ints
from corpusdb.text.language import Language

# ORDINARY: no capital, or one that its place explains.
# PHRASE: a capital after a determiner or before another capital: `the Armed Forces`.
# BARE: a capital of its own, with no determiner: `to Fielding`.
# PERSON: the name of someone whom the document calls, say, `Miss Bates`.
ORDINARY, PHRASE, BARE, PERSON = CAPITALS = range(4)

_LOWER, _CAPITAL, _ALL_CAPITALS = range(3)


def classify_capitals(
    forms: pl.Series,
    form: Ints,
    document: Ints,
    sentence: Ints,
    forced_capital: Flags,
    joined: Flags,
    language: Language,
) -> Ints:
    """Label each word ORDINARY, PHRASE, BARE or PERSON.

    `forced_capital` marks the words that have a capital anyway: after a stop, a quotation mark or
    a line of verse. `joined` marks those that follow another with no punctuation between.
    """
    features = _form_features(forms, language)
    case = features["case"].to_numpy()[form]
    at = np.flatnonzero(case)

    def flag(name: str, places: Ints) -> Flags:
        flags: Flags = features[name].to_numpy()[form.take(places, mode="clip")]
        return flags

    joins_next = np.append(joined, False)[at + 1]
    before_capital = joins_next & (case.take(at + 1, mode="clip") > _LOWER)
    # Headings capitalise everything.
    sizes = np.bincount(sentence)
    in_title = np.bincount(sentence[at], minlength=len(sizes)) > np.maximum(0.7 * sizes, 2)
    is_own = (case[at] == _CAPITAL) & ~forced_capital[at] & ~in_title[sentence[at]]
    result = np.zeros(len(form), dtype=np.int8)
    if language.capital_nouns:
        result[at[is_own | ~(before_capital | flag("is_function", at))]] = BARE
        return result

    word = features["word"].to_numpy()

    def keys(places: Ints) -> pl.Series:
        return pl.Series(document[places].astype(np.int64) * (len(forms) + 1) + word[form[places]])

    determined = joined[at] & flag("is_determiner", at - 1)
    bare = is_own & ~determined
    is_person = joined[at] & flag("is_honorific", at - 1)
    is_person |= joined[at] & flag("is_speech", at - 1) & ~joined[at - 1]  # “No,” said Banks.
    is_person |= ~joined[at] & joins_next & flag("is_singular_verb", at + 1)  # Banks was late.
    is_person |= bare & flag("is_possessive", at)
    is_person &= (case[at] == _CAPITAL) & ~flag("is_function", at)

    # Where the place explains the capital, the word is a name if it is one inside sentences.
    alone = at[bare & ~before_capital]
    candidates = np.zeros(len(forms) + 1, dtype=bool)
    candidates[word[form[alone]]] = True
    lower = np.flatnonzero((candidates[word] & (features["case"].to_numpy() == _LOWER))[form])
    votes = pl.DataFrame(
        {
            "key": pl.concat([keys(alone), keys(lower)]),
            "vote": np.repeat([1, -2], [len(alone), len(lower)]),
        }
    )
    names = votes.group_by("key").sum().filter(pl.col("vote") > 0)["key"]
    own_keys = keys(at)
    is_name = own_keys.is_in(names.implode()).to_numpy()
    of_person = own_keys.is_in(keys(at[is_person & is_own]).implode()).to_numpy() & is_own
    of_person |= own_keys.is_in(keys(at[is_person]).implode()).to_numpy() & is_name
    result[at[is_own | before_capital | determined]] = PHRASE
    # After a comma, a capital may open reported speech: saying, Blessed are they.
    result[at[(bare & joined[at]) | (is_name & ~determined)]] = BARE
    result[at[of_person & ~determined]] = PERSON
    return result


def _form_features(forms: pl.Series, language: Language) -> pl.DataFrame:
    """A row of features for each form. Its possessive and its lower case have the same `word`."""
    text, lower = pl.col("form"), pl.col("lower")

    def listed(name: str) -> pl.Expr:
        return lower.str.contains(f"(?x)^(?:{language.context.get(name, '')})$")

    is_capital = text.str.contains(r"^\p{Lu}")
    is_initial = text.str.contains(r"^\p{Lu}$") & ~lower.is_in(["a", "i", "o", "à", "ô"])
    return (
        forms.to_frame("form")
        .with_columns(lower=text.str.to_lowercase().str.replace("’", "'", literal=True))
        .select(
            case=pl.when(~is_capital)
            .then(_LOWER)
            .when(text.str.contains(r"\p{Ll}"))
            .then(_CAPITAL)
            .otherwise(_ALL_CAPITALS)
            .cast(pl.Int8),
            word=lower.str.strip_suffix("'s").rank("dense").cast(pl.Int64),
            is_function=lower.is_in(list(language.function_words)),
            is_determiner=listed("determiners"),
            is_honorific=is_initial | (is_capital & listed("honorifics")),
            is_speech=lower.is_in(list(language.speech_verbs)),
            is_singular_verb=listed("singular_verbs"),
            is_possessive=lower.str.ends_with("s's"),
        )
    )
