"""Finds the SQL and report files: inside an installed package, or beside it in a checkout."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent


@cache
def text(name: str) -> str:
    """Read a file such as `sql/store/files.sql`."""
    return (ROOT / name).read_text(encoding="utf-8")
