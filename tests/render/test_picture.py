import io
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import SCENES, SMALL, difference, drawn, film_of, pairings, scatter, texts

import stepdbscan as sd
from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import Label
from stepdbscan.render.theme import HUES, THEMES


def comparison(thing):
    return thing._film(thing._setup, moving=True)


SHOWS = {
    "named": lambda: film_of(sd.load("watermelon"), step="event", theme="dark"),
    "classic": lambda: film_of(sd.load("smiley"), size=(701, 403)),
    "crowded": lambda: film_of(sd.trace(scatter(6000), 0.016)),
    "big balls": lambda: film_of(sd.trace(scatter(300), 0.7, metric="manhattan"), layout="plot"),
    "graph": lambda: film_of(sd.load("moons", algorithm="graph")),
    "none": lambda: film_of(sd.load("moons", border="none")),
    "kmeans": lambda: film_of(sd.load("smiley", algorithm="kmeans", k=4)),
    "wedges": lambda: film_of(sd.trace(scatter(80) - 0.4, 0.004, 3, metric="cosine")),
    "globe": lambda: film_of(
        sd.trace((scatter(150) - 0.5) * (178, 360), 1500, 3, metric="haversine")
    ),
    "line": lambda: film_of(sd.trace(scatter(30)[:, 0], 0.03, 3)),
    "projection": lambda: film_of(sd.trace(scatter(200, dimensions=4), 0.3)),
    "compare": lambda: comparison(sd.load("smiley").compare()),
    "sweep": lambda: comparison(sd.load("moons").tune()),
}


@pytest.mark.parametrize("name", SHOWS)
def test_playing_and_seeking_equal_drawing_from_scratch(name):
    film = SHOWS[name]()
    steps, canvas, rng = film.steps, film.canvas(SMALL), np.random.default_rng(0)
    screen = np.zeros_like(canvas.pixels)
    for target in [*rng.integers(len(steps), size=2), len(steps) - 1, 0]:
        # Up to the target, one past it and back again, copying only what is reported changed.
        for number in np.clip([*range(target - 5, target + 2), target], 0, len(steps) - 1):
            for rect in canvas.draw(steps[number]):
                screen[rect.area] = canvas.pixels[rect.area]
        assert np.array_equal(screen[..., :3], drawn(film, steps[target]))


