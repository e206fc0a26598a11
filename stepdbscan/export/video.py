"""Drawing frames and compressing them with x264, and putting MP4 files together with ffmpeg.

x264 runs in this process, through PyAV. Sending whole frames down a pipe to ffmpeg took a quarter
of a film's time.
"""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

import av
import imageio_ffmpeg

from stepdbscan.export import h264
from stepdbscan.export.encoder import encode, repainted
from stepdbscan.export.failures import failure
from stepdbscan.export.yuv import YuvFrame
from stepdbscan.film.film import FULL_HD, Film
from stepdbscan.render.canvas import Canvas
from stepdbscan.render.geometry import Rect, Size
from stepdbscan.story.frames import Frame

TAGS = {
    "color_range": "tv",
    "colorspace": "bt709",
    "color_primaries": "bt709",
    "color_trc": "iec61966-2-1",
}
"""Players take untagged video for BT.601. The pixels are sRGB, and Safari shows them too light
under BT.709's own transfer tag."""
MP4 = ("-movflags", "+faststart", "-f", "mp4")
SPEECH = ("-c:a", "aac", "-aac_coder", "fast", "-b:a", "64k")
Frames = Iterable[tuple[Frame, int]]
"""Each with the number of ticks that it stays."""


def ffmpeg(arguments: Sequence[str], path: Path, name: str) -> None:
    """Make a file from other files. `name` is the output that an error speaks of."""
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", *arguments, f"file:{path}"]
    encode(command, os.environ, lambda *_: None, (), name)
    if not path.exists():
        raise failure(name, 0, "")


def rate_of(fps: float) -> Fraction:
    return Fraction(fps).limit_denominator(1001)


def cost_of(frames: float, size: Size) -> float:
    """Drawing so many different frames, in frames of 1080p. Some of the work ignores the size."""
    return frames * (0.3 + 0.7 * size[0] * size[1] / (FULL_HD[0] * FULL_HD[1]))


class Video:
    """Films the `crop` of any frames of one film. It has no pixels until it is first used."""

    def __init__(self, film: Film, size: Size, crop: Rect, fps: float) -> None:
        self._film, self._size, self._crop, self._rate = film.sized(size), size, crop, rate_of(fps)

    @cached_property
    def _canvas(self) -> Canvas:
        return self._film.canvas(self._size)

    @cached_property
    def _picture(self) -> YuvFrame:
        return YuvFrame((self._crop.width, self._crop.height))

    def segment(self, frames: Frames) -> bytes:
        """A bare H.264 stream, which can be joined to others end to end."""
        codec, packets, stays = av.CodecContext.create("libx264", "w"), [], list[int]()
        self._set_up(codec, h264.ENCODING)
        for is_new, ticks in self._drawn(frames):
            if is_new:
                packets += codec.encode(self._frame(len(stays)))
                stays.append(0)
            stays[-1] += ticks
        stream = b"".join(map(bytes, [*packets, *codec.encode(None)]))
        return h264.with_repeats(stream, stays, (self._crop.width, self._crop.height))

    def clip(self, frames: Frames, encoding: Mapping[str, str], path: Path) -> None:
        """A silent MP4. `encoding` has x264's options."""
        with av.open(f"file:{path}", "w", "mp4", {"movflags": "+faststart"}) as file:
            stream = file.add_stream("libx264", self._rate)
            self._set_up(stream.codec_context, encoding)
            every_tick = (None for _, ticks in self._drawn(frames) for _ in range(ticks))
            for tick, _ in enumerate(every_tick):
                file.mux(stream.encode(self._frame(tick)))
            file.mux(stream.encode(None))

    def _set_up(self, codec: Any, encoding: Mapping[str, str]) -> None:
        codec.width, codec.height, codec.pix_fmt = self._crop.width, self._crop.height, "yuv420p"
        codec.framerate, codec.time_base = self._rate, 1 / self._rate
        # On one thread x264 gives the same frames on any machine.
        codec.thread_count, codec.options = 1, {**TAGS, **encoding}

    def _drawn(self, frames: Frames) -> Iterator[tuple[bool, int]]:
        """Bring the picture to each frame, and say whether it has changed and how long it stays."""
        corner = -self._crop.left, -self._crop.top
        for rects, ticks in repainted(frames, self._canvas, self._crop):
            for rect in rects:
                self._picture.update(self._canvas.packed[rect.area], rect.moved(*corner))
            yield bool(rects), ticks

    def _frame(self, tick: int) -> av.VideoFrame:
        planes: Any = self._picture.data.reshape(-1, self._crop.width)
        frame = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
        frame.pts = tick
        return frame
