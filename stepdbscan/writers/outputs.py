"""From an output's name to its writer."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from stepdbscan import registry
from stepdbscan.errors import InputError
from stepdbscan.writers.safely import check_target, draft_of

if TYPE_CHECKING:
    from stepdbscan.show import Show

STILLS = (".png", ".svg")
NUMBER = re.compile(r"%(0\d)?d")


def is_numbered(target: Path) -> bool:
    return target.suffix.lower() == ".png" and bool(NUMBER.search(target.name))


def is_still(target: Path) -> bool:
    return target.suffix.lower() in STILLS and not is_numbered(target)


def checked(targets: Iterable[str | Path], inputs: Sequence[Path]) -> list[Path]:
    """Every name is checked before any work is done."""
    paths = list(dict.fromkeys(Path(target).expanduser() for target in targets))
    for path in paths:
        if path.suffix.lower() not in registry.FORMATS:
            raise InputError(
                f"Cannot tell a format from {path}. "
                f"End the name in one of: {' '.join(registry.FORMATS)}"
            )
        check_target(path, inputs)
    return paths


def write(show: "Show", target: Path) -> None:
    with draft_of(target) as draft:
        registry.resolve(registry.FORMATS, target.suffix.lower())(show, draft)
