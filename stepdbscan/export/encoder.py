"""Runs an encoder as a child process and feeds it frames, for both GIF and MP4.

The main thread draws each frame and copies out the patches that changed. A second thread converts
them and writes them to the encoder's pipe, and the encoder compresses on another core. Drawing
waits when too much is queued, so memory stays bounded however long the film is.
"""

import subprocess
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from stepdbscan.data.arrays import Ints
from stepdbscan.export.failures import failure
from stepdbscan.export.progress import playing
from stepdbscan.render.canvas import Canvas
from stepdbscan.render.geometry import Rect
from stepdbscan.settings.errors import InputError
from stepdbscan.story.shots import Schedule

PATCH_BYTES, MOST_WAITING = 40_000_000, 200
"""Drawing waits once this many bytes of patches, or this many frames, are queued."""
Patches = Sequence[tuple[Rect, Ints]]
Show = Callable[[IO[bytes], Patches, int], None]
"""Writes one frame to the encoder's pipe, given its changed pixels and how many ticks it lasts."""


def encode(
    command: Sequence[str],
    env: Mapping[str, str],
    show: Show,
    schedule: Schedule,
    canvas: Canvas,
    path: Path,
) -> None:
    waiting, held = deque[tuple[Future[None], int]](), 0
    # The encoder is ended before the feeder is waited for, which frees a write to its pipe.
    with ThreadPoolExecutor(1) as feeder, _running(command, env, path) as pipe:
        try:
            for frame, ticks in playing(schedule, path):
                patches = [(rect, canvas.packed[rect.area].copy()) for rect in canvas.draw(frame)]
                size = sum(packed.nbytes for _, packed in patches) + PATCH_BYTES // MOST_WAITING
                waiting.append((feeder.submit(show, pipe, patches, ticks), size))
                held += size
                while waiting and (waiting[0][0].done() or held > PATCH_BYTES):
                    showing, size = waiting.popleft()
                    showing.result()
                    held -= size
            for showing, _ in waiting:
                showing.result()
        finally:
            feeder.shutdown(wait=False, cancel_futures=True)


@contextmanager
def _running(command: Sequence[str], env: Mapping[str, str], path: Path) -> Iterator[IO[bytes]]:
    """The encoder's input pipe. The process always ends with the block; a failure raises."""
    with tempfile.TemporaryFile() as log:
        process, cut_short = _started(command, env, log), False
        assert process.stdin
        try:
            yield process.stdin
            process.stdin.close()
            process.wait()
        except OSError as error:
            # A broken pipe means that the encoder has failed, and its log says why.
            with suppress(subprocess.TimeoutExpired):
                process.wait(2)
            cut_short = isinstance(error, BrokenPipeError)
            if not (process.returncode or cut_short):
                raise
        finally:
            process.kill()
            with suppress(OSError):
                process.stdin.close()
            process.wait()
        log.seek(0)
        complaint = log.read().decode(errors="replace").strip()
    if process.returncode or complaint or cut_short:
        raise failure(path.name, process.returncode, complaint)


def _started(
    command: Sequence[str], env: Mapping[str, str], log: IO[bytes]
) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=log, stderr=log, pipesize=1 << 20, env=env
        )
    except OSError as error:
        raise InputError(
            f"Cannot start the encoder {command[0]!r}: {error.strerror}. "
            "Check that it is installed and may be run, or write another format."
        ) from None
