"""Marks that are set by hand. A moment's `k` is the number of changes made so far."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from stepdbscan.data.arrays import Ints
from stepdbscan.engine.state import CORE, NO_CLUSTER, UNVISITED, State
from stepdbscan.render import marks
from stepdbscan.render.illustrator import OverlayContext, PlotContent
from stepdbscan.render.items import Item
from stepdbscan.render.snapshot import Snapshot, codes_of
from stepdbscan.render.territory import NOBODY
from stepdbscan.render.theme import Colour, Theme
from stepdbscan.space.neighbours import Neighbourhoods

BATCHES = 48


class Change(NamedTuple):
    points: Ints
    roles: Ints
    styles: Ints
    labels: Ints


class ScriptedMarks(PlotContent):
    def __init__(
        self,
        space: Neighbourhoods,
        overlay: Callable[[OverlayContext], Iterable[Item]] = lambda _: (),
    ) -> None:
        super().__init__(space, space)
        self._overlay, self._changes = overlay, list[Change]()
        self.has_eps, self.holders = True, np.empty(0, dtype=np.intp)
        """`holders` are the points that have a territory while they are cores with a hue."""

    def change(
        self,
        points: ArrayLike = (),
        roles: ArrayLike = UNVISITED,
        styles: ArrayLike = marks.NEUTRAL,
        labels: ArrayLike = NO_CLUSTER,
    ) -> int:
        """The `k` that shows it. With no points, it is a stage for a panel to follow."""
        columns = (np.asarray(each, dtype=np.intp) for each in (points, roles, styles, labels))
        self._changes.append(Change(*np.broadcast_arrays(*columns)))
        return len(self._changes)

    def front(self, points: Ints, *looks: ArrayLike) -> int:
        """As `change`, in batches that follow the order of the points."""
        columns = np.broadcast_arrays(points, *looks)
        for batch in np.array_split(np.arange(len(points)), np.clip(len(points), 1, BATCHES)):
            self.change(*(column[batch] for column in columns))
        return len(self._changes)

    def _after(self, k: int) -> tuple[State, Ints]:
        state, styles = State.initial(self.space.points), np.full(len(self.space), marks.NEUTRAL)
        for change in self._changes[:k]:
            state.codes[change.points], styles[change.points] = change.roles, change.styles
        return state, styles

    def state(self, k: int) -> State:
        """Roles only. A board's colours may follow other clusters than the run's own.

        They may be those of another metric, another order or another program, and so a number
        in a player's note would not be the one that `labels` gives.
        """
        return self._after(k)[0]

    def snapshot(self, k: int, final: bool) -> Snapshot:
        state, styles = self._after(k)
        holds = (state.codes == CORE) & (styles != marks.NEUTRAL)
        owners = np.where(holds, marks.HUE_OF_STYLE[styles], np.int8(NOBODY))
        return Snapshot.of(codes_of(marks.KIND_OF_ROLE[state.codes], styles), owners)

    @property
    def eps(self) -> float | None:
        return self.ball_unit if self.has_eps else None

    def colour(self, cluster: int, theme: Theme) -> Colour:
        """An arrow names a style, since there need be no clusters yet."""
        return marks.hue(cluster, theme)

    def ball_holders(self) -> Ints:
        return self.holders

    def overlay(self, context: OverlayContext) -> Iterable[Item]:
        return self._overlay(context)
