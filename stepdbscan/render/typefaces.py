"""Finding installed fonts, and making them known to matplotlib."""

import os
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import matplotlib
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from stepdbscan.settings.errors import InputError

PLAIN = ("Regular", "Book", "Roman", "Normal", "Medium")
"""The names that fonts give to their ordinary style, the most usual first."""
OTHER_FORMS = re.compile(r" (JP|KR|TC|HK|TW)\b")
"""Faces that draw Chinese characters as other regions do."""


class Typeface(NamedTuple):
    """A font family that has been made known to matplotlib."""

    family: str
    has_bold: bool
    is_postscript: bool
    """Whether its outlines are CFF, which matplotlib's TrueType embedding gets wrong."""


class Face(NamedTuple):
    """One style of a family. `number` is its position in a file that holds several."""

    path: str
    number: int
    family: str
    style: str


class Typefaces:
    """Searches the installed fonts for `Fonts`. They are listed only when first needed."""

    @cached_property
    def _fonts(self) -> list[tuple[str, FT2Font]]:
        """The first face of each file, the plainest first."""
        fonts = []
        for path in sorted(font_manager.findSystemFonts()):
            with suppress(OSError, RuntimeError):
                font = FT2Font(path)
                if font.scalable and not re.search("Last ?Resort|Color", font.family_name):
                    fonts.append((path, font))
        return sorted(
            fonts, key=lambda f: (f[1].style_name not in PLAIN[:2], "Serif" in f[1].family_name)
        )

    @cached_property
    def _faces(self) -> list[Face]:
        return [face for path, font in self._fonts for face in _faces_of(path, font)]

    def named(self, family: str) -> Typeface | None:
        faces = [face for face in self._faces if face.family.casefold() == family.casefold()]
        return _registered(faces) if faces else None

    def with_all(self, characters: Iterable[str], any_forms: bool = True) -> Typeface | None:
        """The plainest font with these characters. `any_forms` allows those in OTHER_FORMS."""
        for path, font in self._fonts:
            fits = any_forms or not OTHER_FORMS.search(font.family_name)
            if fits and all(font.get_char_index(ord(char)) for char in characters):
                return _registered([Face(path, 0, font.family_name, font.style_name)])
        return None

    def of_theme(self, font: str) -> Typeface:
        """The font that a theme names, as a family or as a file."""
        if Path(font).is_file():
            try:
                return _registered(list(_faces_of(font, FT2Font(font)))[:1])
            except (OSError, RuntimeError):
                raise InputError(f"{font} is not a font file. Give a .ttf or .otf file.") from None
        bundled = font_manager.fontManager.ttflist
        faces = [Face(e.fname, 0, e.name, _style(e)) for e in bundled if e.name == font]
        if found := self.named(font) or (faces and _registered(faces)):
            return found
        raise InputError(f"The theme's font {font!r} is not installed. Install it, or name a file.")


def _style(entry: font_manager.FontEntry) -> str:
    return FT2Font(entry.fname).style_name


def _faces_of(path: str, first: FT2Font) -> Iterator[Face]:
    if first.num_faces == 1:
        yield Face(path, 0, first.family_name, first.style_name)
        return
    from fontTools.ttLib import TTCollection, TTLibError

    with suppress(TTLibError, KeyError), TTCollection(path, lazy=True) as collection:
        for number, font in enumerate(collection.fonts):
            names = font["name"]
            yield Face(path, number, names.getBestFamilyName(), names.getBestSubFamilyName())


def _registered(faces: list[Face]) -> Typeface:
    """Make a family's plain and bold faces known to matplotlib."""
    plain = min(faces, key=lambda face: (*PLAIN, face.style).index(face.style))
    bold = [face for face in faces if face.style == "Bold"][:1]
    paths = [_own_file(face) for face in (plain, *bold)]
    for path in paths:
        # matplotlib's own list of fonts may be older than this one.
        if all(entry.fname != path for entry in font_manager.fontManager.ttflist):
            font_manager.fontManager.addfont(path)
    from fontTools.ttLib import TTFont

    with TTFont(paths[0], lazy=True, fontNumber=0) as font:
        return Typeface(FT2Font(paths[0]).family_name, bool(bold), "glyf" not in font)


def _own_file(face: Face) -> str:
    """Before 3.11 matplotlib reads only the first face of a collection, so one is copied out."""
    if not face.number:
        return face.path
    from fontTools.ttLib import TTFont

    key = zlib.crc32(repr((face, Path(face.path).stat().st_size)).encode())
    path = Path(matplotlib.get_cachedir(), f"stepdbscan-{key:08x}.otf")
    if not path.exists():
        with TTFont(face.path, lazy=True, fontNumber=face.number) as font:
            font.save(draft := path.with_suffix(f".{os.getpid()}"))
        draft.replace(path)
    return str(path)
