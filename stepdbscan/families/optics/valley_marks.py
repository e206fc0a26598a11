"""What marks a valley in the reachability plot: its steep sides, its colour and its name."""

from collections.abc import Iterator, Sequence

import numpy as np

from stepdbscan.data.arrays import Floats
from stepdbscan.families.optics.valleys import Valley
from stepdbscan.render import marks
from stepdbscan.render.chart import Chart
from stepdbscan.render.geometry import Rect, polygon, segments
from stepdbscan.render.items import CENTRE, DrawingKit, Item, Marks, Shape
from stepdbscan.render.raster_target import Ink
from stepdbscan.story.shots import briskly

NAME_ROW = 44
"""The height of the row of names under the chart, in design pixels."""
HEAD, CLEAR, SHORTEST = 20, 14, 34
"""In design pixels: an arrow's head, its distance from the bars, and its least length."""


class ValleyMarks:
    """Draws the marks of one valley. Each takes a `share`, from 0 to 1, of how far it has come."""

    def __init__(self, kit: DrawingKit, chart: Chart, heights: Floats, valley: Valley) -> None:
        self._kit, self._chart, self._valley = kit, chart, valley
        # The end of the plot counts as a bar with no top.
        self._heights = np.append(heights, chart.top)
        left, right = chart.to_pixels([valley.first, valley.last + 1], 0)[:, 0].round().tolist()
        self.rect = chart.rect._replace(left=int(left), right=max(int(right), int(left) + 1))

    def band(self, ink: Ink) -> Item:
        """A tint behind its bars."""
        return self._kit.box(self.rect, ink)

    def _sides(self) -> Floats:
        """Where the arrow down its fall starts and ends, and then the one up its rise."""
        kit, valley, rect = self._kit, self._valley, self._chart.rect
        assert valley.floor
        places = np.array([valley.first, *valley.floor, valley.last + 1])
        ends = self._chart.to_pixels(places + np.array([1, 0, 1, 0]), self._heights[places])
        # The arrows stand inside the valley, clear of its bars.
        inwards = min(kit.px(CLEAR), self.rect.width / 4)
        ends[:, 0] += np.array([1, 1, -1, -1]) * inwards
        ends[1:3, 1] -= kit.px(CLEAR / 2)
        ends[::3, 1] = np.minimum(ends[::3, 1], ends[1:3, 1] - kit.px(SHORTEST))
        ends[:, 1] = np.maximum(ends[:, 1], rect.top + kit.px(4))
        return ends.reshape(2, 2, 2)

    def steep_sides(self, share: float) -> Iterator[Item]:
        """An arrow runs down the fall, and then another up the rise."""
        for side, (tail, tip) in enumerate(self._sides()):
            grown = briskly(min(max(2 * share - side, 0), 1))
            yield from self._arrow(tail, tail + (tip - tail) * grown)

    def _arrow(self, tail: Floats, tip: Floats) -> Iterator[Item]:
        if (length := float(np.hypot(*(tip - tail)))) < 1:
            return
        kit, along = self._kit, (tip - tail) / length
        head = min(kit.px(HEAD), length)
        neck, across = tip - along * head, 0.45 * head * along[::-1] * (1, -1)
        yield Shape(segments(np.array([[tail, neck]])), Ink(None, kit.theme.ink, 5 * kit.unit))
        yield Shape(polygon([tip, neck + across, neck - across]), Ink(kit.theme.ink))

    def side_names(self, names: Sequence[str], share: float) -> Iterator[Item]:
        """The words for the fall and the rise, under those sides, and clear of each other."""
        kit, rect, font = self._kit, self._chart.rect, self._kit.font(bold=True)
        fall, rise = (kit.fonts.width(name, font) + kit.px(20) for name in names)
        first, second = self._sides()[:, :, 0].mean(axis=1) - np.array([fall, rise]) / 2
        first -= max(first + fall - second, 0) / 2
        first = min(max(first, rect.left - kit.px(20)), rect.right - fall - rise)
        second = min(max(second, first + fall), rect.right - rise)
        colour = kit.faded(kit.theme.ink, share)
        for name, middle in zip(names, (first + fall / 2, second + rise / 2), strict=True):
            yield kit.text(middle, self._baseline, name, font, colour, align=CENTRE)

    @property
    def _baseline(self) -> int:
        return self._chart.rect.bottom + self._kit.px(NAME_ROW - 8)

    def name(self, texts: Sequence[str], style: int, share: float) -> Iterator[Item]:
        """Its cluster's mark, with the first of these texts that fits under it, if any does."""
        kit, font, room = self._kit, self._kit.font(), self._kit.px(34)
        for text in texts:
            width = room + kit.fonts.width(text, font)
            if width + kit.px(8) <= self.rect.width:
                left = (self.rect.left + self.rect.right - width) / 2
                glyphs = marks.Glyphs(kit.px(12) * share, kit.theme, kit.unit)
                place = np.array([[left + kit.px(13), self._baseline - kit.px(11)]])
                yield Marks(glyphs.of(int(marks.code(marks.SOLID, style))), place)
                colour = kit.faded(kit.theme.ink, share)
                yield kit.text(left + room, self._baseline, text, font, colour)
                return

    def frames(self, places: Floats, plot: Rect, ink: Ink) -> Iterator[Item]:
        """One frame round the valley, and another round its points' `places` in the scatter."""
        kit = self._kit
        yield kit.box(self.rect, ink)
        frame = Rect.holding(places, kit.px(18)).cut(Rect.around(*plot, -kit.px(3)))
        if not frame.empty:
            yield kit.box(frame, ink, kit.px(14))
