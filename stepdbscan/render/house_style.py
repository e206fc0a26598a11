"""Theme files: a built-in theme with other colours, a font, a logo, a footer and cluster names."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import combinations
from pathlib import Path
from typing import Any

from stepdbscan.data.documents import read_keys, stamp
from stepdbscan.render.theme import HUES, THEMES, Colour, Theme, css, mix
from stepdbscan.settings import values
from stepdbscan.settings.errors import InputError, located, notice
from stepdbscan.settings.options import one_of, parsed

FORMAT = 1
COLOURS = {
    "background": "paper",
    "text": "ink",
    "muted": "muted",
    "unvisited": "faint",
    "lines": "rule",
    "highlight": "lit",
}
"""Each key, with the field that it sets."""
KEYS = ("format", "base", *COLOURS, "palette", "font", "logo", "footer", "cluster_names")
BLENDS = {"muted": 0.72, "faint": 0.42, "rule": 0.13}
"""When a file sets the background or the text, these greys are mixed anew from the two."""
LEAST_CONTRAST = (
    ("text", "background", 4.5),
    ("text", "highlight", 4.5),
    ("muted", "background", 3),
    ("muted", "highlight", 3),
    ("unvisited", "background", 1.5),
)
"""WCAG 2's ratios for text and for large text. A dot is not read, and needs less."""
MARK_CONTRAST = 1.5
"""The least contrast between a cluster's colour and the background."""
ALIKE = 40
"""Two colours that are nearer than this in RGB are too hard to tell apart."""
FONT_FILES = (".ttf", ".otf", ".ttc")


def theme_of(name: str) -> Theme:
    """A built-in theme, or the one in a file. A file is read again if it has changed."""
    return THEMES[name] if name in THEMES else _read(Path(name).absolute(), stamp(Path(name)))


@lru_cache(8)
def _read(path: Path, _stamp: object) -> Theme:
    keys = read_keys(path, "theme", FORMAT, KEYS)
    with located(path.name):
        theme = _coloured(THEMES[one_of("base", THEMES)(keys.get("base", "light"))], keys)
        for fault in _faults(theme):
            raise InputError(fault)
        return _dressed(theme, keys, path.parent)


def _coloured(base: Theme, keys: Mapping[str, Any]) -> Theme:
    given: dict[str, Any] = {
        field: parsed(key, _colour, keys[key]) for key, field in COLOURS.items() if key in keys
    }
    if given.keys() & {"paper", "ink"}:
        paper, ink = given.get("paper", base.paper), given.get("ink", base.ink)
        blends = {field: mix(paper, ink, share) for field, share in BLENDS.items()}
        given = blends | {"lit": mix(paper, (255, 200, 0), 0.22)} | given
    theme = replace(base, **given)
    own = parsed("palette", _colours, keys["palette"]) if "palette" in keys else ()
    if len(own) > len(HUES):
        notice(f"The first {len(HUES)} colours of the palette are used; then the shapes vary.")
    return replace(theme, hues=_filled(own[: len(HUES)], theme))


def _filled(own: tuple[Colour, ...], theme: Theme) -> tuple[Colour, ...]:
    """Complete a short palette with the usual colours, first those that are unlike the user's."""

    def misfit(hue: Colour) -> bool:
        return any(math.dist(hue, each) < 2 * ALIKE for each in own)

    def visible(hue: Colour) -> Colour:
        shades = (mix(hue, theme.ink, share / 10) for share in range(11))
        return next((c for c in shades if contrast(c, theme.paper) >= MARK_CONTRAST), hue)

    return (*own, *sorted(map(visible, HUES), key=misfit))[: len(HUES)]


def _dressed(theme: Theme, keys: Mapping[str, Any], folder: Path) -> Theme:
    """Add the font, logo, footer and cluster names. Files are looked for in `folder`."""

    def file(key: str) -> Path:
        path = folder / Path(parsed(key, values.path, keys[key])).expanduser()
        if not path.is_file():
            raise InputError(f"{key}: there is no file {path}. Check the path.")
        return path

    font = parsed("font", values.text, keys.get("font", "")) or None
    return replace(
        theme,
        font=str(file("font")) if font and font.lower().endswith(FONT_FILES) else font,
        logo=file("logo") if "logo" in keys else None,
        footer=parsed("footer", values.text, keys.get("footer", "")),
        cluster_names=parsed("cluster_names", _names, keys.get("cluster_names", [])),
    )


def _faults(theme: Theme) -> Iterator[str]:
    """A message for each pair of colours that would be hard to read or to tell apart."""
    colours = {key: getattr(theme, field) for key, field in COLOURS.items()}
    palette = {f"palette colour {number}": hue for number, hue in enumerate(theme.hues, 1)}
    colours |= palette
    for front, back, least in *LEAST_CONTRAST, *((n, "background", MARK_CONTRAST) for n in palette):
        if (ratio := contrast(colours[front], colours[back])) < least:
            yield (
                f"{front} {css(colours[front])} cannot be read on {back} {css(colours[back])}: "
                f"the contrast is {ratio:.2f}, and it needs {least}. Darken or lighten one of them."
            )
    for a, b in combinations(palette, 2):
        if math.dist(palette[a], palette[b]) < ALIKE:
            yield f"{a} {css(palette[a])} and {b} {css(palette[b])} look alike. Change one."


def contrast(a: Colour, b: Colour) -> float:
    """As WCAG 2 defines it, from 1 to 21."""

    def luminance(colour: Colour) -> float:
        linear = (c / 3294.6 if c <= 10 else ((c / 255 + 0.055) / 1.055) ** 2.4 for c in colour)
        return float(sum(c * w for c, w in zip(linear, (0.2126, 0.7152, 0.0722), strict=True)))

    darker, lighter = sorted(map(luminance, (a, b)))
    return (lighter + 0.05) / (darker + 0.05)


def _colour(value: Any) -> Colour:
    from PIL import ImageColor

    try:
        red, green, blue = ImageColor.getrgb(values.text(value))[:3]
        bytes((red, green, blue))
    except ValueError:
        raise ValueError('a colour, such as "#003d7c" or "navy"') from None
    return red, green, blue


def _colours(value: Any) -> tuple[Colour, ...]:
    if not isinstance(value, list):
        raise ValueError("a list of colours")
    return tuple(map(_colour, value))


def _names(value: Any) -> tuple[str, ...]:
    names = tuple(map(str, value if isinstance(value, list) else [value]))
    if not all(names) or len(set(names)) < len(names):
        raise ValueError('the first name, such as "C1", or a list of different names')
    return names
