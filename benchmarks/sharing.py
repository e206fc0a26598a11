"""How films are shared among workers: python sharing.py [A CHECKOUT TO COMPARE WITH] [SCENES].

Each segment is also timed alone, from a cold start wherever a worker would have one. That gives an
estimate for more cores than this machine has. It takes no account of their sharing the memory.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from measure import heading, row

import stepdbscan as sd
from stepdbscan.export import mp4

CORES = 8
SERIAL = """
import resource, sys
from stepdbscan.cli import start
start()
print(sum(resource.getrusage(resource.RUSAGE_SELF)[:2]))
"""


def command(scene, output, checkout=None):
    """The seconds on the clock, the CPU seconds in all, and those of the main process."""
    env = os.environ | ({"PYTHONPATH": checkout} if checkout else {})
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    words = [sys.executable, "-P", "-c", SERIAL, "render", scene, "-o", output]
    done = subprocess.run(words, env=env, capture_output=True, text=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - start, sum(after[:2]) - sum(before[:2]), float(done.stdout)


def on_more_cores(scene, folder):
    """The seconds for which the busiest of `CORES` workers would draw."""
    film = sd.load(scene)._made(True)
    schedule, times = mp4.schedule_of(film), []
    count = len(mp4.Segments.of(film, schedule, folder).parts)
    for run in np.array_split(np.arange(count), CORES):
        job = mp4.Segments.of(film, schedule, folder)
        for part in run.tolist():
            start = time.perf_counter()
            job(part)
            times.append(time.perf_counter() - start)
    busy = np.zeros(CORES)
    for taken in times:
        busy[busy.argmin()] += taken
    return busy.max()


def join_seconds(film):
    start = time.perf_counter()
    mp4.ffmpeg(["-i", film, "-c", "copy", *mp4.MP4], film.with_name("copy.mp4"), "copy")
    film.with_name("copy.mp4").unlink()
    return time.perf_counter() - start


arguments = sys.argv[1:]
other = arguments.pop(0) if arguments and Path(arguments[0]).is_dir() else None
heading(
    "Film",
    "MP4",
    "As fast as the checkout",
    "Not shared",
    f"{CORES} cores, estimated",
    "Deck",
    "Page",
)
with tempfile.TemporaryDirectory() as name:
    for scene in arguments or ("moons", "first-steps", "full-lesson"):
        film = Path(name, "a.mp4")
        wall, cpu, main = command(scene, film)
        alone = main + join_seconds(film)
        against = f"{command(scene, film, other)[0] / wall:.2f}x" if other else ""
        estimate = alone + on_more_cores(scene, Path(name))
        deck = command(scene, film.with_suffix(".pptx"))[0] / wall
        page = command(scene, film.with_suffix(".html"))[0] / wall if "lesson" in scene else None
        row(
            scene,
            f"{wall:.1f} s",
            against,
            f"{alone / cpu:.0%}",
            f"{estimate:.1f} s",
            f"{deck:.2f}",
            f"{page:.2f}" if page else "",
        )
