"""A recorded run: its result at once, its events when asked for, and any state by seeking."""

from collections.abc import Sequence

import numpy as np

from stepdbscan.engine.algorithm import Algorithm
from stepdbscan.engine.events import Event
from stepdbscan.engine.state import Result, State
from stepdbscan.settings.caching import unlocked_property
from stepdbscan.settings.errors import InputError

CHECKPOINTS = 20


class History:
    def __init__(self, algorithm: Algorithm) -> None:
        self.algorithm, self.space, self.points = algorithm, algorithm.space, algorithm.points
        self._checkpoints: list[State] = []

    @unlocked_property
    def events(self) -> Sequence[Event]:
        return tuple(self.algorithm.events())

    @unlocked_property
    def result(self) -> Result:
        return self.algorithm.shortcut() or self.state(-1)

    def position(self, k: int) -> int:
        """`k` as a count of events; a negative one counts from the end, so -1 is the result."""
        total = len(self.events)
        if not isinstance(k, int | np.integer) or not -total - 1 <= k <= total:
            raise InputError(f"There is no state {k!r}. Give a whole number from 0 to {total}.")
        return int(k) % (total + 1)

    def state(self, k: int) -> State:
        """The state after `k` events. It is the caller's own copy."""
        return self.seek(self.position(k))

    def seek(self, k: int, state: State | None = None) -> State:
        """The state after `k` events, by advancing `state` in place if that is the shortest way."""
        gap = max(256, len(self.events) // CHECKPOINTS + 1)
        if not self._checkpoints:
            self._checkpoints.append(self.algorithm.start())
        nearest = self._checkpoints[min(k // gap, len(self._checkpoints) - 1)]
        if state is None or not nearest.k - gap // 8 <= state.k <= k:
            state = nearest.copy()
        while state.k < k:
            due = len(self._checkpoints) * gap
            for event in self.events[state.k : min(k, due)]:
                state.apply(event)
            state.k = min(k, due)
            if state.k == due:
                self._checkpoints.append(state.copy())
        return state
