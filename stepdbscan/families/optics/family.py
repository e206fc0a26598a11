"""The OPTICS family: it orders the points, and then finds clusters in the reachability plot."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stepdbscan.analysis.digits import shortest
from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.engine import events as ev
from stepdbscan.engine.state import MEMBER, QUEUED, UNVISITED, Result, State
from stepdbscan.families.optics.events import PlotFinished, PointOrdered, QueueReordered
from stepdbscan.families.optics.options import OPTIONS
from stepdbscan.families.optics.ordering import DECIMALS, PSEUDOCODE, Queue, optics
from stepdbscan.families.optics.valleys import Valley, between_slopes, under_line
from stepdbscan.film.family import Family
from stepdbscan.settings import limits
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import Options
from stepdbscan.space.density import core_distances, require_every_distance, typical
from stepdbscan.space.neighbours import TIE, Space
from stepdbscan.story.wording import Words

USUAL_XI, FRONT, MANY_VALLEYS = 0.05, 8, 20


@dataclass(eq=False)
class OpticsState(State):
    """What OPTICS knows after some events. Its `queue` holds only the first few waiting points."""

    reached: int = 0

    def apply(self, event: ev.Event) -> None:
        match event:
            case PointOrdered():
                self.codes[event.point] = MEMBER
                self.link(event.point, event.source, event.point if event.source >= 0 else -1)
                self.reached = max(self.reached - 1, 0)
            case QueueReordered():
                self.codes[self.queue] = UNVISITED
                self.waiting, self.reached = dict.fromkeys(event.front), event.length
                self.codes[self.queue] = QUEUED
            case ev.CoreMeasured() | PlotFinished():
                pass
            case _:
                super().apply(event)


class Optics(Family):
    """The algorithm `optics`. Its clusters are the valleys found by xi, or those under eps."""

    name, title, pseudocode = "optics", "OPTICS", PSEUDOCODE
    options = OPTIONS
    narrator = "stepdbscan.families.optics.narration:OpticsNarrator"
    illustrator = "stepdbscan.families.optics.picture:OpticsIllustrator"
    uses, radius_varies = ("eps", "min_samples", "order"), True

    def __init__(self, space: Space, settings: Options) -> None:
        super().__init__(space, settings)
        rows, self._farthest = self.points.present, (settings["max_eps"] or np.inf) * (1 + TIE)
        limits.require(
            len(self.order), limits.QUADRATIC_POINTS, "points for optics", "Try hdbscan."
        )
        require_every_distance(space)
        self.eps = None if settings["xi"] else settings.eps
        self.xi: float | None = None if self.eps else settings["xi"] or USUAL_XI
        """The xi in effect, or None if the plot is cut at eps."""
        if self.eps and self.eps > self._farthest:
            raise InputError("The cut at eps lies above max_eps. Lower --eps, or raise --max-eps.")
        found = core_distances(space, settings.min_samples, rows)
        self.core_distances: Floats = np.full(len(space), np.inf)
        self.core_distances[rows] = np.where(found > self._farthest, np.inf, found).round(DECIMALS)
        self.balls = space.at(typical(self.core_distances))

    def _order_points(self, shown: int) -> Iterator[ev.Event]:
        return optics(Queue(self.space, self.order, self._farthest, shown), self.core_distances)

    def events(self) -> Iterator[ev.Event]:
        yield from self._order_points(FRONT)
        yield PlotFinished("valleys")
        labels = self.plot_labels
        for cluster in range(labels.max() + 1):
            yield from ev.cluster_of(self.ordering[labels == cluster].tolist(), cluster, "valleys")
        for point in self.ordering[labels < 0].tolist():
            yield ev.NoiseAssigned(point, "noise")

    @cached_property
    def _places(self) -> list[PointOrdered]:
        return [event for event in self._order_points(0) if isinstance(event, PointOrdered)]

    @cached_property
    def ordering(self) -> Ints:
        return np.array([each.point for each in self._places])

    @cached_property
    def reachability(self) -> Floats:
        by_row = np.full(len(self.points), np.inf)
        by_row[self.ordering] = [each.reachability for each in self._places]
        return by_row

    @cached_property
    def sources(self) -> Ints:
        """In the order of the plot, the point that reached each, or -1."""
        return np.array([each.source for each in self._places])

    @cached_property
    def valleys(self) -> list[Valley]:
        """The valleys that count as clusters."""
        bars = self.reachability[self.ordering]
        if self.xi is None:
            height = (self.eps or 0) * (1 + TIE)
            return under_line(bars, self.core_distances[self.ordering], height)
        places = np.full(len(self.points) + 1, -1)
        places[self.ordering] = np.arange(len(bars))
        return between_slopes(bars, places[self.sources], self.xi, self.settings.min_samples)

    @cached_property
    def clearest_valley(self) -> int | None:
        """Which of the valleys shows its two steep sides best. The plot's ends are poor ones."""

        def clarity(number: int) -> float:
            valley = self.valleys[number]
            return valley.size / (1 + 2 * (valley.first == 0 or valley.last + 1 == len(self.order)))

        return max(range(len(self.valleys)), key=clarity, default=None) if self.xi else None

    @cached_property
    def plot_labels(self) -> Ints:
        """In the order of the plot."""
        labels = np.full(len(self.ordering), -1)
        for cluster, valley in enumerate(self.valleys):
            labels[valley.first : valley.last + 1] = cluster
        return labels

    @cached_property
    def shown_eps(self) -> str:
        """With enough digits that, if it is typed, the same bars and cores lie under it."""
        eps, heights = self.eps or 0, np.r_[self.reachability, self.core_distances]
        under = heights <= eps * (1 + TIE)

        def fits(shown: float) -> bool:
            return shown <= self._farthest and np.array_equal(heights <= shown * (1 + TIE), under)

        return shortest(eps, fits, 6)

    def start(self) -> OpticsState:
        return OpticsState.initial(self.points)

    def shortcut(self) -> Result:
        return Result.of_labels(self.points, self.ordering, self.plot_labels)

    def advice(self, result: Result) -> Iterator[str]:
        if not self.eps and result.clusters > MANY_VALLEYS:
            yield "Every small dip is a valley. Raise --xi or --min-samples, or cut with --eps."

    def parameters(self, words: Words) -> dict[str, str]:
        least = self.settings.min_samples
        name, value = ("eps", self.shown_eps) if self.eps else ("xi", self.xi)
        cut = words(name, **{name: value})
        return {name: cut, "min_samples": words("min_samples", min_samples=least)}
