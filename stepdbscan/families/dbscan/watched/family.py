"""A user's unmodified program as a family: it is loaded once, and watched once for each setup."""

from abc import ABC
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from stepdbscan.engine.state import Result
from stepdbscan.families.dbscan.options import WATCHED_OPTIONS
from stepdbscan.families.dbscan.own.sources import Source
from stepdbscan.families.dbscan.watched.recorded import Evidence, Recorded
from stepdbscan.programs.code_file import split_reference
from stepdbscan.programs.program import Program
from stepdbscan.programs.trivial import Case
from stepdbscan.programs.watching import watch
from stepdbscan.settings.errors import InputError, notice
from stepdbscan.settings.options import Options
from stepdbscan.space.neighbours import Space

TRIAL_SECONDS = 3
"""The time for each of the calls that find out how the program is called."""


class Watched(Recorded, ABC):
    """What `algorithm=` gives for a function or a class that knows nothing of this package."""

    load: ClassVar[Callable[[str | None], Program]]
    """Gives the program for a value of `call`. The first time, a notice says how it is called."""
    options = WATCHED_OPTIONS

    def __init__(self, space: Space, settings: Options) -> None:
        if settings.metric != "euclidean":
            raise InputError(
                f"{self.name} measures distances itself, and they are taken to be Euclidean. "
                "Use --metric euclidean, or write it as a generator of events."
            )
        super().__init__(space, settings)
        self._program = type(self).load(settings["call"])

    def observe(self) -> Evidence:
        case = Case.of(self.points.coords[self.order], self.space.eps, self.settings.min_samples)
        recording = watch(self._program, case)
        sources = [Source(name, file) for name, file in self._program.files.items()]
        evidence = Evidence.of(recording, sources)
        if recording.result is None:
            raise InputError(_failure(evidence))
        return evidence

    def advice(self, result: Result) -> Iterator[str]:
        if not self.evidence.recording.changes:
            yield f"No history of labels was found in {self.name}, so only its result is shown."
        yield from super().advice(result)


def _failure(evidence: Evidence) -> str:
    """Why there is no result. A hang raises nothing, so its loop or last change is the clue."""
    recording = evidence.recording
    if recording.fault != "hang" or recording.loop or not recording.changes:
        return recording.detail
    last = recording.changes[-1]
    place = evidence.sources[last.file].place(last.line)
    return f"{recording.detail} It last changed a label at {place}."


def family_of(source: Any) -> type[Watched]:
    """`source` is FILE[:NAME], a function or a class. Nothing is run until a setup needs it."""
    if isinstance(source, str):
        file, name = split_reference(source)
        name = Path(file).name + (f":{name}" if name else "")
    else:
        name = str(getattr(source, "__name__", "your program"))

    @cache
    def load(call: str | None) -> Program:
        program = Program(source, call, TRIAL_SECONDS)
        notice(f"{name}: {program.calling}")
        return program

    return type("Watched", (Watched,), {"load": load, "name": name, "title": name})
