import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from support import SMALL, scatter

import stepdbscan as sd
from stepdbscan.render.canvas import Canvas

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")
COMMAND = [sys.executable, "-m", "stepdbscan", "render"]


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize("name", ["a.gif", "a.mp4", "a.html", "a.pdf", "a.pptx", "a%d.png"])
@pytest.mark.parametrize("fault", [KeyboardInterrupt, RuntimeError, PermissionError])
def test_a_failure_midway_leaves_the_earlier_file(monkeypatch, name, fault):
    Path(name.replace("%d", "1")).write_bytes(b"earlier")
    before, items, calls = folder(), Canvas.items, iter(range(99))

    def failing(canvas, frame):
        if next(calls) == 3:
            raise fault
        return items(canvas, frame)

    monkeypatch.setattr(Canvas, "items", failing)
    with pytest.raises(sd.InputError if fault is PermissionError else fault):
        sd.load("no-bridge", size=SMALL).save(name)
    assert folder() == before


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_ctrl_c_leaves_no_draft_and_no_ffmpeg(name):
    stop = signal.Signals[name]
    Path("a.mp4").write_bytes(b"earlier")
    command = [*COMMAND, "smiley", "--duration", "900", "-o", "a.mp4"]
    # A test run in the background of a shell inherits ignored signals, and would render it all.
    heed = partial(signal.signal, stop, signal.SIG_DFL)
    process = subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=heed
    )
    while process.poll() is None and not list(Path().glob(".*/*/*.h264")):
        time.sleep(0.02)
    process.send_signal(stop)
    assert (process.communicate()[1], process.returncode) == ("stepdbscan: Interrupted.\n", 130)
    assert folder() == {"a.mp4": b"earlier"}
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)


@posix
@pytest.mark.parametrize("name", ["a.gif", "a.mp4", "a.pdf"])
def test_a_full_disk(name):
    Path(name).write_bytes(b"earlier")
    limited = [
        "sh",
        "-c",
        'ulimit -f 60; exec "$@"',
        "sh",
        *COMMAND,
        "smiley",
        "--size",
        "640x360",
        *(["--steps", "1-4"] if name == "a.pdf" else []),
        "-o",
        name,
    ]
    done = subprocess.run(
        limited, capture_output=True, text=True, env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    )
    assert done.returncode == 2
    assert "space" in done.stderr
    assert "Traceback" not in done.stderr
    assert folder() == {name: b"earlier"}


def test_an_output_never_replaces_an_input(cli):
    Path("a.csv").write_text("x,y\n0,0\n1,1\n")
    Path("a.svg").write_text("0 0\n1 1\n")
    Path("a.toml").write_text('file = "a.svg"\neps = 1')
    os.link("a.csv", "b.csv")
    before = folder()
    for command in (
        "labels a.csv -o ./a.csv",
        "labels a.csv -o b.csv",
        "render a.toml -o ok.png -o a.svg",
    ):
        assert "is an input" in cli(*command.split(), "--eps", 1, status=2).err
    assert folder() == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o ok.png -o a.avi", "End the name in"),
        ("-o m-%d.png -o m-1.png", "both name m-1.png"),
        ("-o m%d.png -o ./m1%d.png", "both name m11.png"),
        (f"-o ok.png -o {'a' * 300}.png", "name too long. Give a shorter name"),
        ("--size 9000x9000", "4096x4096"),
        ("--fps 60", "at most 50"),
        ("--duration 30000 -o a.mp4", "Too many frames"),
        ("--pace flipbook --fps 5 --duration 5", "not both"),
        ("--step event -o a.pdf", "Too many pages"),
    ],
)
def test_what_cannot_be_written_is_refused_with_nothing_left(cli, options, message):
    assert message in cli("render", "gaussians", *options.split(), status=2).err
    assert not [path for path in Path().rglob("*") if path.is_file()]


def test_too_many_points_to_draw(cli):
    np.save("a.npy", scatter(250_001))
    assert "points to draw" in cli("render", "a.npy", "--eps", 0.001, status=2).err


def test_a_file_in_place_of_a_folder(cli):
    Path("a").write_text("")
    assert "part of the path is a file" in cli("render", "moons", "-o", "a/b.png", status=2).err


def test_numbered_frames_are_never_mixed_and_only_our_own_are_removed(cli):
    def render(scene, steps, status=0):
        options = "--size", "320x180", "--steps", steps, "-o", "m-%03d.png"
        return cli("render", scene, *options, status=status)

    render("moons", "1-6")
    Path("m-5.png").write_bytes(b"not of this pattern")
    render("smiley", "1-3")
    assert sorted(folder()) == ["m-001.png", "m-002.png", "m-003.png", "m-5.png"]
    Path("m-009.png").write_bytes(Path("m-001.png").read_bytes())
    before = folder()
    assert "m-009.png would be left" in render("moons", "1-2", status=2).err
    assert folder() == before
