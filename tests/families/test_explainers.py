"""What the explainers draw. What they say is checked in tests/claims."""

from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from support import SMALL, difference, drawn, film_of, scatter

import stepdbscan as sd
from stepdbscan.families.dbscan.explainers import EXPLAINERS
from stepdbscan.render.items import Label, Shape
from stepdbscan.render.raster_target import Ink
from stepdbscan.settings.catalogue import scene_for
from stepdbscan.story.shots import Clock

SLOW_TOPICS = ("min-samples", "scaling")
TOPICS = [pytest.param(it, marks=[pytest.mark.slow] * (it in SLOW_TOPICS)) for it in EXPLAINERS]


def labels_in(film, frame):
    return {item.text for item in film.canvas(SMALL).items(frame) if isinstance(item, Label)}


def table(points, header):
    np.savetxt("d.csv", points, delimiter=",", header=header, comments="")
    return "d.csv"


@pytest.mark.parametrize("eps", [0.01, 0.1, 2])
def test_roles_ends_on_the_roles_of_the_run(eps):
    run = sd.trace(scatter(60), eps, 4)
    film = film_of(run.explain("roles"))
    shown = film.canvas(SMALL).picture(0).plots[0].content.state(film.still().moments[0].k)
    assert (shown.roles == run.roles).all()


def test_metrics_leaves_a_map_its_axes_and_its_eps():
    run = sd.load(table(scatter(30) + 50, "lat,lon"), metric="haversine", eps=12)
    film = film_of(run.explain("metrics"))
    picture = film.canvas(SMALL).picture(0)
    assert picture.plots[0].subject.axis_names() == ("lon", "lat")
    assert "ε = 12 km" in picture.heading[1] and "haversine" in picture.heading[1]


def test_metrics_names_no_shape_that_it_cannot_draw():
    explained = sd.trace(scatter(60, dimensions=4), 0.5, 4).explain("metrics")
    film = film_of(explained)
    shown = repr(explained) + " ".join(labels_in(film, film.still()))
    assert "Chebyshev gives" in shown
    assert not [word for word in ("diamond", "circle", "square", "Δx") if word in shown]


def test_no_name_lies_on_the_counter_of_metrics():
    film = film_of(sd.load("first-steps").explain("metrics"))
    canvas, plates = film.canvas(SMALL), 0
    for frame in film.pages():
        items = canvas.items(frame)
        names = [it.rect for it in items if isinstance(it, Label) and len(it.text) == 1]
        for item in items:
            if isinstance(item, Shape) and item.ink == Ink(canvas.theme.paper):
                plates += 1
                assert not item.rect.meets(names)
    assert plates >= 3


def roles_shown(film, frame):
    return film.canvas(SMALL).picture(0).plots[0].content.state(frame.moments[0].k).roles


def test_min_samples_shows_the_roles_of_each_value_that_it_names():
    run = sd.load("thin-trail")
    film = film_of(run.explain("min-samples"))
    for page, value in zip(film.pages(), (2, 2, 2, 4, 4, 8, 4, 4), strict=True):
        assert f"MinPts = {value}" in labels_in(film, page)
        assert (roles_shown(film, page) == run.rerun(min_samples=value).roles).all()


def test_scaling_changes_the_ticks_and_ends_on_the_scaled_run():
    run = sd.load("age-and-income")
    film = film_of(run.explain("scaling"))
    first, last = (labels_in(film, frame) for frame in (film.pages()[0], film.still()))
    assert {"age", "60", "100000"} <= first and not {"60", "100000"} & last
    assert {"age, scaled", "−1"} <= last - first
    assert (roles_shown(film, film.still()) == run.roles).all()


def test_scaling_keeps_a_window_that_was_given_in_the_columns_own_units():
    run = sd.load("age-and-income", scale="none", eps=8000, window=[0, 50000, 50, 70])
    plane = film_of(run.explain("scaling")).chapters[0].story.run.subject.plane
    inside = ((plane.window[0] <= plane.xy) & (plane.xy <= plane.window[1])).all(axis=1)
    assert (inside == ((run.points[:, 0] <= 50000) & (run.points[:, 1] >= 50))).all()


