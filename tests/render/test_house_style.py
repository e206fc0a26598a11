import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, drawn, film_of, gif_frames, texts

import stepdbscan as sd
from stepdbscan.render.house_style import contrast, theme_of
from stepdbscan.render.items import Label

HOUSE = ROOT / "tests/data/format-1-theme.toml"
LOGO = (200, 30, 220)


def test_format_1_opens_whole():
    run = sd.load("first-steps", theme=HOUSE, size="960x540")
    film = film_of(run)
    run.save("a.gif", steps=15, fps=1)
    figure = run.figure()
    figure.canvas.draw()
    vector = np.asarray(figure.canvas.buffer_rgba())[..., :3]
    for pixels in drawn(film, film.still()), next(gif_frames("a.gif"))[0], vector:
        for colour in (16, 32, 48), (255, 255, 240), (255, 96, 96), (96, 208, 255):
            assert (pixels == colour).all(axis=2).any()
        rows, columns = (pixels == LOGO).all(axis=2).nonzero()
        assert rows.max() < 31 and columns.min() > 800
    assert "Course <b>101</b> & $x$" in texts(figure)
    working = film.canvas(None).figure(film.steps[1])
    fonts = {a.get_fontfamily()[0] for a in working.artists if hasattr(a, "get_fontfamily")}
    assert fonts == {"DejaVu Serif", "DejaVu Sans Mono"}


@pytest.mark.parametrize(
    "options", [{}, {"algorithm": "kmeans", "k": 2}, {"algorithm": "optics"}, {"layout": "plot"}]
)
def test_clusters_have_the_books_names_everywhere_but_in_python(options):
    run = sd.load("first-steps", theme=HOUSE, quiz=True, **options)
    film = film_of(run, step="event")
    canvas, shown = film.canvas((1920, 1080)), set()
    for frame in film.steps:
        shown |= {item.text for item in canvas.items(frame) if isinstance(item, Label)}
    shown |= {text for a in film.asides() if a.question for text in a.question.choices}
    named = re.findall(r"(?i:cluster|centre) (C?\d+)|^(C?\d+) \(", "\n".join(shown), re.MULTILINE)
    assert {a or b for a, b in named} == {"C1", "C2"}
    assert set(run.labels) - {-1} == {0, 1}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ('"C1"', "C1 C2 C3"),
        ("1", "1 2 3"),
        ('["A", "B"]', "A B 3"),
        ('"第1类"', "第1类 第2类 第3类"),
    ],
)
def test_names_count_on(names, expected):
    Path("t.toml").write_text(f"cluster_names = {names}", "utf-8")
    assert list(map(theme_of("t.toml").cluster, range(3))) == expected.split()


def test_contrast_is_wcags():
    assert contrast((0, 0, 0), (255, 255, 255)) == pytest.approx(21)
    assert contrast((119, 119, 119), (255, 255, 255)) == pytest.approx(4.48, abs=0.005)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('text = "#cccccc"', "text #cccccc cannot be read on background #ffffff"),
        ('highlight = "black"', "text #17191d cannot be read on highlight #000000"),
        ('palette = ["navy", "#ffffe0"]', "palette colour 2 #ffffe0 cannot be read on background"),
        ('palette = ["#000080", "#000090"]', "look alike"),
        ('background = "blurple"', "background must be a colour"),
        ('backgrund = "red"', "Did you mean 'background'"),
        ('font = "No Such Font"', "'No Such Font' is not installed"),
        ('logo = "gone.png"', "logo: there is no file"),
        ('logo = "t.toml"', "cannot be drawn"),
        ("format = 2", "theme format 1 only"),
    ],
)
def test_a_bad_theme_is_refused(text, message, cli):
    Path("t.toml").write_text(text)
    assert message in cli("render", "arch", "--theme", "t.toml", "-o", "a.png", status=2).err
    assert not Path("a.png").exists()


def test_the_logo_is_never_overwritten(cli):
    for name in HOUSE.name, "logo.png":
        shutil.copy(HOUSE.with_name(name), name)
    error = cli("render", "arch", "--theme", HOUSE.name, "-o", "logo.png", status=2).err
    assert "is an input" in error


@pytest.mark.parametrize("size", ["1920x1080", "1080x1080", "1080x1920"])
def test_with_captions_off_the_plot_has_their_room(size):
    films = [film_of(sd.load("moons"), size=size, captions=each) for each in ("on", False)]
    on, off = (film.canvas(None).picture(0).plots[0].area for film in films)
    assert off.height > on.height + 50
    assert ["The result" in " ".join(texts(film.figure())) for film in films] == [True, False]
