"""A film is the same whoever draws it, and workers leave nothing behind."""

import os
import re
import signal
import subprocess
import sys
import textwrap
import time
import zipfile
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import imageio_ffmpeg
import numpy as np
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT

import stepdbscan as sd
from stepdbscan.export import mp4, workers
from stepdbscan.export.workers import count, processes
from stepdbscan.render.canvas import Canvas

TINY = {"size": (320, 180), "duration": 6, "fps": 10}
FORKS = [False, *[True] * (sys.platform == "linux")]


@contextmanager
def crew(number, forks=True):
    """So many workers for any job, and short segments. It yields the parts done in this process."""
    here, call = [], mp4.Segments.__call__

    def counted(job, part):
        here.append(part)
        return call(job, part)

    with (
        patch.object(workers, "worker_count", lambda *_: number),
        patch.object(processes, "can_fork", lambda: forks and sys.platform == "linux"),
        patch.object(mp4, "SEGMENT", 12),
        patch.object(mp4.Segments, "__call__", counted),
    ):
        yield here
    assert not psutil.Process().children()


def decoded(path):
    reader = imageio_ffmpeg.read_frames(path)
    width, height = next(reader)["size"]
    return np.array([np.frombuffer(each, np.uint8).reshape(height, width, 3) for each in reader])


@pytest.mark.parametrize("forks", FORKS)
def test_the_file_is_the_same_for_any_number_of_workers(forks):
    run = sd.load("no-bridge", **TINY, cue=[{"at": 3, "say": "Look."}])
    for number in 0, 3:
        with crew(number, forks) as here:
            run.save(f"{number}.mp4")
        assert bool(here) == (not number)
    assert Path("0.mp4").read_bytes() == Path("3.mp4").read_bytes()


@pytest.mark.parametrize("fps", [10, 29.97])
def test_joins_and_pauses_keep_every_frame_at_one_rate(fps):
    run = sd.load("first-steps", size=(320, 180), fps=fps, steps="1-1")
    with crew(2):
        run.save("a.mp4")
    true, seen = np.array(list(run.frames())), decoded("a.mp4")
    assert len(seen) == len(true)
    assert np.abs(seen.astype(int) - true).mean(axis=(1, 2, 3)).max() < 2
    repeats = (true[1:] == true[:-1]).all(axis=(1, 2, 3))
    assert (seen[1:] == seen[:-1]).all(axis=(1, 2, 3))[repeats].mean() > 0.9 > 0.2 < repeats.mean()
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "warning", "-err_detect", "explode"]
    listing = subprocess.run(
        [*command, "-i", "a.mp4", "-c", "copy", "-f", "framecrc", "-", "-f", "null", os.devnull],
        capture_output=True,
        text=True,
        check=True,
    )
    times = np.array(re.findall(r"(?m)^0, +(\d+), +(\d+), +(\d+),", listing.stdout), dtype=int)
    assert not listing.stderr and len(times) == len(true)
    assert {*np.diff(times[:, 1]), *times[:, 2]} == {times[0, 2]}


@settings(max_examples=30)
@given(st.sampled_from([0.3, 2, 7, 30]), st.sampled_from([None, 1, 9]), st.integers(1, 200))
def test_the_segments_hold_the_films_frames(fps, duration, size):
    film = sd.load("full-lesson", chapter="1-2", duration=duration)._made(True)
    schedule = film.schedule(fps, 30)
    parts = schedule.segments(size)
    assert [0, *(part.stop for part in parts)] == [*(part.start for part in parts), schedule.ticks]
    assert all(part.stop - part.start > 1 for part in parts[:-1])
    apart = (shown for start, stop, _ in parts for shown in schedule.between(start, stop))
    assert [f for f, n in apart for _ in range(n)] == [f for f, n in schedule for _ in range(n)]


@pytest.mark.slow
@pytest.mark.parametrize("forks", FORKS)
def test_a_lessons_film_deck_and_page_are_the_same_from_workers(forks):
    lesson = sd.load("full-lesson", chapter="7-8", size=(320, 180), fps=3)
    for number in 0, 2:
        with crew(number, forks) as here:
            lesson.save(f"{number}.mp4", f"{number}.pptx", f"{number}.html")
        assert bool(here) == (not number)
    for suffix in "mp4", "html":
        assert Path(f"0.{suffix}").read_bytes() == Path(f"2.{suffix}").read_bytes()
    decks = [zipfile.ZipFile(f"{number}.pptx").infolist() for number in (0, 2)]
    assert [each.CRC for each in decks[0]] == [each.CRC for each in decks[1]]


