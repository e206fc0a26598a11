"""Each claim in a caption, against a full matrix of distances."""

import re

import numpy as np
import pytest
from hypothesis import given
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist
from support import SMALL, difference, drawn, film_of, grid_cases, oracle, scatter

import stepdbscan as sd
from stepdbscan.settings.registry import EXPLAINERS


class Brute:
    def __init__(self, points, eps, min_samples, metric="euclidean"):
        self.distances = cdist(points, points, metric)
        self.near = self.distances <= eps * (1 + 1e-9)
        self.counts = self.near.sum(axis=1)
        self.core = self.counts >= min_samples
        self.border = ~self.core & self.near[:, self.core].any(axis=1)
        self.noise = ~self.core & ~self.border
        self.direct = self.near & self.core[:, None]
        self.reaches = np.isfinite(shortest_path(self.direct * 1.0)) & self.core[:, None]


def told(case, topic):
    points, eps, min_samples = case
    film = film_of(sd.trace(points, eps, min_samples).explain(topic))
    return film, "\n".join(frame.caption for frame in film.steps)


def claims(pattern, text):
    for found in re.finditer(pattern, text):
        yield [float(each) if "." in each or "e" in each else int(each) for each in found.groups()]


@given(grid_cases())
def test_roles_says_only_what_is_so(case):
    brute, (film, text) = Brute(*case), told(case, "roles")
    for point, count in claims(r"#(\d+)[.?]? (?:It )?has (?:only )?(\d+)", text):
        assert brute.counts[point] == count
    assert all(brute.core[p] for (p,) in claims(r"so #(\d+) is a core", text))
    assert all(brute.noise[p] for (p,) in claims(r"#(\d+) is noise", text))
    for point, core in claims(r"Now #(\d+)\..*\n.*ball of core #(\d+)", text):
        assert brute.border[point] and brute.direct[core, point]
    for role, counted, lacking in (
        (brute.core, r"(\d+) turn out to be cores", "has no core"),
        (brute.border, r"(\d+) other points", "core's ball. This data has none.\n(?=And|Noise)"),
        (brute.noise, r"The (\d+) points that are left", "Noise lies in no"),
    ):
        assert list(claims(counted, text)) == [[role.sum()]] * int(role.sum() > 1)
        assert bool(re.search(lacking, text)) != role.any()
    shown = film.canvas(SMALL).picture(0).plots[0].looks.state(film.still().moments[0].k)
    assert (shown.roles == sd.trace(*case).roles).all()


@given(grid_cases())
def test_reachability_says_only_what_is_so(case):
    brute, (film, text) = Brute(*case), told(case, "reachability")
    if not (brute.direct.sum(axis=1) > 1).any():
        assert "Try a larger ε" in text
        return
    ((point, origin),) = claims(r"#(\d+) is directly density-reachable from #(\d+)", text)
    assert brute.direct[origin, point] and point != origin
    for (end,) in claims(r"leads to #(\d+): it is density-reachable", text):
        assert brute.reaches[origin, end] and not brute.near[origin, end]
    assert all(not brute.reaches[a, origin] for (a,) in claims(r"not reachable from #(\d+)", text))
    story = film.chapters[0].story
    if "they are density-connected" in text:
        a, b = story.first[-1], story.second[-1]
        assert a != b and brute.reaches[origin, [a, b]].all()
        assert "Neither end" not in text or not (brute.reaches[a, b] or brute.reaches[b, a])
    assert list(claims(r"All (\d+) points", text)) == [[brute.reaches[origin].sum()]]
    assert "this data has none" not in text or not brute.border.any()
    for arrow in {arrow for frame in film.steps for arrow in frame.moments[0].arrows}:
        assert brute.direct[arrow.source, arrow.target] == (arrow.length == 1)
    others = oracle(*case).labels_.max()
    assert list(claims(r"make (\d+) more", text)) == [[others]] * int(others > 1)


@given(grid_cases())
def test_k_distance_says_only_what_is_so(case):
    (points, _, min_samples), brute, (_, text) = case, Brute(*case), told(case, "k-distance")
    if not 1 < min_samples <= len(points):
        assert "no curve" in text
        return
    radii = np.sort(brute.distances, axis=1)[:, min_samples - 1]
    if not radii.any():
        assert "flat at 0" in text
        return
    found = list(claims(r"#(\d+) [ah].*\n.*?(?:radius of|distance is) ([\d.]*\d)", text))
    assert found and all(radii[p] == pytest.approx(radius, rel=0.006) for p, radius in found)
    assert list(claims(r"makes (\d+) points cores, and leaves out (\d+)", text)) == [
        [brute.core.sum(), (~brute.core).sum()]
    ]