@pytest.mark.parametrize("name", SHOWS)
def test_the_figure_is_the_same_picture(name):
    film = SHOWS[name]()
    steps = film.steps
    frame, file = steps[2 * len(steps) // 3], io.BytesIO()
    film.canvas(SMALL).figure(frame).savefig(file, format="png")
    ours = Image.fromarray(drawn(film, frame))
    blurred = [np.asarray(image.convert("RGB").reduce(4)) for image in (ours, Image.open(file))]
    assert difference(*blurred).mean() < 3


def assert_legible(canvas, frame):
    labels = [item for item in canvas.items(frame) if isinstance(item, Label) and item.text]
    for label in labels:
        assert label.rect.cut(Rect(0, 0, *canvas.size)) == label.rect, label.text
        assert label.font.size >= 30 * min(canvas.size[0] / 1920, canvas.size[1] / 1080) - 1e-6
    for a, b in combinations(labels, 2):
        assert min(a.rect.cut(b.rect).width, a.rect.cut(b.rect).height) <= 1, (a.text, b.text)
    return [label.text for label in labels]


OTHER_SIZES = SMALL, (3840, 2160), (1024, 768), (900, 900), (800, 1640)


@pytest.mark.parametrize(
    ("name", "size"), [*product(SCENES, [(1920, 1080)]), *pairings(SCENES, OTHER_SIZES)]
)
def test_no_text_overlaps_or_is_cut_off(name, size):
    run = sd.load(name)
    film = film_of(run, size=size)
    canvas = film.canvas(size)
    for frame in film.pages():
        shown = assert_legible(canvas, frame)
        assert not any(text.endswith("…") and len(text) > 1 for text in shown)
    assert len(run.names) > 40 or size[0] <= 1024 or set(run.names) <= set(shown)


def test_long_text_is_fitted():
    run = sd.load(
        "first-steps",
        title="A very long title " * 9,
        names=[f"{'Station ' * 5}{i}" for i in range(14)],
    )
    film = film_of(run)
    for frame in film.pages():
        assert any(
            text.startswith("A very long") for text in assert_legible(film.canvas(SMALL), frame)
        )


@pytest.mark.parametrize("theme", THEMES)
def test_marks_and_territories_have_their_colours(theme):
    run = sd.load("contested-border", theme=theme)
    film = film_of(run)
    canvas, frame = film.canvas((1920, 1080)), film.still()
    canvas.draw(frame)
    viewport = canvas.picture(0).plots_in(frame)[0].viewport

    def colour(x, y, right=0):
        column, row = viewport.to_pixels(np.array([x, y])).astype(int)
        return tuple(canvas.pixels[row, column + right, :3].tolist())

    left, right = HUES[:2]
    assert (colour(-1.3, 0.1), colour(1.3, -0.1)) == (left, right)
    assert (colour(0, 0, -13), colour(0, 0, 13)) == (left, right)
    assert colour(4.4, 0.6) == THEMES[theme].paper
    assert colour(-1.5, -1.2) == pytest.approx(THEMES[theme].pale(left), abs=2)
    overlap = colour(0, 0.35)
    assert all(overlap != pytest.approx(THEMES[theme].pale(hue), abs=5) for hue in (left, right))


def test_a_clusters_style_follows_its_cores():
    points, order = scatter(1500), np.random.default_rng(1).permutation(1500)
    run, shuffled = sd.trace(points, 0.028), sd.trace(points[order], 0.028)
    styles, others = (
        film_of(each).canvas(SMALL).picture(0).plots[0].content.styles[each.labels]
        for each in (run, shuffled)
    )
    core = shuffled.roles == "core"
    assert styles[order][core].tolist() == others[core].tolist()


def test_forty_clusters_look_different():
    looks = {(marks.hue(style, THEMES["light"]), id(marks.shape(style))) for style in range(48)}
    assert len(looks) == 48


def test_the_figure_has_data_axes_at_equal_scales():
    figure = sd.load("watermelon").figure(100)
    (axes,) = figure.axes
    (x0, y0), (x1, y1) = axes.transData.transform([(0, 0), (1, 1)])
    assert x1 - x0 == pytest.approx(y1 - y0)
    assert axes.get_xlim()[0] < 0.243 < 0.774 < axes.get_xlim()[1]


@pytest.mark.parametrize("title", [r"$5 \alpha$ <b>&", "$", "שלום עולם", "Ελλάδα", "a\x00b"])
def test_text_is_drawn_as_typed(title):
    run = sd.load("first-steps", title=title, size=SMALL)
    run.save("a.png", "a.svg")
    assert title.replace("\0", " ") in texts(run.figure())
    assert (np.asarray(Image.open("a.png"))[:30, :100] < 99).any()


def test_an_installed_font_is_the_fallback(caplog, lacking):
    pictures = [
        drawn(film := film_of(sd.load("no-bridge", title=title)), film.still())
        for title in ("密", "度")
    ]
    if "No installed font" in caplog.text:
        lacking("a Chinese font")
    assert not np.array_equal(*pictures)


def test_with_no_font_there_is_one_notice(caplog, monkeypatch, recwarn):
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", list)
    sd.load("no-bridge", title="密度 聚类").save("a.png")
    assert caplog.text.count("No installed font") == 1
    assert not recwarn


@pytest.mark.parametrize(
    "points",
    [
        [[1, 1]],
        [[1, 1]] * 9,
        [[0, 0], [1e12, 0]],
        [[1.7e9 + i, 5] for i in range(9)],
        scatter(20) * 1e-9,
    ],
)
@pytest.mark.parametrize("eps", [1e-12, 1, 1e30])
def test_degenerate_data_is_drawn(points, eps):
    film = film_of(sd.trace(points, eps, 1))
    for frame in film.chapters[0].story.frame(1), film.still():
        assert drawn(film, frame).std() > 10


def test_long_wording_keeps_its_count_and_its_author_is_told(caplog):
    Path("a.toml").write_text(
        f'points = [[0, 0]]\neps = 1\nmin_samples = 1\nwording.legend_core = "{"long " * 12}{{n}}"'
    )
    assert any(text.endswith("… 1") for text in texts(sd.load("a.toml").figure()))
    assert caplog.text.count("too long") == 1


def test_no_badge_hides_a_point_that_the_frame_is_about():
    close = [[0, 0], [0.5, 0], [1, 0], [1.5, 0], [2.5, 0], [3.5, 0], [4, 0], [4.5, 0], [5, 0]]
    run = sd.trace([*close, *np.add(close, (0, 1.6)), *scatter(40) * 9 + 22], 1, 4)
    report = run.borders()
    film = report._film(report._setup, moving=False)
    canvas = film.canvas((1920, 1080))
    items = canvas.items(film.still())
    places = canvas.picture(0).plots[0].viewport.places[[4, 13]]
    labels = [item for item in items if isinstance(item, Label) and item.text.startswith("#")]
    assert [label.text for label in labels] == ["#4", "#13"]
    assert not any(
        label.rect.meets([Rect.around(x, y, x, y, 8) for x, y in places]) for label in labels
    )
