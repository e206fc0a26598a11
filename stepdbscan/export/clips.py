"""Each beat's motion as a short MP4, which a deck or a lesson's page plays at a click."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from stepdbscan.export import mp4
from stepdbscan.export.progress import counting
from stepdbscan.export.soundtrack import write_speech
from stepdbscan.export.voice import Voice
from stepdbscan.film.film import Film
from stepdbscan.render.geometry import Rect, Size
from stepdbscan.settings.options import Options
from stepdbscan.story.beats import Beat
from stepdbscan.story.shots import Schedule, Shot, length


@dataclass(frozen=True)
class Cut:
    """How the clips of one output are framed and compressed."""

    size: Size
    """The size at which frames are drawn."""
    crop: Rect
    """The part of each frame that a clip shows. Its corners are even."""
    encoding: str = mp4.QUICK
    """ffmpeg's arguments for x264."""
    voiced: bool = False
    """Whether the clips speak their captions, if the film has a voice."""
    unfilmed: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """The pages that the output shows in a way of its own, each with the lines to speak there."""


def moves(options: Options) -> bool:
    """Whether beats have motion. A flipbook is all cuts."""
    return options.motion == "full" and options.pace == "lecture"


def write_clips(film: Film, cut: Cut, folder: Path, name: str) -> list[Path | None]:
    """A file in `folder` for each of the film's pages, or None where there is nothing to play.

    It is an MP4 or, where a voice speaks and nothing moves, an M4A. `name` is that of the output,
    for the progress bar and for errors.
    """
    writer, clips = _Writer(film, cut, name), []
    with counting(name, " beats", len(film.pages())) as count:
        for number, beat in enumerate(film.beats()):
            clips.append(writer.write(number, beat, folder))
            count()
    return clips


class _Writer:
    """Writes the clip of any one beat, whichever it wrote before."""

    def __init__(self, film: Film, cut: Cut, name: str) -> None:
        self._film, self._cut, self._name = film, cut, name
        self._canvas, voice = film.sized(cut.size).canvas(cut.size), film.options.voice
        self._voice = Voice(voice, film.words.language) if voice and cut.voiced else None

    def write(self, number: int, beat: Beat, folder: Path) -> Path | None:
        shots, path = self._shots(number, beat), folder / f"{number}.mp4"
        lines = [line for line in self._cut.unfilmed.get(number, [beat.end.caption]) if line]
        if not (self._voice and lines):
            return self._filmed(shots, [], path) if shots else None
        seconds = write_speech(lines, self._voice, wav := path.with_suffix(".wav"))
        if not shots:
            mp4.write_sound(wav, sound := path.with_suffix(".m4a"), self._name)
            return sound
        if seconds > length(shots):
            shots.append(Shot([beat.end], seconds - length(shots)))
        return self._filmed(shots, mp4.sound_input(wav), path)

    def _shots(self, number: int, beat: Beat) -> list[Shot]:
        if number in self._cut.unfilmed or not moves(self._film.options):
            return []
        if number - 1 in self._cut.unfilmed:
            # The last chapter's picture was never on show, so there is nothing to fade out.
            beat = Beat([s for s in beat.shots if s.frames[-1].chapter == beat.end.chapter])
        return beat.motion()

    def _filmed(self, shots: list[Shot], sound: list[str], path: Path) -> Path:
        schedule = Schedule([shots], self._film.clicked_fps, None)
        arguments = [*sound, *self._cut.encoding.split()]
        mp4.write_part(schedule, self._canvas, self._cut.crop, arguments, path, self._name)
        return path
