"""Plates beside points: names, a cluster's size, and the counter at a ball."""

import math
from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np

from stepdbscan.data.arrays import Floats
from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import CENTRE, DrawingKit, Item, Marks
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.wrapping import wrapped
from stepdbscan.space.neighbours import TIE
from stepdbscan.story.frames import Count
from stepdbscan.story.wording import Words

WIDEST, HEIGHT, GAP = 460, 40, 7
"""A plate's greatest width, its height and its gap from its point, in design pixels."""
PIP, MOST_PIPS = 26, 10
"""The spacing of a counter's pips. Past MOST_PIPS it shows only numbers."""
MOST_ROWS = 3
"""Text that needs more rows than this is cut short."""
DETOUR, CROWD = 0.14, 7
"""What each step down the list of spots costs, against the logarithm of the points hidden. No more
than CROWD of those count, or a plate would stray so far that it seemed to name something else."""
CLEARLY, DOUBT = 1.5, 1.5
"""A name is in doubt unless each other point in play is CLEARLY times as far from it as its own.
DOUBT is what such a spot costs."""
FAR = 30
"""A name this far from its point's ring is joined to it, if other points are in play."""
Sides = list[tuple[float, float]]
_UP, _DOWN, _RIGHT, _LEFT = (0, -1), (0, 1), (1, 0), (-1, 0)
_CORNERS = [(x * 0.71, y * 0.71) for y in (1, -1) for x in (1, -1)]
_AROUND: Sides = [_UP, _DOWN, _RIGHT, _LEFT, *_CORNERS]
_NOWHERE = np.empty((0, 2))


def _in_doubt(plate: Rect, at: Floats, rivals: Floats) -> bool:
    """Whether the plate could be taken for the name of one of the `rivals`."""
    if not len(rivals):
        return False
    places = np.vstack([at, rivals])
    gaps = np.hypot(*(places - places.clip(plate[:2], plate[2:])).T)
    return bool(gaps[1:].min() < CLEARLY * gaps[0])


def text_plate(kit: DrawingKit, rect: Rect, *rows: str, opacity: float = 1) -> Iterator[Item]:
    """Rows of bold text in the paper's colour, on a plate of ink."""
    font, theme = kit.font(bold=True), kit.theme
    middle, pitch = (rect.left + rect.right) / 2, rect.height / len(rows)
    yield kit.box(rect, Ink(theme.ink, alpha=opacity), kit.px(8))
    for number, row in enumerate(rows):
        baseline = rect.top + (number + 0.5) * pitch + 0.38 * font.size
        yield kit.text(middle, baseline, row, font, theme.paper, kit.px(WIDEST), CENTRE)