@given(grid_cases())
def test_metrics_says_only_what_is_so(case):
    names, (_, text) = ("cityblock", "euclidean", "chebyshev"), told(case, "metrics")
    brutes = [Brute(*case, name) for name in names]
    if (brutes[0].near == brutes[2].near).all():
        assert "the same neighbours" in text
        return
    ((point,),) = claims(r"within ε of #(\d+)", text)
    assert list(claims(r"holds (\d+)", text)) == [[each.counts[point]] for each in brutes]
    assert ("is no core" in text) == (brutes[2].core[point] and not brutes[0].core[point])
    assert list(claims(r"(\d+) cores in (\d+) cluster", text.replace("one", "1"))) == [
        [each.core.sum(), oracle(*case, metric=name).labels_.max() + 1]
        for each, name in zip(brutes, names, strict=True)
    ]


@pytest.mark.parametrize(("columns", "last"), [(1, 200), (2, 200), (5, 200), (40, 40)])
def test_dimensions_says_only_what_is_so(columns, last):
    points = scatter(80, dimensions=columns)
    film, text = told((points, 0.2, 4), "dimensions")
    story = film.chapters[0].story
    assert (
        np.corrcoef(story.table[:, :columns].ravel(), (points - points.mean(0)).ravel())[0, 1]
        > 0.999
    )
    assert ("random numbers" in text) == (last != columns) and f"In {last} dimensions" in text
    ratios, floors = [], []
    for count in min(columns, 2), last:
        distances = np.sort(cdist(story.table[:, :count], story.table[:, :count]), axis=1)
        ratios.append([round(100 * distances[story.centre, 1] / distances[story.centre, -1])])
        floors.append([round(100 * distances[:, 3].min() / distances[:, 3].max())])
    assert list(claims(r"(\d+)% as far", text)) == ratios
    assert list(claims(r"starts at (\d+)%", text)) == floors
    assert ratios[1] > ratios[0]


def awkward():
    rng, cloud = np.random.default_rng(0), scatter(70)
    gap = np.vstack([cloud, [[np.nan, 1]]])
    np.savetxt("gap.csv", gap, delimiter=",")
    return {
        "one point": lambda: sd.trace([[0, 0]], 1, 2),
        "one place": lambda: sd.trace([[1, 1]] * 12, 1, 3),
        "all noise": lambda: sd.trace(cloud, 0.001, 4),
        "all cores": lambda: sd.trace(cloud, 3, 1),
        "a line": lambda: sd.trace(cloud[:, :1], 0.03, 4),
        "five columns": lambda: sd.trace(scatter(90, dimensions=5), 0.45, 4),
        "weights": lambda: sd.trace(cloud, 0.12, 6, weight=rng.integers(1, 4, 70)),
        "a skipped row": lambda: sd.load("gap.csv", eps=0.13, min_samples=4),
        "distances": lambda: sd.trace(cdist(cloud, cloud), 0.13, 4, metric="precomputed"),
        "cosine": lambda: sd.trace(cloud - 0.5, 0.01, 4, metric="cosine"),
        "a map": lambda: sd.trace(cloud + 50, 12, 4, metric="haversine"),
        "OPTICS": lambda: sd.load("valleys"),
    }


@pytest.mark.parametrize("topic", EXPLAINERS)
def test_any_data_can_be_explained(topic):
    for name, make in awkward().items():
        film = film_of(make().explain(topic), size=(320, 180), fps=1.5)
        canvas = film.canvas(SMALL)
        for frame, _ in film.reel(30, 30):
            canvas.draw(frame)
            assert frame.caption and "{" not in frame.caption, name
        assert not difference(canvas.pixels[..., :3], drawn(film, frame)).any(), name


@pytest.mark.parametrize("topic", EXPLAINERS)
def test_an_explainer_moves_and_playing_equals_seeking(topic, cli):
    film = film_of(sd.load("arch" if topic[0] == "r" else "moons").explain(topic), fps=6)
    canvas, before, moving = film.canvas(SMALL), 0, []
    for number, (frame, ticks) in enumerate(film.reel(30, 30)):
        canvas.draw(frame)
        now = canvas.pixels[:300, :, :3].copy()
        moving += [(difference(now, before + 0 * now) > 8).any()] + [False] * (ticks - 1)
        before = now
        if number % 25 == 0:
            assert not difference(now, drawn(film, frame)[:300]).any()
    assert np.mean(moving) >= 0.35


def test_explain_writes_every_format_with_no_source(cli, tmp_path):
    suffixes = ("gif", "mp4", "pdf", "pptx", "html", "png", "svg", "vtt")
    outputs = [word for suffix in suffixes for word in ("-o", f"a.{suffix}")]
    cli("explain", "metrics", "--size", "320x180", "--motion", "none", *outputs)
    assert all((tmp_path / f"a.{suffix}").stat().st_size for suffix in suffixes)
    assert "Its ball is a diamond" in (tmp_path / "a.vtt").read_text("utf-8")


def test_the_source_may_follow_the_options_and_a_topic_is_checked(cli, tmp_path):
    cli("explain", "roles", "--eps", "0.12", "watermelon", "-o", "a.vtt")
    assert "here it is 0.12" in (tmp_path / "a.vtt").read_text("utf-8")
    assert "Did you mean 'reachability'?" in cli("explain", "reachable", status=2).err
