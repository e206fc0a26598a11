"""A lecturer's cues, as a scene, a lesson or Python gives them. No data is needed to check them."""

import numbers
import reprlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from stepdbscan.settings import limits, values
from stepdbscan.settings.errors import InputError, located, unknown

START, END = "start", "end"
EXAMPLE = 'at = "end", say = "Any questions?"'


@dataclass(frozen=True)
class Cue:
    """What to say, ring or enlarge at one place in a film."""

    at: str | int
    """A point, by name or row; or START or END."""
    event: str | None = None
    say: str = ""
    mark: tuple[str | int, ...] = ()
    zoom: bool | tuple[str | int, ...] | None = None
    hold: float = 0
    note: str = ""


def _points(value: Any) -> tuple[str | int, ...]:
    """One text is one name, since a name may hold commas."""
    found = tuple(map(values.reference, [value] if isinstance(value, str) else values.items(value)))
    limits.require(len(found), limits.CUE_POINTS, "points", "Name fewer.")
    return found


def _zoom(value: Any) -> Any:
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        raise ValueError("true, false or a list of points, such as [2] for row 2")
    try:
        return value if isinstance(value, bool) else _points(value)
    except InputError:
        raise
    except ValueError:
        raise ValueError("true, false or a list of points") from None


def _caption(value: Any) -> str:
    text = " ".join(values.text(value).split())
    remedy = "Split it over two cues, or move some of it to note."
    limits.require(len(text), limits.CUE_CHARACTERS, "characters to say", remedy)
    return text


PARSERS: Mapping[str, Callable[[Any], Any]] = {
    "at": values.reference,
    "event": lambda value: value.__name__ if isinstance(value, type) else values.text(value),
    "say": _caption,
    "mark": _points,
    "zoom": _zoom,
    "hold": values.between(0, 600),
    "note": values.text,
}


def cues(value: Any) -> tuple[Cue, ...]:
    """The parser of the option `cue`."""
    tables = [value] if isinstance(value, Mapping) else value
    if not isinstance(tables, Sequence) or not all(isinstance(t, Mapping | Cue) for t in tables):
        raise ValueError(f"a list of tables, each with keys such as {EXAMPLE}")
    limits.require(len(tables), limits.CUES, "cues", "Split the film into chapters.")
    found = []
    for number, table in enumerate(tables, 1):
        with located(f"cue {number}"):
            found.append(table if isinstance(table, Cue) else _cue(table))
    return tuple(found)


def _cue(table: Mapping[str, Any]) -> Cue:
    for key in [key for key in table if key not in PARSERS]:
        hint = unknown("key", key, PARSERS)
        raise InputError(f"{hint} A cue takes every key below it, so other settings go above.")
    if "at" not in table:
        raise InputError('at is missing. Give a point\'s name or row, "start" or "end".')
    given = {key: value for key, value in table.items() if value is not None or key == "at"}
    cue = Cue(**{key: _field(key, value) for key, value in given.items()})
    if cue.at in (START, END) and cue.event:
        raise InputError(f"event needs a point in at, not {cue.at!r}. Leave it out.")
    if cue.at in (START, END) and cue.zoom is True and not cue.mark:
        raise InputError("zoom has nothing to move in on. List its points, or give mark.")
    return cue


def _field(key: str, value: Any) -> Any:
    try:
        return PARSERS[key](value)
    except InputError:
        raise
    except ValueError as wanted:
        raise InputError(f"{key} must be {wanted}, not {reprlib.repr(value)}.") from None
