"""Messages are written once, with the command line's flags, and reworded here for the others.

Python has keywords in their place, and a scene or lesson file has keys.
"""

import json
import re
import shlex
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Self

IN_PYTHON = {
    "--json": "to_dict()",
    "`stepdbscan tune`": "run.tune()",
    "`stepdbscan diff` with --vs": "run.diff(), with that keyword,",
    "`stepdbscan diff`": "run.diff()",
    "--vs eps=0.5": 'compare({"eps": 0.5})',
    "outside --vs": "to save(), or where the run is made",
}
IN_A_FILE = {"--vs eps=0.5, or vs in the scene": "vs = [{ eps = 0.5 }]"}
RENAMED = {"with": "twists"}
CHOICES = (
    "nearest|stable|none|first|standard|minmax|point|comma|tie|ward|single|complete|average|hdbscan|"
    "optics|kmeans|dbscan|euclidean|manhattan|chebyshev|minkowski|haversine|cosine|precomputed"
)
"""After a flag, these words are its value. Any other word goes on with the sentence."""

_QUOTED = r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")(?!\w)"""
_COLUMNS = r"(?:(?<=, from: ).*|(?<=^Using columns ).*;)"
_REST_OF_A_FILE_NAME = r"(?:[^.,;:]|[.,]\d){0,200}\.[A-Za-z]\w{1,6}\b(?!\()"
_NUMBER = r"\d+(?:\.\d+)?(?:e[-+]?\d+)?"
_VALUE = rf"\d+x\d+|{_NUMBER}(?:,{_NUMBER})*|[A-Z]+(?:[,-][A-Z]+)+|{CHOICES}"
_ORDER = r"""(?:^|(?<=: ))--order[ =](?P<order>(?:'[^']*'|"'"|[^\s'])+)(?=$| --)"""
_FLAG = (
    rf"(?<![^\s(])--(?P<name>[a-z]+(?:-[a-z]+)*)(?![\w=/-]|{_REST_OF_A_FILE_NAME})"
    rf"(?: (?P<value>{_VALUE})(?![\w-]))?"
)
_PARTS = rf"{_QUOTED}|{_COLUMNS}|(?:{_ORDER}|{_FLAG})(?P<more>(?= --))?"


class Advice(str):
    """A message in its Python form, which also holds the other two."""

    with_flags: str
    with_keys: str

    @classmethod
    def of(cls, message: str) -> Self:
        if isinstance(message, cls):
            return message
        return cls.worded(with_keywords(message), message, _reworded(message, IN_A_FILE))

    @classmethod
    def worded(cls, python: str, with_flags: str, with_keys: str) -> Self:
        """For a message whose forms differ by more than their flags."""
        advice = cls(python)
        advice.with_flags, advice.with_keys = with_flags, with_keys
        return advice


def with_flags(message: object) -> str:
    return message.with_flags if isinstance(message, Advice) else str(message)


def with_keywords(message: str, names: Iterable[str] = ()) -> str:
    """The user's own text is left alone: what is in quotes, files, columns and these `names`."""
    if isinstance(message, Advice):
        return str(message)
    spared = {name: name for name in names if "--" in name} if "--" in message else {}
    return _reworded(message, IN_PYTHON | spared)


def _reworded(message: str, phrases: Mapping[str, str]) -> str:
    found = sorted((phrase for phrase in phrases if phrase in message), key=len, reverse=True)
    if not found and "--" not in message:
        return message
    whole = [rf"(?<!\S){re.escape(phrase)}(?![\w-]|\.\w)" for phrase in found]
    return re.sub("|".join([*whole, _PARTS]), partial(_keyword, phrases), message)


def _keyword(phrases: Mapping[str, str], found: re.Match[str]) -> str:
    if not (found["name"] or found["order"]):
        return phrases.get(found[0], found[0])
    comma = "" if found["more"] is None else ","
    if found["order"]:
        return f"order={json.dumps(shlex.split(found['order'])[0], ensure_ascii=False)}{comma}"
    name = RENAMED.get(found["name"], found["name"].replace("-", "_"))
    if found["value"]:
        return f"{name}={_literal(found['value'])}{comma}"
    # Without the marks, a keyword such as `columns` would read as a word of the sentence.
    return name if "_" in name or name == "eps" else f"`{name}`"


def _literal(value: str) -> str:
    """As both Python and TOML write it."""
    if "," in value:
        return f"[{value.replace(',', ', ')}]"
    return value if re.fullmatch(_NUMBER, value) else f'"{value}"'
