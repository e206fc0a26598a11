"""How each kind of point looks.

A mark has a kind, such as a cross or a solid shape, and a style, which is its cluster's hue and
shape. A contested point also shows its rival's hue. `code` packs the three into one integer, so
that a whole cloud can be compared and sorted as an array. A mark that is changing packs its old
code, its new code and its progress. `Glyphs` turns a code into shapes to draw.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from matplotlib.path import Path

from stepdbscan.data.arrays import Ints
from stepdbscan.engine.state import ROLES
from stepdbscan.render.geometry import polygon, polyline, segments
from stepdbscan.render.raster_target import Glyph, Ink
from stepdbscan.render.theme import HUES, Colour, Theme, mix

# The kinds of mark, in the order of painting.
HIDDEN, DOT, PALE_CROSS, CROSS, SMALL, SOLID, HOLLOW, RINGED_SOLID, RINGED_DOT, WEDGED = range(10)
_KINDS = {
    "unvisited": DOT,
    "queued": RINGED_DOT,
    "noise": CROSS,
    "border": HOLLOW,
    "core": SOLID,
    "member": SMALL,
    "unlabelled": DOT,
    "skipped": HIDDEN,
}
KIND_OF_ROLE = np.array([_KINDS[role] for role in ROLES], dtype=np.int16)
STYLES = 48
"""Pairings of hue and shape; after that they repeat."""
NEUTRAL = STYLES
"""The style of a core that has no cluster yet."""
NO_HUE = len(HUES)
"""The position that stands for grey among the hues."""
CODE_BITS = 13
"""The width of a code: four bits of kind, six of style and three of the rival's hue."""
MORPH_STAGES = 20
"""The steps in which one mark turns into another."""
MANY_CROSSES, MANY_DOTS = 350, 2000
"""With more noise, or more points, than this in sight, their marks are drawn paler and paler. They
would otherwise bury the clusters."""
HUE_OF_STYLE = np.append(np.arange(STYLES) % len(HUES), NO_HUE).astype(np.int8)


def code(kind: Ints | int, style: Ints | int, rival_hue: Ints | int = 0) -> Ints:
    """Pack marks into integers. These sort by kind, which is the order of painting."""
    packed: Ints = np.asarray(kind, dtype=np.int32) << 9 | style << 3 | rival_hue
    return packed


def kind_of(codes: Ints) -> Ints:
    """The kind of each mark, for codes that are not part of the way through a morph."""
    return codes >> 9


def style_table(styles: Ints) -> Ints:
    """A table to index by label, from each cluster's style. Label -1 gives the neutral style."""
    return np.append(styles % STYLES, [NEUTRAL]).astype(np.int16)


def morph(old: Ints, new: Ints, progress: float) -> Ints:
    """The codes of marks that are part of the way from one to another."""
    if not 0 < (stage := round(progress * MORPH_STAGES)) < MORPH_STAGES:
        return new if stage else old
    return np.where(old == new, new, (stage << CODE_BITS | old) << CODE_BITS | new)


def settled(codes: Ints) -> Ints:
    """Each mark that is changing as the nearer of its two looks."""
    stages, mask = codes >> 2 * CODE_BITS, (1 << CODE_BITS) - 1
    return np.where((stages > 0) & (2 * stages < MORPH_STAGES), codes >> CODE_BITS, codes) & mask


def hue(style: int, theme: Theme) -> Colour:
    """The colour of a style."""
    return theme.muted if style == NEUTRAL else theme.hues[style % len(HUES)]


def _regular(corners: int, radius: float, turn: float = 0.25, inner: float = 1) -> Path:
    """A regular polygon or, with `inner` below 1, a star."""
    angles = 2 * np.pi * (np.arange(corners) / corners + turn)
    radii = radius * np.where(np.arange(corners) % 2, inner, 1)
    return polygon(np.column_stack([radii * np.cos(angles), radii * np.sin(angles)]))


def _plus(arm: float, reach: float) -> Path:
    corner = np.array([arm + reach * 1j, arm + arm * 1j, reach + arm * 1j])
    outline = np.concatenate([corner * (-1j) ** quarter for quarter in range(4)])
    return polygon(np.column_stack([outline.real, outline.imag]))


CIRCLE = _regular(48, 1)
_ROUGH_CIRCLE = _regular(16, 1)
# The shapes are sized to look equally heavy.
SHAPES = (
    CIRCLE,
    _regular(4, 1.25, 0.125),
    _regular(3, 1.38),
    _regular(4, 1.25),
    _regular(3, 1.38, 0.75),
    _plus(0.44, 1.15),
    _regular(5, 1.15),
    _regular(10, 1.4, inner=0.52),
)
_CROSS = segments(np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]]))
_WEDGE = polygon([(0, 0), *np.asarray(CIRCLE.vertices)[29:44]])


def scaled(path: Path, factor: float) -> Path:
    # A speck looks the same with a third of the corners, and costs less to fill and stroke.
    path = _ROUGH_CIRCLE if path is CIRCLE and factor < 10 else path
    return Path(np.asarray(path.vertices) * factor, path.codes)


def _resized(glyph: Glyph, factor: float) -> Glyph:
    return tuple(
        (scaled(path, factor), replace(ink, width=ink.width * factor)) for path, ink in glyph
    )


def ring(radius: float, colour: Colour, width: float) -> Glyph:
    return ((scaled(CIRCLE, radius), Ink(None, colour, width)),)


