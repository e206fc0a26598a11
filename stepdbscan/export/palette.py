"""One palette of at most 255 colours for everything that a theme can draw."""

from itertools import combinations

import numpy as np
from PIL import Image
from scipy.spatial.distance import cdist

from stepdbscan.data.arrays import Ints, Pixels
from stepdbscan.export.lookup import ColourTable
from stepdbscan.render.canvas import Canvas
from stepdbscan.render.geometry import Rect, bounds
from stepdbscan.render.theme import Colour, Theme, mix

LOGO_COLOURS = 32
CLEAR = 0
"""The index of pixels that keep the colour they had."""


def _ramp(a: Colour, b: Colour, steps: int) -> list[Colour]:
    return [mix(a, b, step / steps) for step in range(steps + 1)]


def theme_colours(theme: Theme, logo: Image.Image | None = None) -> Pixels:
    """The flat colours exactly, and the blends that antialiasing makes between them."""
    paper, ink = theme.paper, theme.ink
    colours = [paper, ink, theme.muted, theme.faint, theme.rule, *_ramp(paper, ink, 22)]
    colours += _ramp(theme.lit, ink, 9) + _ramp(paper, theme.muted, 5)
    for hue in theme.hues:
        pale = theme.pale(hue)
        colours += (
            _ramp(paper, pale, 3) + _ramp(pale, hue, 8) + _ramp(hue, ink, 7) + _ramp(pale, ink, 8)
        )
        colours.append(mix(paper, hue, 0.6))
    if logo:
        few = logo.quantize(LOGO_COLOURS).convert("RGB")
        colours += map(tuple, np.unique(np.asarray(few).reshape(-1, 3), axis=0).tolist())
    for under, over in combinations(theme.hues, 2):
        colours += [mix(theme.pale(under), over, theme.tint), mix(under, over, 0.5)]
    return np.array(list(dict.fromkeys(colours))[:255], dtype=np.uint8)


class IndexedScreen:
    """A canvas's frames in palette indices. A colour always gets one index, so nothing shimmers."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas, self.colours = canvas, theme_colours(canvas.theme, canvas.pen.logo)
        self.indices: Pixels = np.full(canvas.words.shape, CLEAR, dtype=np.uint8)
        self._changes = self.indices.copy()
        self._changed: list[Rect] = []
        # Pillow's own lookup is inexact, and can turn white grey.
        self._lookup = ColourTable(self._nearest, np.uint8)

    def _nearest(self, rgb: Pixels) -> Ints:
        nearest: Ints = cdist(rgb, self.colours, "sqeuclidean").argmin(axis=1) + 1
        return nearest

    def update(self, rects: list[Rect]) -> list[Rect]:
        """Take in the canvas's repainted areas. Returns those in which some index changed."""
        for rect in self._changed:
            self._changes[rect.area] = CLEAR
        self._changed = []
        for rect in rects:
            new, old = self._lookup(self._canvas.words[rect.area]), self.indices[rect.area]
            differs = new != old
            if differs.any():
                self._changes[rect.area] |= new * differs
                old[...] = new
                self._changed.append(rect)
        return self._changed

    def changes(self) -> tuple[Rect, Pixels]:
        """The box around the last update, with CLEAR wherever nothing changed."""
        box = bounds(self._changed or [Rect(0, 0, 1, 1)])
        return box, self._changes[box.area]

    def image(self, indices: Pixels) -> Image.Image:
        image = Image.fromarray(indices)
        image.putpalette((bytes(3) + self.colours.tobytes()).ljust(768, b"\0"))
        return image
