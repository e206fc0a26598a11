import errno
import os
import signal
import subprocess
from itertools import count
from pathlib import Path

import pytest

import stepdbscan as sd
from stepdbscan.export.failures import failure
from stepdbscan.render.canvas import Canvas

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


def refusal_of(name):
    with pytest.raises(sd.InputError) as refusal:
        sd.load("no-bridge", size=(320, 180), duration=5).save(name)
    assert not Path(name).exists()
    return str(refusal.value)


@pytest.mark.parametrize("stop", ["SIGKILL", "SIGTERM"])
def test_a_killed_encoder_is_not_blamed_on_the_disk(monkeypatch, stop):
    started, calls, popen, draw = [], count(), subprocess.Popen.__init__, Canvas.draw

    def starting(process, *arguments, **keywords):
        popen(process, *arguments, **keywords)
        started.append(process)

    def drawing(canvas, frame):
        if next(calls) == 20:
            started[-1].send_signal(getattr(signal, stop))
        return draw(canvas, frame)

    monkeypatch.setattr(subprocess.Popen, "__init__", starting)
    monkeypatch.setattr(Canvas, "draw", drawing)
    message = refusal_of("a.gif")
    assert "a.gif: the encoder was killed" in message
    assert ("memory" in message) == (stop == "SIGKILL")
    assert "space" not in message


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("#!/bin/sh\necho Unknown encoder >&2; exit 1", "failed with 'Unknown encoder'"),
        ("#!/bin/sh\nexit 0", "failed with exit status 0"),
        ("no program", "Cannot start the encoder"),
    ],
)
def test_an_encoder_that_fails_by_itself(monkeypatch, script, cause):
    Path("encoder").write_text(script)
    Path("encoder").chmod(0o755)
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(Path("encoder").resolve()))
    message = refusal_of("a.mp4")
    assert cause in message
    assert "space" not in message


@pytest.mark.parametrize(
    ("status", "log", "cause"),
    [
        (1, "write: No space left on device\nConversion failed", "Free some space"),
        (256 - errno.ENOSPC, "", "Free some space"),
        (1, "Traceback\nMemoryError", "ran out of memory"),
        (-signal.SIGSEGV, "", "crashed (SIGSEGV)"),
    ],
)
def test_the_status_and_the_log_give_the_cause(status, log, cause):
    assert cause in str(failure("a.mp4", status, log))


def test_an_encoder_that_is_stopped_as_it_opens_its_inputs_was_killed():
    log = "[in#1/ffmetadata @ 0x1] could not find codec parameters"
    assert "was killed" in str(failure("a.mp4", 1, log))
