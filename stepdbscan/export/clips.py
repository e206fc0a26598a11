"""Each beat's motion as a short MP4, which a deck or a lesson's page plays at a click."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from stepdbscan.export import h264
from stepdbscan.export.soundtrack import write_speech
from stepdbscan.export.video import MP4, SPEECH, Video, cost_of, ffmpeg
from stepdbscan.export.voice import Voice
from stepdbscan.export.workers import sharing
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
    encoding: Mapping[str, str] = field(default_factory=h264.ENCODING.copy)
    """x264's options."""
    voiced: bool = False
    """Whether the clips speak their captions, if the film has a voice."""
    unfilmed: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """The pages that the output shows in a way of its own, each with the lines to speak there."""


def moves(options: Options) -> bool:
    """Whether beats have motion. A flipbook is all cuts."""
    return options.motion == "full" and options.pace == "lecture"


@contextmanager
def writing_clips(
    film: Film, cut: Cut, folder: Path, name: str
) -> Iterator[Callable[[], list[Path | None]]]:
    """Start a file in `folder` for each of the film's pages, and yield the function that waits.

    A file is an MP4 or, where a voice speaks and nothing moves, an M4A. It is None where there is
    nothing to play. `name` is that of the output, for the progress bar and for errors.
    """
    job = _Clips(film, cut, folder, name)
    frames = (length(job.shots(n, beat)) * film.clicked_fps for n, beat in enumerate(film.beats()))
    with sharing(job, [cost_of(count, cut.size) for count in frames], name) as wait:
        yield wait


class _Clips:
    """The job of writing the clip of any one beat, whichever it wrote before."""

    def __init__(self, film: Film, cut: Cut, folder: Path, name: str) -> None:
        self._film, self._cut, self._folder, self._name = film, cut, folder, name
        self._video = Video(film, cut.size, cut.crop, film.clicked_fps)
        self._spoken = self._speak() if film.options.voice and cut.voiced else {}
        self._chapters = [page.chapter for page in film.pages()]
        self._beats: dict[int, Beat] = {}

    def _speak(self) -> dict[int, float]:
        """Write each page's speech, and give its seconds. So workers need no voice."""
        voice, seconds = Voice(self._film.options.voice or "", self._film.words.language), {}
        for number, page in enumerate(self._film.pages()):
            if lines := [line for line in self._cut.unfilmed.get(number, [page.caption]) if line]:
                seconds[number] = write_speech(lines, voice, self._folder / f"{number}.wav")
        return seconds

    def _beat(self, number: int) -> Beat:
        """One chapter's beats are kept. The fade into it begins in the chapter before."""
        if number not in self._beats:
            chapter = self._chapters[number]
            beats = self._film.beats(range(max(chapter - 1, 0), chapter + 1))
            own = (beat for beat in beats if beat.end.chapter == chapter)
            self._beats = dict(enumerate(own, self._chapters.index(chapter)))
        return self._beats[number]

    def shots(self, number: int, beat: Beat) -> list[Shot]:
        if number in self._cut.unfilmed or not moves(self._film.options):
            return []
        if number - 1 in self._cut.unfilmed:
            # The last chapter's picture was never on show, so there is nothing to fade out.
            beat = Beat([s for s in beat.shots if s.frames[-1].chapter == beat.end.chapter])
        shots = beat.motion()
        if shots and (rest := self._spoken.get(number, 0) - length(shots)) > 0:
            shots.append(Shot([beat.end], rest))
        return shots

    def __call__(self, number: int) -> Path | None:
        shots, path = self.shots(number, self._beat(number)), self._folder / f"{number}.mp4"
        if shots:
            self._video.clip(
                Schedule([shots], self._film.clicked_fps, None), self._cut.encoding, path
            )
        if number not in self._spoken:
            return path if shots else None
        sound = ["-i", f"file:{path.with_suffix('.wav')}"]
        picture = ["-i", f"file:{path}", "-c:v", "copy"] if shots else []
        voiced = path.with_name(f"{number}-voiced.{'mp4' if shots else 'm4a'}")
        ffmpeg([*sound, *picture, *SPEECH, *(MP4 if shots else ())], voiced, self._name)
        return voiced
