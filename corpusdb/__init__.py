"""A corpus database for scholars: books in; SQL, keywords and reports out."""

from corpusdb.application import Corpus
from corpusdb.errors import CorpusError, UsageError
from corpusdb.version import __version__

__all__ = ["Corpus", "CorpusError", "UsageError", "__version__"]
