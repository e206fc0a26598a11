"""Finding what happens to one point in a run, for cues and for `focus`."""

from functools import cached_property
from typing import Any

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.engine.state import CORE
from stepdbscan.settings.advice import Advice
from stepdbscan.settings.errors import InputError
from stepdbscan.story.narrator import Narrator


class PointEvents:
    """A run's events, by the point that each is about."""

    def __init__(self, narrator: Narrator[Any]) -> None:
        self._narrator, self._history = narrator, narrator.history

    @cached_property
    def points(self) -> Ints:
        """Each event's point, or -1 if it has none."""
        found = (getattr(event, "point", -1) for event in self._history.events)
        return np.fromiter(found, dtype=np.intp, count=len(self._history.events))

    def find(self, point: int, kind: str | None = None) -> int:
        """The position of the point's first event of a kind or, with no kind, of its verdict."""
        own: list[int] = np.flatnonzero(self.points == point).tolist()
        kinds = [type(self._history.events[at]).__name__ for at in own]
        if own and kind is None:
            return self._verdict(point, own)
        if kind in kinds:
            return own[kinds.index(kind)]
        said = self._what_it_does(point, own, kinds, kind)
        raise InputError(Advice.worded(said, said, said))

    def _verdict(self, point: int, own: list[int]) -> int:
        """The event that gives the point its last role and, unless it is a core, its last label."""
        result = self._history.result
        role, label = result.codes[point], result.labels[point]
        for at in own:
            state = self._history.state(at + 1)
            if state.codes[point] == role and (role == CORE or state.labels[point] == label):
                return at
        return own[-1]

    def _what_it_does(self, point: int, own: list[int], kinds: list[str], kind: str | None) -> str:
        result, name = self._history.result, self._history.points.name(point)
        label = int(result.labels[point])
        end = f"as a {result.roles[point]} point of cluster {label}" if label >= 0 else "as noise"
        if not own:
            return f'No event is about {name!r}, which ends {end}. Give at = "end", and mark it.'
        return (
            f"{name!r} has no event {kind!r}, and ends {end}. "
            f"Leave out event, or give one of its own: {', '.join(dict.fromkeys(kinds))}."
        )
