"""A yuv420p frame in BT.709, of which only the repainted parts are converted."""

import numpy as np

from stepdbscan.data.arrays import Ints, Pixels
from stepdbscan.export.lookup import ColourTable
from stepdbscan.render.geometry import Rect, Size

RED, BLUE = 0.2126, 0.0722
"""The weights of red and blue in BT.709's luma."""
U_SHIFT, V_SHIFT = 10, 20
"""Ten bits a channel leave room to add four pixels in one operation."""
ROUNDING = 2 << U_SHIFT | 2 << V_SHIFT


def _packed_yuv(rgb: Pixels) -> Ints:
    red, green, blue = rgb.T / 255
    luma = RED * red + (1 - RED - BLUE) * green + BLUE * blue
    channels = (
        16 + 219 * luma,
        128 + 112 * (blue - luma) / (1 - BLUE),
        128 + 112 * (red - luma) / (1 - RED),
    )
    y, u, v = np.rint(channels).astype(np.uint32)
    packed: Ints = y | u << U_SHIFT | v << V_SHIFT
    return packed


class YuvFrame:
    """The frame that an MP4's stream gives x264, as its three planes in one array."""

    def __init__(self, size: Size) -> None:
        width, height = size
        self.data: Pixels = np.empty(width * height * 3 // 2, dtype=np.uint8)
        self._y = self.data[: width * height].reshape(height, width)
        self._u, self._v = self.data[width * height :].reshape(2, height // 2, width // 2)
        self._table = ColourTable(_packed_yuv, np.uint32)

    def update(self, pixels: Ints, rect: Rect) -> None:
        """Convert the `pixels` that fill `rect`, whose corners are even."""
        # Storing a packed value in a byte keeps only its lowest channel.
        self._y[rect.area] = packed = self._table(pixels)
        pairs = packed[::2] + packed[1::2]
        sums = pairs[:, ::2] + pairs[:, 1::2] + ROUNDING
        half = slice(rect.top // 2, rect.bottom // 2), slice(rect.left // 2, rect.right // 2)
        self._u[half], self._v[half] = sums >> U_SHIFT + 2, sums >> V_SHIFT + 2
