"""A column for each value of MinPts, which shows how the points are shared among the clusters."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import CENTRE, DrawingKit, Item
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.theme import Colour
from stepdbscan.story.frames import Moment

HEAD, FOOT = 170, 92
"""The room over the columns and under them, in design pixels."""


class Level(NamedTuple):
    """What one value of MinPts gives."""

    value: int
    title: str
    summary: str
    styles: Ints
    """Each point's, which is neutral for noise."""


class LevelChart:
    """The side panel of the MinPts explainer. A column rises when its level is first reached."""

    def __init__(
        self,
        kit: DrawingKit,
        rect: Rect,
        levels: Sequence[Level],
        names: tuple[str, str],
        position: Callable[[Moment], tuple[float, float]],
    ) -> None:
        """`position` gives the level that a moment is at and the highest so far, counted from 0.

        The `names` go under the columns and over them.
        """
        self._kit, self._levels, self._names, self._position = kit, levels, names, position
        self._area = rect._replace(left=rect.left + kit.px(10))
        self._rect = self._area._replace(
            top=rect.top + kit.px(HEAD), bottom=rect.bottom - kit.px(FOOT)
        )
        self._pitch = self._rect.width / len(levels)
        sizes = np.array([np.bincount(it.styles, minlength=marks.STYLES + 1) for it in levels])
        # A cluster keeps its place in the stack: the longest lived are lowest, and noise is on top.
        self._order = [
            *np.argsort(-sizes[:, :-1].sum(axis=0), kind="stable").tolist(),
            marks.NEUTRAL,
        ]
        self._shares = sizes[:, self._order] / len(levels[0].styles)

    def __call__(self, moment: Moment) -> Iterator[Item]:
        kit, area, rect, theme = self._kit, self._area, self._rect, self._kit.theme
        at, highest = self._position(moment)
        # On the way up, the new value comes first and the points then answer to it.
        now = max(math.ceil(at) if at == highest else round(at), 0)
        level = self._levels[now]
        yield kit.text(
            area.left, area.top + kit.px(44), level.title, kit.font(48, True), theme.ink, area.width
        )
        if highest <= -1:
            return
        ink, muted = (kit.faded(it, min(3 * (highest + 1), 1)) for it in (theme.ink, theme.muted))
        if highest >= 0:
            yield kit.text(
                area.left, area.top + kit.px(96), level.summary, kit.font(34), ink, area.width
            )
        lit = self._column(max(at, 0), 0, rect.top - kit.px(8), rect.bottom + kit.px(48))
        yield kit.box(lit, Ink(kit.faded(theme.lit, min(3 * (highest + 1), 1))), kit.px(8))
        for place in range(len(self._levels)):
            yield from self._stack(place, min(highest - place + 1, 1))
        yield from self._ticks(now, ink, muted)
        below, above = self._names
        middle = (rect.left + rect.right) / 2
        yield kit.text(
            middle, area.bottom - kit.px(6), below, kit.font(), muted, area.width, CENTRE
        )
        yield kit.wording(area.left, rect.top - kit.px(20), above, kit.font(), muted, area.width)

    def _column(self, place: float, inset: float, top: float, bottom: float) -> Rect:
        left = self._rect.left + (place + inset) * self._pitch
        return Rect(*map(round, (left, top, left + (1 - 2 * inset) * self._pitch, bottom)))

    def _stack(self, place: int, risen: float) -> Iterator[Item]:
        kit, rect = self._kit, self._rect
        edges = rect.bottom - np.r_[0, self._shares[place].cumsum()] * max(risen, 0) * rect.height
        for style, bottom, top in zip(self._order, edges, edges[1:], strict=False):
            gap = kit.px(2) * (bottom - top > kit.px(6))
            if (box := self._column(place, 0.14, top + gap, bottom)).height > 0:
                noise = kit.faded(kit.theme.faint, 0.6)
                yield kit.box(
                    box, Ink(noise if style == marks.NEUTRAL else marks.hue(style, kit.theme))
                )

    def _ticks(self, now: int, ink: Colour, muted: Colour) -> Iterator[Item]:
        """The current value comes first, and then each other for which there is room."""
        kit, taken = self._kit, list[Rect]()
        for place in now, *range(len(self._levels)):
            x, y = self._rect.left + (place + 0.5) * self._pitch, self._rect.bottom + kit.px(36)
            font, colour = kit.font(bold=place == now), ink if place == now else muted
            label = kit.text(x, y, str(self._levels[place].value), font, colour, align=CENTRE)
            if not Rect.around(*label.rect, kit.px(6)).meets(taken):
                taken.append(label.rect)
                yield label
