"""Between two chapters the picture fades. Points that they share stay, or glide to new places."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from stepdbscan.data.arrays import Floats
from stepdbscan.render import marks
from stepdbscan.render.canvas import Picture
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, Item, Marks, Panel
from stepdbscan.render.panels.plot import Plot
from stepdbscan.render.raster_target import Ink
from stepdbscan.story.frames import Frame
from stepdbscan.story.story import Story

MOST_DOTS = 20_000
"""Larger data is thinned to about this many dots."""


class Dots(NamedTuple):
    """Where one plot draws its points, and how large."""

    places: Floats
    radius: float


def dots_of(plots: Sequence[Plot]) -> list[Dots]:
    found = []
    for plot in plots:
        rows = plot.subject.points.present
        found.append(Dots(plot.viewport.places[rows[:: len(rows) // MOST_DOTS + 1]], plot.radius))
    return found


def last_dots(story: Story, picture: Picture) -> list[Dots]:
    """Where a chapter leaves its points."""
    return dots_of(picture.plots_in(story.still()) if picture.closing else picture.plots)


def curtain(kit: DrawingKit, picture: Picture, earlier: Callable[[], Sequence[Dots]]) -> Panel:
    """The panel that fades a chapter. `earlier` gives the dots of the chapter before it."""
    earlier = cache(earlier)

    def items(frame: Frame) -> Iterator[Item]:
        if not frame.curtain or not (opacity := frame.curtain.opacity):
            return
        yield kit.box(Rect(0, 0, *kit.size), Ink(kit.theme.paper, alpha=opacity))
        if (travel := frame.curtain.travel) is None:
            return
        own = dots_of(picture.plots_in(frame))
        starts = earlier() if travel < 1 else own
        for i in range(max(len(starts), len(own))):
            (old, was), (new, radius) = starts[i % len(starts)], own[i % len(own)]
            size = max(0.56 * (was + (radius - was) * travel), 0.75)
            dot = marks.scaled(marks.CIRCLE, size), Ink(kit.theme.faint, alpha=opacity)
            yield Marks((dot,), np.asarray(old + (new - old) * travel))

    return items
