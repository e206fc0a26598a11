"""A theme's logo, laid on its paper."""

from pathlib import Path

from PIL import Image, ImageOps

from stepdbscan.render.theme import Colour
from stepdbscan.settings.errors import InputError

BOX = (1280, 304)
"""The size that a logo is kept at, which is four times the room that it has at 1080p."""
MOST_PIXELS = 50_000_000
"""A larger image is refused before it is decoded."""


def load_logo(path: Path, paper: Colour) -> Image.Image:
    try:
        with Image.open(path) as file:
            if file.width * file.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            image = ImageOps.contain(ImageOps.exif_transpose(file).convert("RGBA"), BOX)
    except (OSError, ValueError, Image.DecompressionBombError):
        raise InputError(
            f"The logo {path.name} cannot be drawn. Give a PNG or a JPEG of up to 50 megapixels."
        ) from None
    return Image.alpha_composite(Image.new("RGBA", image.size, paper), image).convert("RGB")
