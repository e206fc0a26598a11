"""The product against its baselines, in one run.

Usage: python benchmarks/headline.py [films] [smooth] [memory] [engine] [awkward] [notebook] [pairs]
"""

import os
import statistics
import subprocess
import sys
import tempfile
from collections import deque
from functools import partial
from pathlib import Path

import imageio_ffmpeg
import numpy as np
from measure import baseline, heading, moons, product, row, seconds
from PIL import Image
from sklearn.cluster import DBSCAN

import stepdbscan as sd

HD, FULL_HD = (1280, 720), (1920, 1080)
FLIPBOOK = ("--step", "point", "--pace", "flipbook")


def stored(folder, n):
    points, eps = moons(n)
    np.save(folder / f"{n}.npy", points)
    return folder / f"{n}.npy", eps


def frame_count(path):
    if path.suffix == ".gif":
        return Image.open(path).n_frames
    return imageio_ffmpeg.count_frames_and_secs(path)[0]


def films(folder):
    for n, suffix, size, sample in (
        (1000, "gif", HD, 0),
        (1000, "mp4", FULL_HD, 0),
        (10_000, "mp4", FULL_HD, 200),
    ):
        (source, eps), film = stored(folder, n), folder / f"film.{suffix}"
        theirs = baseline(source, eps, 5, film, size, sample)
        # A sampled baseline is not charged for its start.
        slow = frame_count(film) / (float(theirs.output) if sample else theirs.seconds)
        runs = [product("render", source, "--eps", eps, *FLIPBOOK, "-o", film) for _ in range(3)]
        fast = frame_count(film) / statistics.median(run.seconds for run in runs)
        work = f"{n:,} points, {suffix.upper()}, {size[0]}x{size[1]}"
        row(work, f"{fast:.0f} frames/s", f"{slow:.1f} frames/s", f"{fast / slow:.1f}x the rate")


def smooth(folder):
    """MANIM_PYTHON names a Python that has manim."""
    for n in (300, 1000) if (python := os.environ.get("MANIM_PYTHON")) else ():
        (source, eps), film = stored(folder, n), folder / "film.mp4"
        scene = [python, Path(__file__).with_name("manim_scene.py"), source, str(eps)]
        theirs = float(subprocess.run(scene, capture_output=True, check=True).stdout.split()[-1])
        runs = [product("render", source, "--eps", eps, "-o", film).seconds for _ in range(3)]
        ours = statistics.median(runs) / (frame_count(film) / 30)
        work = f"A second of smooth 1080p film, {n:,} points"
        row(work, f"{ours:.3f} s", f"{theirs:.2f} s, manim", f"{theirs / ours:.1f}x faster")


def memory(folder):
    source, eps = stored(folder, 10_000)
    for suffix in "gif", "mp4":
        command = ("render", source, "--eps", eps, *FLIPBOOK, "-o", folder / f"film.{suffix}")
        short, long = (
            product(*command, "--steps", f"1-{last}").megabytes for last in (1000, 10_000)
        )
        row(
            f"Peak memory, {suffix.upper()} of 10,000 frames",
            f"{long:.0f} MB",
            f"{short:.0f} MB for 1,000 of them",
            f"{long / short:.2f}x",
        )
    product("render", "ring-and-arcs", "-o", film := folder / "ring.gif")
    row(
        "`ring-and-arcs`, default GIF",
        f"{film.stat().st_size / 1e6:.1f} MB, {frame_count(film)} frames",
        "",
        "",
    )


def against(work, ours, theirs, name):
    row(work, f"{ours:.3g} s", f"{theirs:.3g} s, {name}", f"{ours / theirs:.2f}x the time")


def engine(folder):
    for n in 100_000, 1_000_000:
        points, eps = moons(n)
        calls = {
            "Draining `sd.dbscan`": lambda x=points, e=eps: deque(sd.dbscan(x, e, 5), 0),
            "`str(run.borders())`": lambda x=points, e=eps: str(sd.trace(x, e, 5).borders()),
            "`str(run.tune())`": lambda x=points, e=eps: str(sd.trace(x, e, 5).tune()),
        }
        fit = seconds(lambda x=points, e=eps: DBSCAN(eps=e, min_samples=5).fit(x))
        for work, call in calls.items():
            against(f"{work}, {n:,} points", seconds(call), fit, "scikit-learn's `fit`")
    np.savetxt(table := folder / "points.csv", points, "%.6f", ",", header="x,y", comments="")
    loadtxt = seconds(lambda: np.loadtxt(table, delimiter=",", skiprows=1), 5)
    against(
        "`sd.load`, a million rows of CSV",
        seconds(lambda: sd.load(table, eps=eps), 5),
        loadtxt,
        "`numpy.loadtxt`",
    )


