"""Every command, writer, algorithm and metric, at three sizes and on six awkward shapes.

Each cell is the time and, in brackets, that time as a multiple of the baseline's for the same work.
Usage: [SIZES="100 5000"] python benchmarks/everything.py [WORD]...   (only rows that hold a word)
"""

import os
import sys
import tempfile
import zipfile
from collections import deque
from functools import cache, partial
from pathlib import Path

import numpy as np
from headline import FULL_HD, HD, frame_count, stepper_times
from measure import baseline, heading, process, product, row, seconds
from pypdf import PdfReader
from scipy.spatial import cKDTree
from sklearn.cluster import DBSCAN

import stepdbscan as sd
from stepdbscan.families import ALGORITHMS
from stepdbscan.families.dbscan.explainers import EXPLAINERS
from stepdbscan.settings.registry import METRICS

SIZES = [int(n) for n in os.environ.get("SIZES", "100 5000 100000").split()]


def blobs(rng, n):
    return rng.normal(size=(n, 2)) + 7 * rng.integers(3, size=(n, 2)) + 9, 12


def tiny_clusters(rng, n):
    centres = rng.random((min(n // 8, 900), 2))
    return rng.choice(centres, n) + rng.normal(0, 0.002, (n, 2)), 8


def dense_blob(rng, n):
    return rng.normal(size=(n, 2)), min(n // 2, 600)


def nearly_all_noise(rng, n):
    return rng.random((n, 2)), 2


def thin_chain(rng, n):
    along = 40 * np.sqrt((np.arange(n) + 0.2 * rng.random(n)) / n)
    return along[:, None] * np.column_stack([np.cos(along), np.sin(along)]), 6


def duplicates(rng, n):
    return rng.integers(int(n**0.5 / 5) + 1, size=(n, 2)).astype(float), 40


def ten_dimensions(rng, n):
    return rng.normal(size=(n, 10)) + 5 * rng.normal(size=(40, 10))[rng.integers(40, size=n)], 10


SHAPES = (tiny_clusters, dense_blob, nearly_all_noise, thin_chain, duplicates, ten_dimensions)


class Case:
    """A data set on disk, with its baselines. eps is the median distance to a given neighbour."""

    def __init__(self, folder, shape, n):
        self.points, rank = shape(np.random.default_rng(n), n)
        self.folder, self.file = folder, folder / f"{shape.__name__}-{n}.csv"
        self.eps = 1.01 * float(
            np.median(cKDTree(self.points).query(self.points[:: n // 100], [rank])[0])
        )
        np.savetxt(self.file, self.points, "%.9g", ",")
        self.source = (self.file, "--columns", f"1-{self.points.shape[1]}")
        self.fit = seconds(
            lambda: DBSCAN(eps=self.eps, min_samples=5).fit(self.points), 1 if n > 5000 else 5
        )

    def options(self, algorithm="classic", metric="euclidean"):
        """With eps changed to keep about the same neighbours."""
        eps = {
            "haversine": 111 * self.eps,
            "seuclidean": self.eps / 5.8,
            "mahalanobis": self.eps / 5.8,
            "sqeuclidean": self.eps**2,
            "cosine": (8 / len(self.points)) ** 2 / 2,
        }.get(metric, self.eps)
        extra = {"kmeans": {"k": 9}, "agglomerative": {"k": 9}, "minkowski": {"p": 3}}
        return {
            **({} if algorithm in ("kmeans", "agglomerative", "hdbscan") else {"eps": eps}),
            "algorithm": algorithm,
            "metric": metric,
            **extra.get(algorithm, {}),
            **extra.get(metric, {}),
        }

    def script(self):
        return process(Path(__file__).with_name("fit.py"), self.file, self.eps).seconds


@cache
def usual_film(folder, n, suffix):
    """The baseline's start and its time for one frame, from a sample of frames."""
    case = case_of(folder, blobs, n)
    np.save(source := folder / "usual.npy", case.points)
    done = baseline(
        source, case.eps, 5, folder / f"usual.{suffix}", FULL_HD if suffix == "mp4" else HD, 12
    )
    return done.seconds - float(done.output), float(done.output) / 12


def command(name, *more):
    def measure(case):
        np.savetxt(
            labels := case.folder / "labels.txt",
            DBSCAN(eps=case.eps).fit_predict(case.points),
            "%d",
        )
        arguments = [labels if each == "LABELS" else each for each in more]
        return product(name, *case.source, "--eps", case.eps, *arguments).seconds, case.script()

    return measure


def pictures_in(path):
    match path.suffix:
        case ".gif" | ".mp4":
            return frame_count(path)
        case ".pdf":
            return len(PdfReader(path).pages)
        case ".pptx":
            archive = zipfile.ZipFile(path)
            clips = [name for name in archive.namelist() if name.endswith(".mp4")]
            return sum(frame_count(Path(archive.extract(clip, path.parent))) for clip in clips)
    return len(list(path.parent.glob("page-*.png"))) if "%" in path.name else 1


def drawing(name, output, *more, **choices):
    def measure(case):
        n, options = len(case.points), case.options(**choices)
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, output)
            flags = [f"--{key}={value}" for key, value in options.items()]
            flags += ["--steps", f"{n // 2}-{min(n, n // 2 + 499)}"] if "flipbook" in more else []
            taken = product(*name.split(), *case.source, *flags, *more, "-o", path).seconds
            count = min(n, 500) if path.suffix == ".html" else pictures_in(path)
        start, frame = usual_film(
            case.folder, n, path.suffix[1:] if path.suffix in (".gif", ".html") else "mp4"
        )
        return taken, start + count * frame

    return measure


def call(use, **choices):
    def measure(case):
        options = case.options(**choices)
        return seconds(
            lambda: use(sd.trace(case.points, **options)), 1 if len(case.points) > 5000 else 3
        ), case.fit

    return measure


def drain(run):
    deque(run._setup.algorithm.events(), 0)


def check_wrong_labels(run):
    """No known bug gives these, so every cause is tried."""
    str(run.check(np.where(np.arange(len(run.labels)) % 7, run.labels, -1)))


def stepping(move, **choices):
    def measure(case):
        stepper = sd.trace(case.points, **case.options(**choices)).stepper()
        return stepper_times(stepper, 8)[move], usual_film(case.folder, len(case.points), "html")[1]

    return measure


def rows():
    for name, *more in [
        ("labels",),
        ("events",),
        ("borders",),
        ("why", 1, 2),
        ("check", "LABELS"),
        ("tune",),
    ]:
        yield f"`{name}`", blobs, command(name, *more)
    for output in "a.gif", "a.mp4", "a.html", "a.pdf", "a.pptx", "a.png", "a.svg", "page-%d.png":
        yield f"`render -o {output}`", blobs, drawing("render", output)
    yield "`compare`, GIF", blobs, drawing("compare", "a.gif", "--vs", "algorithm=kmeans,k=9")
    yield "`borders`, GIF", blobs, drawing("borders", "a.gif")
    yield "`tune`, GIF", blobs, drawing("tune", "a.gif")
    for topic in EXPLAINERS:
        yield f"`explain {topic}`, GIF", blobs, drawing(f"explain {topic}", "a.gif")
    yield "`borders --shuffles 5`", blobs, command("borders", "--shuffles", 5)
    yield "Python: check, wrong labels", blobs, call(check_wrong_labels)
    yield "Stepper: opened", blobs, call(lambda run: run.stepper())
    yield "Stepper: opened with a quiz", blobs, call(lambda run: run.stepper(quiz=True))
    yield "Python: labels", blobs, call(lambda run: run.labels)
    yield "Python: borders", blobs, call(lambda run: str(run.borders()))
    yield "Stepper: a jump", blobs, stepping("a jump")
    variants = [{"algorithm": name} for name in ALGORITHMS] + [
        {"metric": name} for name in list(METRICS)[1:]
    ]
    for choices in variants:
        (name,) = choices.values()
        yield f"{name}: events", blobs, call(drain, **choices)
        yield f"{name}: GIF", blobs, drawing("render", "a.gif", **choices)
        yield f"{name}: stepper, a step back", blobs, stepping("one step back", **choices)
    for shape in SHAPES:
        name = shape.__name__.replace("_", " ")
        yield f"{name}: borders", shape, call(lambda run: str(run.borders()))
        yield f"{name}: events", shape, call(drain)
        yield f"{name}: GIF", shape, drawing("render", "a.gif")
        yield (
            f"{name}: flipbook MP4",
            shape,
            drawing("render", "a.mp4", "--step", "point", "--pace", "flipbook"),
        )
        yield f"{name}: stepper, a step back", shape, stepping("one step back")


def cell(measure, case):
    try:
        taken, usual = measure(case)
    except (sd.InputError, RuntimeError) as error:
        if "the limit is" not in str(error):
            raise
        return "past its limit"
    time = f"{taken:.1f} s" if taken >= 1 else f"{1000 * taken:.0f} ms"
    return f"{time} ({taken / usual:.2g})"


case_of = cache(Case)

if __name__ == "__main__":
    heading("Work", *(f"{n:,} points" for n in SIZES))
    with tempfile.TemporaryDirectory() as scratch:
        case = partial(case_of, Path(scratch))
        for work, shape, measure in rows():
            if any(word in work for word in sys.argv[1:] or [""]):
                row(work, *(cell(measure, case(shape, n)) for n in SIZES))
