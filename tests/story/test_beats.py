"""Slides, decks and a lesson's page are the film's own beats."""

from itertools import groupby

import pytest
from support import film_of

import stepdbscan as sd

THINGS = {
    "run": lambda: sd.load("moons"),
    "small run": lambda: sd.load("first-steps"),
    "cuts only": lambda: sd.load("first-steps", motion="none"),
    "hdbscan": lambda: sd.load("stable-branches"),
    "explainer": lambda: sd.load("arch").explain("reachability"),
    "comparison": lambda: sd.load("moons").compare({"eps": 0.1}),
    "race": lambda: sd.load("contested-border").borders(),
    "sweep": lambda: sd.load("moons").tune(),
    "lesson": lambda: sd.load("full-lesson", chapter="6-8"),
}


@pytest.mark.parametrize("name", THINGS)
def test_each_slide_is_the_last_frame_of_the_film_under_one_caption(name):
    film = THINGS[name]()._made(True)
    frames = (frame for frame, _ in film.schedule(30, 30))
    runs = groupby(frames, lambda frame: (frame.chapter, frame.caption))
    assert list(film.pages()) == [list(run)[-1] for (_, caption), run in runs if caption]


@pytest.mark.parametrize("name", THINGS)
def test_a_click_plays_up_to_the_end_of_its_beat_and_never_waits_for_reading(name):
    for beat in THINGS[name]()._made(True).beats():
        motion = beat.motion()
        assert not motion or motion[-1].frames[-1] == beat.end
        assert all(shot.moves or shot.seconds < 0.5 for shot in motion)


def test_a_verdict_ends_on_its_counted_ball():
    verdicts = [p for p in film_of(sd.load("first-steps")).pages() if " has " in p.caption]
    balls = [page.moments[0].ball for page in verdicts]
    assert len(balls) > 2 and all(ball.growth == 1 and ball.count.complete for ball in balls)


def test_chosen_steps_are_a_slide_each_even_under_one_caption():
    film = film_of(sd.load("first-steps"), step="event")
    assert [page.caption for page in film.pages()] == [step.caption for step in film.steps]


def test_a_lessons_steps_are_its_slides_and_a_question_comes_before_its_answer():
    film = sd.load("full-lesson", chapter="5-7")._made(True)
    pages, asides = film.pages(), film.asides()
    assert list(film.steps) == list(pages)
    questions = [each for each in asides if each.question]
    assert len(questions) > 4
    for each in questions:
        assert pages[each.step - 1].moments[0].k <= each.question.event
        assert pages[each.step].moments[0].k >= each.question.event
    (rescue,) = (each for each in asides if each.kind == "reclaimed")
    assert "not noise after all" in pages[rescue.step].caption