class Plates:
    """Places the labels of one frame for `Focus`, each round its point where it hides least."""

    def __init__(
        self, kit: DrawingKit, plot: Rect, taken: Iterable[Rect], points: Floats | None = None
    ) -> None:
        """No plate meets what is `taken`, and each covers as few of the `points` as it can."""
        self._kit, self._plot, self._taken = kit, plot, list(taken)
        self._points = _NOWHERE if points is None else points

    def _free_spots(
        self, at: Floats, clearance: float, width: float, height: float, sides: Sides
    ) -> Iterator[Rect]:
        """The nearest first."""
        plot, (x, y), across, down = self._plot, at.tolist(), width / 2, height / 2
        for more, (dx, dy) in product((0, 24, 60, 110), sides):
            away = clearance + (GAP + more) * self._kit.unit
            mx = x + dx * away + math.copysign(across, dx) * bool(dx)
            my = y + dy * away + math.copysign(down, dy) * bool(dy)
            mx = min(max(mx, plot.left + across + 4), plot.right - across - 4)
            my = min(max(my, plot.top + down + 4), plot.bottom - down - 4)
            place = Rect.around(mx - across, my - down, mx + across, my + down)
            if place.cut(plot) == place and not place.meets(self._taken):
                yield place

    def _place(
        self,
        at: Floats,
        clearance: float,
        width: float,
        height: float,
        sides: Sides,
        rivals: Floats = _NOWHERE,
    ) -> Rect | None:
        if not Rect.holding(at[None], 1).meets([self._plot]):
            return None
        best, least, (x, y) = None, math.inf, self._points.T
        for rank, spot in enumerate(self._free_spots(at, clearance, width, height, sides)):
            # A spot further down the list must hide fewer points to be worth its distance.
            if rank * DETOUR >= least:
                break
            left, top, right, bottom = Rect.around(*spot, self._kit.px(GAP))
            hidden = np.count_nonzero((x > left) & (x < right) & (y > top) & (y < bottom))
            cost = math.log1p(min(int(hidden), CROWD)) + rank * DETOUR
            if (cost := cost + DOUBT * _in_doubt(spot, at, rivals)) < least:
                best, least = spot, cost
        self._taken += [best] if best else []
        return best

    def text(
        self,
        text: str,
        at: Floats,
        clearance: float,
        opacity: float = 1,
        rivals: Floats = _NOWHERE,
        ring: float = 0,
    ) -> Iterator[Item]:
        """A plate with the whole text, which takes several rows if it is long.

        If it could be taken to name one of the `rivals`, a line joins it to its point's `ring`.
        """
        kit, font = self._kit, self._kit.font(bold=True)
        room = min(kit.px(WIDEST), self._plot.width - kit.px(40))
        rows = wrapped(kit, text, font, room)
        if len(rows) > MOST_ROWS:
            rows[MOST_ROWS - 1 :] = [" ".join(rows[MOST_ROWS - 1 :])]
        width = min(max(kit.fonts.width(row, font) for row in rows), kit.px(WIDEST)) + kit.px(18)
        place = self._place(at, clearance, width, kit.px(HEIGHT * len(rows)), _AROUND, rivals)
        if place and opacity > 0.07:
            is_far = not Rect.holding(at[None], ring + kit.px(FAR)).meets([place])
            if _in_doubt(place, at, rivals) or (is_far and len(rivals)):
                yield self._leader(place, at, ring, opacity)
            yield from text_plate(kit, place, *rows, opacity=opacity)

    def _leader(self, plate: Rect, at: Floats, ring: float, opacity: float) -> Item:
        """A line from under the plate. It is dotted, so as not to pass for a spoke or an edge."""
        kit = self._kit
        inner = Rect.around(*plate, -kit.px(8))
        start = at.clip(inner[:2], inner[2:])
        end = at + (start - at) * ring / max(float(np.hypot(*(start - at))), ring, 1)
        dots = np.linspace(end, start, int(np.hypot(*(start - end)) / (9 * kit.unit)) + 2)
        dot = marks.scaled(marks.CIRCLE, 2.5 * kit.unit), Ink(kit.faded(kit.theme.ink, opacity))
        return Marks((dot,), dots)

    def counter(
        self,
        count: Count,
        widest: float,
        at: Floats,
        clearance: float,
        opacity: float,
        words: Words | None = None,
    ) -> Iterator[Item]:
        """The neighbour counter: a pip for each point that a core needs, and the count so far.

        `widest` is the final count, which sets the width. A running count needs `words`.
        """
        kit, font, theme = self._kit, self._kit.font(34, bold=True), self._kit.theme
        pips = count.needed * (count.needed <= MOST_PIPS)
        # The plate keeps one size while the count runs.
        stages = (count._replace(so_far=n, complete=False) for n in (count.needed, widest))
        texts = (
            _reading(each, words)
            for each in (count._replace(so_far=widest, complete=True), *stages)
        )
        room = max(kit.fonts.width(text, font) for text in texts)
        width = room + kit.px(PIP) * pips + kit.px(40)
        plate = self._place(
            at, clearance, width, kit.px(54), [_DOWN, *_CORNERS, _UP, _RIGHT, _LEFT]
        )
        if not plate or opacity < 0.07:
            return
        ink, y = kit.faded(theme.ink, opacity), (plate.top + plate.bottom) / 2
        yield kit.box(plate, Ink(theme.paper), kit.px(14))
        if lit := round(count.met * plate.width):
            yield kit.box(
                plate._replace(right=plate.left + lit),
                Ink(kit.faded(theme.lit, opacity)),
                kit.px(14),
            )
        yield kit.box(plate, Ink(None, ink, 2 * kit.unit), kit.px(14))
        for pip in range(pips):
            face = ink if pip + 1 <= count.so_far else None
            glyph = ((marks.scaled(marks.CIRCLE, 8.5 * kit.unit), Ink(face, ink, 2 * kit.unit)),)
            yield Marks(glyph, np.array([[plate.left + kit.px(24) + pip * kit.px(PIP), y]]))
        text = _reading(count, words)
        yield kit.text(
            plate.right - kit.px(16) - room / 2,
            y + 0.37 * font.size,
            text,
            font,
            ink,
            2 * room,
            CENTRE,
        )


def _reading(count: Count, words: Words | None) -> str:
    """The counter's text. It shows ≥ or < only once the count is complete, as that is a verdict."""
    if words and not count.complete:
        key = "count_past" if count.so_far > count.needed else "count_running"
        return words(key, count=f"{count.so_far:g}", min_samples=count.needed)
    enough = count.so_far >= count.needed * (1 - TIE)
    return f"{count.so_far:g} {'≥' if enough else '<'} {count.needed}"
