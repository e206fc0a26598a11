"""Each beat's motion as a short MP4, which a deck or a lesson's page plays at a click."""

from dataclasses import dataclass
from pathlib import Path

from stepdbscan.export import mp4
from stepdbscan.export.progress import counting
from stepdbscan.film.film import Film
from stepdbscan.render.geometry import Rect, Size
from stepdbscan.story.shots import Schedule


@dataclass(frozen=True)
class Cut:
    """How the clips of one output are framed and compressed."""

    size: Size
    """The size at which frames are drawn."""
    crop: Rect
    """The part of each frame that a clip shows. Its corners are even."""
    encoding: str = mp4.QUICK
    """ffmpeg's arguments for x264."""


def write_clips(film: Film, cut: Cut, folder: Path, name: str) -> list[Path | None]:
    """A file in `folder` for each of the film's pages, or None where nothing moves into the page.

    `name` is that of the output, for the progress bar and for errors.
    """
    canvas, clips = film.sized(cut.size).canvas(cut.size), list[Path | None]()
    with counting(name, " beats", len(film.pages())) as count:
        for number, beat in enumerate(film.beats()):
            shots = beat.motion() if film.options.motion == "full" else []
            clips.append(folder / f"{number}.mp4" if shots else None)
            if path := clips[-1]:
                schedule = Schedule([shots], film.clicked_fps, None)
                mp4.write_part(schedule, canvas, cut.crop, cut.encoding, path, name)
            count()
    return clips
