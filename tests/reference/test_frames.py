"""Small frames that have been looked at. `pytest tests/reference --update-frames` redraws them."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from matplotlib.textpath import TextToPath
from PIL import Image
from subjects import SUBJECTS

from stepdbscan.families.kmeans import centres
from stepdbscan.families.optics.bars import Bars
from stepdbscan.render.panels import pseudocode
from stepdbscan.story.run import RunStory

FRAMES = Path(__file__).parent / "frames"
SHADES, PIXELS = 8, 3
"""The tolerance: at most PIXELS pixels may differ by more than SHADES of the 255 shades."""


@pytest.fixture(autouse=True)
def _without_ligatures(monkeypatch):
    """From 3.11 matplotlib joins "fi" and "fl", which moves the rest of the line by a pixel."""
    outline, measure = TextToPath.get_text_path, TextToPath.get_text_width_height_descent

    def apart(text):
        return re.sub("f(?=[fil])", "f\N{ZERO WIDTH NON-JOINER}", text)

    def outlined(self, font, text):
        return outline(self, font, apart(text))

    def measured(self, text, *rest):
        return measure(self, apart(text), *rest)

    monkeypatch.setattr(TextToPath, "get_text_path", outlined)
    monkeypatch.setattr(TextToPath, "get_text_width_height_descent", measured)


def drawn(name):
    SUBJECTS[name](Path(f"{name}.png"))
    return opened(f"{name}.png")


def opened(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"))


def differing(actual, expected):
    if actual.shape != expected.shape:
        return np.ones(actual.shape[:2], dtype=bool)
    # Words start on whole pixels, and versions of matplotlib may round one to either side.
    shifted = (np.roll(expected, by, axis=1) for by in (-1, 0, 1))
    return np.all([np.abs(actual.astype(int) - each).max(axis=2) > SHADES for each in shifted], 0)


def store(pixels, path):
    """Fewer shades make a smaller file, and stay well within the tolerance."""
    Image.fromarray((np.round(pixels / 5) * 5).astype(np.uint8)).save(path, optimize=True)


@pytest.mark.parametrize("name", SUBJECTS)
def test_a_frame_is_as_it_was(name, request):
    actual, path = drawn(name), FRAMES / f"{name}.png"
    wrong = differing(actual, opened(path) if path.exists() else actual[:0])
    if request.config.getoption("--update-frames") and wrong.sum() > PIXELS:
        store(actual, path)
        wrong = differing(actual, opened(path))
    if wrong.sum() > PIXELS:
        marked = np.where(wrong[..., None], np.uint8([255, 0, 0]), actual // 4 + 191)
        Image.fromarray(marked).save(f"{name}-difference.png")
        pytest.fail(
            f"{wrong.sum():,} pixels differ from {path}. See {name}.png and {name}-difference.png "
            f"in {Path.cwd()}. If the change is meant: pytest tests/reference --update-frames"
        )


def test_no_frame_is_left_over():
    assert {path.stem for path in FRAMES.iterdir()} <= set(SUBJECTS)


def is_caught(name):
    return differing(drawn(name), opened(FRAMES / f"{name}.png")).sum() > PIXELS


def test_the_wrong_line_lit_is_caught(monkeypatch):
    lit = pseudocode._lit_rows
    monkeypatch.setattr(pseudocode, "_lit_rows", lambda *given: {n - 1 for n in lit(*given)})
    assert is_caught("dbscan-count")


def test_a_reversed_reachability_plot_is_caught(monkeypatch):
    make = Bars.__init__

    def reversing(plot, *given):
        make(plot, *given)
        plot.heights = plot.heights[::-1]

    monkeypatch.setattr(Bars, "__init__", reversing)
    assert is_caught("optics-result")


def test_cell_walls_two_pixels_out_are_caught(monkeypatch):
    walls = centres.cell_walls
    monkeypatch.setattr(centres, "cell_walls", lambda *given: walls(*given) + 2)
    assert is_caught("kmeans")


def test_one_changed_character_of_a_caption_is_caught(monkeypatch):
    frame = RunStory.frame

    def misspelt(*given):
        right = frame(*given)
        return replace(right, caption=right.caption.replace("3", "8"))

    monkeypatch.setattr(RunStory, "frame", misspelt)
    assert is_caught("dbscan-result")
