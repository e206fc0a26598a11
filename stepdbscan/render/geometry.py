"""Rectangles and paths in pixels, with y running down."""

import math
from typing import NamedTuple

import numpy as np
from matplotlib.path import Path
from numpy.typing import ArrayLike

from stepdbscan.data.arrays import Floats

Size = tuple[int, int]
_TURNS = np.linspace(0, np.pi / 2, 6) + np.pi / 2 * np.arange(4)[:, None]
_CORNERS = np.stack([np.cos(_TURNS), np.sin(_TURNS)], axis=-1)


class Rect(NamedTuple):
    """A rectangle of whole pixels. The right and bottom edges are outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, left: float, top: float, right: float, bottom: float, pad: float = 0) -> "Rect":
        """The smallest that holds these edges, with `pad` to spare on every side."""
        floor, ceil = math.floor, math.ceil
        return cls(floor(left - pad), floor(top - pad), ceil(right + pad), ceil(bottom + pad))

    @classmethod
    def holding(cls, vertices: Floats, pad: float = 0) -> "Rect":
        (left, top), (right, bottom) = vertices.min(axis=0).tolist(), vertices.max(axis=0).tolist()
        return cls.around(left, top, right, bottom, pad)

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def area(self) -> tuple[slice, slice]:
        """Its rows and columns, to index an image with."""
        return slice(self.top, self.bottom), slice(self.left, self.right)

    @property
    def empty(self) -> bool:
        return self.right <= self.left or self.bottom <= self.top

    def cut(self, other: "Rect") -> "Rect":
        """The part of it that lies inside `other`."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Rect(
            left,
            top,
            max(left, min(self.right, other.right)),
            max(top, min(self.bottom, other.bottom)),
        )

    def meets(self, others: list["Rect"]) -> bool:
        """Whether it overlaps any of the others."""
        left, top, right, bottom = self
        for x0, y0, x1, y1 in others:
            if top < y1 and bottom > y0 and left < x1 and right > x0:
                return True
        return False

    def moved(self, dx: int, dy: int) -> "Rect":
        return Rect(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy)


def bounds(rects: list[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))


def _exact(vertices: ArrayLike, codes: ArrayLike | None = None) -> Path:
    # Simplifying would make a line's pixels depend on which others are drawn with it.
    path = Path(vertices, codes)
    path.should_simplify = False
    return path


def polyline(vertices: ArrayLike) -> Path:
    return _exact(vertices)


def polygon(vertices: ArrayLike) -> Path:
    return polygons(np.asarray(vertices, dtype=np.float64)[None])


def polygons(corners: Floats) -> Path:
    """One path of many, from an array of shape (n, corners, 2)."""
    codes = np.full((len(corners), corners.shape[1] + 1), Path.LINETO, dtype=Path.code_type)
    codes[:, 0], codes[:, -1] = Path.MOVETO, Path.CLOSEPOLY
    return _exact(np.concatenate([corners, corners[:, :1]], axis=1).reshape(-1, 2), codes.ravel())


def segments(ends: Floats) -> Path:
    """Separate straight lines, from an array of shape (n, 2, 2)."""
    codes = np.full(2 * len(ends), Path.LINETO, dtype=Path.code_type)
    codes[::2] = Path.MOVETO
    return _exact(ends.reshape(-1, 2), codes)


def joined(ends: Floats) -> Path:
    """As `segments`, but a line that starts where the last one ended continues it."""
    starts = np.r_[True, (ends[1:, 0] != ends[:-1, 1]).any(axis=1)]
    kept = np.column_stack([starts, np.ones(len(ends), dtype=np.bool_)])
    codes = np.tile(np.array([Path.MOVETO, Path.LINETO], dtype=Path.code_type), (len(ends), 1))
    return _exact(ends[kept], codes[kept])


def rounded(rect: Rect, radius: float) -> Path:
    left, top, right, bottom = rect
    if not radius:
        return polygon([(left, top), (right, top), (right, bottom), (left, bottom)])
    near, far = (left + radius, top + radius), (right - radius, bottom - radius)
    centres = np.array([far, (near[0], far[1]), near, (far[0], near[1])])
    return polygon((centres[:, None] + radius * _CORNERS).reshape(-1, 2))
