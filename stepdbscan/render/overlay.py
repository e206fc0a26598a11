"""Drawing over a plot, in the coordinates of the data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.render import marks
from stepdbscan.render.geometry import polyline, segments
from stepdbscan.render.items import CENTRE, DrawingKit, Item, Marks, Shape
from stepdbscan.render.raster_target import Glyph, Ink
from stepdbscan.render.snapshot import Snapshot
from stepdbscan.render.theme import Colour
from stepdbscan.render.viewport import Viewport
from stepdbscan.settings.errors import InputError
from stepdbscan.story.frames import Moment


@dataclass(frozen=True, eq=False)
class OverlayContext:
    """One frame of a plot, as `Illustrator.overlay` receives it, with methods to draw on it.

    Each method returns a list of items, so write `yield from context.dots(...)`. Its `xy` is one
    position or several, with the columns of `algorithm.points.coords`; they are projected as the
    points are. `cluster` is the label whose colour to use, or None for the theme's ink. Sizes are
    in pixels of a 1920 by 1080 picture, and are scaled to the real one.
    """

    kit: DrawingKit
    viewport: Viewport
    radius: float
    """The radius of a core's mark, in real pixels."""
    snapshot: Snapshot
    moment: Moment
    """`moment.k` is the number of events that have happened."""
    arriving: Sequence[tuple[Ints, float]]
    """The points whose marks are changing, in batches, each with its progress from 0 to 1."""
    style_of: Callable[[int], int]
    """Gives the style of a cluster."""

    def colour(self, cluster: int | None) -> Colour:
        theme = self.kit.theme
        return theme.ink if cluster is None else marks.hue(self.style_of(cluster), theme)

    def pixels(self, xy: ArrayLike) -> Floats:
        """Where positions fall in the picture, as rows of (x, y).

        A distance matrix gives its points no coordinates, so nothing is drawn over its plot.
        """
        rows = np.atleast_2d(np.asarray(xy, dtype=np.float64))
        if not rows.size or self.viewport.plane.kind == "embedding":
            return np.empty((0, 2))
        projected = self.viewport.plane.project(rows)
        if projected.shape[1:] != (2,):
            raise InputError(
                "An overlay takes positions, with a number for each column of the data. "
                "For the points in some rows, give points.coords[rows]."
            )
        return self.viewport.pin(self.viewport.to_pixels(projected))

    def dots(self, xy: ArrayLike, cluster: int | None = None, radius: float = 8) -> list[Item]:
        """A filled circle at each position."""
        disc = marks.scaled(marks.CIRCLE, radius * self.kit.unit)
        return self._stamped(((disc, Ink(self.colour(cluster))),), xy)

    def rings(
        self, xy: ArrayLike, cluster: int | None = None, radius: float = 28, width: float = 4
    ) -> list[Item]:
        """An open circle round each position. The default radius clears a point's mark."""
        unit = self.kit.unit
        return self._stamped(marks.ring(radius * unit, self.colour(cluster), width * unit), xy)

    def marks_at(self, rows: Sequence[int], kind: int) -> list[Item]:
        """A grey mark of one of the kinds in `marks`, where each of these points is drawn."""
        glyphs = marks.Glyphs(self.radius, self.kit.theme, self.kit.unit)
        glyph, places = glyphs.of(int(marks.code(kind, marks.NEUTRAL))), self.viewport.places
        return [Marks(glyph, places[list(rows)], self.viewport.rect)] if rows else []

    def lines(
        self, starts: ArrayLike, ends: ArrayLike, cluster: int | None = None, width: float = 3
    ) -> list[Item]:
        """A straight line from each start to its end. Either may be one position for all."""
        pairs = np.stack(np.broadcast_arrays(self.pixels(starts), self.pixels(ends)), axis=1)
        ink = self._stroke(cluster, width)
        return [Shape(segments(pairs), ink, self.viewport.rect)] if len(pairs) else []

    def path(self, xy: ArrayLike, cluster: int | None = None, width: float = 3) -> list[Item]:
        """One line through the positions, in their order."""
        corners, ink = self.pixels(xy), self._stroke(cluster, width)
        return [Shape(polyline(corners), ink, self.viewport.rect)] if len(corners) else []

    def text(
        self, xy: ArrayLike, text: object, cluster: int | None = None, above: float = 40
    ) -> list[Item]:
        """Text centred `above` each position. It is left out where it would leave the plot."""
        kit, font, colour = self.kit, self.kit.font(bold=True), self.colour(cluster)
        rise = above * kit.unit - 0.37 * font.size
        labels = (
            kit.text(x, y - rise, str(text), font, colour, align=CENTRE)
            for x, y in self.pixels(xy).tolist()
        )
        return [label for label in labels if label.rect.cut(self.viewport.rect) == label.rect]

    def _stroke(self, cluster: int | None, width: float) -> Ink:
        return Ink(None, self.colour(cluster), width * self.kit.unit)

    def _stamped(self, glyph: Glyph, xy: ArrayLike) -> list[Item]:
        places = self.pixels(xy)
        return [Marks(glyph, places, self.viewport.rect)] if len(places) else []
