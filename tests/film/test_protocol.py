"""The shared layers serve a family that lives in the tests alone, and films of several chapters."""

from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader
from support import SMALL, difference, drawn, film_of, gif_frames, on_a_line, texts
from toy import Leader, LeaderChosen

import stepdbscan as sd
from stepdbscan.export import outputs
from stepdbscan.film.film import Film


@pytest.fixture
def run():
    return sd.trace(on_a_line(0, 1, 5, 6, 3), algorithm=Leader, size=SMALL)


def test_labels_and_an_option_of_its_own(run):
    assert run.labels.tolist() == [0, 0, 1, 1, 1]
    assert run.rerun(reach=3).labels.tolist() == [0, 0, 1, 1, 0]
    assert repr(run) == "Follow the leader on 5 points: 2 clusters."
    with pytest.raises(sd.InputError, match="border does not apply to leader"):
        run.rerun(border="none")


def test_a_film_and_slides(run):
    run.save("a.gif", "a.pdf")
    *_, (last, _) = gif_frames("a.gif")
    assert difference(last, drawn(film_of(run), film_of(run).still())).mean() < 1
    pages = [page.extract_text() for page in PdfReader("a.pdf").pages]
    assert all("Follow the leader" in page for page in pages)
    assert ["join a leader in reach" in page for page in pages[::-1]].index(True) == 1
    assert any("#2 has no leader in reach" in page and "leaders: 2" in page for page in pages)


def test_the_page(run, page):
    run.save("a.html")
    page.goto(Path("a.html").resolve().as_uri() + "#step=2")
    expect(page.locator(".sdb-caption")).to_have_text("#1 follows.")


def test_the_stepper_and_a_comparison(run):
    stepper = run.stepper()
    assert [stepper.until(LeaderChosen).point for _ in range(2)] == [0, 2]
    assert stepper.state.leaders == [0, 2]
    shown = texts(sd.load("moons").compare({"algorithm": Leader}).figure())
    assert "Follow the leader, reach = 2" in shown


def test_an_event_with_no_rule_is_refused(run):
    with pytest.raises(TypeError, match="no rule for CoreMarked"):
        run.state(0).apply(sd.CoreMarked(0, 0))


def test_every_writer_takes_a_film_of_several_chapters(run):
    quick = {"fps": 2, "motion": "none"}
    compared = sd.load("no-bridge", size=SMALL).compare({"eps": 3})
    parts = [film_of(run, **quick), film_of(compared, **quick)]
    film = Film("Both", parts[0].options, [part.chapters[0] for part in parts], lambda _: 0.5)
    for name in "a.gif", "a.pdf", "a.html", "a.vtt":
        outputs.write(film, Path(name))
    assert len(PdfReader("a.pdf").pages) == len(film.pages()) > len(parts[0].pages())
    *_, (last, _) = gif_frames("a.gif")
    assert difference(last, drawn(parts[1], parts[1].still())).mean() < 1
    canvas = film.canvas(SMALL)
    for position in len(film.steps) - 1, 3:
        canvas.draw(film.steps[position])
    assert np.array_equal(canvas.rgb(), drawn(parts[0], parts[0].steps[3]))
