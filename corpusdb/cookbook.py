"""The cookbook's queries, read from the manual so that they are written once."""

import re
from dataclasses import dataclass

from corpusdb import resources


@dataclass(frozen=True)
class Recipe:
    question: str
    needs: list[str]  # Commands that must have run.
    query: str


def recipes() -> list[Recipe]:
    """Each question in docs/cookbook.md, with its query."""
    found = re.findall(
        r"^## (.*?)\n(.*?)```sql\n(.*?)\n```", resources.text("docs/cookbook.md"), re.M | re.S
    )
    return [
        Recipe(question, re.findall(r"`corpusdb (.*?)`", note), query)
        for question, note, query in found
    ]
