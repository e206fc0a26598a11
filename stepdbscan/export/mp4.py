"""H.264 in MP4, streamed to the ffmpeg that imageio ships."""

import math
import os
import re
import struct
import tempfile
from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import IO

import imageio_ffmpeg

from stepdbscan.export.encoder import Patches, changes, encode
from stepdbscan.export.progress import playing
from stepdbscan.export.soundtrack import narrated, write_soundtrack
from stepdbscan.export.voice import Voice
from stepdbscan.export.yuv import YuvFrame
from stepdbscan.film.film import FULL_HD, VIDEO_FPS, Film, planned_fps
from stepdbscan.render.canvas import Canvas
from stepdbscan.render.fonts import printable
from stepdbscan.render.geometry import Rect, Size
from stepdbscan.settings.cores import usable_cores
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import Options
from stepdbscan.story.frames import Frame
from stepdbscan.story.shots import Schedule

FPS, MOST_FPS = VIDEO_FPS, 120
LEVEL_BLOCKS, LEVEL_BLOCK_RATE = 36_864, 983_040
"""The limits of H.264 level 5.1, in blocks of 16x16 pixels a frame and a second."""
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(1 << 25), "MALLOC_TRIM_THRESHOLD_": str(1 << 28)}
"""Without these, glibc maps fresh pages for every frame that ffmpeg reads."""
TAGS = "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1"
"""Players take untagged video for BT.601, and ffmpeg takes its tags from this filter. The pixels
are sRGB, and Safari shows them too light under BT.709's own transfer tag."""
QUICK = "-preset ultrafast -qp 22 -x264-params 8x8dct=1"
"""Most of a frame stands still, so motion search and rate control cost time and save little."""
SPEECH = "-c:a aac -aac_coder fast -b:a 64k"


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


def write(film: Film, path: Path) -> None:
    size, schedule = even_size(film.options), schedule_of(film)
    _require_level(size, schedule.fps)
    canvas = film.sized(size).canvas(FULL_HD)
    with tempfile.TemporaryDirectory() as folder:
        others = _other_inputs(film, schedule, Path(folder))
        frames = playing(schedule, path)
        _encode(
            frames, schedule, canvas, Rect(0, 0, *size), [*others, *QUICK.split()], path, path.name
        )


def write_part(
    schedule: Schedule, canvas: Canvas, crop: Rect, arguments: list[str], path: Path, name: str
) -> None:
    """The `crop` of some frames. `name` is the output that it is a part of."""
    _encode(schedule, schedule, canvas, crop, arguments, path, name)


def sound_input(wav: Path) -> list[str]:
    """ffmpeg's arguments to take a soundtrack. They go after those of its other inputs."""
    return ["-i", f"file:{wav}", *SPEECH.split()]


def write_sound(wav: Path, path: Path, name: str) -> None:
    """A soundtrack with no picture."""
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", *sound_input(wav), f"file:{path}"]
    encode(command, os.environ, lambda *_: None, (), name)


def _encode(
    frames: Iterable[tuple[Frame, int]],
    schedule: Schedule,
    canvas: Canvas,
    crop: Rect,
    arguments: list[str],
    path: Path,
    name: str,
) -> None:
    show = _Stream((crop.width, crop.height), schedule).show
    command = _command(schedule, arguments, path)
    encode(command, KEEP_MEMORY | os.environ, show, changes(frames, canvas, crop), name)


class _Stream:
    """Raw frames in an IVF container, whose time stamps let ffmpeg repeat a pause by itself."""

    def __init__(self, size: Size, schedule: Schedule) -> None:
        self._picture, self._ticks, self._done = YuvFrame(size), schedule.ticks, 0
        rate = _rate(schedule).as_integer_ratio()
        self._header = struct.pack(
            "<4sHH4sHHIIII", b"DKIF", 0, 32, b"I420", *size, *rate, schedule.ticks, 0
        )

    def show(self, pipe: IO[bytes], patches: Patches, ticks: int) -> None:
        if not self._done:
            pipe.write(self._header)
        for rect, packed in patches:
            self._picture.update(packed, rect)
        if patches:
            self._write(pipe, self._done)
        self._done += ticks
        if self._done == self._ticks:
            # The last frame is written again at the end, or ffmpeg would cut its pause short.
            self._write(pipe, self._done)

    def _write(self, pipe: IO[bytes], tick: int) -> None:
        pipe.write(struct.pack("<IQ", self._picture.data.size, tick))
        pipe.write(self._picture.data.data)


def _rate(schedule: Schedule) -> Fraction:
    return Fraction(schedule.fps).limit_denominator(1001)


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


def _other_inputs(film: Film, schedule: Schedule, folder: Path) -> list[str]:
    """ffmpeg's arguments for the chapters and the soundtrack, which are written in `folder`."""
    marks, sound = folder / "marks.txt", folder / "sound.wav"
    marks.write_text(_metadata(film, schedule), "utf-8")
    inputs = ["-f", "ffmetadata", "-i", f"file:{marks}"]
    if film.options.voice:
        write_soundtrack(schedule, Voice(film.options.voice, film.words.language), sound)
        inputs += sound_input(sound)
    return [*inputs, "-map_metadata", "1"]


def _command(schedule: Schedule, arguments: list[str], path: Path) -> list[str]:
    """imageio's own writer pads 1080 rows to 1088 and hides ffmpeg's exit status."""
    source = "-v error -probesize 32 -fpsprobesize 0 -threads 1 -filter_threads 1 -f ivf -i -"
    # One core is busy drawing.
    threads = min(max(usable_cores() - 1, 1), 8)
    video = (
        f"-vf fps={_rate(schedule)},trim=end_frame={schedule.ticks},{TAGS} -c:v libx264 "
        f"-pix_fmt yuv420p -threads {threads} -movflags +faststart -f mp4"
    )
    ffmpeg = imageio_ffmpeg.get_ffmpeg_exe()
    return [ffmpeg, *source.split(), *arguments, *video.split(), f"file:{path}"]
