"""What each reference frame shows: a function that writes it to a PNG.

Frames are picked by event or by step, so that a change of pace or wording moves none.
"""

from dataclasses import replace
from pathlib import Path

from kinds import KINDS
from PIL import Image
from support import SMALL, drawn, scatter

import stepdbscan as sd
from stepdbscan.story.shots import Clock

GENERATOR = """import stepdbscan as sd


def mine(points, neighbours, min_samples):
    for p in points:
        yield sd.PointVisited(p)
        if len(neighbours(p)) < min_samples:
            yield sd.NoiseAssigned(p)
"""
PROGRAM = """import math


def dbscan(X, eps, min_samples):
    labels, cluster = [None] * len(X), 0
    for p in range(len(X)):
        near = [q for q in range(len(X)) if math.dist(X[p], X[q]) <= eps]
        if len(near) >= min_samples and not labels[p]:
            cluster += 1
            for q in near:
                labels[q] = cluster
    return [label or -1 for label in labels]
"""
LESSON = """title = "Density"

[[chapter]]
kind = "title"
source = "moons"
text = ["A first look"]

[[chapter]]
title = "Two questions"
source = "moons"
show = "clusters"
text = ["How near is near?", "How many are enough?"]
"""


def scene(name, **options):
    return lambda: sd.load(name, **options)


def still(make, size=SMALL, **options):
    return lambda path: make().save(path, size=size, **options)


def at_event(make, kind, nth=0, **options):
    def write(path):
        steps = [k for k, event in enumerate(make().events, 1) if isinstance(event, kind)]
        still(make, step="event", steps=steps[nth], **options)(path)

    return write


def in_player(make, step):
    def write(path):
        film = make()._made(moving=True)
        Image.fromarray(drawn(film, film.step(step))).save(path)

    return write


def explainer(topic, name):
    return still(lambda: sd.load(name).explain(topic))


def in_motion(make, wanted):
    """The middle frame of the first movement that `wanted` accepts, which no still would show."""

    def write(path):
        film = make()._with({"size": SMALL})._made(moving=True)
        shots = film.chapters[-1].story.shots(Clock(20, moving=True))
        shot = next(shot for shot in shots if shot.motion and wanted(shot.motion(0.5)))
        frame = replace(shot.motion(0.5), chapter=len(film.chapters) - 1)
        Image.fromarray(drawn(film, frame)).save(path)

    return write


def own_generator():
    Path("mine.py").write_text(GENERATOR)
    return sd.load("first-steps", algorithm="mine.py:mine")


def watched_program():
    Path("hw3.py").write_text(PROGRAM)
    return sd.load("first-steps", algorithm="hw3.py")


def lesson(**options):
    Path("lesson.toml").write_text(LESSON)
    return sd.load("lesson.toml", **options)


def crowd():
    return sd.trace(scatter(900), 0.028, 4)


def thinned():
    return sd.trace(scatter(900)[:870], 0.04, 5).diff(sd.trace(scatter(900)[30:], 0.04, 5))


def scored():
    frame, options = KINDS["outlier"](0)
    return sd.trace(frame, truth="truth", **options | {"eps": 0.4})


def places():
    return sd.trace([48, 2] + scatter(60) * [0.2, 0.5], 3, 4, metric="haversine")


def is_counting(frame):
    ball = frame.moments[0].ball
    return ball and ball.count and ball.count.so_far >= 3


def is_close(frame):
    return frame.moments[0].camera and frame.moments[0].ball


def has_arrows(frame):
    return len(frame.moments[0].arrows) >= 3


FIRST = scene("first-steps")
SUBJECTS = {
    "dbscan-count": at_event(FIRST, sd.NeighboursCounted, 3),
    "dbscan-contest-dark": at_event(FIRST, sd.BorderContested, theme="dark"),
    "dbscan-result": still(scene("smiley")),
    "dbscan-square": at_event(FIRST, sd.NoiseReclaimed, size=(480, 480)),
    "dbscan-tall": at_event(scene("watermelon"), sd.PointEnqueued, 8, size=(360, 640)),
    "dbscan-loupe": in_player(crowd, 40),
    "dbscan-close-up": in_motion(scene("moons"), is_close),
    "dbscan-counter": in_motion(FIRST, is_counting),
    "dbscan-map-plot": still(places, layout="plot"),
    "cores-first": at_event(scene("arch", algorithm="cores-first"), sd.CoreMarked, 3),
    "graph": at_event(scene("first-steps", algorithm="graph"), sd.CoresLinked, 4),
    "own-generator": at_event(own_generator, sd.NoiseAssigned),
    "watched-program": at_event(watched_program, sd.PointAssigned, 6),
    "optics-step": at_event(scene("valleys"), sd.PointOrdered, 120),
    "optics-sides": at_event(scene("valleys"), sd.PlotFinished, 0),
    "optics-result": still(scene("valleys", eps=0.5)),
    "hdbscan-balls": at_event(scene("stable-branches"), sd.CoreMeasured, -1),
    "hdbscan-tree": at_event(scene("stable-branches"), sd.BranchBorn, 3),
    "hdbscan-weighing": at_event(scene("stable-branches"), sd.BranchWeighed, 3),
    "hdbscan-result": still(scene("stable-branches")),
    "kmeans": still(scene("smiley", algorithm="kmeans", k=4)),
    "agglomerative": still(scene("chaining", linkage="ward", title="Ward")),
    "explain-roles": explainer("roles", "arch"),
    "explain-reachability": in_motion(lambda: sd.load("arch").explain("reachability"), has_arrows),
    "explain-k-distance": explainer("k-distance", "moons"),
    "explain-min-samples": explainer("min-samples", "thin-trail"),
    "explain-scaling": explainer("scaling", "age-and-income"),
    "explain-metrics": explainer("metrics", "first-steps"),
    "explain-dimensions": explainer("dimensions", "moons"),
    "comparison": still(lambda: sd.load("smiley").compare()),
    "known-classes": still(scored),
    "sweep": still(lambda: sd.load("moons").tune()),
    "borders": still(lambda: sd.load("watermelon").borders()),
    "borders-close-ups": still(lambda: sd.trace(scatter(1500), 0.024, 5).borders()),
    "diff": still(thinned),
    "diff-bridge": in_motion(
        thinned, lambda frame: frame.moments[0].arrows and frame.moments[0].marked
    ),
    "title-card": still(lambda: lesson(chapter=1)),
    "between-chapters": in_motion(lesson, lambda frame: frame.curtain),
    "text-card": still(lambda: lesson(chapter=2)),
}
