"""WebVTT captions, timed to the MP4 of the same options."""

import html
from itertools import groupby
from pathlib import Path

from stepdbscan.export.mp4 import reel_of
from stepdbscan.film.film import Film


def write(film: Film, path: Path) -> None:
    reel, done = reel_of(film), 0
    with path.open("w", encoding="utf-8") as file:
        file.write("WEBVTT\n")
        for caption, run in groupby(reel, key=lambda shown: shown[0].caption):
            start, done = done, done + sum(ticks for _, ticks in run)
            text = html.escape(" ".join(caption.split()), quote=False)
            if text:
                file.write(f"\n{_stamp(start / reel.fps)} --> {_stamp(done / reel.fps)}\n{text}\n")


def _stamp(seconds: float) -> str:
    minutes, milliseconds = divmod(round(1000 * seconds), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
