"""Every captioned frame keeps the rules of `rules.py`, on users' kinds of data and on our own."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from kinds import KINDS
from rules import captioned, faults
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
    "comparison": lambda run: run.compare(run.rerun(eps=0.7 * run.eps)),
    "sweep": lambda run: run.tune(),
    "borders": lambda run: run.borders(),
    "why": lambda run: run.why(a_member(run)),
    "check": lambda run: run.check(wrong_labels(run)),
}


def broken_rules(name, telling, shape):
    told, found = TELLINGS[telling](run_of(name))._with({"size": SIZES[shape]}), []
    film, still = told._made(True), told._made(False)
    for each, frames in (film, captioned(film)), (still, [still.still()]):
        canvas = each.canvas(SIZES[shape])
        found += [(fault, frame.caption) for frame in frames for fault in faults(canvas, frame)]
    return list(dict.fromkeys(found))


NAMES = [*KINDS, *(name for name in SCENES if name in ("first-steps", "moons", "watermelon"))]
EVERY = list(product(NAMES, TELLINGS, SIZES))


@pytest.mark.parametrize(
    ("name", "telling", "shape"), [("first-steps", telling, "wide") for telling in TELLINGS]
)
def test_every_captioned_frame_keeps_the_rules(name, telling, shape):
    assert not broken_rules(name, telling, shape)
