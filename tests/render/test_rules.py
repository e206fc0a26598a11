"""Every captioned frame keeps the rules of `rules.py`, on users' kinds of data and on our own."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from kinds import KINDS
from rules import captioned, faults, unnamed
from support import SCENES

import stepdbscan as sd

SIZES = {"wide": (1280, 720), "square": (900, 900), "tall": (540, 960)}


@cache
def run_of(name):
    if name in SCENES:
        return sd.load(name)
    frame, options = KINDS[name](0)
    return sd.trace(frame, **options)


def a_member(run):
    """A border point if there is one, since its report has both a ball and a chain."""
    return int(np.argmax(run.roles == "border"))


def wrong_labels(run):
    labels = run.labels.copy()
    labels[np.argmax(run.roles == "core")] = -1
    return labels


TELLINGS = {
    "run": lambda run: run,
    "roles": lambda run: run.explain("roles"),
    "reachability": lambda run: run.explain("reachability"),
    "k-distance": lambda run: run.explain("k-distance"),
    "metrics": lambda run: run.explain("metrics"),
    "steps": lambda run: run.rerun(steps="2-9"),
    "hdbscan": lambda run: run.rerun(algorithm="hdbscan", eps=None),
    "optics": lambda run: run.rerun(algorithm="optics"),
    "comparison": lambda run: run.compare(run.rerun(eps=0.7 * run.eps)),
    "sweep": lambda run: run.tune(),
    "borders": lambda run: run.borders(),
    "why": lambda run: run.why(a_member(run)),
    "check": lambda run: run.check(wrong_labels(run)),
    "min-samples": lambda run: run.explain("min-samples"),
    "scaling": lambda run: run.explain("scaling"),
}


def broken_rules(name, telling, shape):
    told, found = TELLINGS[telling](run_of(name))._with({"size": SIZES[shape]}), []
    film, still = told._made(True), told._made(False)
    for each, frames in (film, captioned(film)), (still, [still.still()]):
        canvas = each.canvas(SIZES[shape])
        found += [(fault, frame.caption) for frame in frames for fault in faults(canvas, frame)]
    return list(dict.fromkeys(found))


def cases(names, tellings):
    """Each name with each telling, at the three shapes in turn."""
    shapes = list(SIZES)
    return [
        (name, telling, shapes[(row + column) % 3])
        for row, name in enumerate(names)
        for column, telling in enumerate(tellings)
    ]


QUICK = [
    ("first-steps", "run", "wide"),
    ("first-steps", "check", "wide"),
    ("first-steps", "k-distance", "square"),
    ("first-steps", "hdbscan", "square"),
    *cases(["outlier", "stops", "piles", "times", "measurements"], ["run", "roles", "why"]),
    ("stops", "reachability", "wide"),
    ("stops", "steps", "tall"),
    ("outlier", "comparison", "square"),
    ("times", "k-distance", "tall"),
]
SWEEP = [
    *product(["thin-trail"], ["min-samples"], SIZES),
    *product(["age-and-income"], ["scaling"], SIZES),
    *product(SCENES, ["run"], SIZES),
    *product(sorted(set(KINDS) - {"crowd"}), ["run"], SIZES),
    *cases(sorted(set(KINDS) - {"crowd"}), TELLINGS),
    *cases(["crowd"], ["run", "roles", "borders", "why"]),
    *cases(["first-steps", "arch", "moons", "watermelon"], TELLINGS),
]
SLOW = [pytest.param(*case, marks=pytest.mark.slow) for case in sorted(set(SWEEP) - set(QUICK))]


@pytest.mark.parametrize(("name", "telling", "shape"), QUICK + SLOW)
def test_every_captioned_frame_keeps_the_rules(name, telling, shape):
    assert not broken_rules(name, telling, shape)


def test_the_rules_catch_a_speck_of_a_ball_and_a_subject_that_is_out_of_view():
    film = run_of("stops")._made(True)
    canvas = film.canvas(SIZES["wide"])
    count = next(f for f in captioned(film) if f.moments[0].ball and f.moments[0].ball.count)
    camera = count.moments[0].camera
    assert "the ball is small" in faults(canvas, count.changed(camera=None))
    astray = count.changed(camera=camera._replace(x=camera.x + 3 * camera.span[0]))
    assert "a point that is pointed out is out of view" in faults(canvas, astray)


def test_a_chain_shows_the_name_of_each_point_that_its_caption_names():
    film = run_of("stops").explain("reachability")._made(True)
    canvas = film.canvas(SIZES["wide"])
    assert not [(f.caption, rows) for f in captioned(film) if (rows := unnamed(canvas, f))]
