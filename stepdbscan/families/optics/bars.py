"""The bars of the reachability plot, and how a step flies from the scatter to become one."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.families.optics.family import Optics
from stepdbscan.families.optics.ordering import bar_event, places_between
from stepdbscan.render import marks
from stepdbscan.render.chart import Chart
from stepdbscan.render.geometry import Rect, polygon, polygons
from stepdbscan.render.items import DrawingKit, Item, Shape
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.theme import mix
from stepdbscan.render.viewport import Viewport
from stepdbscan.story.frames import Moment
from stepdbscan.story.shots import ease

MOST_BARS = 800
"""With more points than this, a bar stands for a few neighbours, and shows the tallest."""
BLOCK = 25
"""Bars are drawn and cached in blocks of this many, so a frame remakes only those that change."""
STEP_WIDTH, GAP_FROM = 7, 14
"""In design pixels: the width of a step in flight, and that from which bars have gaps."""
SHADES = 40
"""The steps in which a bar turns from grey to its cluster's colour."""
HEAD = 13
"""In design pixels, half the width of the arrowhead on a bar that is too tall for the chart."""


def arrived(events: Ints, moment: Moment) -> Floats:
    """For the event at each of these positions, how far its change has come, from 0 to 1."""
    shares = (events < moment.k).astype(np.float64)
    for since, progress in moment.arrivals:
        shares[(since <= events) & (events < moment.k)] = progress
    return shares


class Bars:
    """A bar for each point, in the order of the walk. A `place` is a position in that order."""

    def __init__(
        self, kit: DrawingKit, chart: Chart, optics: Optics, styles: Ints, lit_at: Ints
    ) -> None:
        """Each place takes the colour of its style at the event that `lit_at` gives for it."""
        self._kit, self._chart, self._optics = kit, chart, optics
        self.heights: Floats = np.minimum(optics.reachability[optics.ordering], chart.top)
        count = len(self.heights)
        self._edges = np.linspace(0, count, min(count, MOST_BARS) + 1).astype(int)
        spans = zip(self._edges, self._edges[1:], strict=False)
        self._shown: Ints = np.array([a + self.heights[a:b].argmax() for a, b in spans])
        self._styles, self._lit_at = styles[self._shown], lit_at[self._shown]
        self._gap = kit.px(2) * (chart.rect.width > kit.px(GAP_FROM) * count)
        self._block = lru_cache(2 * MOST_BARS // BLOCK)(lambda *key: list(self._draw(*key)))

    def items(self, moment: Moment) -> Iterator[Item]:
        """A bar whose step is in flight is not there yet. Others that arrive with it grow."""
        grown = arrived(bar_event(self._shown), moment)
        grown[np.isin(self._shown, list(self.in_flight(moment)))] = 0
        lit = (arrived(self._lit_at, moment) * SHADES).round()
        for first in range(0, len(grown), BLOCK):
            block = slice(first, first + BLOCK)
            yield from self._block(first, tuple(grown[block].tolist()), tuple(lit[block].tolist()))

    def _draw(self, first: int, grown: tuple[float, ...], lit: tuple[float, ...]) -> Iterator[Item]:
        chart, theme, bars = self._chart, self._kit.theme, np.arange(first, first + len(grown))
        left, floor = chart.to_pixels(self._edges[bars], 0).round().T
        right, top = chart.to_pixels(self._edges[bars + 1], self.heights[self._shown[bars]]).T
        right, top = right.round() - self._gap, (floor + (top - floor) * grown).round()
        corners = np.array([(left, floor), (left, top), (right, top), (right, floor)])
        too_tall = self._optics.reachability[self._optics.ordering[self._shown[bars]]] > chart.top
        tips = np.column_stack([(left + right) / 2, top])
        head = self._kit.px(HEAD) * np.array([(0, -1), (1, 0.6), (-1, 0.6)])
        looks = np.column_stack([self._styles[bars], lit]).astype(int)
        for look in np.unique(looks, axis=0).tolist():
            if (chosen := (looks == look).all(axis=1) & (top < floor)).any():
                colour = mix(theme.faint, marks.hue(look[0], theme), look[1] / SHADES)
                yield Shape(polygons(corners.transpose(2, 0, 1)[chosen]), Ink(colour), chart.rect)
                if (cut := chosen & too_tall & (np.array(grown) == 1)).any():
                    yield Shape(polygons(tips[cut, None] + head), Ink(colour))

    def outline(self, place: int) -> Rect:
        """One place's own bar, widened if need be, so that it can be pointed out."""
        (left, floor), (right, top) = (
            self._chart.to_pixels([place, place + 1], [0, self.heights[place]]).round().tolist()
        )
        extra = max(self._kit.px(STEP_WIDTH) - (right - left), 0) // 2
        return Rect(int(left - extra), int(top), int(right + extra - self._gap), int(floor))

    def in_flight(self, moment: Moment) -> dict[int, float]:
        """The places whose steps are on their way, with how far each has come.

        Of several steps that arrive together, only the tallest flies.
        """
        found, ends = {}, [*(each.since for each in moment.arrivals[1:]), moment.k]
        for (since, progress), end in zip(moment.arrivals, ends, strict=False):
            places = np.array(places_between(since, end, len(self.heights)), dtype=np.intp)
            places = places[self._optics.sources[places] >= 0]
            if len(places) and progress < 1:
                found[int(places[self.heights[places].argmax()])] = progress
        return found

    def flying(self, place: int, progress: float, moment: Moment, viewport: Viewport) -> Item:
        """The step leaves its two points, turns upright, and lands as its bar."""
        kit, optics, bar, way = self._kit, self._optics, self.outline(place), ease(progress)
        ends = viewport.places[[optics.sources[place], optics.ordering[place]]]
        tail, tip = ends.clip(viewport.rect[:2], viewport.rect[2:]) @ np.array([1, 1j])
        # In a player, the arrow is still growing when its copy sets off.
        arrow = None if moment.flowing else next(iter(moment.arrows), None)
        along = (tip - tail) * (arrow.length if arrow else 1)
        start, end = tail + along / 2, complex(bar.left + bar.right, bar.top + bar.bottom) / 2
        # It turns by the shorter way, since its two ends look alike.
        tilt = (np.angle(along) % np.pi - np.pi / 2) * (1 - way)
        width = (1 - way) * kit.unit * (STEP_WIDTH if arrow else STEP_WIDTH / 2) + way * bar.width
        length = (1 - way) * abs(along) + way * bar.height
        box = np.array([-1, 1, 1, -1]) * width / 2 + np.array([-1j, -1j, 1j, 1j]) * length / 2
        corners = start + (end - start) * way + box * np.exp(1j * tilt)
        colour = kit.theme.ink if arrow else mix(kit.theme.muted, kit.theme.faint, way)
        return Shape(polygon(np.column_stack([corners.real, corners.imag])), Ink(colour))
