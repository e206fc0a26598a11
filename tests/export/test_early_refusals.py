"""Whatever can be refused before the work is."""

import os
from pathlib import Path

import pytest

from stepdbscan.engine.history import History
from stepdbscan.film.film import Film
from stepdbscan.render.canvas import Canvas
from stepdbscan.settings import limits


@pytest.fixture
def no_drawing(monkeypatch):
    monkeypatch.setattr(Canvas, "items", lambda *_: pytest.fail("A frame was drawn."))


@pytest.fixture
def no_clustering(monkeypatch):
    for name in "events", "result":
        monkeypatch.setattr(History, name, property(lambda _: pytest.fail("It clustered.")))


def test_a_lesson_with_too_many_points(cli, monkeypatch, no_clustering):
    monkeypatch.setattr(limits, "DRAWN_POINTS", 100)
    Path("a.toml").write_text('[[chapter]]\nsource = "arch"\n[[chapter]]\nsource = "moons"')
    assert "chapter 2: Too many points to draw" in cli("render", "a.toml", status=2).err
    assert "no chapter 9" in cli("render", "a.toml", "--chapter", 9, status=2).err


@pytest.mark.parametrize(("duration", "chapters_timed"), [("duration = 60", 0), ("", 1)])
def test_a_lesson_is_timed_no_further_than_the_limit(cli, monkeypatch, duration, chapters_timed):
    monkeypatch.setattr(limits, "FRAMES", 100)
    timed, shots = [], Film._shots
    monkeypatch.setattr(Film, "_shots", lambda *given: timed.append(1) or shots(*given))
    Path("a.toml").write_text('source = "arch"\n' + f"[[chapter]]\n{duration}\n" * 5)
    assert "Too many frames" in cli("render", "a.toml", status=2).err
    assert len(timed) == chapters_timed


def test_the_film_in_a_deck_is_checked_before_the_slides(cli, no_drawing):
    assert "level 5.1" in cli("render", "arch", "--size", "4096x4096", "-o", "a.pptx", status=2).err


def test_a_folder_that_cannot_be_written(cli, monkeypatch, no_clustering):
    # The superuser may write anywhere, whatever a folder's mode.
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert "folder of your own" in cli("render", "arch", "-o", "new/a.gif", status=2).err
