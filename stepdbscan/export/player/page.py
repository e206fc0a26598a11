"""The player as one self-contained page, which needs no kernel and no network.

The page must fit into `BUDGET`, and its size is known only once its frames are recorded. So `page`
records a first guess, and while that is too large it tries again, first with less motion between
the steps and then with fewer steps.

A lesson's steps are the ends of its beats, and their motion is too long to keep as tiles. It goes
into the room that is left, as video (see `lesson_clips.py`).
"""

import base64
import gzip
import html
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.export.player.lesson_clips import FEWER_CHAPTERS, lesson_clips
from stepdbscan.export.player.manifest import SCRIPTS, manifest, require_questions, static
from stepdbscan.export.player.recording import Recording
from stepdbscan.film.film import HD, Film
from stepdbscan.render.fonts import printable
from stepdbscan.settings.errors import notice
from stepdbscan.story.asides import Aside

BUDGET = 7_000_000
"""Bytes. Some notebook front ends drop an output of 8 MB."""
LESSON_BUDGET = 30_000_000
"""Bytes, for a lesson that is saved as a file."""
MOST_TILES = 110_000
"""Different tiles in a page. The browser holds them all decoded."""
USUAL_STEPS, MOST_STEPS = 500, 2_000
"""The most steps in a page when `step` is left to us, and when the user or a lesson chose them."""
LONG_RUN = 8_000
"""For a run of more steps than this, the first attempt already takes fewer than the most."""
FEW_ASIDES = 24
"""At least this many landmarks of each kind get a frame of their own."""
MOVES, FEWEST_MOVES, ALL_MOVES = 17, 6, 700
"""Frames of motion: the most for a step, the fewest that look smooth, and the most for a page."""
CLIPS = "<!-- clips -->"
"""The place of the clips in page.html."""


def page(film: Film, budget: int, name: str) -> str:
    """The HTML of a film's player, in at most `budget` bytes. `name` is for the progress bar."""
    text, is_whole = _without_clips(film, budget)
    room = budget - len(text.encode())
    clips = lesson_clips(film, room, name) if film.contents and is_whole else []
    before, _, after = text.rpartition(CLIPS)
    return before + " ".join(clips) + after


def _without_clips(film: Film, budget: int) -> tuple[str, bool]:
    """The page, and whether it has every step."""
    total, asides = len(film.steps), film.asides()
    require_questions(film, asides)
    chosen = film.options.step != "auto" or film.contents
    count = min(total, MOST_STEPS if chosen else USUAL_STEPS)
    # The more points, the more of the picture each step changes; start near what will fit.
    count = min(count, max(100, round(count * (LONG_RUN / total) ** 0.6)))
    tweened = film.options.motion == "full" and not film.contents
    moves = min(MOVES, ALL_MOVES // total) if tweened else 0
    while True:
        moves = moves if moves >= FEWEST_MOVES else 0
        text, fits = _attempt(film, count, _within_budget(asides, count), moves, budget)
        if text and (fits >= 1 or count <= 2):
            break
        # Motion is cut first. Steps are dropped only once there is no motion left.
        moves, count = (
            int(0.85 * fits * moves),
            count if moves else max(2, int(0.85 * fits * count)),
        )
    if count < total:
        remedy = "--steps A-B picks a range" if film.ranged else "a coarser --step has fewer"
        remedy = FEWER_CHAPTERS if film.contents else remedy
        notice(f"The player holds about {count} of the {total:,} steps; {remedy}.")
    return text, count == total


def _within_budget(asides: Sequence[Aside], count: int) -> list[Aside]:
    """Drop the frames of all but the first landmarks of each kind. Jumps then land on steps."""
    seen, most = Counter[str](), max(count // 12, min(count, FEW_ASIDES))
    kept = []
    for aside in asides:
        seen[aside.kind] += 1
        affordable = aside.question or seen[aside.kind] <= most
        kept.append(aside if affordable else replace(aside, frame=None))
    return kept


def _attempt(
    film: Film, count: int, asides: list[Aside], moves: int, budget: int
) -> tuple[str | None, float]:
    """The page with about `count` steps, and the ratio of the budget to its size.

    The page is None if it was given up part of the way.
    """
    canvas, positions = film.canvas(HD), _choose(film, count, asides)
    recording = Recording(film, canvas, asides, moves)
    steps = positions.tolist()
    for done, (before, position) in enumerate(zip([None, *steps], steps, strict=False), 1):
        recording.add_step(position, film.step(position, before))
        tiles, share = len(recording.tiles), done / len(positions)
        # Give up early where the rate so far shows that the tiles cannot fit.
        if count > 2 and tiles > MOST_TILES * min(1, 0.25 + share):
            return None, min(1, MOST_TILES * share / tiles)
    text = _assemble(film, manifest(film, canvas, positions, asides), recording)
    return text, budget / len(text.encode())


def _choose(film: Film, count: int, asides: Sequence[Aside]) -> Ints:
    """Evenly spaced steps from the first to the last, and those at which something new happens."""
    chosen = np.linspace(0, len(film.steps) - 1, count).round().astype(int)
    landmarks = sorted({each.step for each in asides if not each.frame})[: count // 16]
    asked = [each.step for each in asides if each.question]
    wanted = landmarks + asked + film.cued_steps()
    # The step before each is kept too, so that stepping onto it shows only its own change.
    kept = [max(position - back, 0) for position in wanted for back in (0, 1)]
    # A chapter keeps at least its first step and its last.
    for start, end in pairwise(film.starts) if film.contents else ():
        kept += start, end - 1
    return np.union1d(chosen, kept).astype(int)


def _assemble(film: Film, info: dict[str, Any], recording: Recording) -> str:
    document = json.dumps({"info": info, **recording.to_dict()}, separators=(",", ":"))
    # In base64, no title or name can close the script element.
    parts = [gzip.compress(document.encode(), 5, mtime=0), *recording.tiles.atlases()]
    return Template(static("page.html")).substitute(
        title=html.escape(printable(film.title)),
        lang=film.words.language.code,
        no_script=html.escape(film.words("player_no_script")),
        style=static("player.css"),
        script=static(*SCRIPTS, "clips.js", "page.js"),
        data=" ".join(base64.b64encode(part).decode() for part in parts),
    )


def write(film: Film, path: Path) -> None:
    budget = LESSON_BUDGET if film.contents else BUDGET
    path.write_bytes(page(film, budget, path.name).encode())
