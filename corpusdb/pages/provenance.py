"""How a page was made."""

from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from corpusdb.errors import listing
from corpusdb.results.scope import Scope


def provenance(scope: Scope, options: Mapping[str, object]) -> dict[str, str]:
    """Files are given by name alone, since the page is for handing on."""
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
    runs = {table: runs for table, runs in scope.runs.items() if runs}
    if runs:
        listed = (f"{table} {listing(sorted(ids), 12)}" for table, ids in runs.items())
        found["Runs, in the schema by_run"] = "; ".join(listed)
    return found
