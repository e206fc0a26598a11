"""A user's generator: loading it, running it, and blaming its faults on the right line."""

import inspect
import linecache
import operator
import runpy
import sys
from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from numbers import Integral
from pathlib import Path
from typing import Any

from stepdbscan.families.dbscan import events as ev
from stepdbscan.families.dbscan.own.grammar import GRAMMAR, Grammar
from stepdbscan.families.dbscan.state import DbscanState
from stepdbscan.programs.code_file import described, split_reference
from stepdbscan.programs.offers import FileOffers
from stepdbscan.settings import limits
from stepdbscan.settings.errors import InputError, unknown
from stepdbscan.space.neighbours import Neighbourhoods

Place = tuple[str, int]
"""A file, and a line of it."""
_POINTS, _CLUSTERS = ("point", "core", "kept", "absorbed"), ("cluster", "owner")


def load_function(reference: str) -> Callable[..., Any]:
    """FILE:NAME. A .py file runs as a module would, and can import the files beside it."""
    file, name = split_reference(reference)
    path = Path(file).expanduser()
    if not path.is_file() or not name:
        lack = "Check the path" if name else f"Add the function, as in {file}:mine"
        raise InputError(f"Cannot load {reference}. {lack}.")
    if path.suffix == ".ipynb":
        return _from_notebook(reference, name)
    sys.path.insert(0, folder := str(path.resolve().parent))
    try:
        found = runpy.run_path(str(path), run_name=f"stepdbscan_user_{path.stem}")
    except (Exception, SystemExit) as error:
        raise blamed(error, str(path)) from error
    finally:
        sys.path.remove(folder)
    linecache.checkcache(str(path))
    if not callable(found.get(name)):
        raise unknown(
            "function", name, (key for key, it in found.items() if inspect.isfunction(it))
        )
    function: Callable[..., Any] = found[name]
    return function


def _from_notebook(reference: str, name: str) -> Callable[..., Any]:
    """Only the statements that the name needs are run."""
    offers = FileOffers(reference, None)
    function: Callable[..., Any] | None = offers.load(name)
    if not callable(function):
        cause = next(iter(offers.failures.values()), "Check the name")
        raise InputError(f"Cannot load {reference}. {cause}.")
    return function


def blamed(error: BaseException, file: str) -> InputError:
    """The error at the last line that it passed in the user's file."""
    if isinstance(error, SyntaxError):
        return _fault((error.filename or file, error.lineno or 0), f"SyntaxError: {error.msg}")
    return InputError(f"{described(error, {file: None})}.")


def _fault(place: Place, cause: str) -> InputError:
    file, line = place
    return InputError(f"{Path(file).name}{f', line {line}' if line else ''}: {cause}.")


def file_of(function: Callable[..., Any]) -> str:
    code = getattr(inspect.unwrap(getattr(function, "func", function)), "__code__", None)
    return str(code.co_filename) if code else "your function"


class Program:
    """One run of the function. `places` grows by the line that yielded each event."""

    def __init__(
        self, function: Callable[..., Any], space: Neighbourhoods, state: DbscanState
    ) -> None:
        self._function, self._space, self._file = function, space, file_of(function)
        self._grammar, self._present = Grammar(state), set(space.points.present.tolist())
        self.places: list[Place] = []

    def events(self, points: list[int], min_samples: int) -> Iterator[ev.Event]:
        # A naive program may queue a point once for each core that reaches it.
        most = min(1000 + 20 * len(points) + 10 * int(self._space.sizes.sum()), limits.OWN_EVENTS)
        generator = self._start(points, min_samples)
        while True:
            try:
                event = next(generator)
            except StopIteration:
                break
            except (Exception, SystemExit) as error:
                raise blamed(error, self._file) from error
            self.places.append(place := _place_of(generator, self._file))
            if len(self.places) > most:
                raise _fault(
                    place, f"still yielding after {most:,} events. Look for an endless loop"
                )
            yield self._checked(event, place)
        if not self.places:
            raise _fault((self._file, 0), "the generator ended without yielding an event")

    def _start(self, points: list[int], min_samples: int) -> Iterator[Any]:
        first = getattr(getattr(self._function, "__code__", None), "co_firstlineno", 0)
        try:
            inspect.signature(self._function).bind(points, self._neighbours, min_samples)
        except TypeError:
            raise _fault(
                (self._file, first), "the function must take (points, neighbours, min_samples)"
            ) from None
        try:
            generator = self._function(points, self._neighbours, min_samples)
        except (Exception, SystemExit) as error:
            raise blamed(error, self._file) from error
        if not inspect.isgenerator(generator):
            raise _fault((self._file, first), "the function must yield events, not return a result")
        return generator

    def _neighbours(self, point: Any) -> list[int]:
        if _whole(point) not in self._present:
            raise InputError(f"neighbours() takes one of the points, not {point!r:.40}.")
        found: list[int] = self._space.neighbours(point).tolist()
        return found

    def _checked(self, event: Any, place: Place) -> ev.Event:
        """The event with plain numbers in it, since numpy's would not print as JSON."""
        if type(event) not in GRAMMAR:
            raise _fault(
                place, f"yielded {event!r:.40}. Yield a DBSCAN event, such as sd.PointVisited(p)"
            )
        values = {
            each.name: self._plain(each.name, getattr(event, each.name)) for each in fields(event)
        }
        for name in [name for name, value in values.items() if value is None]:
            raise _fault(
                place, f"{type(event).__name__} cannot have {name} = {getattr(event, name)!r:.40}"
            )
        plain: ev.Event = replace(event, **values)
        if fault := self._grammar.fault(plain):
            raise _fault(place, f"{type(event).__name__} is impossible here: {fault}")
        return plain

    def _plain(self, name: str, value: Any) -> object:
        if name == "line":
            return str(value)
        if name == "count" and isinstance(value, float):
            return float(value) if 0 <= value < float("inf") else None
        whole = _whole(value)
        if whole is None or name in _POINTS:
            return whole if whole in self._present else None
        return (
            whole
            if -1 <= whole <= (len(self._space) + 1000 if name in _CLUSTERS else whole)
            else None
        )


def _whole(value: Any) -> int | None:
    return operator.index(value) if isinstance(value, Integral) else None


def _place_of(generator: Any, file: str) -> Place:
    """The innermost generator from the user's file that is waiting at a yield."""
    place = file, 0
    while getattr(generator, "gi_frame", None):
        if generator.gi_code.co_filename == file:
            place = file, generator.gi_frame.f_lineno
        generator = generator.gi_yieldfrom
    return place
