"""Says what was done for languages that get less than sentences, words and lemmas."""

from corpusdb.feedback import notice
from corpusdb.text.dictionary import has_lemmas
from corpusdb.text.unspaced import EXTRAS, WITHOUT


def language_notices(used: set[tuple[str, str]]) -> None:
    """`used` has the language and the lemmatiser of each kind of document that was read."""
    for code, lemmatizer in sorted(used):
        if WITHOUT in lemmatizer:
            notice(
                f"The language {code} has no spaces between words, so characters or runs of them "
                f"were counted. For real words, install corpusdb with its `{EXTRAS[code].name}` "
                "extra and ingest again."
            )
        elif code in ("bo", "dz"):
            notice(f"The language {code} has no spaces between words, so syllables were counted.")
        elif code not in EXTRAS and not has_lemmas(code):
            notice(
                f"The language {code} has no lemma dictionary, so each lemma is just the word in "
                "lower case. A CoNLL-U file can bring words and lemmas of its own."
            )
