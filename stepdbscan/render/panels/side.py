"""What a side panel is, and what the stock panels ask of an illustrator."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.engine.history import History
from stepdbscan.engine.state import State
from stepdbscan.render import marks
from stepdbscan.render.checked import name_of
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, RunPanel
from stepdbscan.render.layout import COLUMN, SHORTEST, SIDE
from stepdbscan.render.raster_target import Glyph
from stepdbscan.settings.errors import InputError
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
    for more than that, the first one is made shorter, down to 200.

    `role` says what becomes of it at the result. There "code" leaves, the "queue" gives way to a
    list of the clusters, the "legend" is packed, and a "chart" grows. Any other keeps its size.
    """

    make: Callable[[DrawingKit, Rect, Any], RunPanel]
    height: float
    width: int = SIDE
    role: Literal["code", "queue", "legend", "chart"] | None = None

    def build(self, kit: DrawingKit, rect: Rect, illustrator: object) -> RunPanel:
        """Call `make`, and refuse what it returns unless that can draw a frame."""
        panel = self.make(kit, rect, illustrator)
        if not callable(panel):
            raise InputError(
                f"{name_of(self.make)} must return a function that takes a moment and yields items."
            )
        return panel


@dataclass(frozen=True)
class MainChart(SidePanel):
    """A chart that carries the idea, and so is about as large as the plot.

    It must be the only panel that `Illustrator.side_panels` lists, so there is no pseudocode. Its
    `place` is "under" the plot, as wide as the picture, or "beside" it, as high as the plot. A
    picture that is not wide always has it under the plot. `height` and `width` are not used.

    It is empty for the first `since` events. Until then a film gives the plot all the room, and
    then moves it out of the way. A player keeps the chart's room, so that its points stay put.
    """

    height: float = 0
    place: Literal["under", "beside"] = "under"
    since: int = 0


def main_chart(panels: Sequence[SidePanel]) -> MainChart | None:
    """The main chart, if `Illustrator.side_panels` returned one."""
    charts = [panel for panel in checked_column(panels) if isinstance(panel, MainChart)]
    if charts and len(panels) > 1:
        raise InputError("A MainChart takes all the room. In side_panels(), list it alone.")
    return charts[0] if charts else None


def checked_column(panels: Sequence[SidePanel]) -> Sequence[SidePanel]:
    """What `Illustrator.side_panels` returned, if it is panels that fit without overlapping."""
    if not isinstance(panels, Sequence) or not all(isinstance(it, SidePanel) for it in panels):
        raise InputError(
            "side_panels() must return a list of panels, "
            "such as [PSEUDOCODE, SidePanel(my_panel, height=300)]."
        )
    heights = [panel.height for panel in panels]
    if len(heights) > 1:
        heights[0] = min(heights[0], SHORTEST)
    if sum(heights) > COLUMN:
        raise InputError(
            f"The side panels are {sum(heights) - COLUMN:g} too high for their column. "
            "In side_panels(), lower a height or leave a panel out."
        )
    return panels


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
