"""Frames that repeat the one before, written straight into an H.264 stream.

Up to half of a film is pauses, and x264 takes as long over a frame that has not changed as over one
that has. So it is given each different frame once, and the repeats are put in here. A repeat is a
P slice in which every block is skipped, which takes a dozen bytes (ITU-T H.264, 7.3.3 and 7.3.4).

The slices are valid under the parameters that `ENCODING` gives: CAVLC, one reference frame, no B
frames, no weights and one slice a frame.
"""

import re
from collections.abc import Iterator, Sequence

from stepdbscan.render.geometry import Size

ENCODING = {"preset": "ultrafast", "qp": "22", "x264-params": "8x8dct=1:keyint=infinite"}
"""Most of a frame stands still, so motion search and rate control cost time and save little."""
START = b"\0\0\0\1"
P_SLICE, KEY_SLICE = 1, 5
NUMBERS = 16
"""A slice has its frame's number in four bits, which follow the first seven of its header."""


def with_repeats(stream: bytes, ticks: Sequence[int], size: Size) -> bytes:
    """An Annex B stream that starts on its only key frame, with frame i shown `ticks[i]` times."""
    return b"".join(_units(stream, iter(ticks), _repeat(size)))


def _units(stream: bytes, ticks: Iterator[int], repeat: bytes) -> Iterator[bytes]:
    number = 0
    for unit in re.split(b"\0\0\0?\1", stream)[1:]:
        kind = unit[0] & 0x1F
        yield START + (_numbered(unit, number) if kind == P_SLICE else unit)
        if kind in (P_SLICE, KEY_SLICE):
            count = next(ticks)
            yield from (START + _numbered(repeat, number + n) for n in range(1, count))
            number += count


def _numbered(unit: bytes, number: int) -> bytes:
    header = int.from_bytes(unit[1:3]) & ~((NUMBERS - 1) << 5) | number % NUMBERS << 5
    return unit[:1] + header.to_bytes(2) + unit[3:]


def _repeat(size: Size) -> bytes:
    blocks = -(-size[0] // 16) * -(-size[1] // 16)
    bits = "".join(
        [
            "01000001",  # It is a P slice that later frames refer to.
            _golomb(0) + _golomb(5) + _golomb(0),  # Its first block, its type and its parameters.
            "0000",  # Its frame's number.
            "000",  # The reference frames stay as they are.
            _golomb(0) + _golomb(1),  # So does the quantiser, and nothing is deblocked.
            _golomb(blocks) + "1",  # All the blocks are skipped, and the slice ends.
        ]
    )
    bits += "0" * (-len(bits) % 8)
    return int(bits, 2).to_bytes(len(bits) // 8)


def _golomb(value: int) -> str:
    """A whole number in the Exp-Golomb code."""
    return f"{value + 1:b}".zfill(2 * (value + 1).bit_length() - 1)
