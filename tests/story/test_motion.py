"""Films that move: what the frames say, and what the written file shows."""

import re
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, SCENES, SMALL, difference, drawn, film_of, mp4_frames, scatter, texts

import stepdbscan as sd
from stepdbscan.engine.state import Result
from stepdbscan.export import gif
from stepdbscan.render.items import Label, Shape
from stepdbscan.story.differences import what_differs

FILMS = {
    "first-steps": lambda: film_of(sd.load("first-steps")),
    "smiley": lambda: film_of(sd.load("smiley")),
    "graph": lambda: film_of(sd.load("moons", algorithm="graph")),
    "kmeans": lambda: film_of(sd.load("smiley", algorithm="kmeans", k=4)),
    "crowded": lambda: film_of(sd.trace(scatter(6000), 0.016)),
    "map": lambda: film_of(sd.trace(scatter(400) * 30 + (20, 170), 170, metric="haversine")),
    "wedges": lambda: film_of(sd.trace(scatter(80) - 0.4, 0.004, 3, metric="cosine")),
    "line": lambda: film_of(sd.trace(scatter(90)[:, 0], 0.012, 3)),
    "projection": lambda: film_of(sd.trace(scatter(300, dimensions=5), 0.33)),
    "grid": lambda: film_of(sd.trace([[1, 1], [1, 2], [2, 2], [9, 9], [8, 9]], 1, 2)),
    "race": lambda: (race := sd.trace(scatter(300), 0.06).borders())._film(race._setup, True),
    "sweep": lambda: (tuning := sd.load("moons").tune())._film(tuning._setup, True),
}


def frames_of(film):
    return [frame for frame, _ in film.schedule(20, 50)]


@pytest.mark.parametrize("name", FILMS)
def test_in_mid_motion_playing_and_seeking_give_the_same_pixels(name):
    film = FILMS[name]()
    frames, canvas = frames_of(film), film.canvas(SMALL)
    screen, stride = np.zeros_like(canvas.pixels), len(frames) // 8
    # One film is played through. The others play a few frames up to each place that is compared.
    lead = stride if name == "grid" else 6
    for index in range(stride - 1, len(frames), stride):
        for frame in frames[max(index + 1 - lead, 0) : index + 1]:
            for rect in canvas.draw(frame):
                screen[rect.area] = canvas.pixels[rect.area]
        assert np.array_equal(screen[..., :3], drawn(film, frames[index])), index


@pytest.mark.parametrize("name", ["smiley", "crowded", "map", "graph"])
def test_a_count_is_made_in_a_large_ball_and_ends_on_the_true_number(name):
    film = FILMS[name]()
    (plot,) = film.canvas((1920, 1080)).picture(0).plots
    moments = [frame.moments[0] for frame in frames_of(film)]
    counting = [m for m in moments if m.ball and m.ball.count and m.ball.growth == 1]
    assert counting
    for point, run in groupby(counting, lambda moment: moment.ball.point):
        *_, last = run = list(run)
        view = plot.viewport.through(last.camera) if last.camera else plot.viewport
        ball = view.balls(point)[0]
        assert np.ptp(ball[:, 1]) >= view.rect.height / 4
        assert view.rect.top <= ball[:, 1].min() < ball[:, 1].max() <= view.rect.bottom
        counts = {moment.ball.count.so_far for moment in run}
        assert (min(counts), max(counts)) == (1, plot.content.balls.counts[point])
    glides = [
        moving for moving, _ in groupby(moments, lambda m: bool(m.camera and m.camera.gliding))
    ]
    assert 2 <= sum(glides) <= 10
    assert moments[-1].camera is None


def test_the_written_film_moves_and_motion_none_does_not():
    shares = {}
    for motion in "full", "none":
        sd.load("first-steps", size=SMALL, motion=motion, fps=15).save("a.mp4")
        frames = (frame[:300, :, 1] for frame in mp4_frames("a.mp4"))
        shares[motion] = np.mean([(difference(a, b) > 12).sum() > 8 for a, b in pairwise(frames)])
    assert shares["full"] > 0.45 > 0.1 > shares["none"]


@pytest.mark.parametrize("options", [{"motion": "none"}, {"pace": "flipbook"}])
def test_cuts_flipbooks_and_slides_show_whole_states(options):
    film = film_of(sd.load("smiley"), **options)
    for frame in [*frames_of(film), *film_of(sd.load("smiley")).pages()]:
        (moment,) = frame.moments
        assert not (moment.arrivals or moment.highlight_move)
        assert not (moment.camera and moment.camera.gliding)


@pytest.mark.parametrize("name", SCENES)
def test_a_default_gif_has_at_most_1000_frames(name):
    assert len(list(gif.schedule_of(film_of(sd.load(name))))) <= 1000


def test_frames_are_the_mp4s():
    run = sd.load("no-bridge", size=SMALL, duration=3)
    run.save("a.mp4")
    frames = list(run.frames())
    assert (len(frames), frames[0].shape, frames[0].dtype) == (90, (360, 640, 3), np.uint8)
    for ours, decoded in zip(frames, mp4_frames("a.mp4"), strict=True):
        assert difference(ours, decoded).mean() < 3
    assert difference(frames[0], frames[-1]).mean() > 3


