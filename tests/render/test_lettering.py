"""Titles, axis names and keys are whole, in a teacher's words, and clear of the marks."""

import numpy as np
import pandas as pd
import pytest
from kinds import KINDS
from rules import captioned, faults

import stepdbscan as sd
from stepdbscan.film.run_names import run_names
from stepdbscan.film.runs import DrawnRun
from stepdbscan.render import marks
from stepdbscan.render.items import Label, Marks
from stepdbscan.render.layout import Layout

SIZE = 1280, 720
AGE, INCOME = "Age of the account holder (years)", "Gross annual income of the household (EUR)"


@pytest.fixture(scope="module")
def customers():
    rng = np.random.default_rng(0)
    groups = [rng.normal(at, (3, 4000), (40, 2)) for at in [(24, 2e4), (45, 7e4), (68, 3e4)]]
    table = pd.DataFrame(np.vstack(groups), columns=[AGE, INCOME])
    return table.assign(kind=np.repeat(["young", "working", "retired"], 40))


def still_of(told):
    film = told._made(False)
    return film.canvas(SIZE), film.still()


def labels_of(canvas, frame):
    return {item.text: item for item in canvas.items(frame) if isinstance(item, Label)}


@pytest.mark.parametrize(
    ("options", "changes", "names"),
    [
        ({}, {"order": "reverse"}, ["Scanning forwards", "Scanning backwards"]),
        ({}, {"order": [3]}, ["Scanning forwards", "Starting from #3"]),
        ({}, {"scale": "standard"}, ["Unscaled", "Scaled"]),
        ({}, {"min_samples": 9}, ["MinPts = 5", "MinPts = 9"]),
        ({"eps": 2}, {"eps": 3}, ["ε = 2", "ε = 3"]),
        ({"lang": "zh"}, {"order": "reverse"}, ["顺序扫描", "倒序扫描"]),
    ],
)
def test_runs_are_named_in_a_teachers_words(customers, options, changes, names):
    points = customers[[AGE, INCOME]]
    runs = [sd.trace(points, **each) for each in (options, options | changes)]
    assert run_names([DrawnRun(run._setup) for run in runs]) == names


def test_a_narrow_plot_has_whole_axis_names_and_ticks_that_keep_apart(customers):
    canvas, frame = still_of(sd.trace(customers[[AGE, INCOME]]).compare({"scale": "standard"}))
    assert not list(faults(canvas, frame))
    assert not [text for text in labels_of(canvas, frame) if "…" in text]


def test_the_name_of_y_stays_while_the_camera_is_close(customers):
    table = customers[[AGE, INCOME]].set_axis(["age", "income"], axis=1)
    film = sd.trace(table, 0.12, scale="standard")._made(True)
    canvas = film.canvas(SIZE)
    close = [frame for frame in captioned(film) if frame.moments[0].camera]
    assert close and all("income, scaled" in labels_of(canvas, frame) for frame in close)


@pytest.mark.parametrize("others", [[], [{"algorithm": "hdbscan"}, {"scale": "none"}, {"eps": 1}]])
def test_plots_of_known_classes_fill_the_height_under_whole_titles(customers, others):
    run = sd.trace(customers, scale="standard", truth="kind")
    canvas, frame = still_of(run.compare(*others) if others else run)
    *cells, _ = canvas.picture(frame.chapter).regions
    body = Layout.of(canvas.kit).body
    assert cells[0].top == body.top and cells[-1].bottom > body.bottom - 5
    assert not [text for text in labels_of(canvas, frame) if "…" in text]


def test_the_line_of_eps_misses_the_word_knee():
    table, _ = KINDS["times"](0)
    run = sd.trace(table[["timestamp"]])
    for told in run.explain("k-distance"), run.tune():
        canvas, frame = still_of(told)
        canvas.draw(frame)
        word = labels_of(canvas, frame)["knee"].rect
        beside = canvas.rgb()[word.top : word.bottom, word.left - 8].astype(int)
        assert (beside[:, 0] - beside[:, 2]).max() < 60


@pytest.mark.parametrize("scene", ["moons", "circles"])
def test_the_curve_misses_the_word_knee(scene):
    canvas, frame = still_of(sd.load(scene).tune())
    canvas.draw(frame)
    word = canvas.rgb()[labels_of(canvas, frame)["knee"].rect.area].astype(int)
    assert (word[..., 2] - word[..., 0]).max() < 60


def test_the_key_to_piles_stands_outside_the_plot():
    table, options = KINDS["piles"](0)
    canvas, frame = still_of(sd.trace(table, **options))
    (plot,) = canvas.picture(0).plots_in(frame)
    assert not labels_of(canvas, frame)["numbers: points on one spot"].rect.meets([plot.axes.rect])


@pytest.mark.parametrize(("piles", "shaped"), [(3, False), (12, True)])
def test_piles_wear_their_shapes_once_hues_repeat(piles, shaped):
    points = np.repeat([(n % 4, n // 4) for n in range(piles)], 6, axis=0)
    canvas, frame = still_of(sd.trace(points, 0.3))
    (plot,) = canvas.picture(0).plots_in(frame)
    worn = [item for item in plot(frame.moments[0]) if isinstance(item, Marks)]
    assert len(worn) == shaped * sum(marks.shape(n) is not marks.CIRCLE for n in range(piles))


def test_a_cluster_that_is_born_in_a_sweep_gets_a_hue_of_its_own():
    rng = np.random.default_rng(1)
    groups = [rng.normal(at, 0.1, (60, 2)) for at in [(0, 0), (0, 0.8), (2, 2)]]
    film = sd.trace(np.vstack([*groups, rng.uniform(-1, 3, (70, 2))]), 1).tune()._made(True)
    (plot,), first = film.canvas(SIZE).picture(0).plots, film.still().moments[0].k
    for k in range(first, len(film.steps)):
        codes = plot.content.snapshot(k, True).marks
        styles = np.unique(codes[marks.kind_of(codes) == marks.SOLID] >> 3 & 63)
        assert len(set(marks.HUE_OF_STYLE[styles])) == min(len(styles), 6)
