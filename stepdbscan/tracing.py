"""A recorded run: its result at once, its events when asked for, and any state by seeking."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from stepdbscan import registry
from stepdbscan.algorithms.base import Algorithm, Job
from stepdbscan.arrays import Ints
from stepdbscan.errors import InputError
from stepdbscan.events import Event
from stepdbscan.options import Options
from stepdbscan.space.neighbours import Space
from stepdbscan.space.structure import Structure
from stepdbscan.state import BORDER, CORE, NOISE, SKIPPED, State, apply, role_names

CHECKPOINTS = 20


class Trace:
    def __init__(self, space: Space, options: Options) -> None:
        self.space, self.points, self.options = space, space.points, options
        self.algorithm: Algorithm = registry.resolve(registry.ALGORITHMS, options.algorithm)
        self.job = Job(space, options, options.border or self.algorithm.border)
        self._checkpoints: list[State] = []

    @property
    def structure(self) -> Structure:
        if not self.algorithm.density_based:
            raise InputError(
                f"{self.options.algorithm} has no cores, borders or noise. Leave out --algorithm."
            )
        return self.job.structure

    def stream(self) -> Iterator[Event]:
        """The events, made afresh and not kept."""
        return self.algorithm.run(self.job)

    @cached_property
    def events(self) -> Sequence[Event]:
        return tuple(self.stream())

    @cached_property
    def labels(self) -> Ints:
        """As scikit-learn's `labels_`: 0, 1, ... and -1 for noise and for skipped rows."""
        if self.algorithm.density_based:
            return self.structure.labels(self.job.order, self.job.border)
        return self.state(-1).labels.astype(np.intp)

    @cached_property
    def codes(self) -> Ints:
        """The final roles, as positions in `state.ROLES`."""
        if not self.algorithm.density_based:
            return self.state(-1).codes
        roles = np.where(self.structure.core, CORE, np.where(self.labels >= 0, BORDER, NOISE))
        codes = np.full(len(roles), SKIPPED, dtype=np.int8)
        codes[self.points.present] = roles[self.points.present]
        return codes

    @property
    def roles(self) -> NDArray[np.str_]:
        return role_names(self.codes)

    @cached_property
    def sizes(self) -> Ints:
        """The number of points in each cluster."""
        return np.bincount(self.labels[self.labels >= 0])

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
            self._checkpoints.append(State.initial(self.points))
        nearest = self._checkpoints[min(k // gap, len(self._checkpoints) - 1)]
        if state is None or not nearest.k - gap // 8 <= state.k <= k:
            state = nearest.copy()
        while state.k < k:
            due = len(self._checkpoints) * gap
            for event in self.events[state.k : min(k, due)]:
                apply(state, event)
            if state.k == due:
                self._checkpoints.append(state.copy())
        return state
