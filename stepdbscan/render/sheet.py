"""A matplotlib Figure that takes the same drawing as `Surface`, for vector files and for users."""

import io
from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox

from stepdbscan.arrays import Floats
from stepdbscan.render.geometry import Rect, Size
from stepdbscan.render.surface import Glyph, Ink
from stepdbscan.render.theme import Colour, css

SLIDE_INCHES = 7.5


class DisplayedFigure(Figure):
    """A notebook shows a plain Figure only once pyplot has been set up."""

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        self.savefig(file, format="png", dpi=96)
        return file.getvalue()


class Sheet:
    def __init__(self, size: Size, paper: Colour) -> None:
        width, height = self._size = size
        dpi = height / SLIDE_INCHES
        inches = (width + 1e-6) / dpi, (height + 1e-6) / dpi
        self.figure = DisplayedFigure(inches, dpi, facecolor=css(paper))
        self.figure.set_layout_engine("none")
        FigureCanvasAgg(self.figure)
        self._points = 72 / dpi
        # Through inches, so that the figure can be saved at any resolution.
        self._lengths = Affine2D().scale(1 / dpi) + self.figure.dpi_scale_trans
        self._pixels = Affine2D().scale(1, -1).translate(0, height) + self._lengths
        self._depth = -1000.0

    def axes(self, rect: Rect, limits: Sequence[float]) -> Axes:
        """Bare axes in data coordinates, above the rest, where users can draw."""
        width, height = self._size
        place = (
            rect.left / width,
            1 - rect.bottom / height,
            rect.width / width,
            rect.height / height,
        )
        axes: Axes = self.figure.add_axes(place, xlim=tuple(limits[:2]), ylim=tuple(limits[2:]))
        axes.set_axis_off()
        return axes

    def _add(self, artist: Artist, clip: Rect | None = None) -> None:
        self._depth += 1e-3
        artist.set(zorder=self._depth, snap=False)
        self.figure.add_artist(artist)
        if clip:
            artist.set_clip_box(
                TransformedBbox(
                    Bbox.from_extents(clip.left, clip.bottom, clip.right, clip.top), self._pixels
                )
            )

    def path(self, path: Path, ink: Ink, clip: Rect | None = None) -> None:
        patch = PathPatch(
            path,
            transform=self._pixels,
            facecolor=ink.rgba(ink.face),
            edgecolor=ink.rgba(ink.edge),
            linewidth=ink.width * self._points,
            capstyle="round",
            joinstyle="round",
        )
        self._add(patch, clip)

    def marks(self, glyph: Glyph, places: Floats, clip: Rect | None = None) -> None:
        for shape, ink in glyph:
            collection = PathCollection(
                [shape],
                offsets=np.asarray(places),
                offset_transform=self._pixels,
                transform=self._lengths,
                facecolors=[ink.rgba(ink.face)] if ink.face else "none",
                edgecolors=[ink.rgba(ink.edge)] if ink.edge else "none",
                linewidths=ink.width * self._points,
                capstyle="round",
                joinstyle="round",
            )
            self._add(collection, clip)

    def text(
        self, x: float, y: float, text: str, font: FontProperties, colour: Colour, upright: bool
    ) -> None:
        """The font's size is in pixels."""
        font = font.copy()
        font.set_size(font.get_size_in_points() * self._points)
        style = {"rotation": 0 if upright else 90, "rotation_mode": "anchor", "usetex": False}
        label = Text(x, y, text, color=css(colour), fontproperties=font, parse_math=False)
        label.set(transform=self._pixels, **style)
        self._add(label)
