"""One palette of at most 255 colours for everything that a theme can draw."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from PIL import Image

from stepdbscan.data.arrays import Pixels
from stepdbscan.render.theme import Colour, Theme, mix

IMAGE_COLOURS = 48
"""The colours that are set aside for a logo and the lecturer's images."""


def _ramp(a: Colour, b: Colour, steps: int) -> list[Colour]:
    return [mix(a, b, step / steps) for step in range(steps + 1)]


def theme_colours(theme: Theme, images: Sequence[Image.Image] = ()) -> Pixels:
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
    if images:
        strip = np.hstack(
            [np.asarray(image.resize((128, 128), Image.Resampling.NEAREST)) for image in images]
        )
        few = Image.fromarray(strip).quantize(IMAGE_COLOURS).convert("RGB")
        colours += map(tuple, np.unique(np.asarray(few).reshape(-1, 3), axis=0).tolist())
    for under, over in combinations(theme.hues, 2):
        colours += [mix(theme.pale(under), over, theme.tint), mix(under, over, 0.5)]
    return np.array(list(dict.fromkeys(colours))[:255], dtype=np.uint8)
