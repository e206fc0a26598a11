"""The saved player as a class uses it: on phones, with a clicker, and with links and reloads."""

import numpy as np
import pytest
from playwright.sync_api import expect
from support import canvas_pixels

import stepdbscan as sd
from stepdbscan.film.film import HD

pytestmark = pytest.mark.slow

LONG = "This caption goes on for a good deal longer than one line." * 3
LESSON = f"""format = 1
[[chapter]]
title = "One"
source = "first-steps"
quiz = true
[[chapter]]
title = "Two"
source = "no-bridge"
quiz = true
[[chapter]]
title = "Reclaimed"
source = "arch"
order = ["N", "J"]
intro = ["Short.", "{LONG}"]
dwell = ["NoiseAssigned", "NoiseReclaimed"]
[[chapter]]
kind = "compare"
source = "moons"
vs = [{{ eps = 0.1 }}, {{ eps = 0.45 }}]
[[chapter]]
topic = "k-distance"
source = "moons"
[[chapter]]
source = "first-steps"
algorithm = "optics"
[[chapter]]
kind = "race"
source = "contested-border"
wording.race_opening = "One beat."
wording.compare_running = "One beat."
"""


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    """A lesson's page without motion, and its film."""
    path = tmp_path_factory.mktemp("lesson") / "lesson.toml"
    path.write_text(LESSON)
    made = sd.load(path, motion="none")
    made.save(path.with_suffix(".html"))
    return path.with_suffix(".html"), made._made(True)


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    path = tmp_path_factory.mktemp("quiz") / "a.html"
    sd.load("first-steps", quiz=True, motion="none").save(path)
    return path


@pytest.fixture
def phone(browser):
    with browser.new_context(has_touch=True, is_mobile=True) as context:

        def open_saved(path, link="", size=(390, 664)):
            page = context.new_page()
            page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
            page.goto(path.as_uri() + link)
            page.locator(".sdb-player[data-step]").wait_for()
            return page

        yield open_saved


def step_of(page):
    return int(page.locator(".sdb-player").get_attribute("data-step"))


def to_question(page):
    for _ in range(20):
        if page.locator(".sdb-quiz button").count():
            return
        page.locator(".sdb-player").press("PageDown")
    pytest.fail("No question came.")


def double_tap(page, target):
    target.tap(trial=True)
    box = target.bounding_box()
    for _ in range(2):
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_a_double_tap_answers_nothing_unseen(phone, quiz):
    page = phone(quiz)
    verdict = page.locator(".sdb-verdict")
    double_tap(page, page.get_by_label("Step forward"))
    expect(verdict).to_have_text("")
    double_tap(page, page.get_by_role("button", name="No", exact=True))
    expect(verdict).to_contain_text("Right.")
    double_tap(page, page.get_by_text("Continue"))
    expect(verdict).to_have_text("")
    page.locator(".sdb-player").dispatch_event("keydown", {"key": "PageDown", "repeat": True})
    expect(verdict).to_have_text("")


@pytest.mark.both_browsers
def test_a_reload_keeps_the_answers(visit, page, quiz):
    player = visit(quiz)
    to_question(page)
    player.get_by_role("button", name="No", exact=True).click()
    page.reload()
    expect(player.get_by_role("log")).to_contain_text("Right.")
    player.press("End")
    expect(player.get_by_role("log")).to_contain_text("Score: 1 of")


def test_each_chapter_has_its_own_score(visit, page, lesson):
    path, film = lesson
    player, panel = visit(path), page.get_by_role("log")
    asked = [each.frame().chapter for each in film.asides() if each.question]

    def score_of(chapter):
        player.get_by_label("Step", exact=True).fill(str(film.starts[chapter + 1] - 1))
        return expect(panel)

    for chapter in 0, 1:
        player.get_by_label("Step", exact=True).fill(str(film.starts[chapter]))
        to_question(page)
        panel.get_by_role("button").first.click()
        total = asked.count(chapter)
        score_of(chapter).to_contain_text(f"of {total} right, with {total - 1} unanswered")
    panel.get_by_text("Try again").click()
    assert step_of(page) == film.starts[1]
    score_of(1).to_contain_text(f"with {asked.count(1)} unanswered")
    score_of(0).to_contain_text(f"with {asked.count(0) - 1} unanswered")
    score_of(5).to_be_hidden()


@pytest.mark.both_browsers
def test_a_clicker_steps_from_a_menu_that_was_left_unchanged(visit, page, lesson):
    path, film = lesson
    speed = visit(path, "#chapter=5").get_by_label("Speed")
    for key, step in ("PageDown", 1), ("ArrowRight", 2), ("PageUp", 1), ("ArrowLeft", 0):
        speed.press(key)
        assert (step_of(page) - film.starts[4], speed.input_value()) == (step, "1")


