"""Numbered files such as m-%03d.png. A folder must never hold a mix of two runs.

Each frame carries a checksum of its name and pixels, its seal. When a shorter run follows a longer
one, the extra files are removed, but only if their seals show that they are ours and unedited.
"""

import re
import zlib
from dataclasses import dataclass
from pathlib import Path

from stepdbscan.settings import limits
from stepdbscan.settings.errors import InputError

_NUMBER = re.compile(r"%(0\d)?d")
SEAL = "stepdbscan"
"""The PNG text key that holds a frame's seal."""


def seal(name: str, rgb: bytes) -> str:
    return str(zlib.crc32(rgb, zlib.crc32(name.encode(errors="replace"))))


@dataclass(frozen=True)
class Sequence:
    """The files that an output name with %d or %03d stands for."""

    pattern: Path

    @classmethod
    def of(cls, target: Path) -> "Sequence | None":
        """The target's sequence, or None if it names a single file."""
        numbered = target.suffix.lower() == ".png" and _NUMBER.search(target.name)
        return cls(target) if numbered else None

    def path(self, number: int) -> Path:
        before, width, after = _NUMBER.split(self.pattern.name, maxsplit=1)
        return self.pattern.with_name(f"{before}{number:{width or ''}d}{after}")

    def paths(self, after: int = 0) -> list[Path]:
        """Every path that the sequence could use, but for the first `after`."""
        return [self.path(number) for number in range(after + 1, limits.PAGES + 1)]

    def leftovers(self, count: int) -> list[Path]:
        """What an earlier, longer run wrote past `count`. Any other file there is refused."""
        found = [path for path in self.paths(count) if path.exists()]
        for path in found:
            if not _is_sealed(path):
                raise InputError(
                    f"{path} would be left among the {count} new frames, and is not from an "
                    "earlier run of this name. Remove it, or give another name."
                )
        return found


def _is_sealed(path: Path) -> bool:
    from PIL import Image

    try:
        with Image.open(path) as image:
            return SEAL in image.info and image.info[SEAL] == seal(path.name, image.tobytes())
    except OSError:
        return False
