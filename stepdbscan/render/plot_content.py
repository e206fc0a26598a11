"""What a plot draws: a recorded run, or marks that were staged by hand."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.engine.state import State
from stepdbscan.render import marks
from stepdbscan.render.checked import checked
from stepdbscan.render.illustrator import Illustrator
from stepdbscan.render.items import Item
from stepdbscan.render.overlay import OverlayContext
from stepdbscan.render.panels.side import RECENT
from stepdbscan.render.snapshot import Snapshot
from stepdbscan.space.neighbours import Neighbourhoods, Space
from stepdbscan.story.frames import Moment

Overlay = Callable[[OverlayContext], Iterable[Item]]


class PlotContent(ABC):
    """All that `Plot` and the players ask about the points in a plot."""

    def __init__(
        self, space: Space, balls: Neighbourhoods | None, has_eps: bool, overlay: Overlay
    ) -> None:
        self.space, self.balls, self.overlay = space, balls, overlay
        self.ball_unit = balls.eps if balls else None
        """The radius of a ball of size 1. Balls can be drawn even where no eps is in force."""
        self.eps = self.ball_unit if has_eps else None
        """The radius that every ball has, if there is one. The plot then shows a scale bar."""
        self.radius_is_eps = True
        """False if that radius is something else, such as a bandwidth, and may not be called ε."""
        self.cluster_name: Callable[[int], str] | None = None
        """How a player names a label of staged marks, if not as the theme does."""

    @abstractmethod
    def state(self, k: int) -> State:
        """The roles and labels at stage `k`. The next call may reuse the object."""

    @abstractmethod
    def snapshot(self, k: int, final: bool) -> Snapshot: ...

    @abstractmethod
    def ball_holders(self) -> Ints:
        """The points that have a territory at any stage."""

    def noise_among(self, rows: Ints) -> int:
        """About how many of these points are ever drawn as noise. Without a run, it is a guess."""
        return len(rows) // 3

    def style_of(self, cluster: int) -> int:
        return cluster

    def style_at(self, k: int) -> int | None:
        """The style of the cluster that is being worked on, which colours a player's bar."""
        return None


class RunContent(PlotContent):
    """A recorded run, as its family's `Illustrator` draws it. The arrangements make these."""

    def __init__(self, illustrator: Illustrator[Any, Any]) -> None:
        self.illustrator, self.history = illustrator, illustrator.history
        algorithm = self.history.algorithm
        has_eps = not algorithm.radius_varies
        super().__init__(self.history.space, algorithm.balls, has_eps, checked(illustrator.overlay))
        self.radius_is_eps = self.eps == algorithm.eps
        self.styles, self.timeline = illustrator.styles, illustrator.timeline()
        self._snapshot = lru_cache(RECENT)(illustrator.snapshot)

    def state(self, k: int) -> State:
        state: State = self.illustrator.state(k)
        return state

    def snapshot(self, k: int, final: bool) -> Snapshot:
        return self._snapshot(k, final)

    def ball_holders(self) -> Ints:
        return self.illustrator.ball_holders()

    def noise_among(self, rows: Ints) -> int:
        return int(np.count_nonzero(self.history.result.labels[rows] < 0))

    def style_of(self, cluster: int) -> int:
        return int(self.styles[cluster])

    def style_at(self, k: int) -> int | None:
        cluster = self.timeline.cluster_at(k)
        return None if cluster is None else self.style_of(cluster)

    def has_provisional_noise(self, moment: Moment) -> bool:
        """Whether any point is drawn as noise that a cluster may yet claim."""
        return marks.PALE_CROSS in marks.kind_of(self.snapshot(moment.k, moment.final).marks)


class StagedContent(PlotContent):
    """Marks that come from functions of a stage number, in place of a run's events.

    Explainers, the sweep, close-ups, cards and worksheets use it. There need be no clusters, so
    an arrow's `cluster` is taken to be a style.
    """

    def __init__(
        self,
        space: Space,
        state: Callable[[int], State],
        snapshot: Callable[[int], Snapshot],
        *,
        balls: Neighbourhoods | None = None,
        has_eps: bool = False,
        holders: Ints | None = None,
        overlay: Overlay = lambda _: (),
    ) -> None:
        super().__init__(space, balls, has_eps, overlay)
        self._state, self._snapshot = state, snapshot
        self._holders = np.empty(0, dtype=np.intp) if holders is None else holders

    def state(self, k: int) -> State:
        return self._state(k)

    def snapshot(self, k: int, final: bool) -> Snapshot:
        return self._snapshot(k)

    def ball_holders(self) -> Ints:
        return self._holders
