"""Marks that are set by hand. A moment's `k` is the number of changes made so far."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from stepdbscan.data.arrays import Ints
from stepdbscan.engine.state import UNVISITED, State
from stepdbscan.render import marks
from stepdbscan.render.items import Item
from stepdbscan.render.overlay import OverlayContext
from stepdbscan.render.plot_content import StagedContent
from stepdbscan.render.snapshot import Snapshot
from stepdbscan.space.neighbours import Neighbourhoods

BATCHES = 48
"""The most stages that `front` divides its points among."""


class Change(NamedTuple):
    """One stage of a script: some points, and the roles and styles that they take."""

    points: Ints
    roles: Ints
    styles: Ints


class ScriptedMarks:
    """A list of changes to the points' marks, which explainers and close-ups write by hand."""

    def __init__(
        self,
        space: Neighbourhoods,
        overlay: Callable[[OverlayContext], Iterable[Item]] = lambda _: (),
    ) -> None:
        self._space = space
        self._overlay, self._changes = overlay, list[Change]()
        self.has_eps, self.holders = True, np.empty(0, dtype=np.intp)
        """`holders` are the points that have a territory while they are cores with a hue."""

    def change(
        self,
        points: ArrayLike = (),
        roles: ArrayLike = UNVISITED,
        styles: ArrayLike = marks.NEUTRAL,
    ) -> int:
        """Add a stage, and return its `k`. One with no points lets a side panel move on alone."""
        columns = (np.asarray(each, dtype=np.intp) for each in (points, roles, styles))
        self._changes.append(Change(*np.broadcast_arrays(*columns)))
        return len(self._changes)

    def front(self, points: Ints, roles: ArrayLike, styles: ArrayLike = marks.NEUTRAL) -> int:
        """Change the points in batches, in their order, and return the last stage's `k`."""
        columns = np.broadcast_arrays(points, roles, styles)
        for batch in np.array_split(np.arange(len(points)), np.clip(len(points), 1, BATCHES)):
            self.change(*(column[batch] for column in columns))
        return len(self._changes)

    def _after(self, k: int) -> tuple[State, Ints]:
        state, styles = State.initial(self._space.points), np.full(len(self._space), marks.NEUTRAL)
        for change in self._changes[:k]:
            state.codes[change.points], styles[change.points] = change.roles, change.styles
        return state, styles

    def _snapshot(self, k: int) -> Snapshot:
        state, styles = self._after(k)
        return Snapshot.of_roles(state.codes, styles)

    def content(self) -> StagedContent:
        """What a plot needs to show the script. Set `has_eps` and `holders` first.

        Its states have roles but no labels. The colours may follow the clusters of another metric,
        order or program, so a cluster number in a player's note would mislead.
        """
        return StagedContent(
            self._space,
            lambda k: self._after(k)[0],
            self._snapshot,
            balls=self._space,
            has_eps=self.has_eps,
            holders=self.holders,
            overlay=self._overlay,
        )
