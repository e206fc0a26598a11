"""A function of colour, tabulated. A film has few colours, so each is worked out once."""

from collections.abc import Callable

import numpy as np

from stepdbscan.data.arrays import Ints, Pixels


class ColourTable:
    """Maps packed pixels through a cached function: to a GIF's palette, or to an MP4's YUV."""

    def __init__(self, function: Callable[[Pixels], Ints], dtype: type[np.integer]) -> None:
        """`function` takes rows of RGB. It must never give 0, which marks an empty entry."""
        self._function, self._table = function, np.zeros(1 << 24, dtype=dtype)

    def __call__(self, packed: Ints) -> Ints:
        # take() is quickest with keys of this type, and with no bounds to check.
        keys = np.bitwise_and(packed, 0xFFFFFF, dtype=np.intp)
        found: Ints = self._table.take(keys, mode="clip")
        if not found.min():
            missed = found == 0
            new = np.unique(keys[missed])
            self._table[new] = self._function(
                new.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3]
            )
            found[missed] = self._table[keys[missed]]
        return found
