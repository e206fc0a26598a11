"""How a family's states look. The defaults draw any algorithm; a family overrides what it adds."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from stepdbscan.analysis.change import Change
from stepdbscan.data.arrays import Ints
from stepdbscan.engine.history import History
from stepdbscan.engine.state import State
from stepdbscan.render import marks
from stepdbscan.render.canvas import RunPanel
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, Item
from stepdbscan.render.layout import Room
from stepdbscan.render.raster_target import Glyph
from stepdbscan.render.snapshot import NO_LINKS, Snapshot, codes_of
from stepdbscan.render.territory import FULL
from stepdbscan.render.theme import Colour, Theme
from stepdbscan.render.viewport import Viewport
from stepdbscan.space.neighbours import Neighbourhoods, Space
from stepdbscan.space.plane import Plane
from stepdbscan.story.frames import Moment
from stepdbscan.story.wording import Words

RECENT, MOST_CHIPS = 12, 8
MOST_LINKED = 2500
"""Past this many points, links are lost among the marks."""


@dataclass(frozen=True, eq=False)
class OverlayContext:
    """What a plot shows in one frame, for whatever is drawn over it."""

    kit: DrawingKit
    viewport: Viewport
    radius: float
    """Of a core's mark, in pixels."""
    snapshot: Snapshot
    moment: Moment
    arriving: Sequence[tuple[Ints, float]]
    """The points whose marks are changing, in batches, each with how far it has come."""


class Waiting(NamedTuple):
    length: int
    oldest: list[int]
    newest: list[int]
    """The very newest first."""
    style: int


class Entry(NamedTuple):
    """A line of the legend."""

    key: str
    mark: int | Callable[[DrawingKit], Glyph]
    amount: int


class PlotContent(ABC):
    """All that a plot needs."""

    def __init__(self, space: Space, balls: Neighbourhoods | None = None) -> None:
        self.space, self.balls = space, balls

    @property
    def eps(self) -> float | None:
        """The radius of the balls, if there are any."""
        return None

    @property
    def ball_unit(self) -> float | None:
        """The radius of a ball of size 1. Balls can be drawn though no eps is in force."""
        return self.balls.eps if self.balls else None

    @abstractmethod
    def state(self, k: int) -> State:
        """Valid until the next call."""

    @abstractmethod
    def snapshot(self, k: int, final: bool) -> Snapshot: ...

    def colour(self, cluster: int, theme: Theme) -> Colour:
        return marks.hue(cluster % marks.STYLES, theme)

    def ball_holders(self) -> Ints:
        """The points that will have a territory."""
        return np.empty(0, dtype=np.intp)

    def style_at(self, k: int) -> int | None:
        """For the timeline: the style of the cluster that the event at `k` is about."""
        return None

    def overlay(self, context: OverlayContext) -> Iterable[Item]:
        return ()


SidePanel = tuple[Room, Callable[[DrawingKit, Rect, "Illustrator"], RunPanel]]