@pytest.mark.parametrize(("topic", "used", "unused"), [("scaling", 3, 5), ("min-samples", 55, 66)])
def test_focus_picks_the_ball_and_a_notice_names_the_rest(topic, used, unused, caplog):
    explained = sd.load(scene_for(topic), focus=[used, unused]).explain(topic)
    explained.save("a.vtt")
    film = film_of(explained)
    assert any(f"#{used}" in labels_in(film, page) for page in film.pages()[:3])
    assert f"no use for '{unused}'." in caplog.text


def test_in_a_lesson_the_points_stay_after_scaling_and_glide_from_their_unscaled_places():
    chapters = 'scale = "none"\neps = 8000', 'topic = "scaling"', 'topic = "k-distance"'
    text = "".join(f"[[chapter]]\n{each}\n" for each in chapters)
    Path("a.toml").write_text(f'source = "age-and-income"\n{text}')
    film = sd.load("a.toml")._made(True)
    canvas, clock = film.canvas(SMALL), Clock(10, moving=True)
    travels = [film.chapters[n].story.shots(clock)[0].motion(0.5).curtain.travel for n in (1, 2)]
    assert travels == [0.5, 1]
    assert (
        canvas.picture(1).plots[0].viewport.places == canvas.picture(2).plots[0].viewport.places
    ).all()


def test_dimensions_drops_the_axes_and_names_once_the_points_move():
    run = sd.load(table(scatter(12) + 500, "age,pay"), eps=0.3, names=list("ABCDEFGHIJKL"))
    film = film_of(run.explain("dimensions"))
    before = {"age", "pay", "A", "500.5"}
    assert before <= labels_in(film, film.chapters[0].story.bare())
    assert not any(before & labels_in(film, frame) for frame in film.steps)


@pytest.mark.parametrize("eps", [1e-4, 0.1, 50])
def test_the_chart_of_bars_holds_the_knee_and_the_examples(eps):
    story = film_of(sd.trace(scatter(60), eps, 4).explain("k-distance")).chapters[0].story
    assert story._top > max(eps, story.tuning.to_dict()["knee"], *story.distances[story.examples])


@pytest.mark.parametrize(
    "command",
    [
        "explain metrics d.csv -o a.srt -o a.png",
        "explain reachability d.csv -o a.srt",
        "compare d.csv --vs metric=manhattan --vs scale=minmax --vs order=reverse -o a.srt",
        "borders d.csv -o a.srt",
    ],
)
def test_no_notice_is_given_twice(command, cli, caplog):
    Path("d.csv").write_text("x,y\n0,0\n1,0\n2,0\n,3\n1,1\n9,9\n")
    cli(*command.split(), "--min-samples", 3, "--size", "320x180")
    assert len(caplog.messages) == len(set(caplog.messages)) >= 3


def test_a_variation_gives_the_notices_that_are_new(caplog):
    run = sd.load(table(scatter(30), "x,y"))
    found = {run.eps, run.rerun(order="reverse").eps, run.rerun(metric="manhattan").eps}
    assert caplog.text.count("No eps was given") == len(found) == 2


def awkward():
    rng, cloud = np.random.default_rng(0), scatter(70)
    gap = np.vstack([cloud, [[np.nan, 1]]])
    np.savetxt("gap.csv", gap, delimiter=",")
    np.savetxt("unlike.csv", gap * (1e-6, 1), delimiter=",")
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
        "unlike columns": lambda: sd.trace(cloud * (1, 1e7), 2e5, 4),
        "unlike, with a gap": lambda: sd.load("unlike.csv", eps=0.4, scale="standard"),
        "a constant column": lambda: sd.trace(scatter(50, dimensions=3) * (0, 1, 90), 3, 4),
        "OPTICS": lambda: sd.load("valleys"),
    }


@pytest.mark.slow
@pytest.mark.parametrize("topic", TOPICS)
def test_any_data_can_be_explained(topic):
    for name, make in awkward().items():
        film = film_of(make().explain(topic), size=(320, 180), fps=0.6)
        canvas = film.canvas(SMALL)
        for frame, _ in film.schedule(30, 30):
            canvas.draw(frame)
            assert frame.caption and "{" not in frame.caption, name
        assert not difference(canvas.pixels[..., :3], drawn(film, frame)).any(), name


@pytest.mark.parametrize("topic", TOPICS)
def test_an_explainer_moves_and_playing_equals_seeking(topic, cli):
    film = film_of(sd.load(scene_for(topic)).explain(topic), fps=6)
    canvas, before, moving = film.canvas(SMALL), 0, []
    for number, (frame, ticks) in enumerate(film.schedule(30, 30)):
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
