"""Runs an encoder as a child process, and feeds it any frames.

The main thread draws each frame and copies out the patches that changed. A second thread converts
them and writes them to the encoder's pipe, and the encoder compresses on another core. Drawing
waits when too much is queued, so memory stays bounded however long the film is.
"""

import os
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import IO

from stepdbscan.data.arrays import Ints
from stepdbscan.export.failures import failure
from stepdbscan.export.safely import is_closed_pipe
from stepdbscan.render.canvas import Canvas
from stepdbscan.render.geometry import Rect
from stepdbscan.settings.catalogue import PACKAGE
from stepdbscan.settings.errors import InputError
from stepdbscan.story.frames import Frame

PATCH_BYTES, MOST_WAITING = 40_000_000, 200
"""Drawing waits once this many bytes of patches, or this many frames, are queued."""
Patches = Sequence[tuple[Rect, Ints]]
Show = Callable[[IO[bytes], Patches, int], None]
"""Writes one frame to the encoder's pipe, given its changed pixels and how many ticks it lasts."""


def python_command(module: str) -> tuple[list[str], dict[str, str]]:
    """The command that runs one of our modules in a fresh Python, and its environment."""
    paths = os.pathsep.join([*filter(None, sys.path), str(PACKAGE.parent)])
    return [sys.executable, "-PWignore", "-m", module], os.environ | {"PYTHONPATH": paths}


def repainted(
    frames: Iterable[tuple[Frame, int]], canvas: Canvas, crop: Rect
) -> Iterator[tuple[list[Rect], int]]:
    """Draw each frame, and give what changed within `crop`. Of the first, that is all of it."""
    for number, (frame, ticks) in enumerate(frames):
        changed = canvas.draw(frame)
        yield (
            [rect.cut(crop) for rect in changed if rect.meets([crop])] if number else [crop],
            ticks,
        )


def encode(
    command: Sequence[str],
    env: Mapping[str, str],
    show: Show,
    frames: Iterable[tuple[Patches, int]],
    name: str,
) -> None:
    """`name` is what an error calls the output."""
    waiting, held = deque[tuple[Future[None], int]](), 0
    # The encoder is ended before the feeder is waited for, which frees a write to its pipe.
    with ThreadPoolExecutor(1) as feeder, _running(command, env, name) as pipe:
        try:
            for patches, ticks in frames:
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
def _running(command: Sequence[str], env: Mapping[str, str], name: str) -> Iterator[IO[bytes]]:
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
            cut_short = is_closed_pipe(error)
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
        raise failure(name, process.returncode, complaint)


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
