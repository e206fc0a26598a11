"""A user's own DBSCAN as a family. It is drawn as it behaves, bugs included."""

from abc import ABC
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from stepdbscan.engine.state import Result
from stepdbscan.families.dbscan import events as ev
from stepdbscan.families.dbscan.family import Dbscan
from stepdbscan.families.dbscan.options import OPTIONS
from stepdbscan.families.dbscan.own.program import Program, file_of
from stepdbscan.families.dbscan.state import DbscanState
from stepdbscan.settings.options import Options
from stepdbscan.space.neighbours import Space

VERDICTS = (ev.CoreMarked, ev.CoreJoined, ev.BorderAssigned, ev.NoiseReclaimed, ev.NoiseAssigned)


@dataclass(eq=False)
class OwnState(DbscanState):
    def apply(self, event: ev.Event) -> None:
        """A verdict takes a point off the queue even if no visit did, and ends an old contest."""
        super().apply(event)
        if isinstance(event, VERDICTS):
            self.waiting.pop(event.point, None)
            self.rivals[event.point] = -1


class UsersDbscan(Dbscan, ABC):
    """A DBSCAN that may be wrong. `check` can judge it, and its labels come from its events."""

    pseudocode, options = {}, {}
    uses = "eps", "min_samples", "order"

    def __init__(self, space: Space, settings: Options) -> None:
        super().__init__(space, settings.update(dict.fromkeys(OPTIONS)))

    def shortcut(self) -> Result | None:
        return None

    def summary(self, result: Result) -> str:
        return super().summary(result).replace("DBSCAN", self.title, 1)

    def _hint(self, result: Result) -> str | None:
        """Another eps is no remedy for a result that DBSCAN itself does not give."""
        hint = super()._hint(result)
        if not hint or hint == super()._hint(Result(self.solution.codes, self.solution.labels)):
            return hint
        return "DBSCAN gives another result with these settings, so look for a bug in the program."


class Own(UsersDbscan, ABC):
    """A user's generator of events."""

    function: ClassVar[Callable[..., Any]]
    file: ClassVar[str]
    narrator = "stepdbscan.families.dbscan.own.narration:OwnNarrator"
    illustrator = "stepdbscan.families.dbscan.own.picture:OwnIllustrator"
    decides_on_visit = True

    def __init__(self, space: Space, settings: Options) -> None:
        super().__init__(space, settings)
        self._recorded: tuple[list[ev.Event], list[str]] | None = None

    def events(self) -> Iterator[ev.Event]:
        """The first whole run is kept, since the function need not do the same twice."""
        if self._recorded:
            yield from self._recorded[0]
            return
        program, events = Program(type(self).function, self.space, self.start()), []
        for event in program.events(self.order.tolist(), self.settings.min_samples):
            events.append(event)
            yield event
        self._recorded = events, [str(line) for _, line in program.places]

    def source_lines(self) -> Sequence[str]:
        """For each event of the recorded run, the number of the line that yielded it."""
        return self._recorded[1] if self._recorded else ()

    def start(self) -> OwnState:
        return OwnState.initial(self.points)


def family_of(function: Callable[..., Any]) -> type[Own]:
    name = str(getattr(function, "__name__", "your function"))
    members = {"function": function, "file": file_of(function), "name": name, "title": name}
    return type("Own", (Own,), members)
