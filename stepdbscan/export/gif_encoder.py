"""The GIF encoder, which `gif.py` runs as a child process. It loads only numpy and Pillow.

It reads each frame's changed patches from standard input and maps them to one fixed palette. Each
GIF frame holds only the box round what changed, and is transparent wherever a pixel stays the same.
"""

import os
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

import numpy as np
from PIL import GifImagePlugin, Image

from stepdbscan.data.arrays import Ints, Pixels
from stepdbscan.export.lookup import ColourTable

FRAME, PATCH = struct.Struct("<2I"), struct.Struct("<4I")
"""The headers on the pipe: a frame's patch count and ticks, and the edges of a patch of RGBA."""
CLEAR = 0
"""The index of pixels that keep the colour they had."""
LONGEST_DELAY, KEEP, FOREVER = 65_535, 1, 0
"""From the GIF format: the largest delay, the disposal that keeps a frame, and endless looping."""
Box = tuple[int, int, int, int]


class Screen:
    """The current frame as palette indices. A colour keeps its index, so nothing shimmers."""

    def __init__(self, width: int, height: int, colours: Pixels) -> None:
        self._colours = colours
        self._indices, self._changes = np.full((2, height, width), CLEAR, dtype=np.uint8)
        self._changed: list[Box] = []
        # Pillow's own lookup is inexact, and can turn white grey.
        self._lookup = ColourTable(self._nearest, np.uint8)

    def _nearest(self, rgb: Pixels) -> Ints:
        colours = self._colours.astype(np.float32)
        distances = (colours**2).sum(axis=1) - 2 * np.einsum(
            "ik,jk->ij", rgb.astype(np.float32), colours
        )
        return np.asarray(distances.argmin(axis=1) + 1)

    def update(self, pipe: IO[bytes], patches: int) -> bool:
        """Read one frame's patches, and say whether any pixel changed."""
        for left, top, right, bottom in self._changed:
            self._changes[top:bottom, left:right] = CLEAR
        self._changed = []
        for _ in range(patches):
            box = left, top, right, bottom = PATCH.unpack(pipe.read(PATCH.size))
            old = self._indices[top:bottom, left:right]
            new = self._lookup(np.frombuffer(pipe.read(4 * old.size), np.uint32).reshape(old.shape))
            if (differs := new != old).any():
                self._changes[top:bottom, left:right] |= new * differs
                old[...] = new
                self._changed.append(box)
        return bool(self._changed)

    def header(self) -> list[bytes]:
        image = Image.fromarray(self._indices)
        image.putpalette((bytes(3) + self._colours.tobytes()).ljust(768, b"\0"))
        return GifImagePlugin.getheader(image, info={"loop": FOREVER, "optimize": False})[0]

    def blocks(self) -> bytes:
        """The box round the last update, with CLEAR wherever nothing changed."""
        boxes = np.array(self._changed or [(0, 0, 1, 1)])
        (left, top), (right, bottom) = boxes[:, :2].min(0).tolist(), boxes[:, 2:].max(0).tolist()
        image = Image.fromarray(self._changes[top:bottom, left:right])
        return b"".join(GifImagePlugin.getdata(image, (left, top)))


def _frames(
    screen: Screen, pipe: IO[bytes], fps: float, every: bool
) -> Iterator[tuple[bytes, int]]:
    """Each encoded frame with its centiseconds.

    Unless `every` frame is wanted, one that changes nothing only lengthens the one before.
    """
    waiting, ticks_done, shown_at = b"", 0, 0
    while head := pipe.read(FRAME.size):
        patches, ticks = FRAME.unpack(head)
        if screen.update(pipe, patches) or every:
            # The running total is rounded, so that the errors of single delays do not add up.
            now = round(100 * ticks_done / fps)
            yield waiting, now - shown_at
            waiting, shown_at = screen.blocks(), now
        ticks_done += ticks
    yield waiting, round(100 * ticks_done / fps) - shown_at


def main(width: str, height: str, fps: str, every: str, colours: str, path: str) -> None:
    palette = np.frombuffer(bytes.fromhex(colours), np.uint8).reshape(-1, 3)
    screen = Screen(int(width), int(height), palette)
    with Path(path).open("wb") as file:
        file.writelines(screen.header())
        for blocks, delay in _frames(screen, sys.stdin.buffer, float(fps), every == "1"):
            parts = -(-delay // LONGEST_DELAY)
            for part in ((delay + index) // parts for index in range(parts)):
                file.write(struct.pack("<3BBHBB", 0x21, 0xF9, 4, KEEP << 2 | 1, part, CLEAR, 0))
                file.write(blocks)
        file.write(b";")


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except OSError as error:
        # As ffmpeg does, it leaves with minus the error's number.
        with suppress(OSError):
            os.write(2, str(error).encode(errors="replace"))
        sys.exit(256 - (error.errno or 255))
