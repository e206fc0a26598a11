"""The base class that says how a family's runs look."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Generic, TypeVar, cast

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.engine.algorithm import Algorithm
from stepdbscan.engine.history import History
from stepdbscan.engine.state import CORE, State
from stepdbscan.render import marks
from stepdbscan.render.items import Item
from stepdbscan.render.overlay import OverlayContext
from stepdbscan.render.panels.legend import LEGEND
from stepdbscan.render.panels.pseudocode import PSEUDOCODE
from stepdbscan.render.panels.queue import QUEUE
from stepdbscan.render.panels.side import LegendEntry, SidePanel, Waiting
from stepdbscan.render.panels.timeline import Timeline
from stepdbscan.render.snapshot import Snapshot, coloured_links
from stepdbscan.story.frames import Moment
from stepdbscan.story.wording import Words

AlgorithmT = TypeVar("AlgorithmT", bound=Algorithm)
StateT = TypeVar("StateT", bound=State)


class Illustrator(Generic[AlgorithmT, StateT]):
    """How one run of a family looks. The defaults draw any algorithm.

    To add to the picture, subclass `Illustrator[MyFamily, MyState]` and name the subclass as the
    family's `illustrator`. Most families override only `overlay`, `side_panels` or `legend`, and
    read `algorithm`, `history`, `words` and `state(k)`.

    Frames are drawn in any order, so what a method returns must depend only on its arguments.
    """

    def __init__(self, history: History, words: Words) -> None:
        self.algorithm = cast(AlgorithmT, history.algorithm)
        """The family's instance, with its points and settings."""
        self.history = history
        """The run's events and its result."""
        self.words = words
        """`words(key, **fields)` is a line of wording in the user's language."""
        self._state: State | None = None

    def state(self, k: int) -> StateT:
        """The state after `k` events. The next call reuses the object, so copy what you keep."""
        self._state = self.history.seek(k, self._state)
        return cast(StateT, self._state)

    def overlay(self, context: OverlayContext) -> Iterable[Item]:
        """What to draw over the points in one frame, made with the methods of `context`."""
        return ()

    def side_panels(self) -> Sequence[SidePanel]:
        """The panels beside the plot, from the top down, or else one `MainChart`."""
        return PSEUDOCODE, QUEUE, LEGEND

    def legend(self, moment: Moment) -> Sequence[Sequence[LegendEntry]]:
        """The columns of the `LEGEND` panel. Each has room for three entries."""
        kinds = marks.KIND_OF_ROLE.take(self.state(moment.counted).codes)
        entry = LegendEntry.counter(kinds)
        clustered = (
            [entry("core", marks.SOLID), entry("border", marks.HOLLOW)]
            if len(self._cores)
            else [entry("member", marks.SMALL)]
        )
        unvisited = [] if moment.final else [entry("unvisited", marks.DOT)]
        return clustered, [entry("noise", marks.CROSS), *unvisited]

    def queue(self, k: int, final: bool) -> Waiting:
        """What the `QUEUE` panel shows after `k` events. `final` marks the closing picture."""
        state = self.state(k)
        return Waiting.of(state, "queue" if state.waiting and not final else None)

    def snapshot(self, k: int, final: bool) -> Snapshot:
        """Each point's mark, territory and link after `k` events."""
        state = self.state(k)
        styles = self.styles.take(state.labels)
        return Snapshot.of_roles(state.codes, styles, coloured_links(state.links, styles))

    def timeline(self) -> Timeline:
        """How the bar under the picture is paced and coloured. By default it is even and grey."""
        return Timeline()

    @cached_property
    def styles(self) -> Ints:
        """Each label's style, which is its hue and shape. Label -1 gives the neutral style.

        In a comparison or a lesson the table is replaced, so that matching clusters look alike.
        """
        labels = (getattr(event, "cluster", -1) for event in self.history.events)
        highest = max(max(labels, default=-1), int(self.history.result.labels.max()))
        return marks.style_table(np.arange(highest + 1))

    def ball_holders(self) -> Ints:
        """The points whose balls may be shaded as their cluster's territory: the cores."""
        return self._cores[:0] if self.algorithm.radius_varies else self._cores

    @cached_property
    def _cores(self) -> Ints:
        return np.flatnonzero(self.history.result.codes == CORE)
