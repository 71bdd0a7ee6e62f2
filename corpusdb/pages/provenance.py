"""Records how a page was made: when, from which database, and with which options and runs."""

from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from corpusdb.errors import listing
from corpusdb.results.scope import Scope


def provenance(scope: Scope, options: Mapping[str, object]) -> dict[str, str]:
    """The facts by label. Files appear without their folders, since pages get shared."""
    found = {
        "Made": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        "Database": scope.database.path.name,
        "Documents selected": f"{len(scope.ids):,}",
    }
    for name, value in {**scope.selection, **options}.items():
        if value:
            text = ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
            is_file = name in ("stopwords", "focus_file")
            found[f"--{name.replace('_', '-')}"] = Path(text).name if is_file else text
    if scope.runs:
        listed = (f"{table} {listing(sorted(ids), 12)}" for table, ids in scope.runs.items())
        found["Runs, in the schema by_run"] = "; ".join(listed)
    return found
