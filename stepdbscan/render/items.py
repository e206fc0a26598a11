"""The things that a frame is made of. Each can paint itself or add itself to a Figure.

Items never change, so one that is in two consecutive frames needs no painting. `DrawingKit` hands
out the same object for the same request, which makes that quick to see.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.path import Path
from PIL import Image

from stepdbscan.data.arrays import Floats
from stepdbscan.render.fonts import Font, Fonts, Sprite
from stepdbscan.render.geometry import Rect, Size, bounds, rounded
from stepdbscan.render.images import LOGO_BOX, load_image
from stepdbscan.render.raster_target import Glyph, Ink, RasterTarget
from stepdbscan.render.theme import Colour, Theme, mix
from stepdbscan.settings.errors import notice
from stepdbscan.story.frames import Frame, Moment
from stepdbscan.story.language import Language

if TYPE_CHECKING:
    from stepdbscan.render.vector_target import VectorTarget

SMALLEST_TEXT = 30
"""The smallest font size, in design pixels. It is still legible from the back of a hall."""
DESIGNS = {"wide": (1920, 1080), "square": (1420, 1420), "tall": (800, 1640)}
"""For each shape of picture, the size that lengths are given for. Those are design pixels."""
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0


class Item(ABC):
    """Something to draw, within `rect`.

    Panels and overlays give items, and the canvas paints them.
    """

    rect: Rect

    def prepare(self) -> list[Rect]:
        """Get ready to paint. Returns where it has changed in a way that `parts` does not show."""
        return []

    def parts(self) -> Iterable[tuple[Rect, Hashable]]:
        """Its pieces, each as a place and a key. A piece that the last frame had is not painted."""
        return [(self.rect, self)]

    @abstractmethod
    def paint(self, target: RasterTarget, needed: list[Rect]) -> None:
        """Paint at least what lies in `needed`. Do not clip to it, as that shifts antialiasing."""

    @abstractmethod
    def add_to(self, target: "VectorTarget") -> None: ...


Panel = Callable[[Frame], Iterable[Item]]
"""A part of a picture. It gives the items that it draws in a frame."""
RunPanel = Callable[[Moment], Iterable[Item]]
"""A panel that shows one run, and so needs only that run's moment of the frame."""


def _extent(vertices: Floats, pad: float, clip: Rect | None) -> Rect:
    rect = Rect.holding(vertices, pad + 1)
    return rect.cut(clip) if clip else rect


class Shape(Item):
    """A path in pixels, filled or stroked."""

    def __init__(self, path: Path, ink: Ink, clip: Rect | None = None) -> None:
        self.path, self.ink, self.clip = path, ink, clip
        self.rect = _extent(np.asarray(path.vertices), ink.width / 2, clip)

    def parts(self) -> Iterable[tuple[Rect, Hashable]]:
        return [(self.rect, (np.asarray(self.path.vertices).tobytes(), self.ink))]

    def paint(self, target: RasterTarget, needed: list[Rect]) -> None:
        target.path(self.path, self.ink, self.clip)

    def add_to(self, target: "VectorTarget") -> None:
        target.path(self.path, self.ink, self.clip)


def glyph_reach(glyph: Glyph) -> float:
    """How far a glyph extends from its centre, in pixels."""
    return max(float(np.abs(shape.vertices).max()) + ink.width / 2 for shape, ink in glyph) + 1


class Marks(Item):
    """One glyph, repeated at several places in pixels."""

    def __init__(self, glyph: Glyph, places: Floats, clip: Rect | None = None) -> None:
        self.glyph, self.places, self.clip = glyph, places, clip
        # Agg lets marks run one pixel past their clip.
        self.rect = _extent(places, glyph_reach(glyph), clip and Rect.around(*clip, 1))

    def parts(self) -> Iterable[tuple[Rect, Hashable]]:
        shapes = tuple((np.asarray(path.vertices).tobytes(), ink) for path, ink in self.glyph)
        return [(self.rect, (self.places.tobytes(), shapes))]

    def paint(self, target: RasterTarget, needed: list[Rect]) -> None:
        target.marks(self.glyph, self.places, self.clip)

    def add_to(self, target: "VectorTarget") -> None:
        target.marks(self.glyph, self.places, self.clip)


