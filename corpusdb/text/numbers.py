"""The one definition of a number, for every analysis that leaves numbers out."""

import polars as pl

# Digits with no letter, or with a short ending: 1,850, 4:15, 21st, 1850s, 2e.
_DIGITS = r"^\P{L}*\p{N}\P{L}*$|^\p{N}[\p{N}.,]*['’-]?\p{Ll}{1,3}$"
_UNITS = "(?:IX|IV|V?I{0,3})"
_CAPITALS = rf"^M{{0,3}}(?:CM|CD|D?C{{0,3}})(?:XC|XL|L?X{{0,3}}){_UNITS}$"
# Far fewer in lower case, since mix, dix, di and li are words.
_LOWER_CASE = rf"^(?:xc|xl|l?x{{1,3}})?{_UNITS.lower()}$"


def is_number(form: pl.Expr) -> pl.Expr:
    """Whether a word, as written, is in digits or is a well-formed Roman numeral."""
    size = form.str.len_bytes()
    # MD, DC and MIX are seldom numerals.
    in_capitals = form.str.contains(_CAPITALS) & ((size > 3) | ~form.str.contains("[MD]"))
    is_roman = (size > 1) & (in_capitals | form.str.contains(_LOWER_CASE))
    return form.str.contains(_DIGITS) | is_roman