def shape(style: int) -> Path:
    """The outline of a style's mark. Each time the hues repeat, they get other shapes."""
    turn, place = divmod(style, len(HUES))
    return CIRCLE if style == NEUTRAL else SHAPES[(place + turn) % 6 if turn < 6 else turn]


def mark_radius(count: int, area: float) -> float:
    """A core's radius in pixels, for `count` points in a plot of `area` square pixels."""
    return float(min(17, 16.5 * (count / 14) ** -0.235) * (area / 900_000) ** 0.5)


class Glyphs:
    """The glyph for each mark code, at one size.

    Crosses and contested points are drawn larger, so that they stay visible when the rest are
    specks.
    """

    def __init__(
        self, radius: float, theme: Theme, unit: float, points: int = 0, noise: int = 0
    ) -> None:
        """`points` are in sight, and `noise` of them end as noise."""
        self.radius, self._theme, self._unit = max(radius, 0.9), theme, unit
        self._cross_strength = max((MANY_CROSSES / max(noise, MANY_CROSSES)) ** 0.5, 0.22)
        self._dot_strength = max((MANY_DOTS / max(points, MANY_DOTS)) ** 0.2, 0.6)
        self.of = lru_cache(8192)(self._glyph)
        self.reach = 1.7 * self.radius + 1.1

    @property
    def _large(self) -> float:
        return max(self.radius, min(7 * self._unit, 1.45 * self.radius))

    def _glyph(self, packed: int) -> Glyph:
        if packed >> CODE_BITS:
            return self._morph(packed)
        kind, style, rival = packed >> 9, packed >> 3 & 63, packed & 7
        theme, radius, colour = self._theme, self.radius, hue(style, self._theme)
        if kind == DOT:
            return (self._dot(0.56, mix(theme.paper, theme.faint, self._dot_strength)),)
        if kind in (PALE_CROSS, CROSS):
            tone = theme.ink if kind == CROSS else mix(theme.paper, theme.ink, 0.64)
            tone = mix(theme.paper, tone, self._cross_strength)
            # Small crosses are enlarged to stay legible, but the tiniest would merge into a blot.
            size = (radius + self._large) / 2 if radius > 2.2 * self._unit else 0.8 * radius
            return ((scaled(_CROSS, 0.68 * size), Ink(None, tone, max(0.3 * size, 0.6))),)
        if kind in (SOLID, SMALL):
            return (self._solid(style, 1 if kind == SOLID else 0.85),)
        if kind == HOLLOW:
            return ((scaled(shape(style), 0.74 * radius), Ink(theme.paper, colour, 0.36 * radius)),)
        if kind == RINGED_DOT:
            return self._ring(1.08, colour), self._dot(0.46, theme.ink)
        if kind == RINGED_SOLID:
            return self._ring(1.42, colour), self._solid(NEUTRAL, 0.9)
        large = self._large
        return (
            (scaled(CIRCLE, 1.1 * large), Ink(colour)),
            (scaled(_WEDGE, 1.1 * large), Ink((*theme.hues, theme.rule)[rival])),
            (scaled(CIRCLE, 1.1 * large), Ink(None, theme.ink, 0.11 * large)),
            (scaled(shape(style), 0.4 * large), Ink(theme.paper)),
        )

    def _morph(self, packed: int) -> Glyph:
        """A ring closes, a cross is drawn stroke by stroke, and anything else swells."""
        rest, new_code = divmod(packed, 1 << CODE_BITS)
        stage, old_code = divmod(rest, 1 << CODE_BITS)
        share, kind = stage / MORPH_STAGES, new_code >> 9
        old, new = self.of(old_code) if old_code else (), self.of(new_code) if new_code else ()
        if kind in (RINGED_DOT, RINGED_SOLID):
            (circle, ink), inner = new
            arc = polyline(np.asarray(circle.vertices)[: max(round(len(circle) * share), 2)])
            return *(old if share < 0.5 else (inner,)), (arc, ink)
        if kind in (CROSS, PALE_CROSS):
            ((cross, ink),) = new
            ends = np.asarray(cross.vertices).reshape(2, 2, 2).copy()
            drawn = np.clip([[2 * share], [2 * share - 1]], 0, 1)
            ends[:, 1] = ends[:, 0] + drawn * (ends[:, 1] - ends[:, 0])
            kept = 1 if old_code >> 9 == PALE_CROSS else 1 - share
            return *_resized(old, kept), (segments(ends[: 1 + (share > 0.5)]), ink)
        swell = 1 - (1 - share) ** 2 + (kind == SOLID) * 1.4 * share**3 * (1 - share)
        return *_resized(old, 1 - share**2), *_resized(new, swell)

    def _dot(self, size: float, colour: Colour) -> tuple[Path, Ink]:
        return scaled(CIRCLE, max(size * self.radius, 0.75)), Ink(colour)

    def _ring(self, size: float, colour: Colour) -> tuple[Path, Ink]:
        return ring(size * self.radius, colour, max(0.24 * self.radius, 0.8))[0]

    def _solid(self, style: int, size: float) -> tuple[Path, Ink]:
        colour = hue(style, self._theme)
        if self.radius < 2:
            return scaled(shape(style), size * self.radius + 0.2), Ink(colour)
        # A full-strength outline would drown the colour of a small mark.
        outline = mix(colour, self._theme.ink, min(0.85, 0.1 + 0.09 * self.radius / self._unit))
        return scaled(shape(style), size * self.radius), Ink(
            colour, outline, 0.08 * self.radius + 0.45 * self._unit
        )
