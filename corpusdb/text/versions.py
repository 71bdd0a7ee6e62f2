"""Names the lemmatiser and the rules behind a document's words."""

from functools import cache

from corpusdb.errors import CorpusError

# Raise it with any change to the readers, text/ or its data that changes stored words.
RULES_VERSION = 3


@cache
def lemmatizer_version(name: str | None) -> str:
    """The stored label, such as `simplemma 2.0.0, rules 1`. It begins with the lemmatiser."""
    from importlib.metadata import PackageNotFoundError, version

    name = name or "simplemma"
    try:
        release = "" if name == "none" else f" {version(name)}"
    except PackageNotFoundError:
        raise CorpusError(
            "spaCy is not installed. Install it with `python -m pip install spacy`, and a model "
            "of the texts' language, as with `python -m spacy download en_core_web_sm`"
        ) from None
    return f"{name}{release}, rules {RULES_VERSION}"


def check_lemmatizer(lemmatizer: str, code: str) -> None:
    """Check that this process, perhaps a cluster's worker, has the lemmatiser and its model."""
    name = lemmatizer.replace(",", " ").split()[0]
    if name in ("simplemma", "spacy", "none") and lemmatizer != (own := lemmatizer_version(name)):
        raise CorpusError(f"a worker has {own}, not {lemmatizer}. Give it the same packages")
    if lemmatizer.startswith("spacy"):
        from corpusdb.text.tagging import model_name

        model_name(code)
