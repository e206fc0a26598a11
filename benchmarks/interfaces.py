"""The newer features through the command line, Python and a notebook, at two sizes.

The shapes here are used by no other benchmark. Each cell is a time and, in brackets, that time as a
multiple of its row's baseline in the same interface. The notebook's time is the kernel's, up to
the encoded picture. Usage: python benchmarks/interfaces.py [WORD]...   (only rows that hold a word)
"""

import logging
import runpy
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np
from measure import heading, row, seconds
from sklearn.cluster import DBSCAN
from wide_data import eps_for

import stepdbscan as sd

PROGRAM = """
import math

def dbscan(data, eps, min_pts):
    near = lambda p: [q for q in range(len(data)) if math.dist(data[p], data[q]) <= eps]
    labels, cluster = [None] * len(data), -1
    for p in range(len(data)):
        if labels[p] is None and len(near(p)) >= min_pts:
            cluster += 1
            labels[p], queue = cluster, [p]
            for q in queue:
                if len(ball := near(q)) >= min_pts:
                    for r in ball:
                        if labels[r] is None:
                            labels[r] = cluster
                            queue.append(r)
    return [-1 if label is None else label for label in labels]
"""
CUED = """
file = "points.npy"
cue = [{ at = 3, say = "One.", zoom = true }, { at = 40, say = "Two.", mark = [41, 42] }]
"""


def towns(rng, n):
    """A few large groups and many small ones, each with a long tail."""
    town = rng.zipf(1.6, n) % 60
    return rng.uniform(0, 100, (60, 2))[town] + rng.standard_t(3, (n, 2)), town


def readings(rng, n):
    """Seven correlated columns, rounded as an instrument would."""
    state = rng.integers(5, size=n)
    hidden = 6 * rng.normal(size=(5, 3))[state] + rng.laplace(size=(n, 3))
    return (hidden @ rng.normal(size=(3, 7))).round(1), state


def embeddings(rng, n):
    """768 columns in single precision, with topics of very unequal sizes."""
    topic = rng.zipf(1.4, n) % 50
    points = rng.normal(size=(50, 768))[topic] + rng.normal(0, 0.6, (n, 768))
    return points.astype(np.float32), topic