def awkward(folder):
    points, eps = moons(100_000)
    fit = seconds(lambda: DBSCAN(eps=eps, min_samples=5).fit(points))
    graph = seconds(lambda: deque(sd.dbscan(points, eps, 5, algorithm="graph"), 0))
    against("All `graph` events, 100,000 points", graph, fit, "scikit-learn's `fit`")
    few = np.random.default_rng(0).integers(3, size=(100_000, 2))
    tuned = seconds(lambda: str(sd.trace(few, 1).tune()))
    against("`tune`, 100,000 rows of 9 values", tuned, fit, "a `fit` of ordinary data")
    (points, _), weights = moons(30_000), np.random.default_rng(0).integers(1, 4, 30_000)
    plain, weighted = (
        seconds(lambda w=w: sd.trace(points, 2, 5, weight=w).labels) for w in (None, weights)
    )
    against("Weights, 30,000 points, eps over most of them", weighted, plain, "unweighted")
    source, eps = stored(folder, 5000)
    euclidean, cosine = (
        statistics.median(
            product("render", source, *more, "-o", folder / "film.gif").seconds for _ in range(3)
        )
        for more in (("--eps", eps), ("--eps", 1.3e-6, "--metric", "cosine"))
    )
    against("A cosine GIF, 5,000 points", cosine, euclidean, "Euclidean")


def notebook(folder):
    np.save(source := folder / "ring.npy", sd.load("ring-and-arcs").points)
    theirs, big = (
        baseline(source, 3, 4, page := folder / "page.html", HD),
        page.stat().st_size / 1e6,
    )
    ours = statistics.median(
        product("render", "ring-and-arcs", "--step", "point", "-o", page).seconds for _ in range(3)
    )
    small = page.stat().st_size / 1e6
    row(
        "`ring-and-arcs` as HTML, time",
        f"{ours:.2f} s",
        f"{theirs.seconds:.1f} s, `to_jshtml`",
        f"{theirs.seconds / ours:.1f}x faster",
    )
    row(
        "`ring-and-arcs` as HTML, size",
        f"{small:.2f} MB",
        f"{big:.1f} MB",
        f"{big / small:.1f}x smaller",
    )
    for n in 1000, 10_000:
        source, eps = stored(folder, n)
        frame = float(baseline(source, eps, 5, page, HD, 50).output) / 50
        stepper = sd.load(source, eps=eps).stepper()
        for work, taken in stepper_times(stepper).items():
            against(f"Stepper, {work}, {n:,} points", taken, frame, "one `to_jshtml` frame")
    source, eps = stored(folder, 500)
    frame = float(baseline(source, eps, 5, page, HD, 50).output) / 50
    taken = edit_time(sd.load(source, eps=eps).stepper())
    against("Stepper, a point dragged, 500 points", taken, frame, "one `to_jshtml` frame")


def stepper_times(stepper, moves=30):
    """Mean kernel seconds, with drawing and PNG encoding, at random places in the run."""
    times = {"one step forward": [], "one step back": [], "a jump": []}
    stepper.step = stepper.last_step
    for place in np.random.default_rng(0).integers(stepper.last_step, size=moves):
        times["a jump"].append(seconds(lambda to=place: setattr(stepper, "step", to), 1))
        times["one step forward"].append(seconds(stepper.next, 1))
        times["one step back"].append(seconds(stepper.back, 1))
    return {work: statistics.mean(taken) for work, taken in times.items()}


def edit_time(stepper, moves=30):
    """Mean kernel seconds from a drag of one point to the PNG of the new result."""

    def ask(**request):
        stepper._receive(None, {"id": 0, **request}, [])

    ask(kind="edit", action="begin")
    start = stepper._session.sender.canvas.picture(0).plots[0].viewport.places[0]
    stroke = partial(ask, kind="stroke", name=0, tool="move", reach=14)
    paths = ([(start + 2 * move).tolist()] for move in range(moves))
    return statistics.mean(seconds(partial(stroke, path=path), 1) for path in paths)


def pairs(folder):
    source, eps = stored(folder, 1000)
    for film in folder / "film.gif", folder / "film.mp4":

        def rate(*command, film=film):
            taken = statistics.median(
                product(*command, source, "--eps", eps, "-o", film).seconds for _ in range(3)
            )
            return frame_count(film) / taken

        single = rate("render")
        for work, command in {
            "`compare`": ("compare", "--vs", "order=reverse"),
            "The eps sweep": ("tune",),
        }.items():
            ours = rate(*command)
            row(
                f"{work}, 1,000 points, {film.suffix[1:].upper()}",
                f"{ours:.0f} frames/s",
                f"{single:.0f} frames/s, one run's film",
                f"{ours / single:.2f}x the rate",
            )


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (films, smooth, memory, engine, awkward, notebook, pairs)
    }
    heading("Work", "stepdbscan", "Baseline", "Ratio")
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))
