"""GIF, streamed through Pillow: one palette, and only the changed pixels of each frame."""

from collections.abc import Iterator
from pathlib import Path

from PIL import GifImagePlugin

from stepdbscan.show import HD, Show
from stepdbscan.writers.palette import CLEAR, IndexedScreen
from stepdbscan.writers.progress import playing

FPS = 20
MOST_FPS = 50
"""Browsers show a delay under 20 ms as 100 ms."""
LONGEST_DELAY, KEEP, FOREVER = 65_535, 1, 0


def write(show: Show, path: Path) -> None:
    reel, stage = show.reel(FPS, MOST_FPS), show.stage(HD)
    screen = IndexedScreen(stage)
    ticks_done = centiseconds_done = 0
    with path.open("wb") as file:
        info = {"loop": FOREVER, "optimize": False}
        file.writelines(GifImagePlugin.getheader(screen.image(screen.indices), info=info)[0])
        for frame, ticks in playing(reel, path):
            # The running total is rounded, so that the errors of single delays do not add up.
            ticks_done += ticks
            delay = round(100 * ticks_done / reel.fps) - centiseconds_done
            centiseconds_done += delay
            rects = stage.draw(frame)
            for part in _parts(delay):
                screen.update(rects)
                file.writelines(_encode(screen, part))
        file.write(b";")


def _parts(delay: int) -> Iterator[int]:
    count = -(-delay // LONGEST_DELAY)
    return ((delay + index) // count for index in range(count))


def _encode(screen: IndexedScreen, centiseconds: int) -> list[bytes]:
    box, indices = screen.changes()
    return GifImagePlugin.getdata(
        screen.image(indices),
        box[:2],
        duration=10 * centiseconds,
        transparency=CLEAR,
        disposal=KEEP,
    )
