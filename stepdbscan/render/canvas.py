"""Turns frames into pixels, painting only what differs from the frame before.

A `Picture` is a list of panels, and each panel turns a frame into items: shapes, marks and text
that never change. To draw a frame, the canvas collects all the items and compares them with the
last frame's. The parts that came or went give the damaged rectangles. Each of those is cleared to
the paper's colour, and every item that meets one is painted again, in order.

Nothing is painted over old pixels, so a frame looks the same whichever frame came before it. The
video and GIF writers and the players are given the rectangles, and encode only those. For a vector
file, `figure` adds the same items to a matplotlib Figure instead.
"""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from stepdbscan.data.arrays import Pixels
from stepdbscan.render.chart import ChartPanel
from stepdbscan.render.damage import merged
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, Item, Panel, RunPanel
from stepdbscan.render.panels.plot import Plot
from stepdbscan.render.raster_target import RasterTarget, packed_colour
from stepdbscan.story.frames import Frame

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def of_run(position: int, *panels: RunPanel) -> list[Panel]:
    """Adapt panels that take one run's moment to whole frames. `position` picks the run."""

    def bound(panel: RunPanel) -> Panel:
        return lambda frame: panel(frame.moments[position])

    return list(map(bound, panels))


@dataclass(frozen=True)
class Picture:
    """One chapter's panels, in the order of painting, and what players need to know of them."""

    panels: Sequence[Panel]
    plots: Sequence[Plot]
    """For each run, the panel that shows its points."""
    heading: tuple[str, str] = ("", "")
    regions: Sequence[Rect] = ()
    """The parts that a narrow screen shows one under another."""
    chart: ChartPanel | None = None
    """The panel in which a stepper lets the user drag a level, if there is one."""
    closing: Callable[[], Plot] | None = None
    """Gives the plot that has spread into the room of its code, or of its empty main chart."""

    def plots_in(self, frame: Frame) -> Sequence[Plot]:
        """The plots that this frame shows."""
        return [self.closing()] if self.closing and (frame.spread or 0) >= 0.5 else self.plots


class Canvas:
    """The pixels of a film's current frame. Every writer and player draws through one."""

    def __init__(self, kit: DrawingKit, picture_of: Callable[[int], Picture]) -> None:
        self.kit, self.size, self.theme = kit, kit.size, kit.theme
        self.picture = lru_cache(1)(picture_of)
        """Gives a chapter's picture. Only one is kept, so more chapters take no more memory."""
        self._shown: set[Item] = set()
        self.pixels: Pixels = np.empty((self.size[1], self.size[0], 4), dtype=np.uint8)
        """The last frame drawn, as RGBA."""
        self.packed = self.pixels.view(np.uint32)[..., 0]

    @cached_property
    def _scratch(self) -> RasterTarget:
        return RasterTarget(self.size)

    def items(self, frame: Frame) -> list[Item]:
        return [item for panel in self.picture(frame.chapter).panels for item in panel(frame)]

    def draw(self, frame: Frame) -> list[Rect]:
        """Update `pixels`. Returns rectangles, with even corners, that hold every change."""
        items = self.items(frame)
        changed = [rect for item in items if item not in self._shown for rect in item.prepare()]
        changed += self._differences(set(items))
        rects = merged(changed, self.size)
        if rects:
            self._repaint(rects, items)
        return rects

    def _differences(self, shown: set[Item]) -> list[Rect]:
        """Record `shown` as the current items, and return where parts have come or gone."""
        before, self._shown = self._shown, shown
        if not before:
            return [Rect(0, 0, *self.size)]
        gone = {part for item in before - shown for part in item.parts()}
        come = {part for item in shown - before for part in item.parts()}
        return [rect for rect, _ in gone ^ come]

    def _repaint(self, rects: list[Rect], items: list[Item]) -> None:
        # Items are painted whole on a scratch canvas, since clipping shifts Agg's antialiasing.
        scratch, paper = self._scratch, packed_colour(self.theme.paper)
        for rect in rects:
            scratch.packed[rect.area] = paper
        for item in items:
            if item.rect.meets(rects):
                item.paint(scratch, rects)
        for rect in rects:
            self.packed[rect.area] = scratch.packed[rect.area]

    def rgb(self) -> Pixels:
        """A copy of the last frame. Pillow drops the fourth channel faster than numpy does."""
        return np.array(Image.frombytes("RGB", self.size, self.packed.data, "raw", "RGBX"))

    def png(self, frame: Frame) -> bytes:
        self.draw(frame)
        return self.patch(Rect(0, 0, *self.size), effort=3)

    def patch(self, rect: Rect, effort: int) -> bytes:
        """A part of the last frame as a PNG, at zlib's level `effort`."""
        file = io.BytesIO()
        size, data = (rect.width, rect.height), self.packed[rect.area].tobytes()
        Image.frombytes("RGB", size, data, "raw", "RGBX").save(file, "PNG", compress_level=effort)
        return file.getvalue()

    def figure(self, frame: Frame) -> "Figure":
        """The frame as a matplotlib Figure, whose modules are slow to import and so wait."""
        from stepdbscan.render.vector_target import VectorTarget

        target = VectorTarget(self.size, self.theme.paper)
        for item in self.items(frame):
            item.add_to(target)
        return target.figure
