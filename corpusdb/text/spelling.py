"""How words are compared: one apostrophe, one hyphen, and each language's lower case."""

import polars as pl

_PLAIN = {"’": "'", "‘": "'", "ʼ": "'", "‐": "-", "‑": "-", "״": '"', "׳": "'"}
_PLAIN_TABLE = str.maketrans(_PLAIN)
# Unicode's own lower case of İ has two characters. In Turkish, I belongs to ı.
_CASES = {False: {"İ": "i", "ſ": "s"}, True: {"İ": "i", "I": "ı"}}
_CASE_TABLES = {key: str.maketrans(_PLAIN | cases) for key, cases in _CASES.items()}


def plain_spelling(form: str) -> str:
    """The form with one kind of apostrophe and of hyphen."""
    return form if form.isascii() else form.translate(_PLAIN_TABLE)


def plain_spellings(forms: pl.Series) -> pl.Series:
    """`plain_spelling` for a whole column."""
    return forms.str.replace_many(_PLAIN)


def without_accents(forms: pl.Series) -> pl.Series:
    """The forms without their combining marks, and with i for ı. Letters such as ø and ß stay."""
    bare = forms.str.normalize("NFD").str.replace_all(r"\p{Mn}", "").str.normalize("NFC")
    return bare.str.replace_all("ı", "i", literal=True)


def lower_case(form: str, dotless_i: bool = False) -> str:
    """The plain spelling in lower case. `dotless_i` is that of the word's `Language`."""
    return (
        form if form.isascii() and not dotless_i else form.translate(_CASE_TABLES[dotless_i])
    ).lower()


def lower_cases(forms: pl.Series, dotless_i: bool = False) -> pl.Series:
    """`lower_case` for a whole column."""
    return forms.str.replace_many(_PLAIN | _CASES[dotless_i]).str.to_lowercase()