class Illustrator(PlotContent):
    legend_keys: Sequence[Sequence[str]] = (("member",), ("noise", "unvisited"))
    """For each column of the legend, the entries that decide its width."""

    def __init__(
        self, history: History, plane: Plane, words: Words, like: "Illustrator | None" = None
    ) -> None:
        """With `like`, each cluster takes the style of the one that it matches there."""
        super().__init__(history.space, history.algorithm.balls)
        self.history, self.plane, self.words = history, plane, words
        self._state: State | None = None
        count = self.label_count()
        self.shown_labels = (
            np.append(np.arange(count), -1)
            if like is None
            else Change(like.history.result, history.result).old_numbers(count)
        )
        """By label: the cluster's number in the run that it is drawn like. -1 gives -1."""
        styles = self.own_styles() if like is None else self._styles_like(like)
        self.styles = np.append(styles % marks.STYLES, marks.NEUTRAL).astype(np.int16)
        """By label; -1 gives the neutral style."""
        # The panels ask for recent states in any order, and seeking back is dear.
        self.kinds = lru_cache(RECENT)(lambda k, final: self.kinds_in(self.state(k), final))
        self.queue = lru_cache(RECENT)(self._queue)
        self.sizes = lru_cache(RECENT)(lambda k: self.state(k).sizes)

    @property
    def eps(self) -> float | None:
        return None if self.history.algorithm.radius_varies else self.ball_unit

    def state(self, k: int) -> State:
        self._state = self.history.seek(k, self._state)
        return self._state

    def label_count(self) -> int:
        """One more than the highest label of any moment."""
        return max((getattr(event, "cluster", -1) for event in self.history.events), default=-1) + 1

    def own_styles(self) -> Ints:
        return np.arange(self.label_count())

    def _styles_like(self, like: "Illustrator") -> Ints:
        """A cluster with no partner gets a style that the other run does not use."""
        shown, taken = self.shown_labels[:-1], like.styles[:-1]
        fresh = shown >= len(like.history.result.sizes)
        return np.where(
            fresh, len(taken) + np.cumsum(fresh) - 1, like.styles[np.where(fresh, -1, shown)]
        )

    def kinds_in(self, state: State, final: bool) -> Ints:
        """Each point's kind of mark."""
        return marks.KIND_OF_ROLE.take(state.codes)

    def snapshot(self, k: int, final: bool) -> Snapshot:
        state = self.state(k)
        styles = self.styles.take(state.labels)
        return Snapshot.of(
            codes_of(self.kinds(k, final), styles), None, coloured(state.links, styles)
        )

    def colour(self, cluster: int, theme: Theme) -> Colour:
        return marks.hue(int(self.styles[cluster]), theme)

    def _queue(self, k: int) -> Waiting:
        state = self.state(k)
        oldest, newest = (
            list(islice(each, MOST_CHIPS)) for each in (state.waiting, reversed(state.waiting))
        )
        return Waiting(len(state.waiting), oldest, newest, self.queue_style(state))

    def side_panels(self) -> list[SidePanel]:
        from stepdbscan.render.panels.legend import Legend
        from stepdbscan.render.panels.pseudocode import pseudocode
        from stepdbscan.render.panels.queue import Queue

        return [(Room(490), pseudocode), (Room(150), Queue), (Room(150), Legend)]

    def queue_heading(self, moment: Moment) -> str | None:
        """The wording key over the waiting points; None to list the clusters instead."""
        return None

    def queue_style(self, state: State) -> int:
        return marks.NEUTRAL

    def legend(self, moment: Moment) -> Sequence[Sequence[Entry]]:
        """Its columns."""
        entry = self.entries(moment)
        waiting = [] if moment.final else [entry("unvisited", marks.DOT)]
        return [entry("member", marks.SMALL)], [entry("noise", marks.CROSS), *waiting]

    def entries(self, moment: Moment) -> Callable[..., Entry]:
        """A maker of entries that count the points with any of some kinds of mark."""
        counts = np.bincount(
            self.kinds(moment.counted, moment.final), minlength=marks.WEDGED + 1
        ).tolist()

        def entry(key: str, *kinds: int) -> Entry:
            mark = marks.code(kinds[0], marks.NEUTRAL, marks.NO_HUE * (kinds[0] == marks.WEDGED))
            return Entry(key, int(mark), sum(counts[kind] for kind in kinds))

        return entry

    def milestones(self) -> Sequence[int]:
        """Events to space evenly on the timeline."""
        return ()


def coloured(links: Ints, styles: Ints) -> Ints:
    """Links in the hues of the points that they start from."""
    if len(links) > MOST_LINKED:
        return NO_LINKS
    sources = links[:, 0]
    hues = np.where(sources >= 0, marks.HUE_OF_STYLE.take(styles.take(sources)), -1)
    return np.column_stack([links, hues, np.full(len(links), FULL)])
