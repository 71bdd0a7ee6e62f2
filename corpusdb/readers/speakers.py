"""Gives speakers' names and attributes one spelling, whatever the format."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from corpusdb.readers.marks import SPEECH, Mark

_SEXES = {
    spelling: sex
    for sex, spellings in {
        "male": "m 1 man men masculine masculin homme männlich maennlich",
        "female": "f w 2 woman women feminine féminin femme weiblich",
        "other": "o",
        "": "u n 0 9 unknown unspecified undetermined",
    }.items()
    for spelling in spellings.split()
}
_NO_VALUES = ("", "-", "_", "?", "NA", "N/A")
_ASIDE = re.compile(r"\([^()]*\)|\[[^][]*\]")


class Speaker(NamedTuple):
    name: str  # Empty if it is not known.
    attributes: Mapping[str, str] = {}


def speech(speakers: Sequence[Speaker], own: Mapping[str, str] | None = None) -> Mark:
    """The mark of a speech, with its own attributes and those that all its speakers share."""
    first, *others = [_spelled(each.attributes) for each in speakers] or [{}]
    shared = {k: v for k, v in first.items() if all(each.get(k) == v for each in others)}
    attributes = _spelled(own or {}) | shared
    names = dict.fromkeys(" ".join(each.name.split()) for each in speakers)
    return Mark(
        SPEECH,
        label=" & ".join(filter(None, names)) or None,
        attributes=json.dumps(attributes, ensure_ascii=False) if attributes else None,
    )


def told_apart(speakers: Mapping[str, Speaker]) -> dict[str, Speaker]:
    """Speakers by their ids, with the id added to each name that several of them have."""
    uses = Counter(each.name for each in speakers.values())
    return {
        id_: each._replace(name=f"{each.name} ({id_})") if uses[each.name] > 1 else each
        for id_, each in speakers.items()
    }


def name_in(label: str) -> str:
    """The name in a label such as `PHÈDRE, à part.`; empty for one such as `[??].`"""
    label = " ".join(label[:300].split())
    name, *rest = (_ASIDE.sub("", label).strip(" .:") or label).split(",")
    while rest and not rest[0].lstrip()[:1].islower():
        name += "," + rest.pop(0)
    if capitals := re.match(r"(.*?[^\W\d_]{2}) (?!(?:and|et|und|e|y) )(?=[a-zà-ÿ])", name):
        is_aside = capitals[1].isupper() and not name.split()[-1].isupper()
        name = capitals[1] if is_aside else name
    name = " ".join(name.strip(" .:,;—–-[]").split())
    return name if any(map(str.isalnum, name)) else ""


def _spelled(attributes: Mapping[str, str]) -> dict[str, str]:
    """Attributes with identifiers as keys, without empty values, and with `sex` in one spelling."""
    found = {}
    for key, value in attributes.items():
        plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", key)).lower()
        name = re.sub(r"\W+", "_", plain).strip("_").removeprefix("speaker_")
        if name and (value := " ".join(value.split())) not in _NO_VALUES:
            found[name] = value
    sex = (found.pop("sex", "") or found.get("gender", "")).lower().lstrip("#")
    if sex := _SEXES.get(sex, sex):
        found["sex"] = sex
    return found
