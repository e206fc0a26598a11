"""Which parts of a picture must be painted again.

The picture is divided into square tiles. Whatever has changed is given as boxes, and `Damage` marks
the tiles that they cover. The cloud then asks which marks touch a damaged tile. A table of running
sums over the tiles answers that with four look-ups for a mark, however many boxes there were.

Each rectangle has a fixed cost to paint and to encode, so `merged` joins those that lie close
together, at the price of repainting a few pixels that did not change.
"""

from collections.abc import Sequence

import numpy as np

from stepdbscan.data.arrays import Bools, Ints
from stepdbscan.render.geometry import Rect, Size

TILE = 8
"""The side of a tile, in pixels."""
FEW = 24
"""Up to this many boxes are handled one by one. For more, a mask of tiles is faster."""
BAND = 6
"""The rows of tiles that are taken together when scattered damage becomes rectangles."""
SPARE = 4000
"""Repainting this many pixels costs about as much as handling one more rectangle."""


def tile_boxes(boxes: Ints | Sequence[Rect], size: Size) -> Ints:
    """Pixel boxes (left, top, right, bottom) as the ranges of tiles that they touch."""
    pixels = np.asarray(boxes, dtype=np.intp).reshape(-1, 4)
    inside = np.minimum(np.maximum(pixels, 0), (*size, *size))
    tiles: Ints = (inside + np.array([0, 0, TILE - 1, TILE - 1])) // TILE
    return tiles


class Damage:
    """The set of tiles that some boxes cover."""

    def __init__(self, size: Size, boxes: Ints) -> None:
        """`boxes` are in tiles, and there is at least one."""
        self._size, self._boxes = size, boxes
        self._window = window = Rect(*boxes[:, :2].min(0).tolist(), *boxes[:, 2:].max(0).tolist())
        self._mask = _cover(boxes - np.array(window[:2] * 2), (window.height, window.width))

    def tiles(self) -> tuple[Ints, Ints]:
        """The row and the column of each damaged tile."""
        rows, columns = np.nonzero(self._mask)
        return rows + self._window.top, columns + self._window.left

    def touching(self, boxes: Ints) -> Ints:
        """The positions of the boxes that hold a damaged tile."""
        left, top, right, bottom = self._window
        x0, y0, x1, y1 = boxes.T
        near = np.flatnonzero((x0 < right) & (x1 > left) & (y0 < bottom) & (y1 > top))
        summed = np.zeros((bottom - top + 1, right - left + 1), dtype=np.int32)
        np.cumsum(self._mask.cumsum(0, dtype=np.int32), 1, out=summed[1:, 1:])
        x0, y0 = np.maximum(x0[near] - left, 0), np.maximum(y0[near] - top, 0)
        x1, y1 = np.minimum(x1[near], right) - left, np.minimum(y1[near], bottom) - top
        return np.asarray(near[summed[y1, x1] + summed[y0, x0] > summed[y0, x1] + summed[y1, x0]])

    def rects(self) -> list[Rect]:
        """Pixel rectangles that hold all the damage."""
        boxes = self._boxes
        if len(boxes) > FEW:
            # Scattered damage: one rectangle for each run of damaged tiles in a band of rows.
            bands = np.logical_or.reduceat(self._mask, np.arange(0, len(self._mask), BAND))
            rows, edges = np.nonzero(np.diff(bands, prepend=False, append=False))
            tops = rows[::2] * BAND
            boxes = (
                np.column_stack([edges[::2], tops, edges[1::2], tops + BAND]) + self._window[:2] * 2
            )
        whole = Rect(0, 0, *self._size)
        return [Rect(*box).cut(whole) for box in (boxes * TILE).tolist()]


def merged(rects: list[Rect], size: Size) -> list[Rect]:
    """Fewer rectangles that cover the same and little more.

    Their corners are even, since video stores colour in blocks of 2 by 2 pixels.
    """
    if len(rects) > 6 * FEW:
        rects = Damage(size, tile_boxes(rects, size)).rects()
    done: list[list[int]] = []
    for left, top, right, bottom in sorted(rects):
        area = (right - left) * (bottom - top)
        for box in reversed(done):
            x0, y0, x1, y1 = box
            if top < y1 + TILE and bottom > y0 - TILE and left < x1 + 8 * TILE:
                union = [x0, min(y0, top), max(x1, right), max(y1, bottom)]
                if (union[2] - x0) * (union[3] - union[1]) <= area + (x1 - x0) * (y1 - y0) + SPARE:
                    box[:] = union
                    break
        else:
            done.append([left, top, right, bottom])
    whole = Rect(0, 0, *size)
    even = (Rect(x0 & -2, y0 & -2, x1 + 1 & -2, y1 + 1 & -2).cut(whole) for x0, y0, x1, y1 in done)
    return [rect for rect in even if not rect.empty]


def _cover(boxes: Ints, shape: tuple[int, int]) -> Bools:
    """A mask of the tiles that any box covers."""
    if len(boxes) <= 4 * FEW:
        mask = np.zeros(shape, dtype=np.bool_)
        for left, top, right, bottom in boxes.tolist():
            mask[top:bottom, left:right] = True
        return mask
    # Many boxes: mark their corners with alternating signs, and sum along both axes.
    left, top, right, bottom = boxes.T
    rows, columns = shape[0] + 1, shape[1] + 1
    plus = np.concatenate([top * columns + left, bottom * columns + right])
    minus = np.concatenate([top * columns + right, bottom * columns + left])
    corners = np.bincount(plus, minlength=rows * columns) - np.bincount(
        minus, minlength=rows * columns
    )
    covered: Bools = corners.reshape(rows, columns).cumsum(0).cumsum(1)[:-1, :-1] > 0
    return covered
