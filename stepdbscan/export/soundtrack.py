"""Each caption's clip, laid where the caption appears."""

import wave
from collections.abc import Iterable
from pathlib import Path

from stepdbscan.export.voice import Voice
from stepdbscan.film.film import Film
from stepdbscan.settings.errors import notice
from stepdbscan.settings.progress import counting
from stepdbscan.story.shots import Schedule

LEAD, TAIL = 0.15, 0.35
"""Seconds of quiet before a clip, and at least after it."""


def narrated(film: Film, silent: Schedule, voice: Voice) -> Schedule:
    """The schedule, with each caption held for as long as the voice needs to say it."""
    known: dict[str, float] = {}
    with counting("speech", " lines") as count:
        for caption in dict.fromkeys(silent.captions):
            # Both ends of a caption are rounded to frames, so allow at least two frames.
            known[caption] = LEAD + voice.seconds(caption) + max(TAIL, 2 / silent.fps)
            count()
    schedule = film.narrated(silent, known.__getitem__)
    if film.options.duration and (more := (schedule.ticks - silent.ticks) / schedule.fps) > 0.5:
        notice(f"The picture waits for the voice, which adds {more:.0f} s to the duration.")
    return schedule


def write_soundtrack(schedule: Schedule, voice: Voice, path: Path) -> None:
    cues = ((caption, start) for caption, start, _ in schedule.cues())
    _write(cues, schedule.ticks / schedule.fps, voice, path)


def write_speech(lines: Iterable[str], voice: Voice, path: Path) -> float:
    """The lines one after another. It returns the seconds that they take."""
    cues, seconds = [], 0.0
    for line in lines:
        cues.append((line, seconds))
        seconds += LEAD + voice.seconds(line) + TAIL
    _write(cues, seconds, voice, path)
    return seconds


def _write(cues: Iterable[tuple[str, float]], end: float, voice: Voice, path: Path) -> None:
    """Each cue is a caption and the second at which it appears."""
    with wave.open(str(path), "wb") as track:
        track.setparams((1, 2, voice.rate, 0, "NONE", ""))

        def quiet_until(seconds: float) -> None:
            track.writeframesraw(bytes(2 * max(round(seconds * voice.rate) - track.tell(), 0)))

        for caption, start in cues:
            quiet_until(start + LEAD)
            with wave.open(str(voice.clip(caption))) as clip:
                track.writeframesraw(clip.readframes(clip.getnframes()))
        quiet_until(end)
