"""H.264 in MP4, streamed to the ffmpeg that imageio ships."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import IO

import imageio_ffmpeg

from stepdbscan.errors import InputError
from stepdbscan.render.geometry import Size
from stepdbscan.show import FULL_HD, Show
from stepdbscan.story.shots import Reel
from stepdbscan.writers.progress import playing
from stepdbscan.writers.yuv import YuvFrame

FPS, MOST_FPS = 30, 120
ENCODING = (
    # Players take untagged video for BT.601, and ffmpeg takes its tags from this filter.
    "-vf setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709 "
    "-c:v libx264 -preset ultrafast -crf 20 -x264-params cabac=1:deblock=0,0:scenecut=0 "
    "-pix_fmt yuv420p -movflags +faststart -f mp4"
)


def reel_of(show: Show) -> Reel:
    return show.reel(FPS, MOST_FPS)


def write(show: Show, path: Path) -> None:
    # yuv420p needs even sides.
    width, height = (side + side % 2 for side in show.options.size or FULL_HD)
    reel = reel_of(show)
    stage = replace(show, options=replace(show.options, size=(width, height))).stage(FULL_HD)
    picture = YuvFrame(stage.size)
    with _encoder(path, stage.size, reel.fps) as pipe:
        for frame, ticks in playing(reel, path):
            for rect in stage.draw(frame):
                picture.update(stage.image(rect), rect)
            for _ in range(ticks):
                pipe.write(picture.data.data)


@contextmanager
def _encoder(path: Path, size: Size, fps: float) -> Iterator[IO[bytes]]:
    """imageio's own writer pads 1080 rows to 1088 and hides ffmpeg's exit status."""
    rate = Fraction(fps).limit_denominator(1001)
    source = f"-v error -f rawvideo -pix_fmt yuv420p -s {size[0]}x{size[1]} -r {rate} -i -"
    command = [imageio_ffmpeg.get_ffmpeg_exe(), *source.split(), *ENCODING.split(), f"file:{path}"]
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log)
        assert process.stdin
        try:
            # A broken pipe means that ffmpeg has failed, and its log says why.
            with suppress(OSError):
                yield process.stdin
                process.stdin.close()
            process.wait()
        finally:
            process.kill()
            with suppress(OSError):
                process.stdin.close()
            process.wait()
        log.seek(0)
        complaint = log.read().decode(errors="replace").strip().splitlines()
    if process.returncode or complaint:
        cause = complaint[-1] if complaint else f"exit status {process.returncode}"
        raise InputError(f"ffmpeg could not write {path.name}: {cause}. Check the free disk space.")
