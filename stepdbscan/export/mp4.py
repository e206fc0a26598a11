"""H.264 in MP4. The film is cut into segments, which are drawn apart and joined as they are."""

import math
import re
import shutil
import tempfile
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from stepdbscan.export.soundtrack import narrated, write_soundtrack
from stepdbscan.export.video import MP4, SPEECH, Video, cost_of, ffmpeg, rate_of
from stepdbscan.export.voice import Voice
from stepdbscan.export.workers import sharing
from stepdbscan.film.film import FULL_HD, VIDEO_FPS, Film, planned_fps
from stepdbscan.render.fonts import printable
from stepdbscan.render.geometry import Rect, Size
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import Options
from stepdbscan.story.shots import Schedule, Segment

FPS, MOST_FPS = VIDEO_FPS, 120
LEVEL_BLOCKS, LEVEL_BLOCK_RATE = 36_864, 983_040
"""The limits of H.264 level 5.1, in blocks of 16x16 pixels a frame and a second."""
SEGMENT = 100
"""About so many different frames make a segment. Each begins with a key frame, and they are the
same for any number of workers, so that the film is too."""


def check_timing(options: Options) -> float:
    """Refuse timing options that conflict, and return the frames a second."""
    if options.voice and options.pace == "flipbook":
        raise InputError("A flipbook does not wait for a voice. Leave out --voice or --pace.")
    return planned_fps(options, FPS, MOST_FPS)


def check(options: Options) -> None:
    """Refuse options that an MP4 cannot meet, before anything is drawn."""
    fps = check_timing(options)
    # The rate of a flipbook with a duration is known only once its steps are counted.
    _require_level(
        even_size(options), 1 if options.pace == "flipbook" and options.duration else fps
    )


def even_size(options: Options) -> Size:
    """The size, rounded up to the even sides that yuv420p needs."""
    width, height = (side + side % 2 for side in options.size or FULL_HD)
    return width, height


def schedule_of(film: Film) -> Schedule:
    """The MP4's timing, which caption files and `frames()` share. It waits for any voice."""
    check_timing(film.options)
    schedule = film.schedule(FPS, MOST_FPS)
    if film.options.voice:
        return narrated(film, schedule, Voice(film.options.voice, film.words.language))
    return schedule


def _require_level(size: Size, fps: float) -> None:
    blocks = math.prod(-(-side // 16) for side in size)
    if blocks > LEVEL_BLOCKS or blocks * fps > LEVEL_BLOCK_RATE:
        raise InputError(
            f"Common decoders stop at H.264 level 5.1, and {size[0]}x{size[1]} at {fps:.4g} frames "
            "a second is past it. Lower --size or --fps: 3840x2160 at 30 is within it."
        )


@dataclass(frozen=True)
class Segments:
    """The job of drawing a film's segments, each into a file of its own in `folder`."""

    video: Video
    schedule: Schedule
    parts: list[Segment]
    folder: Path

    @classmethod
    def of(cls, film: Film, schedule: Schedule, folder: Path) -> "Segments":
        size = even_size(film.options)
        video = Video(film, size, Rect(0, 0, *size), schedule.fps)
        *parts, last = schedule.segments(SEGMENT)
        if parts:
            # Small parts at the end let the workers finish together.
            return cls(video, schedule, [*parts, *_tapered(last)], folder)
        return cls(video, schedule, [last], folder)

    def __call__(self, number: int) -> Path:
        start, stop, _ = self.parts[number]
        path = self.folder / f"{number}.h264"
        path.write_bytes(self.video.segment(self.schedule.between(start, stop)))
        return path


def _tapered(part: Segment) -> list[Segment]:
    """A segment as a half and two quarters."""
    start, stop, changes = part
    if min(changes, stop - start) < 8:
        return [part]
    edges = [start, (start + stop) // 2, (start + 3 * stop) // 4, stop]
    return [
        Segment(a, b, changes * share)
        for (a, b), share in zip(pairwise(edges), (0.5, 0.25, 0.25), strict=True)
    ]


def write(film: Film, path: Path) -> None:
    size, schedule = even_size(film.options), schedule_of(film)
    _require_level(size, schedule.fps)
    # The segments are as large as the film, so they go on the disk that it goes on.
    with tempfile.TemporaryDirectory(dir=path.parent) as name:
        job = Segments.of(film, schedule, folder := Path(name))
        with sharing(job, [cost_of(part.changes, size) for part in job.parts], path.name) as wait:
            others = _other_inputs(film, schedule, folder, path.name)
            whole = _joined(wait(), folder / "whole.h264")
        rate = rate_of(schedule.fps)
        times = f"setts=ts=N:duration=1:time_base={rate.denominator}/{rate.numerator}"
        source = ["-f", "h264", "-r", str(rate), "-i", f"file:{whole}"]
        ffmpeg([*source, *others, "-c", "copy", "-bsf:v", times, *MP4], path, path.name)


def _joined(segments: list[Path], path: Path) -> Path:
    with path.open("wb") as whole:
        for segment in segments:
            with segment.open("rb") as part:
                shutil.copyfileobj(part, whole)
            segment.unlink()
    return path


def _metadata(film: Film, schedule: Schedule) -> str:
    """The title and the chapters, in ffmpeg's own format."""

    def title(text: str) -> str:
        return (
            "title="
            + re.sub(r"[=;#\\]", r"\\\g<0>", printable(text)[:200])
            + " " * text.endswith("\\")
        )

    lines, times = (
        [";FFMETADATA1", title(film.title)],
        [round(1000 * t / schedule.fps) for t in schedule.starts],
    )
    for name, (start, end) in zip(film.contents, pairwise(times), strict=False):
        lines += ["[CHAPTER]", "TIMEBASE=1/1000", f"START={start}", f"END={end}", title(name)]
    return "\n".join(lines) + "\n"


def _other_inputs(film: Film, schedule: Schedule, folder: Path, name: str) -> list[str]:
    """ffmpeg's arguments for the chapters and the soundtrack, which are written in `folder`."""
    marks, sound = folder / "marks.txt", folder / "sound.m4a"
    marks.write_text(_metadata(film, schedule), "utf-8")
    inputs = ["-f", "ffmetadata", "-i", f"file:{marks}"]
    if film.options.voice:
        voice = Voice(film.options.voice, film.words.language)
        write_soundtrack(schedule, voice, wav := sound.with_suffix(".wav"))
        ffmpeg(["-i", f"file:{wav}", *SPEECH], sound, name)
        inputs += ["-i", f"file:{sound}"]
    return [*inputs, "-map_metadata", "1"]
