"""A PNG of one step or, where the name holds %d or %03d, one for each slide."""

from pathlib import Path

from stepdbscan.show import FULL_HD, Show
from stepdbscan.writers.outputs import NUMBER, is_numbered
from stepdbscan.writers.progress import turning


def write(show: Show, path: Path) -> None:
    stage = show.stage(FULL_HD)
    if not is_numbered(path):
        path.write_bytes(stage.png(show.screenplay.still()))
        return
    before, width, after = NUMBER.split(path.name, maxsplit=1)
    for number, frame in enumerate(turning(show.pages(), path), 1):
        path.with_name(f"{before}{number:{width or ''}d}{after}").write_bytes(stage.png(frame))
