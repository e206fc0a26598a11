"""A lesson's page, which plays one beat at each click."""

import re
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect
from support import canvas_pixels, drawn

import stepdbscan as sd
from stepdbscan.export.player import lesson_clips
from stepdbscan.export.player import page as pages
from stepdbscan.film.film import HD

pytestmark = pytest.mark.slow

LESSON = """format = 1
[[chapter]]
kind = "title"
source = "first-steps"
text = "Hello"
[[chapter]]
title = "A run"
source = "first-steps"
dwell = "none"
cue = [{ at = "start", say = "Look.", note = "<b>Ask</b> the room\\nwhy." }]
"""
WATCH = """async (player, goal) => {
    const canvas = player.querySelector("canvas");
    const look = () => canvas.getContext("2d").getImageData(0, 0, canvas.width, 600).data;
    const gap = (a, b) => a.reduce((sum, value, i) => sum + Math.abs(value - b[i]), 0) / a.length;
    const [before, papers] = [look(), new Set()];
    let first, last;
    player.dispatchEvent(new KeyboardEvent("keydown", {key: "PageDown"}));
    while (player.dataset.step !== goal) {
        if (player.hasAttribute("data-moving")) {
            last = look();
            first ??= last;
            papers.add(last.slice(0, 4).join());
        }
        await new Promise(requestAnimationFrame);
    }
    if (!first) return null;
    return {start: gap(before, first), moved: gap(first, last), end: gap(last, look()),
        papers: [...papers]};
}"""


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    path = tmp_path_factory.mktemp("lesson") / "lesson.toml"
    path.write_text(LESSON)
    return sd.load(path)