@pytest.mark.parametrize("duration", [8, 15, 30])
def test_a_short_film_keeps_its_growth(duration):
    schedule = film_of(sd.load("smiley"), duration=duration).schedule(20, 50)
    assert sum(ticks for frame, ticks in schedule if frame.moments[0].flowing) / 20 > 0.4 * duration


@pytest.mark.parametrize(
    ("theirs", "said"),
    [
        ([1, 1, 1, 1, 0, 0, 0, 0, -1, -1], None),
        ([0, 0, 0, 2, 1, 1, 1, 1, -1, -1], "a cluster breaks into 2"),
        ([0, 0, 0, 0, 0, 0, 0, 0, -1, -1], "2 clusters merge into 1"),
        ([0, 0, 1, 1, 0, 0, 1, 1, -1, -1], "2 clusters are cut across"),
        ([0, 0, 0, 0, -1, -1, -1, -1, -1, -1], "a cluster vanishes"),
        ([0, 0, 0, 0, 1, 1, 1, 1, 2, 2], "a new cluster appears"),
        (
            [0, 1, -1, -1, -1, -1, -1, -1, 2, 3],
            "a cluster breaks into 2, a cluster vanishes and 2 new clusters appear",
        ),
        (
            [0, 0, 0, -1, 1, 1, 1, 1, 1, -1],
            "one point turns into noise and one noise point joins a cluster",
        ),
    ],
)
def test_the_kind_of_a_difference(theirs, said):
    setup = sd.trace(list(range(10)), 1)._setup
    old, new = (
        Result.of_labels(setup.points, np.arange(10), np.array(labels))
        for labels in ([0] * 4 + [1] * 4 + [-1] * 2, theirs)
    )
    assert what_differs(setup.words, old, new) == said


def test_a_comparison_says_what_differs_and_why_and_ends_on_its_lesson():
    sd.load("density-bars").compare().save("a.vtt")
    *told, lesson = re.findall(r"\d\n(.*)\n", Path("a.vtt").read_text("utf-8"))
    verdict = next(caption for caption in told if caption.startswith("DBSCAN, ε = 0.95:"))
    assert "ε = 0.95: 5 clusters merge into 2" in verdict
    assert verdict.endswith("because a larger ε reaches farther.")
    assert lesson.startswith("No one eps suits all")
    assert not any(
        "No one eps" in t for t in texts(sd.load("density-bars", eps=2).compare().figure())
    )


def test_arrows_point_away_from_the_cores():
    relation = sd.load("first-steps").why("A", "G")
    arrows = relation._film(relation._setup, False).still().moments[0].arrows
    assert [each[:2] for each in arrows] == [(1, 0), (1, 4), (4, 6)]


def test_names_sit_alike_in_every_panel_and_no_outline_crosses_one():
    race = sd.load("watermelon").borders()
    film = race._film(race._setup, True)
    canvas = film.canvas((1920, 1080))
    for frame in film.pages():
        items, (left, right) = canvas.items(frame), canvas.picture(0).plots
        names = [
            item for item in items if isinstance(item, Label) and re.fullmatch(r"x\d+", item.text)
        ]
        corners = [
            np.array([n.rect[:2] for n in names if n.rect.meets([p.viewport.rect])])
            - p.viewport.rect[:2]
            for p in (left, right)
        ]
        assert np.array_equal(*corners)
        for outline in (item for item in items if isinstance(item, Shape) and len(item.path) > 90):
            x, y = outline.path.vertices.T
            for x0, y0, x1, y1 in (name.rect for name in names):
                assert not ((x > x0) & (x < x1) & (y > y0) & (y < y1)).any()


def test_the_data_fills_the_plot():
    axes = sd.trace([[1, 1], [2, 2], [9, 9], [8, 7]], 2, 2).figure(layout="plot").axes[0]
    assert -3.5 < axes.get_xlim()[0] < axes.get_xlim()[1] < 13.5


@pytest.mark.parametrize("options", [{}, {"algorithm": "graph"}, {"algorithm": "kmeans", "k": 2}])
def test_a_scene_that_words_every_key_of_format_1_shows_no_other_words(options):
    run = sd.load(ROOT / "tests/data/format-1-wording.toml", **options)
    things = [run, run.compare({"algorithm": "classic", "eps": 3}), run.tune()]
    for thing in things + ([] if "k" in options else [run.borders()]):
        for frame in frames_of(thing._film(thing._setup, True)):
            said = [frame.caption, *(tag.text for tag in frame.moments[0].tags)]
            assert all(text[:1] in "¤" and "{" not in text for text in said), said


def test_a_users_line_on_merging_is_not_lent_to_a_sweep_in_which_nothing_merges():
    points = "points = [[0, 0], [1, 0], [2, 0], [3, 0]]\nmin_samples = 2\n"
    lines = 'sweep_merging = "¤merge"\nsweep_opening = "¤{k}"'
    Path("row.toml").write_text(f"{points}[wording]\n{lines}", "utf-8")
    sweep = sd.load("row.toml").tune()
    frames = frames_of(sweep._film(sweep._setup, True))
    assert {frame.caption for frame in frames if "¤" in frame.caption} == {"¤1"}