class Label(Item):
    """One line of text from (x, y) on its baseline, rightwards or, if not upright, upwards."""

    def __init__(
        self,
        fonts: Fonts,
        x: int,
        y: int,
        text: str,
        font: Font,
        colour: Colour,
        upright: bool,
        digits: Colour | None = None,
    ) -> None:
        self._fonts, self._origin, self._upright = fonts, (x, y), upright
        self.text, self.font, self.colour = text, font, colour
        self._sprites: list[tuple[Rect, Sprite]] = []
        parts, starts = fonts.placed(text, font.bold, font.mono)
        for token, start in zip(parts, starts, strict=False):
            ink = digits if digits and token.isdecimal() else colour
            if token != " " and (sprite := fonts.sprite(token, font, ink, upright)):
                along = round(start * font.size)
                dx, dy = (along, 0) if upright else (0, -along)
                self._sprites.append((sprite.rect.moved(x + dx, y + dy), sprite))
        self.rect = bounds([rect for rect, _ in self._sprites] or [Rect(x, y, x, y)])

    def parts(self) -> Iterable[tuple[Rect, Hashable]]:
        return self._sprites

    def paint(self, target: RasterTarget, needed: list[Rect]) -> None:
        for rect, sprite in self._sprites:
            if rect.meets(needed):
                target.image(sprite.image, rect)

    def add_to(self, target: "VectorTarget") -> None:
        font = self._fonts.properties(self.text, self.font)
        target.text(*self._origin, self.text, font, self.colour, self._upright)


class Bitmap(Item):
    """An image that is scaled to fill a rectangle, such as a logo."""

    def __init__(self, image: Image.Image, rect: Rect) -> None:
        self._image, self.rect = image.convert("RGBA"), rect
        fitted = self._image.resize((rect.width, rect.height), Image.Resampling.LANCZOS)
        self._pixels = np.asarray(fitted)[::-1].copy()

    def paint(self, target: RasterTarget, needed: list[Rect]) -> None:
        target.image(self._pixels, self.rect)

    def add_to(self, target: "VectorTarget") -> None:
        target.image(np.array(self._image).view(np.uint32)[..., 0], self.rect, smooth=True)


def shape_of(size: Size) -> str:
    aspect = size[0] / size[1]
    return "wide" if aspect > 1.15 else "square" if aspect > 0.85 else "tall"


class DrawingKit:
    """A picture's size, theme and fonts, with methods that make text and boxes for panels.

    `text(x, y, text, font, colour)` is one line that starts at (x, y) on its baseline. With `room`
    it is shrunk or shortened to that width, and `align` may be LEFT, CENTRE or RIGHT. `box(rect,
    ink, radius)` is a rectangle. Both take real pixels: `px` converts a length from design pixels,
    one of which measures `unit`.
    """

    def __init__(
        self, size: Size, theme: Theme, language: Language | None = None, captions: bool = True
    ) -> None:
        self.size, self.theme, self.language, self.captions = size, theme, language, captions
        self.fonts = Fonts(theme.font, language)
        self.logo = load_image(theme.logo, LOGO_BOX, theme.paper, "logo") if theme.logo else None
        self.shape = shape_of(size)
        self.unit = min(
            side / design for side, design in zip(size, DESIGNS[self.shape], strict=True)
        )
        self._complained = False
        self.text = lru_cache(1024)(self._text)
        self.box = lru_cache(1024)(self._box)

    def px(self, length: float) -> int:
        """A length in design pixels as whole real pixels, and at least one."""
        return max(1, round(length * self.unit))

    def font(self, size: float = SMALLEST_TEXT, bold: bool = False, mono: bool = False) -> Font:
        return Font(size * self.unit, bold, mono)

    def _text(
        self,
        x: float,
        y: float,
        text: str,
        font: Font,
        colour: Colour,
        room: float = 1e9,
        align: float = LEFT,
        upright: bool = True,
        digits: Colour | None = None,
    ) -> Label:
        text, font = self.fonts.fit(text, font, room, SMALLEST_TEXT * self.unit)
        back = align * self.fonts.width(text, font) if align else 0
        x, y = (x - back, y) if upright else (x, y + back)
        return Label(self.fonts, round(x), round(y), text, font, colour, upright, digits)

    def wording(
        self,
        x: float,
        y: float,
        text: str,
        font: Font,
        colour: Colour,
        room: float,
        digits: Colour | None = None,
    ) -> Label:
        """As `text`, for lines that users can reword. The first to be cut short gives a notice."""
        label = self.text(x, y, text, font, colour, room, digits=digits)
        if label.text != text and not self._complained and "…" in label.text:
            self._complained = True
            notice(f"{text!r} is too long for its place and was cut. Shorten it under [wording].")
        return label

    def faded(self, colour: Colour, opacity: float, ground: Colour | None = None) -> Colour:
        """A colour mixed into the paper, in eighths, since text is rasterised for each colour."""
        return mix(ground or self.theme.paper, colour, round(opacity * 8) / 8)

    def _box(self, rect: Rect, ink: Ink, radius: float = 0) -> Shape:
        return Shape(rounded(rect, min(radius, rect.width / 2, rect.height / 2)), ink)
