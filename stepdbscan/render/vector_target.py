"""A matplotlib Figure that takes the same drawing as `RasterTarget`, for vector files."""

import io
from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.render.geometry import Rect, Size
from stepdbscan.render.raster_target import Glyph, Ink
from stepdbscan.render.theme import Colour, css

SLIDE_INCHES = 7.5


class DisplayedFigure(Figure):
    """A Figure that shows in a notebook. A plain one does so only once pyplot has been set up."""

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        self.savefig(file, format="png", dpi=96)
        return file.getvalue()


class VectorTarget:
    """Collects items as matplotlib artists. It takes pixels, with y running down."""

    def __init__(self, size: Size, paper: Colour, tall: float = SLIDE_INCHES) -> None:
        """`tall` is its height in inches."""
        width, height = self._size = size
        dpi = height / tall
        inches = (width + 1e-6) / dpi, (height + 1e-6) / dpi
        self.figure = DisplayedFigure(inches, dpi, facecolor=css(paper))
        self.figure.set_layout_engine("none")
        FigureCanvasAgg(self.figure)
        self._points = 72 / dpi
        # Pixels are mapped to inches first, so that the figure can be saved at any resolution.
        to_inches = Affine2D().scale(1, -1).translate(0, height).scale(1 / dpi)
        self._pixels = to_inches + self.figure.dpi_scale_trans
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
            artist.set_clip_box(self._box(clip))

    def _box(self, rect: Rect) -> TransformedBbox:
        # A transformed box keeps the order of its corners, and an image in a reversed one flips.
        return TransformedBbox(Bbox.from_extents(*rect), self._pixels)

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
            # matplotlib scales a marker's path to a half-width of 0.5.
            line = Line2D(
                *places.T,
                transform=self._pixels,
                linestyle="none",
                marker=MarkerStyle(shape, capstyle="round", joinstyle="round"),
                markersize=2 * float(np.abs(shape.vertices).max()) * self._points,
                markerfacecolor=css(ink.face) if ink.face else "none",
                markeredgecolor=css(ink.edge) if ink.edge else "none",
                markeredgewidth=ink.width * self._points,
            )
            self._add(line, clip)

    def image(self, packed: Ints, rect: Rect, smooth: bool = False) -> None:
        image = BboxImage(
            self._box(rect), origin="upper", interpolation="auto" if smooth else "nearest"
        )
        image.set_data(packed.copy().view(np.uint8).reshape(*packed.shape, 4)[..., :3])
        self._add(image)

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
