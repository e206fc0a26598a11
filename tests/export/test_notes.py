"""What the players' notes say of a point, held against the definitions and against `labels`."""

from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from support import ROOT, SMALL, grid_cases, scatter

import stepdbscan as sd
from stepdbscan.export.player.descriptions import FrameDescriber
from stepdbscan.export.player.manifest import manifest
from stepdbscan.families.dbscan.films.k_distance_panel import level_eps
from stepdbscan.render.items import Marks

FEW = settings(max_examples=max(settings().max_examples // 12, 1))
METRICS = {"euclidean": "euclidean", "manhattan": "cityblock", "chebyshev": "chebyshev"}


class Notes(NamedTuple):
    """Of every point of one plot, at one step."""

    roles: np.ndarray
    labels: np.ndarray
    provisional: bool
    counts: list | None
    ends: tuple | None


def notes_of(film):
    """Each step's frame and its plots' notes, read as a browser reads them."""
    canvas, positions = film.canvas(SMALL), np.arange(len(film.steps))
    info, describer, known = manifest(film, canvas, positions, []), FrameDescriber(film, canvas), {}

    def decoded(statuses, names):
        labels, roles = np.divmod(statuses, len(info["roles"]))
        shown = np.array([-1, *map(int, names)])[labels] if names else labels - 1
        return np.array(info["roles"])[roles], shown

    for frame in film.steps:
        description, plots = describer.describe(frame), []
        for number, told in enumerate(description["plots"]):
            facts = info["chapters"][frame.chapter]["plots"][number]
            now = known.setdefault((frame.chapter, number), np.zeros(len(facts["x"]), int))
            now[np.cumsum(told["changes"][0], dtype=int)] = told["changes"][1]
            ends = facts["ends"] and decoded(facts["ends"], facts["clusters"])
            plots.append(
                Notes(*decoded(now, facts["clusters"]), told["provisional"], facts["counts"], ends)
            )
        yield frame, plots


def film(thing, moving=True):
    return thing._film(thing._setup, moving)


class Case(NamedTuple):
    points: np.ndarray
    options: dict

    def run(self, **changes):
        return sd.trace(self.points, **self.options | changes, size=SMALL, motion="none")

    def truth(self, **changes):
        """Each point's count and role, by the definitions."""
        options = self.options | changes
        near = cdist(self.points, self.points, METRICS[options["metric"]])
        near = near <= options["eps"] * (1 + 1e-9)
        counts = near @ (np.ones(len(near)) if options["weight"] is None else options["weight"])
        core = counts >= options["min_samples"]
        border = near[:, core].any(axis=1) & (options["border"] != "none")
        return counts, np.select([core, border], ["core", "border"], "noise")


@st.composite
def cases(draw):
    points, eps, min_samples = draw(grid_cases(most=14))
    options = {
        "metric": draw(st.sampled_from(list(METRICS))),
        "algorithm": draw(st.sampled_from(["classic", "cores-first", "graph"])),
        "border": draw(st.sampled_from(["first", "nearest", "none"])),
        "order": draw(st.sampled_from(["rows", "reverse", "random"])),
        "weight": draw(st.sampled_from([None, 1 + np.arange(len(points)) % 3 / 2])),
    }
    return Case(points, {"eps": eps, "min_samples": min_samples, **options})


def assert_is_the_result(notes, case, **changes):
    assert notes.roles.tolist() == case.truth(**changes)[1].tolist()
    assert notes.labels.tolist() == case.run(**changes).labels.tolist()
    assert not notes.provisional


@FEW
@given(cases(), st.sampled_from([None, "0-1"]))
def test_a_run(case, steps):
    run, (counts, roles) = case.run(steps=steps), case.truth()
    for frame, (notes,) in notes_of(film(run)):
        assert notes.counts == counts.tolist()
        assert [each.tolist() for each in notes.ends] == [roles.tolist(), run.labels.tolist()]
        told = np.isin(notes.roles, ["core", "border"] + ["noise"] * (not notes.provisional))
        assert (notes.roles == roles)[told].all()
        assert (notes.labels == run.labels)[notes.labels >= 0].all()
        if frame.moments[0].final:
            assert_is_the_result(notes, case)


@FEW
@given(cases())
def test_a_report(case):
    run = case.run()
    for report in run.borders(), run.why(0):
        ((_, (notes,)),) = notes_of(film(report, moving=False))
        assert_is_the_result(notes, case)


@FEW
@given(cases())
def test_a_sweep(case):
    assume(len(case.points) > case.options["min_samples"])
    sweep = film(case.run().tune())
    for frame, (notes,) in list(notes_of(sweep))[::9]:
        eps = level_eps(sweep.chapters[0].story._sweep, frame.moments[0])
        assert_is_the_result(notes, case, eps=eps)
        assert notes.ends is None


@FEW
@given(cases(), st.sampled_from([{"order": "reverse"}, {"eps": 0.12}, {"min_samples": 2}, None]))
def test_a_comparison_or_a_race(case, change):
    run = case.run()
    *_, (_, (first, second)) = notes_of(film(run.compare(change) if change else run.borders()))
    assert_is_the_result(first, case)
    assert second.roles.tolist() == case.truth(**change or {})[1].tolist()
    assert second.labels.tolist() == second.ends[1].tolist()
    if change:
        own = case.run(**change).labels
        assert ((own[:, None] == own) == (second.labels[:, None] == second.labels)).all()
    if change in (None, {"order": "reverse"}):
        assert (first.labels == second.labels)[first.roles == "core"].all()


def test_numbers_match_across_panels_as_colours_do():
    race = film(sd.load("watermelon", size=SMALL).borders())
    *_, (frame, (first, second)) = notes_of(race)
    assert first.labels[22] != second.labels[22]
    hues = [
        plot.content.styles[plot.content.history.result.labels]
        for plot in race.canvas(SMALL).picture(frame.chapter).plots
    ]
    assert ((first.labels == second.labels) == (hues[0] == hues[1])).all()


@FEW
@given(cases(), st.sampled_from(["roles", "reachability", "k-distance"]))
def test_an_explainer(case, topic):
    case = Case(case.points, case.options | {"border": "first"})
    counts, roles = case.truth()
    try:
        explainer = film(case.run().explain(topic))
    except sd.InputError:
        return
    for _, (notes,) in notes_of(explainer):
        assert (notes.roles == roles)[notes.roles != "unvisited"].all()
        assert notes.counts in (None, counts.tolist())
        assert (notes.labels.max(), notes.provisional, notes.ends) == (-1, False, None)


def test_each_kind_of_chapter_in_a_lesson():
    lesson = sd.load(ROOT / "tests/data/format-1-lesson.toml", size=SMALL)._made(True)
    last = {frame.chapter: plots for frame, plots in notes_of(lesson)}
    title, card, run, explainer, sweep, comparison, race = last.values()
    assert set(title[0].roles) == {"unvisited"}
    for notes in card[0], run[0], comparison[0]:
        assert notes.labels.tolist() == [0, 0, 0, 0, 0, 1, 1, 1, -1]
        assert (notes.roles[-1], notes.provisional) == ("noise", False)
    assert [each[0].ends for each in (title, card, explainer, sweep)] == [None] * 4
    assert np.flatnonzero(race[0].labels != race[1].labels).tolist() == [6]


@pytest.mark.parametrize(
    "algorithm, k", [("kmeans", 2), ("optics", None), ("hdbscan", None), ("agglomerative", 3)]
)
def test_the_relatives(algorithm, k):
    run = sd.load("first-steps", algorithm=algorithm, size=SMALL, **({"k": k} if k else {}))
    *_, (_, (notes,)) = notes_of(film(run))
    assert notes.labels.tolist() == notes.ends[1].tolist() == run.labels.tolist()
    assert (notes.counts, notes.provisional) == (None, False)


def test_a_sum_of_weights_is_not_called_a_count():
    for weight, line in (None, "{count} within ε"), ([1, 2.5], "weight {count} within ε"):
        run = film(sd.trace([[0, 0], [1, 1]], 2, 2, weight=weight))
        info = manifest(run, run.canvas(SMALL), np.arange(1), [])
        assert info["chapters"][0]["plots"][0]["within"] == line


def test_the_glass_tells_the_marks_that_it_draws():
    run = film(sd.trace(scatter(900), 0.02, 3, step="point", steps="30-36"))
    canvas = run.canvas((1280, 720))
    plot, describer = canvas.picture(0).plots[0], FrameDescriber(run, canvas)
    for frame in run.steps:
        glass, point = describer.describe(frame)["plots"][0]["glass"], frame.moments[0].ball.point
        places = np.column_stack([glass["x"], glass["y"]])
        drawn = [each.places for each in plot(frame.moments[0]) if isinstance(each, Marks)]
        assert {*map(tuple, places)} <= {*map(tuple, np.vstack(drawn).astype(int))}
        # Each lies from the centre as its point lies from the visited one, all at one zoom.
        ways = plot.viewport.places[glass["points"]] - plot.viewport.places[point]
        zoom = plot.glass(frame.moments[0]).zoom
        assert np.abs(places - glass["centre"] - zoom * ways).max() <= zoom + 2
