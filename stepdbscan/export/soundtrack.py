"""Each caption's clip, laid where the caption appears."""

import wave
from pathlib import Path

from stepdbscan.export.progress import counting
from stepdbscan.export.voice import Voice
from stepdbscan.film.film import Film
from stepdbscan.settings.errors import notice
from stepdbscan.story.shots import Schedule

LEAD, TAIL = 0.15, 0.35
"""Seconds of quiet before a clip, and at least after it."""


def voice_of(film: Film) -> Voice:
    assert film.options.voice
    return Voice(film.options.voice, film.words.language)


def narrated(film: Film, silent: Schedule) -> Schedule:
    voice = voice_of(film)
    with counting("speech", " lines") as count:

        def spoken(caption: str) -> float:
            count()
            # A caption's ends are rounded to frames.
            return LEAD + voice.seconds(caption) + max(TAIL, 2 / silent.fps)

        schedule = film.narrated(silent, spoken)
    if film.options.duration and (more := (schedule.ticks - silent.ticks) / schedule.fps) > 0.5:
        notice(f"The picture waits for the voice, which adds {more:.0f} s to the duration.")
    return schedule


def write_soundtrack(film: Film, schedule: Schedule, path: Path) -> None:
    voice = voice_of(film)
    with wave.open(str(path), "wb") as track:
        track.setparams((1, 2, voice.rate, 0, "NONE", ""))

        def quiet_until(seconds: float) -> None:
            track.writeframesraw(bytes(2 * max(round(seconds * voice.rate) - track.tell(), 0)))

        for caption, start, _ in schedule.cues():
            quiet_until(start + LEAD)
            with wave.open(str(voice.clip(caption))) as clip:
                track.writeframesraw(clip.readframes(clip.getnframes()))
        quiet_until(schedule.ticks / schedule.fps)