@pytest.fixture(scope="module")
def saved(lesson, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "a.html"
    lesson.save(path)
    return path


@pytest.fixture(scope="module")
def film(lesson):
    return lesson._made(True)


@pytest.fixture(scope="module")
def longest(film):
    """The position of the beat with the most motion."""
    return int(np.argmax([sum(shot.seconds for shot in beat.motion()) for beat in film.beats()]))


def at(player, step):
    expect(player).to_have_attribute("data-step", str(step), timeout=20_000)


def clips_in(text):
    return re.search(r'id="clips"[^>]*>([^<]*)<', text)[1].split()


@pytest.mark.both_browsers
def test_a_beat_moves_without_a_jump_and_rests_on_its_exact_end(visit, saved, film, longest):
    player = visit(saved, f"#step={longest - 1}")
    seen = player.evaluate(WATCH, str(longest))
    assert max(seen["start"], seen["end"]) < min(1.5, seen["moved"])
    papers = np.array([each.split(",") for each in seen["papers"]], dtype=int)
    assert np.abs(papers - 255).max() <= 1
    assert np.array_equal(canvas_pixels(player), drawn(film, film.pages()[longest], HD))


@pytest.mark.both_browsers
def test_each_click_plays_a_second_finishes_and_back_cuts(visit, page, saved, film, longest):
    player = visit(saved, f"#step={longest - 1}")
    keys = [lambda key=key: page.keyboard.press(key) for key in (" ", "PageDown", "ArrowRight")]
    for click in *keys, player.locator("canvas").click, player.get_by_label("Step forward").click:
        click()
        expect(player).to_have_attribute("data-moving", "")
        expect(player.locator(".sdb-caption")).to_have_text(film.pages()[longest].caption)
        click()
        assert player.get_attribute("data-step") == str(longest)
        page.keyboard.press("PageUp")
        assert player.get_attribute("data-step") == str(longest - 1)
    page.keyboard.press("PageDown")
    expect(player).to_have_attribute("data-moving", "")
    page.keyboard.press("PageUp")
    page.wait_for_timeout(300)
    assert np.array_equal(canvas_pixels(player), drawn(film, film.pages()[longest - 1], HD))


@pytest.mark.both_browsers
def test_a_clip_that_cannot_play_is_a_cut(visit, saved, longest):
    text = saved.read_text("utf-8")
    for clip in clips_in(text):
        text = text.replace(clip, "AAAA")
    Path("broken.html").write_text(text, "utf-8")
    player = visit(Path("broken.html").resolve(), f"#step={longest - 1}")
    assert player.evaluate(WATCH, str(longest)) is None


def test_unwanted_motion_is_a_cut(visit, page, lesson, saved, longest):
    page.emulate_media(reduced_motion="reduce")
    assert visit(saved, f"#step={longest - 1}").evaluate(WATCH, str(longest)) is None
    lesson.save("still.html", motion="none")
    assert not clips_in(Path("still.html").read_text("utf-8"))


def test_playing_goes_through_the_beats(visit, page, saved, film):
    player = visit(saved)
    for key in "+++p":
        page.keyboard.press(key)
    at(player, len(film.pages()) - 1)


def test_pointing_follows_the_points_into_the_closing_picture(visit, saved, film):
    player, end = visit(saved, "#step=99"), film.pages()[-1]
    picture, canvas = film.canvas(HD).picture(1), player.locator("canvas")
    (plot,) = picture.plots_in(end)
    assert plot is not picture.plots[0]
    for point, name in (0, "A"), (13, "P"):
        x, y = plot.viewport.places[point] * canvas.bounding_box()["width"] / HD[0]
        canvas.hover(position={"x": x, "y": y})
        expect(player.get_by_role("tooltip")).to_contain_text(f"{name} ·")
    canvas.click(position={"x": x, "y": y}, modifiers=["Shift"])
    expect(player.get_by_role("status")).to_contain_text("P ·")


def test_a_key_shows_the_notes_as_text(visit, page, saved, film):
    text = "<b>Ask</b> the room\nwhy."
    player = visit(saved, f"#step={[each.note for each in film.pages()].index(text)}")
    notes = player.locator(".sdb-speaker")
    expect(notes).to_be_hidden()
    page.keyboard.press("n")
    assert notes.inner_text() == text
    page.keyboard.press("PageUp")
    expect(notes).to_have_text("This step has no notes.")
    player.get_by_label("Speaker's notes").click()
    expect(notes).to_be_hidden()


def test_the_notes_can_have_a_window_that_takes_the_clicker(visit, page, saved, film):
    text = "<b>Ask</b> the room\nwhy."
    player = visit(saved, f"#step={[each.note for each in film.pages()].index(text)}")
    with page.expect_popup() as opened:
        page.keyboard.press("w")
    notes = opened.value.locator("body")
    expect(notes).to_have_text(text)
    expect(player.locator(".sdb-speaker")).to_be_hidden()
    opened.value.keyboard.press("PageUp")
    expect(notes).to_have_text("This step has no notes.")


def test_less_room_compresses_then_drops_clips_then_cuts(film, saved, monkeypatch, caplog):
    whole = saved.read_text("utf-8")
    clips = clips_in(whole)
    stills, motion = len(whole.encode()) - len(" ".join(clips)), len(" ".join(clips))

    def made(share):
        caplog.clear()
        text = pages.page(film, stills + int(share * motion), "a.html")
        assert len(text.encode()) <= stills + share * motion
        return len(clips_in(text))

    assert (made(0.7), caplog.text) == (len(clips), "")
    assert made(0.05) == 0
    assert "no room for motion" in caplog.text
    fewer = pages.page(film, int(0.8 * stills), "a.html")
    assert len(fewer.encode()) <= 0.8 * stills
    assert not clips_in(fewer)
    assert "holds about" in caplog.text
    # Motion may be far harder to compress than was expected.
    monkeypatch.setattr(lesson_clips, "USUAL_RATE", 1e-6)
    assert f"motion of {made(0.7)} of {len(clips)} beats" in caplog.text


@pytest.mark.both_browsers
def test_it_plays_in_a_notebooks_frame_at_an_odd_size(page, lesson, longest):
    page.set_content(lesson.player(size="641x361")._repr_html_())
    player = page.frame_locator("iframe").locator(".sdb-player[data-step]")
    player.get_by_label("Step", exact=True).fill(str(longest - 1))
    player.get_by_label("Step forward").click()
    expect(player).to_have_attribute("data-moving", "")
    at(player, longest)