@pytest.mark.both_browsers
def test_the_open_contents_take_the_arrows_and_close_at_a_click_outside(visit, page, lesson):
    path, film = lesson
    player, contents = visit(path), page.locator("nav")
    for key in "c", "End", "Home", "ArrowUp", "ArrowDown", "ArrowRight", "ArrowDown", "ArrowUp":
        page.keyboard.press(key)
        assert step_of(page) == 0
    page.keyboard.press("Enter")
    for outside in "canvas", ".sdb-caption":
        page.keyboard.press("c")
        expect(contents).to_be_visible()
        player.locator(outside).click(position={"x": 900, "y": 10})
        expect(contents).to_be_hidden()
        assert step_of(page) == film.starts[2]


@pytest.mark.parametrize("chapter", [3, 4, 5])
def test_a_phone_has_every_plot_and_chart_in_view(phone, lesson, chapter):
    path, film = lesson
    for position in film.starts[chapter] + 1, film.starts[chapter + 1] - 1:
        page, picture = phone(path, f"#step={position}"), film.canvas(HD).picture(chapter)
        frame = film.pages()[position]
        subjects = [plot.area for plot in picture.plots_in(frame)]
        if chapter > 3 and not frame.spread:
            subjects.append(picture.chart.chart.rect if picture.chart else picture.regions[1])
        # The player says which of the frame's pixels lies under each place that is in view.
        seen = np.array(page.evaluate(PIXELS_IN_VIEW))
        for rect in subjects:
            for corner in (rect.left, rect.top), (rect.right, rect.bottom):
                assert np.abs(seen - corner).max(axis=1).min() < 12


PIXELS_IN_VIEW = """() => {
    const box = document.querySelector(".sdb-scroll").getBoundingClientRect();
    const canvas = document.querySelector("canvas");
    const context = canvas.getContext("2d"), seen = [];
    const zoom = canvas.getBoundingClientRect().width / canvas.width;
    const top = canvas.getBoundingClientRect().top;
    context.drawImage = (_, x, y, width, height, left, up, wide, high) => {
        if (top + zoom * (up + high) <= box.bottom + 2) {
            for (let i = 0; i <= width; i += 8) {
                for (let j = 0; j <= height; j += 8) seen.push([x + i, y + j]);
            }
        }
    };
    const bar = document.querySelector(".sdb-bar input");
    bar.dispatchEvent(new Event("input"));
    return seen;
}"""


@pytest.mark.parametrize("size", [(844, 340), (568, 320)])
def test_a_phone_held_sideways_is_filled(phone, lesson, size):
    page = phone(lesson[0], "#chapter=3", size)
    picture = page.locator(".sdb-crop").bounding_box()
    assert 0.75 * size[1] < picture["height"] < size[1]
    for label in "Step back", "Step forward", "Contents", "Full screen":
        expect(page.get_by_label(label, exact=True).last).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("size", [(1280, 680), (1920, 1080), (844, 340)])
def test_the_picture_stays_still_and_the_caption_is_whole(phone, lesson, size):
    page, boxes = phone(lesson[0], "#chapter=3", size), []
    for text in "Short.", LONG:
        expect(page.locator(".sdb-caption")).to_have_text(text)
        assert page.locator(".sdb-caption").evaluate("it => it.scrollHeight <= it.clientHeight")
        boxes.append(page.locator(".sdb-crop").bounding_box())
        page.keyboard.press("PageDown")
    page.keyboard.press("Home")
    to_question(page)
    for _ in "question", "answer":
        boxes.append(page.locator(".sdb-crop").bounding_box())
        page.keyboard.press("PageDown")
    for box in boxes:
        assert box == pytest.approx(boxes[0], abs=0.5)


@pytest.mark.parametrize("chapter", [2, 6])
def test_a_jump_from_a_chapters_start_lands_on_its_first_rescue(visit, page, lesson, chapter):
    """The last chapter's lies within its first beat."""
    path, film = lesson
    rescues = [each.step for each in film.asides() if each.kind == "reclaimed"]
    player = visit(path, f"#chapter={chapter + 1}")
    player.get_by_label("Next noise point to become a border").click()
    expect(player.locator(".sdb-caption")).to_contain_text("not noise")
    assert step_of(page) == min(step for step in rescues if step >= film.starts[chapter])
    assert (step_of(page) == film.starts[chapter]) == (chapter == 6)


@pytest.mark.both_browsers
def test_the_link_of_a_jump_opens_the_same_picture(visit, page):
    player = visit(sd.load("watermelon", motion="none"))
    for _ in range(2):
        player.get_by_label("Next contested point").click()
    page.wait_for_timeout(400)
    link, picture = page.url, canvas_pixels(player)
    page.goto("about:blank")
    page.goto(link)
    assert np.array_equal(canvas_pixels(player), picture)
