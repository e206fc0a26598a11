"""Painting pixels with Agg, matplotlib's rasteriser."""

from dataclasses import dataclass

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform

from stepdbscan.data.arrays import Floats, Pixels
from stepdbscan.render.geometry import Rect, Size
from stepdbscan.render.theme import Colour


@dataclass(frozen=True)
class Ink:
    """How to paint a shape: its fill, its outline and that outline's width, and their opacity."""

    face: Colour | None = None
    edge: Colour | None = None
    width: float = 0
    alpha: float = 1

    def rgba(self, colour: Colour | None) -> tuple[float, float, float, float]:
        red, green, blue = colour or (0, 0, 0)
        return red / 255, green / 255, blue / 255, self.alpha if colour else 0


Glyph = tuple[tuple[Path, Ink], ...]
"""A mark: shapes around the origin with y up, the lowest first."""


class RasterTarget:
    """An Agg canvas drawn on directly, which costs a tenth of going through artists."""

    def __init__(self, size: Size) -> None:
        self.size = size
        self._agg = RendererAgg(*size, 72)
        self.pixels: Pixels = np.asarray(self._agg.buffer_rgba())
        self.packed = self.pixels.view(np.uint32)[..., 0]
        """The same memory, one integer a pixel."""
        self._flip = Affine2D.from_values(1, 0, 0, -1, 0, size[1])
        self._identity = IdentityTransform()
        self._plain = GraphicsContextBase()
        self._contexts: dict[tuple[Ink, Rect | None], GraphicsContextBase] = {}

    def _context(self, ink: Ink, clip: Rect | None) -> GraphicsContextBase:
        if (ink, clip) not in self._contexts:
            if len(self._contexts) > 4096:
                self._contexts.clear()
            context = self._contexts[ink, clip] = GraphicsContextBase()
            context.set_foreground(ink.rgba(ink.edge), isRGBA=True)
            context.set_linewidth(ink.width if ink.edge else 0)
            context.set_snap(False)
            context.set_capstyle("round")
            if clip:
                height = self.size[1]
                corners = clip.left, height - clip.bottom, clip.right, height - clip.top
                context.set_clip_rectangle(Bbox.from_extents(*corners))
        return self._contexts[ink, clip]

    def path(self, path: Path, ink: Ink, clip: Rect | None = None) -> None:
        face = ink.rgba(ink.face) if ink.face else None
        self._agg.draw_path(self._context(ink, clip), path, self._flip, face)

    def marks(self, glyph: Glyph, places: Floats, clip: Rect | None = None) -> None:
        centres = Path(places)
        for shape, ink in glyph:
            face = ink.rgba(ink.face) if ink.face else None
            context = self._context(ink, clip)
            self._agg.draw_markers(context, shape, self._identity, centres, self._flip, face)

    def image(self, image: Pixels, rect: Rect) -> None:
        """Blend in RGBA pixels that have their last row first."""
        self._agg.draw_image(self._plain, rect.left, self.size[1] - rect.bottom, image)


def coverage(path: Path, rect: Rect, opacity: float = 1) -> Pixels:
    """How much of each pixel of `rect` a filled path covers, out of 255."""
    target = RasterTarget((rect.width, rect.height))
    target.path(Path(path.vertices - np.array(rect[:2]), path.codes), Ink((0, 0, 0), alpha=opacity))
    return target.pixels[..., 3].copy()


def packed_colour(colour: Colour) -> int:
    """An opaque colour as one of `RasterTarget.packed`."""
    return int(np.array([*colour, 255], dtype=np.uint8).view(np.uint32)[0])
