"""Finds the headings of a text that does not mark them."""

import re
from collections import Counter

LONGEST = 200

_ROMAN = r"(?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})(?<=[IVXLC])"
_DIVISION = (
    "chapter|chap|book|part|volume|vol|act|scene|canto|stave|letter|section|appendix|article"
    "|lecture|psalm|sonnet|chapitre|livre|partie|tome|acte|scène|chant|lettre|kapitel"
    "|buch|teil|theil|band|akt|aufzug|auftritt|szene|gesang|abschnitt|cap[ií]tulo|capitolo|libro"
    "|parte|acto|atto|escena|sco?ena|actus|liber|hoofdstuk|глава|часть|книга|статья"
)
_SPELLED = (
    "(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty[- ])?(?:one|two|three|four|five|six|seven|eight"
    "|nine|ten|eleven|twelve|[a-z]{3,5}teen(?:th)?|(?:twen|thir|for|fif|six)t(?:y|ieth)|first"
    "|seconde?|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf)th|last|premi[eè]re?|[a-z]+ième"
    r"|(?:ers|zwei|drit|vier|fünf|sechs|sieb(?:en)?|ach|neun|elf|zwölf|\w*zehn)te[rs]?"
    "|(?:prim|primer|se[cg][ou]nd|terz|tercer|terti|[cq]uart|quint)(?:us|[ao]))"
)
# In a line of capitals, any word may stand before the numeral: "TALE IV. THE MILL".
_ANY_DIVISION = r"[A-Z]{4,12} (?=[IVXL]{1,7}\. [A-Z][^a-z]{3,120}$)"
LABEL = re.compile(
    rf"(?:(?P<division>(?i:{_DIVISION})\.? |§ ?|{_ANY_DIVISION})"
    rf"(?i:the )?(?P<number>\d+|(?i:{_ROMAN}|{_SPELLED}))"
    rf"|(?i:(?:the )?(?P<ordinal>{_SPELLED}) (?:{_DIVISION}))"
    rf"|(?P<bare>\d{{1,3}}(?![:,.]\d)|{_ROMAN}))(?![\w'’])[\s.:)—–-]*"
)
_NAMED = re.compile(
    r"(?:pr[eé]face|foreword|introduction|prologue|[eé]pilogue|conclusion|afterword|postscript"
    r"|appendix|footnotes|avant-propos|vorwort|vorrede|einleitung|nachwort|pr[oó]logo|prefazione)"
    r"(?:[.:]?$| (?:to|of|by) the [^.!?]{1,50}\.?$)",
    re.I,
)
_PLACED = re.compile(rf"\w+ [^\w\s] (?=(?i:{_DIVISION}) )")  # Such as "Spring / Part I".
_VERSE_NUMBER = re.compile(r"\d{1,3}[:.]\d{1,3}\s")
_MINOR = r"(?:a|an|the|of|and|in|on|to|for|with|de|la|le|du|des|et|der|und)"
_TITLE_CASE = re.compile(rf"(?:\d )?[A-ZÀ-Þ][\w'’-]+(?: (?:{_MINOR} )*[A-ZÀ-Þ][\w'’-]*){{0,7}}")


def find_headings(paragraphs: list[str]) -> dict[int, str]:
    short = {
        index: text.replace("\n", " ")
        for index, text in enumerate(paragraphs[:-1])
        if len(text) <= LONGEST and (text[0].isalnum() or text[0] == "§")
    }
    uses = Counter(short.values())
    found: dict[int, str] = {}
    named = {index for index, text in short.items() if is_heading(text)}
    for index, text in short.items():
        if index in named:
            found[index] = text
        elif uses[text] > 2:  # A speaker's name, or a refrain.
            continue
        elif index - 1 in found and LABEL.fullmatch(found[index - 1]) and _is_title(text):
            found[index - 1] += f" {text}"
        elif (text.isupper() or len(named) < 3) and _opens_text(text, paragraphs[index + 1]):
            found[index] = text
    return found


def is_heading(text: str) -> bool:
    """Whether a paragraph reads as a heading, such as `Chapter 3`, whatever stands around it."""
    if len(text) > LONGEST:
        return False
    placed = _PLACED.match(text)
    label = LABEL.match(text, placed.end() if placed else 0)
    if not label:
        return bool(_NAMED.match(text))
    rest = text[label.end() :]
    if not rest or text[0].islower():
        return not rest
    if label["bare"]:
        return rest.isupper() and len(rest) > 3 and (label["bare"] != "I" or "." in label[0])
    # "Chapter 3 shows that..." is a sentence.
    return (
        not rest[0].islower() and rest[0] not in ",;" and (label[0][-1] != " " or _set_off(label))
    )


def is_division(word: str) -> bool:
    """Whether it is a word such as `chapter` or `scene`."""
    return bool(re.fullmatch(_DIVISION, word, re.I))


def _set_off(label: re.Match[str]) -> bool:
    rest = label.string[label.end() :]
    return not label[0].rstrip()[-1].isalnum() or label[0].isupper() or _is_title(rest)


def _is_title(text: str) -> bool:
    return text.isupper() or (len(text) < 80 and (text[-1].isalpha() or text.istitle()))


def _opens_text(text: str, following: str) -> bool:
    if (
        len(text) > 120
        or len(text) < 3
        or (len(following) < 120 and not _VERSE_NUMBER.match(following))
    ):
        return False
    if text.isupper():
        return (
            text[-1] not in ',:;!"”'
            and not following.isupper()
            and not text.startswith(("BY ", "THE END"))
        )
    return bool(_TITLE_CASE.fullmatch(text)) and text[-1].isalpha() and not text.startswith("By ")
