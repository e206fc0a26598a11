"""Core distances, drawn over the points as balls."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.families.hdbscan.family import Hdbscan
from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect, polygon
from stepdbscan.render.items import CENTRE, Item, Marks, Shape
from stepdbscan.render.overlay import OverlayContext
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.theme import mix
from stepdbscan.story.frames import Moment
from stepdbscan.story.shots import briskly
from stepdbscan.story.wording import Words

MOST_BALLS, CANDIDATES = 240, 300
"""The most balls that are drawn, out of about so many from the data and from one cluster."""
APART = 0.62
"""Two balls are both drawn only if their centres are this share of their radii's sum apart."""
RING, LARGEST_RING = 26, 110
"""Where the plane has no ball: the radii of the median ring and the largest, in design pixels."""


class CoreBalls:
    """A ball on every point would be a blot, so it shows a sample in which each can be seen."""

    def __init__(self, algorithm: Hdbscan, words: Words) -> None:
        self._algorithm, self._words = algorithm, words

    @cached_property
    def _sample(self) -> Ints:
        """The places in the order of visiting of the points that keep their balls."""
        order, space = self._algorithm.order, self._algorithm.space
        # The camera may close in on the largest cluster, which must then have balls enough.
        labels = self._algorithm.condensed.labels()
        largest = np.flatnonzero(labels == np.bincount(labels[labels >= 0], minlength=1).argmax())
        pools = np.arange(len(order)), largest
        tried = np.union1d(*(pool[:: len(pool) // CANDIDATES + 1] for pool in pools))
        rows = order[tried]
        radii, free = self._algorithm.core_distances[rows], np.ones(len(tried), dtype=np.bool_)
        taken = []
        # The small balls choose first, or one stray's ball would push out a whole cluster's.
        for place in [0, *np.argsort(radii, kind="stable").tolist()]:
            if free[place] and radii[place]:
                taken.append(place)
                free &= space.distances(rows[[place]], rows) > APART * (radii + radii[place])
        return tried[np.sort(taken[:: len(taken) // MOST_BALLS + 1]).astype(np.intp)]

    def __call__(self, context: OverlayContext) -> Iterator[Item]:
        moment, order = context.moment, self._algorithm.order
        if moment.camera and moment.camera.is_centred:
            return
        # They grow as their points are measured, and shrink away as the first edge is drawn.
        if moment.reached < len(order) + 1:
            growths = _arrived(moment, self._sample) - _arrived(moment, np.array([len(order)]))
            shown = growths > 0
            yield from self._balls(context, order[self._sample[shown]], growths[shown])
            if shown.any() and not context.viewport.metric:
                yield from self._note(context)
        if moment.ball and context.viewport.metric:
            for arrow in moment.arrows:
                ends = arrow.source, arrow.target
                # Between two steps the ball may have left for the next edge already.
                if arrow.form == "link" and moment.ball.point in ends:
                    other = np.array([sum(ends) - moment.ball.point])
                    yield from self._balls(context, other, np.array([arrow.length]))

    def _balls(self, context: OverlayContext, rows: Ints, growths: Floats) -> Iterator[Item]:
        kit, viewport, theme = context.kit, context.viewport, context.kit.theme
        colour = theme.hues[4]
        fill, rim = Ink(colour, alpha=0.14), Ink(None, mix(colour, theme.ink, 0.3), 2.2 * kit.unit)
        for row, growth in zip(rows.tolist(), growths.tolist(), strict=True):
            for outline in self._outlines(context, row, briskly(growth)):
                path = polygon(outline)
                yield from (Shape(path, ink, viewport.rect) for ink in (fill, rim))
        dot = ((marks.scaled(marks.CIRCLE, 0.56 * context.radius), Ink(theme.ink)),)
        yield from (Marks(dot, viewport.places[[row]], viewport.rect) for row in rows.tolist())

    def _outlines(self, context: OverlayContext, row: int, growth: float) -> list[Floats]:
        viewport, balls = context.viewport, self._algorithm.balls
        assert balls
        size = self._algorithm.core_distances[row] / balls.eps
        if row in viewport.pinned:
            return []
        if viewport.metric:
            return viewport.balls(row, growth * size)
        radius = growth * min(RING * size, LARGEST_RING) * context.kit.unit
        return [viewport.places[row] + radius * np.asarray(marks.CIRCLE.vertices)[:-1]]

    def _note(self, context: OverlayContext) -> list[Item]:
        """Says that the rings are not the balls themselves."""
        kit, rect = context.kit, context.viewport.rect
        x, y = (rect.left + rect.right) / 2, rect.bottom - kit.px(16)
        text = self._words("hdbscan_rings")
        label = kit.text(x, y, text, kit.font(), kit.theme.muted, rect.width, CENTRE)
        return [kit.box(Rect.around(*label.rect, kit.px(4)), Ink(kit.theme.paper)), label]


def _arrived(moment: Moment, events: Ints) -> Floats:
    """How far the change of each of these events has come, from 0 to 1."""
    shares = (events < moment.k).astype(np.float64)
    for since, progress in moment.arrivals:
        shares[(since <= events) & (events < moment.k)] = progress
    return shares
