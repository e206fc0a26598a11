"""A user's image, such as a theme's logo, fitted to a box and laid on the paper."""

from pathlib import Path

from PIL import Image, ImageOps

from stepdbscan.render.geometry import Size
from stepdbscan.render.theme import Colour
from stepdbscan.settings.errors import InputError

LOGO_BOX = (1280, 304)
"""The size that a logo is kept at, which is four times the room that it has at 1080p."""
MOST_PIXELS = 50_000_000
"""A larger image is refused before it is decoded."""


def load_image(path: Path, box: Size, paper: Colour, what: str = "image") -> Image.Image:
    try:
        with Image.open(path) as file:
            if file.width * file.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            whole = ImageOps.exif_transpose(file).convert("RGBA")
            image = ImageOps.contain(whole, box)
    except (OSError, ValueError, Image.DecompressionBombError):
        raise InputError(
            f"The {what} {path.name} cannot be drawn. Give a PNG or a JPEG of up to 50 megapixels."
        ) from None
    return Image.alpha_composite(Image.new("RGBA", image.size, paper), image).convert("RGB")
