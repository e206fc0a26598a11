"""The clips of a lesson's page, fitted into the room that its lossless pictures leave.

Drawing them is most of the work, so it is done once. The compression is chosen beforehand from the
seconds of motion, and if the clips are still too large, the largest are left out.
"""

import base64
import math
import tempfile
from pathlib import Path

from stepdbscan.export.clips import Cut, writing_clips
from stepdbscan.film.film import HD, Film
from stepdbscan.render.geometry import Rect
from stepdbscan.render.layout import Layout
from stepdbscan.settings.errors import notice
from stepdbscan.story.shots import length

FINEST, COARSEST = 20, 36
"""The range of x264's rate factor. Past it, moving text is too blurred to read."""
USUAL_RATE = 0.06
"""The base64 characters that a second of motion takes at the finest, for each pixel."""
HALVING = 9
"""Raising the rate factor by this much about halves a clip."""
FEWER_CHAPTERS = "--chapter A-B picks a part of the lesson"


def lesson_clips(film: Film, room: int, name: str) -> list[str]:
    """Each beat's clip in base64, or "" where it cuts. They take at most `room` characters.

    The list is empty if no beat moves.
    """
    seconds = sum(length(beat.motion()) for beat in film.beats())
    if not seconds or film.options.motion != "full":
        return []
    cut = _cut(film, room / seconds)
    if cut is None:
        notice(f"The player has no room for motion, so its beats cut; {FEWER_CHAPTERS}.")
        return []
    with (
        tempfile.TemporaryDirectory() as folder,
        writing_clips(film, cut, Path(folder), name) as wait,
    ):
        clips = [base64.b64encode(path.read_bytes()).decode() if path else "" for path in wait()]
    # The page opens on the end of the first beat, so nothing ever plays that one.
    return _within(["", *clips[1:]], room)


def _cut(film: Film, rate: float) -> Cut | None:
    """The best that takes about `rate` characters a second, or None if none is good enough."""
    kit = film.canvas(HD).kit
    # The player shows the caption as text, so a clip ends above the drawn one.
    crop = Rect(0, 0, kit.size[0] // 2 * 2, Layout.of(kit).caption.top // 2 * 2)
    excess = USUAL_RATE * crop.width * crop.height / max(rate, 1)
    factor = FINEST + max(math.ceil(HALVING * math.log2(excess)), 0)
    encoding = {"preset": "veryfast", "crf": str(factor)}
    return Cut(kit.size, crop, encoding) if factor <= COARSEST else None


def _within(clips: list[str], room: int) -> list[str]:
    """The clips, without as many of the largest as must go. A space parts each from the next."""
    kept, size, moving = list(clips), len(" ".join(clips)), sum(map(bool, clips))
    for number in sorted(range(len(clips)), key=lambda each: -len(clips[each])):
        if size > room:
            size, kept[number] = size - len(clips[number]), ""
    if (left := sum(map(bool, kept))) < moving:
        notice(f"The player has room for the motion of {left} of {moving} beats; {FEWER_CHAPTERS}.")
    return kept if left else []
