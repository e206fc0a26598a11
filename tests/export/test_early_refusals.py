"""Whatever can be refused before the work is."""

import os
from pathlib import Path

import pytest

import stepdbscan as sd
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


def test_the_clips_of_a_deck_are_checked_before_the_slides(cli, no_drawing):
    assert "level 5.1" in cli("render", "arch", "--size", "4096x4096", "-o", "a.pptx", status=2).err


def test_a_folder_that_cannot_be_written(cli, monkeypatch, no_clustering):
    # The superuser may write anywhere, whatever a folder's mode.
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert "folder of your own" in cli("render", "arch", "-o", "new/a.gif", status=2).err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("render moons", "points to draw"),
        ("compare moons", "points to draw"),
        ("explain k-distance moons", "points to draw"),
        ("borders moons -o a.png", "points to draw"),
        ("why moons 1 -o a.png", "points to draw"),
        ("render arch -o a.mp4 -o a.gif --fps 60", "at most 50"),
        ("render arch -o a.srt --duration 30000", "Too many frames"),
        ("render arch -o a.mp4 --size 4096x4096", "level 5.1"),
        ("render arch --theme gone.toml", "Cannot read"),
        ("labels arch -o a.xyz", "End the name"),
        ("compare arch --vs esp=1", "Unknown option"),
        ("why arch nobody", "nobody"),
        ("borders arch --shuffles many", "whole number"),
        ("check arch gone.txt", "gone.txt"),
    ],
)
def test_a_command_refuses_before_it_clusters(cli, monkeypatch, no_clustering, command, message):
    monkeypatch.setattr(limits, "DRAWN_POINTS", 100)
    assert message in cli(*command.split(), status=2).err


def test_no_file_is_drawn_if_a_later_one_has_too_many_pages(cli, monkeypatch, no_drawing):
    monkeypatch.setattr(limits, "PAGES", 3)
    assert "Too many pages" in cli("render", "arch", "-o", "a.gif", "-o", "a.pdf", status=2).err


def test_a_figure_of_too_many_points(monkeypatch, no_clustering):
    monkeypatch.setattr(limits, "DRAWN_POINTS", 100)
    with pytest.raises(sd.InputError, match="points to draw"):
        sd.load("moons").figure(5)
