"""The colours and branding of a picture, and the two built-in themes."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

Colour = tuple[int, int, int]


def rgb(code: str) -> Colour:
    red, green, blue = bytes.fromhex(code)
    return red, green, blue


@lru_cache(4096)
def mix(base: Colour, over: Colour, share: float) -> Colour:
    """The colour that is `share` of the way from `base` to `over`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(base, over, strict=True))
    return red, green, blue


def css(colour: Colour) -> str:
    return "#" + bytes(colour).hex()


HUES = tuple(map(rgb, ("0072B2", "E69F00", "009E73", "D55E00", "56B4E9", "CC79A7")))
"""Okabe and Ito's colour-blind-safe set."""


@dataclass(frozen=True)
class Theme:
    """The look of a film.

    Panels read it as `kit.theme`: `paper` is the background, `ink` the text.
    """

    paper: Colour
    ink: Colour
    muted: Colour
    """Secondary text."""
    faint: Colour
    """Unvisited points."""
    rule: Colour
    """Frames and the empty timeline."""
    lit: Colour
    """Behind the current line of pseudocode."""
    tint: float
    """The opacity of a territory."""
    hues: tuple[Colour, ...] = HUES
    font: str | None = None
    """A family, or a file."""
    logo: Path | None = None
    footer: str = ""
    cluster_names: tuple[str, ...] = ()

    @property
    def accent(self) -> Colour:
        """For lines that point something out."""
        return self.hues[3]

    def cluster(self, label: int) -> str:
        """A cluster's name. Past the theme's last name the number counts on, so C2 follows C1."""
        names = self.cluster_names
        if not names or label < len(names):
            return names[label] if names and label >= 0 else f"{label:,}"
        if not (parts := re.fullmatch(r"(.*?)(\d{1,9})(\D*)", names[-1])):
            return str(label + 1)
        return f"{parts[1]}{int(parts[2]) + label + 1 - len(names)}{parts[3]}"

    def pale(self, colour: Colour) -> Colour:
        return mix(self.paper, colour, self.tint)


THEMES = {
    "light": Theme(
        rgb("FFFFFF"),
        rgb("17191D"),
        rgb("565B64"),
        rgb("9AA0A9"),
        rgb("E2E4E8"),
        rgb("FFF1BD"),
        0.16,
    ),
    "dark": Theme(
        rgb("12151A"),
        rgb("F4F5F7"),
        rgb("B2B8C2"),
        rgb("737B87"),
        rgb("323842"),
        rgb("453C17"),
        0.24,
    ),
}
