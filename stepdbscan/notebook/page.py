"""The player as one self-contained page, which needs no kernel and no network."""

import base64
import gzip
import html
import json
from collections.abc import Sequence
from string import Template

import numpy as np

from stepdbscan.arrays import Ints
from stepdbscan.errors import notice
from stepdbscan.notebook.programme import programme, static
from stepdbscan.notebook.tiles import ACROSS, SIDE, TileRecorder
from stepdbscan.render.fonts import printable
from stepdbscan.render.stage import Stage
from stepdbscan.show import HD, Show
from stepdbscan.story.script import Script
from stepdbscan.story.shots import Frame, Frames

BUDGET = 7_000_000
"""Bytes. Some notebook front ends drop an output of 8 MB."""
MOST_TILES, USUAL_STEPS, MOST_STEPS = 110_000, 500, 2_000
ROOMY_RUN = 8_000


def page(show: Show) -> str:
    total = len(show.screenplay.every_step())
    count = min(total, USUAL_STEPS if show.options.step == "auto" else MOST_STEPS)
    # The more points, the more of the picture each step changes; start near what will fit.
    count = min(count, max(100, round(count * (ROOMY_RUN / total) ** 0.6)))
    while True:
        text, fits = _attempt(show, count)
        if text and (fits >= 1 or count <= 2):
            break
        count = max(2, int(0.85 * fits * count))
    if count < total:
        notice(f"The player holds about {count} of the {total:,} steps; --steps A-B picks a range.")
    return text


def _attempt(show: Show, count: int) -> tuple[str | None, float]:
    """The page with about `count` steps, and the share of them that the budget allows."""
    stage = show.stage(HD)
    numbers, frames = _choose(show, count)
    recorder, captions = TileRecorder(stage), []
    for frame in frames:
        recorder.record(frame)
        captions.append(frame.caption)
        done = len(captions) / len(frames)
        # Give up early where the rate so far shows that the tiles cannot fit.
        if count > 2 and len(recorder) > MOST_TILES * min(1, 0.25 + done):
            return None, min(1, MOST_TILES * done / len(recorder))
    text = _assemble(show, stage, numbers, recorder, captions)
    return text, BUDGET / len(text)


def _choose(show: Show, count: int) -> tuple[Ints, Sequence[Frame]]:
    """Evenly spaced steps from the first to the last, and those at which something new happens."""
    script, steps = show.screenplay, show.screenplay.every_step()
    chosen = np.linspace(0, len(steps) - 1, count).round().astype(int)
    if not isinstance(script, Script):
        return chosen, Frames(count, lambda index: steps[int(chosen[index])])
    numbers = np.union1d(chosen + script.numbers.start, script.landmarks(count // 8)).astype(int)
    before = np.append(numbers[0] - 1, numbers).tolist()
    return numbers, Frames(len(numbers), lambda i: script.frame(before[i + 1], since=before[i]))


def _assemble(
    show: Show, stage: Stage, numbers: Ints, recorder: TileRecorder, captions: list[str]
) -> str:
    film = {"side": SIDE, "across": ACROSS, "changes": recorder.changes, "captions": captions}
    document = json.dumps({"info": programme(show, stage, numbers), **film}, separators=(",", ":"))
    # In base64, no title or name can close the script element.
    parts = [gzip.compress(document.encode(), 5, mtime=0), *recorder.atlases()]
    return Template(static("page.html")).substitute(
        title=html.escape(printable(show.title)),
        style=static("player.css"),
        script=static("player.js", "page.js"),
        data=" ".join(base64.b64encode(part).decode() for part in parts),
    )


class Player:
    """The page in an iframe, which outlives the kernel and keeps its keys from the notebook."""

    def __init__(self, show: Show) -> None:
        self.html, self._title = page(show), printable(show.title)
        width, height = show.options.size or HD
        self._aspect = height / width

    def __repr__(self) -> str:
        return "A stepdbscan player. If you see only this line, trust the notebook or run the cell."

    def _repr_html_(self) -> str:
        box = f"position:relative;padding-bottom:calc({88 * self._aspect:.1f}% + 150px);height:0"
        fill = "position:absolute;inset:0;width:100%;height:100%;border:0"
        return (
            f'<div style="max-width:1100px"><div style="{box}"><p>{self!r}</p>'
            f'<iframe title="{html.escape(self._title)}" style="{fill}" sandbox="allow-scripts" '
            f'allow="fullscreen *" srcdoc="{html.escape(self.html)}"></iframe></div></div>'
        )
