"""A cluster's territory: the tinted union of its cores' balls.

Overlapping balls must not darken one another, so they cannot simply be painted one by one. Instead
each hue has a plane with one byte a pixel, which says how strongly that pixel is tinted. A ball is
rasterised once, and stamped into the plane by taking the larger value at each pixel. The order of
stamping therefore makes no difference, and a new core costs one stamp.

A stamp cannot be undone. When a ball shrinks, goes or changes hue, the area round it is cleared and
every ball that reaches into that area is stamped again. `ground` lays the planes on the paper for
the tiles being repainted, and `outlines` traces them for vector files.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.path import Path
from PIL import Image

from stepdbscan.data.arrays import Bools, Floats, Ints, Pixels
from stepdbscan.render.damage import TILE
from stepdbscan.render.geometry import Rect, Size, polygon
from stepdbscan.render.raster_target import coverage
from stepdbscan.render.theme import HUES, Colour, Theme
from stepdbscan.render.viewport import Viewport

NOBODY = -1
"""The owner of a point that has no ball."""
FULL = 60
"""The spread of a ball that has its whole size."""
SPRITE_BYTES = 30_000_000
"""The most memory that rasterised balls may take before they are dropped."""
MANY_BALLS = 2000
"""With more new balls than this, it is faster to repaint than to ask what each one adds."""
LARGE, BAND = 40_000, 32
"""A stamp of LARGE pixels or more reports its changes in strips that are BAND pixels high."""
Stamp = tuple[Rect, Pixels]
"""A rasterised ball: where it lies, and how strongly it tints each pixel there."""


def as_tiles(plane: np.ndarray) -> np.ndarray:
    """A view indexed by tile row and tile column."""
    height, width = plane.shape
    return plane.reshape(height // TILE, TILE, width // TILE, TILE).swapaxes(1, 2)


def _bands(changed: Bools, rect: Rect) -> list[Rect]:
    """The changed pixels as strips, since a wedge or a large ball changes little of its box."""
    found = []
    for top in range(0, rect.height, BAND):
        if len(columns := np.flatnonzero(changed[top : top + BAND].any(axis=0))):
            band = Rect(int(columns[0]), top, int(columns[-1]) + 1, min(top + BAND, rect.height))
            found.append(band.moved(rect.left, rect.top))
    return found


class Territory:
    """The territories of one plot, which `CloudPainter` updates from each snapshot."""

    def __init__(self, viewport: Viewport, size: Size, theme: Theme) -> None:
        """`size` is the plot's, rounded up to whole tiles."""
        self._viewport, self._theme = viewport, theme
        self._corner = viewport.rect[:2]
        self._plot = viewport.rect.moved(-viewport.rect.left, -viewport.rect.top)
        self._planes = np.zeros((len(HUES), size[1], size[0]), dtype=np.uint8)
        self._owners: Ints = np.full(len(viewport.places), NOBODY, dtype=np.int8)
        self._boxes = np.zeros((len(viewport.places), 4), dtype=np.int32)
        self._sprites: dict[tuple[int, int], Stamp] = {}
        self._spread: Ints = np.zeros(len(viewport.places), dtype=np.int8)

    def _stamps(self, points: Ints) -> Iterator[tuple[int, Rect, Pixels]]:
        """Each point with its ball's stamp. A ball at the edge of a world map has several."""
        viewport, (left, top) = self._viewport, self._corner
        rigid, turn = viewport.rigid_ball is not None, round(viewport.turn)
        places = viewport.centres[points].astype(int).tolist()
        spreads = self._spread[points].tolist()
        for point, (x, y), spread in zip(points.tolist(), places, spreads, strict=True):
            if not (rigid or turn):
                yield (
                    point,
                    *self._rasterise(
                        viewport.balls(point, spread / FULL)[0] - self._corner, self._plot
                    ),
                )
                continue
            # On a map the ball's shape depends on the row of pixels alone.
            rect, image = self._sprite(0 if rigid else y, spread)
            yield point, rect.moved(x - left, y - top), image
            if 0 < turn < self._plot.width + rect.width:
                yield from (
                    (point, rect.moved(x - left + side, y - top), image) for side in (-turn, turn)
                )

    def _sprite(self, row: int, spread: int) -> Stamp:
        if (row, spread) not in self._sprites:
            _, _, width, height = self._plot
            stamp = self._rasterise(
                self._viewport.sized(self._viewport.ball_in_row(row), spread / FULL) + 0.5,
                Rect(-width, -height, width, height),
            )
            if len(self._sprites) * stamp[1].size > SPRITE_BYTES:
                self._sprites.clear()
            self._sprites[row, spread] = stamp
        return self._sprites[row, spread]

    def _rasterise(self, outline: Floats, within: Rect) -> Stamp:
        rect = Rect.holding(outline).cut(within)
        if rect.empty:
            return rect, np.zeros((rect.height, rect.width), dtype=np.uint8)
        return rect, coverage(polygon(outline), rect, self._theme.tint)

    def update(self, owners: Ints, spread: Ints) -> list[Rect]:
        """Take each ball's hue and size. Returns what changed, measured from the plot's corner."""
        changed: Ints = np.flatnonzero((owners != self._owners) | (spread != self._spread))
        had = changed[self._owners[changed] != NOBODY]
        lost = had[(owners[had] != self._owners[had]) | (spread[had] < self._spread[had])]
        changed, damage = self._withdraw(owners, changed, lost) if len(lost) else (changed, [])
        changed = changed[owners[changed] != NOBODY]
        self._owners, self._spread, previous = owners, spread, None
        for point, rect, image in self._stamps(changed):
            # A ball that goes round the edge of a map has several stamps.
            self._boxes[point], previous = self._plot if point == previous else rect, point
            seen, image = self._clipped(rect, image)
            under = self._planes[owners[point], seen.top : seen.bottom, seen.left : seen.right]
            # Deep inside a territory a new ball adds nothing, and its marks need no repainting.
            gain = None if len(changed) > MANY_BALLS else image > under
            if gain is None or gain.any():
                np.maximum(under, image, out=under)
                damage += [seen] if gain is None or gain.size < LARGE else _bands(gain, seen)
        return damage

    def _clipped(self, rect: Rect, image: Pixels) -> Stamp:
        _, _, width, height = self._plot
        if rect.left >= 0 and rect.top >= 0 and rect.right <= width and rect.bottom <= height:
            return rect, image
        seen = rect.cut(self._plot)
        return seen, image[seen.moved(-rect.left, -rect.top).area]

    def _withdraw(self, owners: Ints, changed: Ints, lost: Ints) -> tuple[Ints, list[Rect]]:
        """Clear where balls are lost. Returns the points to stamp, and the cleared area."""
        hues = np.unique(self._owners[lost])
        area = Rect.holding(self._boxes[lost].reshape(-1, 2).astype(float)).cut(self._plot)
        self._planes[(hues, *area.area)] = 0
        left, top, right, bottom = self._boxes.T
        stale: Bools = (left < area.right) & (right > area.left) & np.isin(owners, hues)
        stale &= (top < area.bottom) & (bottom > area.top)
        stale[changed] = True
        return np.flatnonzero(stale), [area]

    def ground(self, rows: Ints, columns: Ints) -> Ints:
        """The given tiles of paper with every tint laid on, as `RasterTarget.packed`."""
        size = (TILE * TILE, len(rows))
        image = Image.new("RGBA", size, self._theme.paper)
        for plane, colour in zip(self._planes, self._theme.hues, strict=True):
            opacity = as_tiles(plane)[rows, columns]
            if opacity.any():
                image.paste((*colour, 255), None, Image.frombytes("L", size, opacity.tobytes()))
        return np.frombuffer(image.tobytes(), dtype=np.uint32).reshape(-1, TILE, TILE)

    def outlines(self) -> Iterator[tuple[Colour, Path]]:
        """Each hue's territory traced as one path, for vector output."""
        from contourpy import contour_generator

        for plane, colour in zip(self._planes, self._theme.hues, strict=True):
            rows, columns = (np.flatnonzero(plane.any(axis=axis)) for axis in (1, 0))
            if len(rows):
                covered = np.pad(plane[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1], 1)
                contours = contour_generator(z=covered, fill_type="ChunkCombinedCode")
                filled: Any = contours.filled(self._theme.tint * 128, 256)
                (vertices,), (codes,) = filled
                if vertices is not None:
                    corner = np.add(self._corner, (columns[0] - 0.5, rows[0] - 0.5))
                    yield colour, Path(vertices + corner, codes)
