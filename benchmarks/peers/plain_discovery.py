"""Hatton's equations as they are written, in plain Python. The tests use them as an oracle too."""

from collections.abc import Sequence

Vector = Sequence[float]


def smooth(counts: Vector, persistence: Vector) -> list[float]:
    """Equation 3, padded at both ends."""
    padding = [0.0] * (len(persistence) - 1)
    padded = [*padding, *counts, *padding]
    return [
        sum(padded[s + j] * weight for j, weight in enumerate(persistence))
        for s in range(len(counts) + len(padding))
    ]


def correlate(one: Vector, other: Vector) -> float:
    """Equation 2."""
    return sum(a * b for a, b in zip(one, other, strict=True))


def exclusive_or(one: Vector, other: Vector) -> list[float]:
    return [0 if a and b else a + b for a, b in zip(one, other, strict=True)]


def outreach(strengths: Vector) -> float | None:
    fourths = sum(x**4 for x in strengths)
    return sum(x**2 for x in strengths) ** 2 / fourths if fourths else None
