"""The cloud as a moving camera sees it: painted whole and at once, since no frame will reuse it."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.path import Path

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.render.cloud import Drawing
from stepdbscan.render.geometry import Rect, polygons
from stepdbscan.render.items import Item
from stepdbscan.render.marks import Glyphs
from stepdbscan.render.raster_target import Ink, RasterTarget
from stepdbscan.render.snapshot import Snapshot
from stepdbscan.render.territory import FULL, NOBODY
from stepdbscan.render.theme import Theme
from stepdbscan.render.viewport import Viewport

if TYPE_CHECKING:
    from stepdbscan.render.vector_target import VectorTarget

MANY_BALLS = 30
"""With more balls than this in sight, those that nearly coincide are drawn as one."""
MOST_WEDGES = 150
"""The most cosine wedges that are drawn for one hue."""


class MovingCloud(Item):
    """The item that a plot uses in place of `Cloud` while its camera glides."""

    def __init__(
        self, viewport: Viewport, glyphs: Glyphs, theme: Theme, snapshot: Snapshot
    ) -> None:
        self._viewport, self._glyphs, self._theme, self._snapshot = (
            viewport,
            glyphs,
            theme,
            snapshot,
        )
        self.rect = viewport.rect

    def paint(self, target: RasterTarget, needed: list[Rect]) -> None:
        self._draw(target)

    def add_to(self, target: "VectorTarget") -> None:
        self._draw(target)
        target.axes(self.rect, self._viewport.limits)

    def _draw(self, target: "RasterTarget | VectorTarget") -> None:
        viewport, snapshot = self._viewport, self._snapshot
        holders = np.flatnonzero(snapshot.owners != NOBODY)
        for hue in np.unique(snapshot.owners[holders]).tolist():
            if (union := self._territory(holders[snapshot.owners[holders] == hue])) is not None:
                target.path(union, Ink(self._theme.hues[hue], alpha=self._theme.tint), self.rect)
        drawing, origin = Drawing(viewport, self._glyphs, self._theme), np.zeros(2, dtype=np.intp)
        drawing.draw(
            target, snapshot, origin, self.rect, snapshot.links, viewport.seen(self._glyphs.reach)
        )

    def _territory(self, points: Ints) -> Path | None:
        """These points' balls as one path. They wind the same way, so it fills as their union."""
        viewport, spread = self._viewport, self._snapshot.spread
        if viewport.has_wedges:
            wedges = [
                viewport.balls(p, spread[p] / FULL)[0]
                for p in points[:: len(points) // MOST_WEDGES + 1]
            ]
            return polygons(np.array(wedges))
        ball = viewport.ball_in_row((self.rect.top + self.rect.bottom) // 2)
        radius = float(np.abs(ball).max())
        points = np.intersect1d(points, viewport.seen(radius), assume_unique=True)
        if len(points) > MANY_BALLS:
            points = self._thinned(points, radius)
        outline: Floats = ball[:: 1 if len(ball) < 48 or radius > 260 else 2 if radius > 70 else 4]
        balls = viewport.sized(outline, spread[points, None, None] / FULL)
        return polygons(viewport.centres[points, None] + balls) if len(points) else None

    def _thinned(self, points: Ints, radius: float) -> Ints:
        """One ball for each small square of the data, which stays the same as the camera moves."""
        cells = np.floor(self._viewport.plane.xy[points] * self._viewport.scale / (radius / 2.5))
        return points[np.unique(cells[:, 0] + 1j * cells[:, 1], return_index=True)[1]]
