"""Frames as changes to a grid of tiles. Each different tile is stored once, losslessly."""

import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from PIL import Image

from stepdbscan.data.arrays import Ints
from stepdbscan.render.canvas import Canvas
from stepdbscan.story.frames import Frame

SIDE = 16
"""A tile's width and height in pixels."""
ACROSS = 96
"""An atlas holds this many tiles each way."""


class TileRecorder:
    """Collects a page's tiles for a `Recording`. Its length is the number of different tiles."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._columns, rows = (-(-side // SIDE) for side in canvas.size)
        self._screen = np.zeros((rows * SIDE, self._columns * SIDE), dtype=np.uint32)
        self._numbers: dict[bytes, int] = {}
        self.changes: list[list[list[int]]] = []
        """For each frame: the places that change, and the tiles that they get, as differences."""

    def __len__(self) -> int:
        return len(self._numbers)

    def record(self, frame: Frame) -> None:
        dirty = np.zeros(np.array(self._screen.shape) // SIDE, dtype=np.bool_)
        for rect in self._canvas.draw(frame):
            new, old = self._canvas.packed[rect.area], self._screen[rect.area]
            ys, xs = np.divmod(np.flatnonzero(new != old), rect.width)
            dirty[(ys + rect.top) // SIDE, (xs + rect.left) // SIDE] = True
            old[...] = new
        grid = self._screen.reshape(-1, SIDE, self._columns, SIDE).swapaxes(1, 2)
        numbers = self._numbers
        tiles = [numbers.setdefault(tile.tobytes(), len(numbers)) for tile in grid[dirty]]
        self.changes.append(
            [differences(np.flatnonzero(dirty)), differences(np.array(tiles, dtype=int))]
        )

    def atlases(self) -> list[bytes]:
        """All the tiles, packed into lossless WebP images."""
        tiles = list(self._numbers)
        pages = [tiles[first : first + ACROSS**2] for first in range(0, len(tiles), ACROSS**2)]
        with ThreadPoolExecutor() as pool:
            return list(pool.map(_atlas, pages))


def _atlas(tiles: list[bytes]) -> bytes:
    padded = tiles + tiles[-1:] * (-len(tiles) % ACROSS)
    grid = np.frombuffer(b"".join(padded), dtype=np.uint32).reshape(-1, ACROSS, SIDE, SIDE)
    size, data = (ACROSS * SIDE, len(grid) * SIDE), grid.swapaxes(1, 2).tobytes()
    image, file = Image.frombytes("RGB", size, data, "raw", "RGBX"), io.BytesIO()
    image.save(file, "WEBP", lossless=True, method=0, quality=25)
    return file.getvalue()


def differences(values: Ints) -> list[int]:
    """The gaps between successive values, which compress far better than the values."""
    gaps: list[int] = np.diff(values, prepend=0).tolist()
    return gaps
