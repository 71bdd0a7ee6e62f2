"""Formats numbers for reading."""

import math


def readable(number: float) -> str:
    """Format a number with three or four significant digits."""
    size = abs(number)
    if number == 0 or not math.isfinite(number):
        return f"{number:g}"
    if size < 1e-3 or size >= 1e15:
        return f"{number:.1e}"
    if size >= 1000:
        return f"{number:.0f}"
    return f"{number:.{1 if size >= 100 else 2 if size >= 1 else 3 if size >= 0.1 else 4}f}"