class Case:
    """A data set in memory and on disk, with a later version of it and some wrong labels."""

    def __init__(self, folder, shape, n):
        rng = np.random.default_rng(n)
        self.points, self.classes = shape(rng, n)
        self.eps = eps_for(self.points, 12) if n > 200 else 2.0
        self.later = rng.permutation(self.points[n // 50 :])
        self.wrong = np.where(np.arange(n) % 7, DBSCAN(self.eps).fit_predict(self.points), -1)
        self.plain_film = None
        self.folder = Path(tempfile.mkdtemp(dir=folder))
        for name in "points", "later", "wrong":
            np.save(self.folder / name, getattr(self, name))
        table, width = np.column_stack([self.points, self.classes]), self.points.shape[1]
        if width < 10:
            header = ",".join([*(f"x{j}" for j in range(width)), "kind"])
            np.savetxt(self.folder / "kinds.csv", table, "%.9g", ",", header=header, comments="")
        (self.folder / "cued.toml").write_text(CUED)
        (self.folder / "hw.py").write_text(PROGRAM)
        self.program = runpy.run_path(str(self.folder / "hw.py"))["dbscan"]

    def run(self, points=None, **options):
        return sd.trace(self.points if points is None else points, self.eps, 5, **options)

    def python(self, *arguments):
        start = time.perf_counter()
        done = subprocess.run([sys.executable, *arguments], cwd=self.folder, capture_output=True)
        assert done.returncode < 2, done.stderr
        return time.perf_counter() - start

    def command(self, text):
        return self.python("-m", "stepdbscan", *text.split(), "--eps", str(self.eps))

    @cache  # noqa: B019
    def fit(self):
        """The baseline for work on labels: a scikit-learn fit, in a script and alone."""
        script = "import numpy, sklearn.cluster as c; c.DBSCAN({}).fit(numpy.load('points.npy'))"
        alone = seconds(lambda: DBSCAN(self.eps).fit(self.points), 1)
        return self.python("-c", script.format(self.eps)), alone, alone

    @cache  # noqa: B019
    def picture(self):
        """The baseline for a feature's picture: that of a plain run on the same data."""
        return (
            self.command("render points.npy -o plain.png"),
            seconds(lambda: self.run().save(self.folder / "plain.png"), 1),
            seconds(lambda: self.run()._repr_mimebundle_(), 1),
        )


def in_a_cell(result):
    """What a cell shows, with a picture if the result has one."""
    return result._repr_mimebundle_() if hasattr(result, "_repr_mimebundle_") else repr(result)


def report(command, make):
    """Printed by the command and in Python, against a fit. A cell's picture is against a run's."""

    def measure(case):
        taken = (
            case.command(command),
            seconds(lambda: str(make(case)), 1),
            seconds(lambda: in_a_cell(make(case)), 1),
        )
        return zip(taken, (*case.fit()[:2], case.picture()[2]), strict=True)

    return measure


def still(command, make):
    """Saved as a PNG or shown in a cell, against a plain run's picture."""

    def measure(case):
        taken = (
            case.command(f"{command} -o a.png"),
            seconds(lambda: make(case).save(case.folder / "a.png"), 1),
            seconds(lambda: in_a_cell(make(case)), 1),
        )
        return zip(taken, case.picture(), strict=True)

    return measure


def film(command, make, suffix="mp4"):
    """Against a plain run's film of the same length. A notebook gets the player's page."""

    def times(case, command, make, suffix):
        return (
            case.command(f"{command} --duration 20 -o a.{suffix}"),
            seconds(lambda: make(case).save(case.folder / f"a.{suffix}", duration=20), 1),
            seconds(lambda: make(case).player()._repr_html_(), 1),
        )

    def measure(case):
        if not case.plain_film:
            case.plain_film = times(case, "render points.npy", Case.run, "mp4")
        return zip(times(case, command, make, suffix), case.plain_film, strict=True)

    return measure


def labelled_table(case):
    yield case.command("labels points.npy -o a.csv"), case.fit()[0]


def estimator(case):
    yield None
    yield (
        seconds(lambda: sd.DBSCAN(case.eps).fit(case.points).predict(case.later), 1),
        case.fit()[1],
    )


def rows():
    for shape, n in (towns, 5_000), (readings, 5_000), (embeddings, 1_200):
        sizes = shape, (n, 10 * n)
        diff = "diff points.npy later.npy", lambda case: case.run().diff(case.run(case.later))
        wider = "diff points.npy --vs min_samples=9", lambda case: case.run().diff(min_samples=9)
        check = "check points.npy wrong.npy", lambda case: case.run().check(case.wrong)
        yield "`diff`, two tables", *sizes, report(*diff)
        yield "`diff`, two settings", *sizes, report(*wider)
        yield "`diff`, a still", *sizes, still(*diff)
        yield "`diff`, a film", *sizes, film(*diff)
        cued = "render cued.toml", lambda case: sd.load(case.folder / "cued.toml", eps=case.eps)
        yield "cues, a deck with clips", *sizes, film(*cued, "pptx")
        yield "`check`, no known cause", *sizes, report(*check)
        yield "`labels -o`", *sizes, labelled_table
        yield "`sd.DBSCAN`, fit and predict", *sizes, estimator
        if shape is not embeddings:
            command = f"render kinds.csv --truth kind --columns 1-{2 if shape is towns else 7}"
            scored = command, lambda case: case.run(truth=case.classes)
            yield "`--truth`, a still", *sizes, still(*scored)
    watched = "render points.npy --algorithm hw.py", lambda case: case.run(algorithm=case.program)
    yield "a watched program, a still", towns, (50, 500), still(*watched)
    yield "a watched program, a film", towns, (50, 500), film(*watched)


def cell(times):
    if times is None:
        return ""
    taken, usual = times
    return (
        f"{taken:.1f} s" if taken >= 1 else f"{1000 * taken:.0f} ms"
    ) + f" ({taken / usual:.2g})"


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    in_a_cell(sd.load("moons").diff(eps=0.1))  # The libraries load their parts.
    DBSCAN().fit(np.eye(30))
    heading("Work", "Data", "Command", "Python", "Notebook")
    with tempfile.TemporaryDirectory() as scratch:
        case_of = cache(lambda shape, n: Case(scratch, shape, n))
        for work, shape, sizes, measure in rows():
            if any(word in f"{work} {shape.__name__}" for word in sys.argv[1:] or [""]):
                for n in sizes:
                    cells = [*map(cell, measure(case_of(shape, n))), "", ""][:3]
                    row(work, f"{shape.__name__}, {n:,}", *cells)
