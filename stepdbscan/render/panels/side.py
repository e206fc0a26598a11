"""What a side panel is, and what the stock panels ask of an illustrator."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, Protocol

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.engine.history import History
from stepdbscan.engine.state import State
from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, RunPanel
from stepdbscan.render.layout import SIDE
from stepdbscan.render.raster_target import Glyph
from stepdbscan.story.frames import Moment
from stepdbscan.story.wording import Words

RECENT = 12
"""How many recent states a panel keeps its answers for. One frame can blend several states, and
seeking back to an earlier one is slow."""
MOST_CHIPS = 8
"""The most waiting points that the queue panel names."""


@dataclass(frozen=True)
class SidePanel:
    """A panel and the room that it asks for, as `Illustrator.side_panels` lists them.

    `make(kit, rect, illustrator)` is called once for a picture, and may be a function or a class.
    What it returns is called with each frame's `Moment`, and gives the items to draw in `rect`.

    Sizes are in pixels of a 1920 by 1080 picture, where the column is 800 high. If the panels ask
    for more than that, the first one is made shorter.
    """

    make: Callable[[DrawingKit, Rect, Any], RunPanel]
    height: float
    width: int = SIDE


class Waiting(NamedTuple):
    """What the queue panel shows of one state. `Illustrator.queue` returns it."""

    heading: str | None
    """The wording key of the heading, which gets the length as {n}. None lists the clusters."""
    length: int
    oldest: list[int]
    newest: list[int]
    """The last few to join, the very newest first."""
    style: int = marks.NEUTRAL

    @classmethod
    def of(cls, state: State, heading: str | None, style: int = marks.NEUTRAL) -> "Waiting":
        """The points in `state.waiting`."""
        oldest = list(islice(state.waiting, MOST_CHIPS))
        newest = list(islice(reversed(state.waiting), MOST_CHIPS))
        return cls(heading, len(state.waiting), oldest, newest, style)


class LegendEntry(NamedTuple):
    """One line of the legend. Its text is the wording `legend_<key>`, with `amount` as {n}."""

    key: str
    amount: int
    mark: int | Callable[[DrawingKit], Glyph] = marks.SOLID
    """A kind of mark from `render.marks`, or a function that makes a glyph."""

    @classmethod
    def counter(cls, kinds: Ints) -> Callable[..., "LegendEntry"]:
        """Given each point's kind of mark, returns `entry(key, *kinds)`, which counts those kinds.

        The entry shows the first of its kinds.
        """
        counts = np.bincount(kinds, minlength=marks.WEDGED + 1).tolist()
        return lambda key, *some: cls(key, sum(counts[kind] for kind in some), some[0])


class PanelSource(Protocol):
    """The part of `Illustrator` that the stock panels read.

    `Illustrator` imports those panels for its defaults, so they cannot import it in turn.
    """

    history: History
    words: Words

    @property
    def styles(self) -> Ints: ...

    def state(self, k: int) -> State: ...

    def legend(self, moment: Moment) -> Sequence[Sequence[LegendEntry]]: ...

    def queue(self, k: int, final: bool) -> Waiting: ...
