"""Notices for languages that lack a word splitter or a lemma dictionary."""

from corpusdb.feedback import notice
from corpusdb.text.dictionary import has_lemmas
from corpusdb.text.unspaced import EXTRAS, WITHOUT


def language_notices(used: set[tuple[str, str]]) -> None:
    """Give a notice for each such language among the (language, lemmatiser) pairs in `used`."""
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
