"""A yuv420p frame in BT.709, of which only the repainted parts are converted."""

import numpy as np
from PIL import Image

from stepdbscan.arrays import Pixels
from stepdbscan.render.geometry import Rect, Size

_RED, _BLUE = 0.2126, 0.0722
_LUMA = np.array([_RED, 1 - _RED - _BLUE, _BLUE])
_Y = (*(219 / 255 * _LUMA), 16)
_U = (*(112 / 255 * (np.array([0, 0, 1]) - _LUMA) / (1 - _BLUE)), 128)
_V = (*(112 / 255 * (np.array([1, 0, 0]) - _LUMA) / (1 - _RED)), 128)


class YuvFrame:
    def __init__(self, size: Size) -> None:
        width, height = size
        self.data: Pixels = np.empty(width * height * 3 // 2, dtype=np.uint8)
        self._luma = self.data[: width * height].reshape(height, width)
        self._chroma = self.data[width * height :].reshape(2, height // 2, width // 2)

    def update(self, image: Image.Image, rect: Rect) -> None:
        """Put an RGB image at a rectangle with even corners."""
        self._luma[rect.area] = _plane(image, _Y)
        half, area = image.reduce(2), Rect(*(side // 2 for side in rect)).area
        self._chroma[0][area], self._chroma[1][area] = _plane(half, _U), _plane(half, _V)


def _plane(image: Image.Image, matrix: tuple[float, ...]) -> Pixels:
    return np.frombuffer(image.convert("L", matrix).tobytes(), np.uint8).reshape(image.size[::-1])
