"""Fonts, text widths and rasterised words.

Laying out a line costs matplotlib several milliseconds, so words and digits are drawn once each.
"""

import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextToPath

from stepdbscan.data.arrays import Pixels
from stepdbscan.render.geometry import Rect
from stepdbscan.render.raster_target import coverage
from stepdbscan.render.theme import Colour
from stepdbscan.render.typefaces import Typeface, Typefaces
from stepdbscan.settings.errors import InputError, notice
from stepdbscan.story.language import Language

SANS, MONO = "DejaVu Sans", "DejaVu Sans Mono"
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc]")
_TOKEN = re.compile(r"[0-9 ]|[^0-9 ]+")


class Font(NamedTuple):
    """The size and weight of some text. `DrawingKit.font` makes one."""

    size: float
    """In pixels."""
    bold: bool = False
    mono: bool = False


@dataclass(frozen=True, eq=False)
class Sprite:
    """A rasterised word or digit, in one font and colour."""

    rect: Rect
    """Relative to the start of the baseline."""
    image: Pixels


@contextmanager
def quietly() -> Iterator[None]:
    """Silence matplotlib's warning for each missing glyph, since `Fonts` gives one notice."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+|Matplotlib currently does not support")
        yield


def printable(text: str) -> str:
    """The text with a space in place of each control character."""
    if text.isprintable():
        return text
    unwanted = ("Cc", "Cs", "Cn", "Zl", "Zp")
    return "".join(" " if unicodedata.category(char) in unwanted else char for char in text)


def tokens(text: str) -> list[str]:
    """The words, digits and spaces that are rasterised separately.

    Text that runs right to left is kept whole, or its words would come out in reverse.
    """
    return [text] if _RIGHT_TO_LEFT.search(text) else _TOKEN.findall(text)


def _has_all(typeface: Typeface, characters: Iterable[str]) -> bool:
    font = font_manager.get_font(font_manager.findfont(FontProperties(family=[typeface.family])))
    return all(font.get_char_index(ord(char)) for char in characters)


class Fonts:
    """Measures and rasterises text for a `DrawingKit`, finding a font for each character."""

    def __init__(self, font: str | None = None, language: Language | None = None) -> None:
        """`font` goes before the bundled one, and the language's own after it."""
        self._outliner, self._installed = TextToPath(), Typefaces()
        self._fallbacks: dict[str, Typeface | None] = {}
        self._bundled = font_manager.get_font(font_manager.findfont(FontProperties(family=[SANS])))
        self._warned = False
        self.chosen = self._installed.of_theme(font) if font else None
        self._script = self._script_of(language) if language else None
        self._outline = lru_cache(4096)(self._lay_out)
        self._ink_width = lru_cache(64)(self._measure)
        self.placed = lru_cache(1024)(self._place)
        self.sprite = lru_cache(2048)(self._rasterise)

    def _is_bundled(self, char: str) -> bool:
        return bool(self._bundled.get_char_index(ord(char))) or unicodedata.category(char) == "Cf"

    def _script_of(self, language: Language) -> Typeface | None:
        """An installed font for the language's characters, if the bundled one lacks any."""
        written = set(printable("".join(language.wording.values())))
        if not (lacking := sorted(char for char in written if not self._is_bundled(char))):
            return None
        named = (self._installed.named(family) for family in language.fonts)
        found = next(filter(None, named), None) or (
            self.chosen if self.chosen and _has_all(self.chosen, lacking) else None
        )
        found = found or self._installed.with_all(lacking, any_forms=not language.fonts)
        if not found:
            family = (*language.fonts, "the matching Noto Sans")[0]
            raise InputError(
                f"No installed font can draw the language {language.code}. Install {family}; "
                "on Debian or Ubuntu: apt install fonts-noto-cjk fonts-noto-core"
            )
        self._fallbacks |= dict.fromkeys(lacking, found)
        return found

    @property
    def has_postscript(self) -> bool:
        """Whether any font that has been needed so far has PostScript outlines."""
        return any(each and each.is_postscript for each in (self.chosen, *self._fallbacks.values()))

    def properties(self, text: str, font: Font) -> FontProperties:
        """The font as matplotlib takes it, with a fallback for each character that needs one."""
        first = [self.chosen] if self.chosen and not font.mono else []
        extra = dict.fromkeys(filter(None, map(self._fallback, "" if text.isascii() else text)))
        bundled = [MONO, SANS] if font.mono else [SANS]
        families = [*(each.family for each in first), *bundled, *(each.family for each in extra)]
        # matplotlib complains of each font that has no bold face.
        bold = font.bold and all(each.has_bold for each in (*first, *extra))
        return FontProperties(
            family=families,
            style="normal",
            weight="bold" if bold else "normal",
            stretch="normal",
            size=font.size,
        )

    def _fallback(self, char: str) -> Typeface | None:
        if char not in self._fallbacks:
            self._fallbacks[char] = None if self._is_bundled(char) else self._installed_with(char)
        return self._fallbacks[char]

    def _installed_with(self, char: str) -> Typeface | None:
        for known in filter(None, (self.chosen, self._script)):
            if _has_all(known, char):
                return known
        if not (found := self._installed.with_all(char)) and not self._warned:
            self._warned = True
            is_letter = unicodedata.category(char).startswith("L")
            what = f"{unicodedata.name(char, 'this').split()[0]} text" if is_letter else "symbols"
            notice(
                f"No installed font can draw {char!r}. Install a font for {what}, "
                "such as the matching Noto Sans (on Debian: fonts-noto, fonts-noto-cjk)."
            )
        return found

    def _lay_out(self, token: str, bold: bool, mono: bool) -> tuple[Path | None, float]:
        """The outline and the advance, for a size of 1."""
        scale = self._outliner.FONT_SCALE
        font = self.properties(token, Font(scale, bold, mono))
        with quietly():
            vertices, codes = self._outliner.get_text_path(font, token)
            # Widths cover ink only, so bars on both sides make spaces and bearings count.
            between, bars = (self._ink_width(text, font) for text in (f"|{token}|", "||"))
        outline = Path(np.array(vertices) * (1, -1) / scale, codes) if len(vertices) else None
        return outline, (between - bars) / scale

    def _measure(self, text: str, font: FontProperties) -> float:
        return float(self._outliner.get_text_width_height_descent(text, font, False)[0])

    def _place(self, text: str, bold: bool, mono: bool) -> tuple[list[str], list[float]]:
        """Its tokens, and where each begins and the last ends, for a size of 1."""
        parts, outline = tokens(text), self._outline
        return parts, [0, *accumulate([outline(token, bold, mono)[1] for token in parts])]

    def width(self, text: str, font: Font) -> float:
        return self.placed(text, font.bold, font.mono)[1][-1] * font.size

    def _rasterise(self, token: str, font: Font, colour: Colour, upright: bool) -> Sprite | None:
        outline = self._outline(token, font.bold, font.mono)[0]
        if outline is None:
            return None
        vertices = np.asarray(outline.vertices) * font.size
        if not upright:
            vertices = vertices[:, ::-1] * (1, -1)
        drawn = vertices[outline.codes != Path.CLOSEPOLY]
        rect = Rect.holding(drawn, 0.01)
        image = np.empty((rect.height, rect.width, 4), dtype=np.uint8)
        image[..., :3], image[..., 3] = colour, coverage(Path(vertices, outline.codes), rect)[::-1]
        return Sprite(rect, image)

    def fit(self, text: str, font: Font, room: float, smallest: float) -> tuple[str, Font]:
        """Shrink the text into `room`; if that would make it illegible, shorten it."""
        text = printable(text[:400])
        width = self.width(text, font)
        if width <= room:
            return text, font
        size = int(font.size * room / width)
        if size >= smallest:
            return text, font._replace(size=size)
        font = font._replace(size=min(smallest, font.size))
        keep = min(len(text), int(len(text) * room / self.width(text, font)) + 2)
        if keep == len(text) and self.width(text, font) <= room:
            return text, font
        # A number at the end is a count, or what tells one name from the next.
        tail = "…" + "".join(re.findall(r" ?\d[\d,]{0,6}$", text))
        while keep and self.width(text[:keep] + tail, font) > room:
            keep -= 1
        return text[:keep].rstrip() + tail, font
