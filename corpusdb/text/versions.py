"""Names the lemmatiser and the rules behind a document's words."""

from functools import cache

from corpusdb.errors import CorpusError

# Raise it with any change to the readers, text/ or its data that changes stored words.
RULES_VERSION = 2


@cache
def lemmatizer_version(name: str | None) -> str:
    """Such as `simplemma 2.0.0, rules 1`. Its first word says which lemmatiser to run."""
    from importlib.metadata import PackageNotFoundError, version

    name = name or "simplemma"
    try:
        release = "" if name == "none" else f" {version(name)}"
    except PackageNotFoundError:
        raise CorpusError(
            "spaCy is not installed. Install corpusdb with its `spacy` extra"
        ) from None
    return f"{name}{release}, rules {RULES_VERSION}"


def check_lemmatizer(lemmatizer: str, code: str) -> None:
    """That this process, which may be another machine's, has what the recipe names."""
    name = lemmatizer.replace(",", " ").split()[0]
    if name in ("simplemma", "spacy", "none") and lemmatizer != (own := lemmatizer_version(name)):
        raise CorpusError(f"a worker has {own}, not {lemmatizer}. Give it the same packages")
    if lemmatizer.startswith("spacy"):
        from corpusdb.text.tagging import model_name

        model_name(code)