FILMS = {
    "hdbscan": lambda: sd.load("stable-branches"),
    "explainer": lambda: sd.load("moons").explain("k-distance"),
    "sweep": lambda: sd.load("moons").tune(),
    "diff": lambda: sd.load("moons").diff(eps=0.1),
    "classes": lambda: sd.load("first-steps", truth=[0, 1] * 7).compare(eps=1),
    "a student's": lambda: sd.load(
        "first-steps", algorithm=f"{ROOT}/tests/students/queued.py:right"
    ),
    "a function's metric": lambda: sd.load("arch", metric=lambda a, b: float(abs(a - b).sum())),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", FILMS)
def test_any_film_can_be_sent_to_a_fresh_python(name):
    film = FILMS[name]()
    for number in 0, 2:
        with crew(number, forks=False) as here:
            film.save(f"{number}.mp4", **TINY)
        assert bool(here) == (not number)
    assert Path("0.mp4").read_bytes() == Path("2.mp4").read_bytes()


SCRIPT = """
import multiprocessing, pathlib, threading, stepdbscan as sd
from stepdbscan.export import workers
from stepdbscan.extend import Family, Narrator
with open("runs.txt", "a") as log:
    log.write("once")
multiprocessing.set_start_method("spawn")
workers.worker_count = lambda *_: 2

class Words(Narrator):
    def opening(self):
        print("noise on standard output")
        return "Mine."
    def sentence(self, event):
        return "Next."

class Mine(Family):
    name, title, narrator, pseudocode, held = "mine", "Mine", Words, {"a": "join"}, HELD
    def events(self):
        yield from (sd.PointAssigned(point, 0, "a") for point in range(len(self.points)))

sd.load("first-steps", algorithm=Mine).save("a.mp4", size=(320, 180), duration=8)
"""


@pytest.mark.slow
@pytest.mark.parametrize("held", ["None", "threading.Lock()"])
def test_a_script_with_no_guard_and_its_own_algorithm_works_under_spawn(held):
    Path("script.py").write_text(SCRIPT.replace("HELD", held))
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, check=True)
    assert Path("runs.txt").read_text() == "once" and len(decoded("a.mp4")) == 240
    # A worker's output goes to standard error, and a job that holds a lock cannot be sent to one.
    assert ("noise" in done.stderr) == (held == "None")


@pytest.mark.skipif(sys.platform != "linux", reason="patches a forked worker")
@pytest.mark.parametrize("fault", ["dies", "refuses", "breaks"])
def test_a_workers_fault_is_the_callers_and_leaves_nothing(fault, monkeypatch):
    draw = Canvas.draw

    def failing(canvas, frame):
        if frame.moments[0].final:
            if fault == "dies":
                os.kill(os.getpid(), signal.SIGKILL)
            raise sd.InputError("Give --eps.") if fault == "refuses" else KeyError("theirs")
        return draw(canvas, frame)

    monkeypatch.setattr(Canvas, "draw", failing)
    Path("a.mp4").write_text("the last one")
    said = {
        "dies": "a process that was drawing it was killed",
        "refuses": "^Give eps",
        "breaks": "theirs",
    }
    with (
        crew(2),
        pytest.raises(KeyError if fault == "breaks" else sd.InputError, match=said[fault]),
    ):
        sd.load("no-bridge", **TINY).save("a.mp4")
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [
        ("a.mp4", "the last one")
    ]


def test_a_notice_from_several_workers_is_given_once(caplog):
    with crew(3):
        sd.load("no-bridge", **TINY, title="\U00010a00").save("a.mp4")
    assert len([record for record in caplog.records if "font" in record.getMessage()]) == 1


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_no_process_outlives_a_command_that_is_stopped(stop, method):
    script = f"""
        import multiprocessing, sys
        from stepdbscan import cli
        from stepdbscan.export import workers
        multiprocessing.set_start_method({method!r})
        workers.worker_count = lambda *_: 2
        sys.exit(cli.main(["render", "moons", "-o", "a.mp4"]))
    """
    command = psutil.Popen([sys.executable, "-c", textwrap.dedent(script)], stderr=subprocess.PIPE)
    while len(family := command.children(recursive=True)) < 2 or not list(Path().rglob("*.h264")):
        assert command.poll() is None
        time.sleep(0.02)
    command.send_signal(getattr(signal, stop))
    # The workers share its standard error, so this waits for them too.
    errors = command.communicate()[1]
    psutil.wait_procs(family, 10)
    assert not [p for p in family if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]
    if stop != "SIGKILL":
        assert errors == b"stepdbscan: Interrupted.\n" and not list(Path().iterdir())


def test_workers_are_few_enough_for_the_job_the_cores_and_the_memory(monkeypatch):
    monkeypatch.setattr(count, "usable_cores", lambda: 8)
    monkeypatch.setattr(count, "free_memory", lambda: 10**12)
    assert [count.worker_count(cost, 20, True) for cost in (90, 160, 5000)] == [0, 3, 8]
    monkeypatch.setattr(count, "free_memory", lambda: 10**8)
    assert count.worker_count(5000, 20, True) == 0
