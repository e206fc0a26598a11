"""Each hue's territory: the union of its cores' balls, as a plane of coverage.

A ball is rasterised once and stamped with a maximum, which no order of stamping changes.
"""

from collections.abc import Iterator

import numpy as np
from matplotlib.path import Path
from PIL import Image

from stepdbscan.arrays import Bools, Floats, Ints, Pixels
from stepdbscan.render.damage import TILE
from stepdbscan.render.geometry import Rect, Size, bounds, polygon
from stepdbscan.render.surface import coverage
from stepdbscan.render.theme import HUES, Theme
from stepdbscan.render.viewport import Viewport

NOBODY = -1
Stamp = tuple[Rect, Pixels]


def as_tiles(plane: np.ndarray) -> np.ndarray:
    """A view indexed by tile row and tile column."""
    height, width = plane.shape
    return plane.reshape(height // TILE, TILE, width // TILE, TILE).swapaxes(1, 2)


class Territory:
    def __init__(self, viewport: Viewport, size: Size, theme: Theme) -> None:
        """`size` is the plot's, rounded up to whole tiles."""
        self._viewport, self._theme = viewport, theme
        self._corner = viewport.rect[:2]
        self._plot = viewport.rect.moved(-viewport.rect.left, -viewport.rect.top)
        self._planes = np.zeros((len(HUES), size[1], size[0]), dtype=np.uint8)
        self._owners: Ints = np.full(len(viewport.places), NOBODY, dtype=np.int8)
        self._rigid: Stamp | None = None

    def _stamps(self, points: Ints) -> Iterator[tuple[int, Rect, Pixels]]:
        ball, (left, top) = self._viewport.rigid_ball, self._corner
        if ball is None:
            for point in points.tolist():
                for outline in self._viewport.balls(point):
                    yield point, *self._rasterise(outline - self._corner, self._plot)
            return
        _, _, width, height = self._plot
        self._rigid = self._rigid or self._rasterise(
            ball + 0.5, Rect(-width, -height, width, height)
        )
        rect, image = self._rigid
        for point, (x, y) in zip(
            points.tolist(), self._viewport.places[points].astype(int).tolist(), strict=True
        ):
            yield point, rect.moved(x - left, y - top), image

    def _rasterise(self, outline: Floats, within: Rect) -> Stamp:
        rect = Rect.holding(outline).cut(within)
        if rect.empty:
            return rect, np.zeros((rect.height, rect.width), dtype=np.uint8)
        opacity = (coverage(polygon(outline), rect) * np.uint16(self._theme.tint * 256) + 128) >> 8
        return rect, opacity.astype(np.uint8)

    def update(self, owners: Ints) -> list[Rect]:
        """Take each point's hue, or NOBODY. Returns what changed, from the plot's corner."""
        changed: Ints = np.flatnonzero(owners != self._owners)
        damage: list[Rect] = []
        if (self._owners[changed] != NOBODY).any():
            changed, damage = self._withdraw(owners, changed)
        self._owners = owners
        hues, planes, plot = (
            owners.tolist() if len(changed) > 64 else owners,
            self._planes,
            self._plot,
        )
        for point, rect, image in self._stamps(changed):
            seen = rect
            if (
                rect.left < 0
                or rect.top < 0
                or rect.right > plot.right
                or rect.bottom > plot.bottom
            ):
                seen = rect.cut(plot)
                image = image[seen.moved(-rect.left, -rect.top).area]
            under = planes[hues[point], seen.top : seen.bottom, seen.left : seen.right]
            # Deep inside a territory a new ball adds nothing, and its marks need no repainting.
            if len(changed) > 2000 or (image > under).any():
                np.maximum(under, image, out=under)
                damage.append(seen)
        return damage

    def _withdraw(self, owners: Ints, changed: Ints) -> tuple[Ints, list[Rect]]:
        """Clear where balls are lost. Returns the points to stamp, and the cleared area."""
        lost = changed[self._owners[changed] != NOBODY]
        stale: Bools = np.isin(owners, self._owners[lost])
        area = self._plot
        if self._rigid and len(lost) <= 64:
            area = bounds([rect for _, rect, _ in self._stamps(lost)]).cut(self._plot)
            reach, (x, y) = self._rigid[0], (self._viewport.places - self._corner).T
            stale &= (x > area.left - reach.right) & (x < area.right - reach.left + 1)
            stale &= (y > area.top - reach.bottom) & (y < area.bottom - reach.top + 1)
        self._planes[(np.unique(self._owners[lost]), *area.area)] = 0
        stale[changed] = owners[changed] != NOBODY
        return np.flatnonzero(stale), [area]

    def ground(self, rows: Ints, columns: Ints) -> Ints:
        """The given tiles of paper with every tint laid on, as `Surface.words`."""
        size = (TILE * TILE, len(rows))
        image = Image.new("RGBA", size, self._theme.paper)
        for plane, colour in zip(self._planes, HUES, strict=True):
            opacity = as_tiles(plane)[rows, columns]
            if opacity.any():
                image.paste((*colour, 255), None, Image.frombytes("L", size, opacity.tobytes()))
        return np.frombuffer(image.tobytes(), dtype=np.uint32).reshape(-1, TILE, TILE)

    def outlines(self, owners: Ints) -> Iterator[tuple[int, Path]]:
        """Each hue's territory as one path, for vector output."""
        for owner in np.unique(owners[owners != NOBODY]).tolist():
            points = np.flatnonzero(owners == owner).tolist()
            # Every outline turns the same way, so that the nonzero rule fills their union.
            step = 1 if len(points) < 500 else 3
            balls = (ball for point in points for ball in self._viewport.balls(point))
            yield (
                owner,
                Path.make_compound_path(
                    *(polygon(b[:: step if len(b) == 96 else 1]) for b in balls)
                ),
            )
