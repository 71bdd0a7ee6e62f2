"""Guesses from its neighbours whether a word is a noun or a verb: `the building`, `was building`."""

import numpy as np
import polars as pl

from corpusdb.arrays import Flags, Ints
from corpusdb.text.language import Language

UNKNOWN, NOUN, VERB = CONTEXTS = range(3)


def find_contexts(
    forms: pl.Series, form: Ints, joined: Flags, hyphenated: Flags, language: Language
) -> Ints:
    """Label each word UNKNOWN, NOUN or VERB.

    `joined` marks the words that follow another after a space, and `hyphenated` after a hyphen.
    """
    context = np.zeros(len(form), dtype=np.int8)
    rules = language.context
    if not rules:
        return context
    lowered = forms.str.to_lowercase().str.replace("’", "'", literal=True)
    at = np.flatnonzero(lowered.str.contains(rules["ambiguous"]).to_numpy()[form])
    after = np.minimum(at + 1, len(form) - 1)

    def matches(name: str, where: Ints) -> Flags:
        flags: Flags = lowered.str.contains(f"(?x)^(?:{rules[name]})$").to_numpy()
        return flags[form[where]]

    noun = joined[at] & matches("before_noun", at - 1)
    verb = joined[at] & matches("before_verb", at - 1)
    undecided = ~noun
    if "articles" in rules:
        # In `il la porte` the article is a pronoun; in `dans la porte` it is not.
        article = joined[at] & matches("articles", at - 1)
        earlier = np.maximum(at - 2, 0)
        verb |= article & joined[at - 1] & matches("before_verb", earlier)
        noun |= article & ~verb & (~joined[at - 1] | matches("before_article", earlier))
        undecided &= ~article
    verb |= undecided & joined[after] & matches("after_verb", after)
    if "after_hyphen" in rules:  # As in `puis-je`.
        verb |= hyphenated[after] & matches("after_hyphen", after)
    context[at[noun]] = NOUN
    context[at[verb]] = VERB
    if "rare_verbs" in rules:
        at = np.flatnonzero(lowered.is_in(rules["rare_verbs"].split()).to_numpy()[form])
        after = np.minimum(at + 1, len(form) - 1)
        before = joined[at] & matches("beside_rare_verbs", at - 1)
        context[at[before | (joined[after] & matches("beside_rare_verbs", after))]] = VERB
    return context
