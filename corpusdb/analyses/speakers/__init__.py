"""Speakers and who meets whom. They are quick to count, so their results are not stored."""

from corpusdb.analysis import Analysis
from corpusdb.options import Selection

SPEAKERS = Analysis("speakers", version=1, options=Selection, each="part", http=True)
