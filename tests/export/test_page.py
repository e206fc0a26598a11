"""The saved player, in a real browser."""

import re
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect
from support import ROOT, canvas_pixels, drawn, film_of, position_of, scatter

import stepdbscan as sd
from stepdbscan.export.player import page as pages

pytestmark = pytest.mark.slow

HD = (1280, 720)


def at(player, step):
    expect(player).to_have_attribute("data-step", str(step))


@pytest.mark.both_browsers
def test_keys_and_buttons(visit, page, first_steps):
    player = visit(first_steps)
    at(player, 0)
    for key, step in [
        ("ArrowRight", 1),
        ("ArrowRight", 2),
        ("ArrowLeft", 1),
        ("End", 15),
        ("ArrowUp", 8),
        ("Home", 0),
    ]:
        page.keyboard.press(key)
        at(player, step)
    for label, step in [
        ("Next cluster", 2),
        ("Step forward", 3),
        ("Next contested point", 8),
        ("Previous noise point to become a border", 2),
        ("Next contested point", 8),
        ("Step back", 7),
    ]:
        player.get_by_label(label, exact=True).click()
        at(player, step)
    expect(player.locator("[aria-live]")).to_have_text(
        "G has only 3 within ε, but core E reaches it, so it is a border point. "
        "That completes cluster 0."
    )
    for key in "+++++-":
        page.keyboard.press(key)
    expect(player.get_by_label("Speed")).to_have_value("16")
    page.keyboard.press(" ")
    at(player, 15)
    player.get_by_label("Full screen").click()
    page.wait_for_function("document.fullscreenElement")


@pytest.mark.both_browsers
def test_backwards_equals_forwards_equals_the_renderer(visit):
    run = sd.load("ring-and-arcs", step="point")
    player, film = visit(run), film_of(run)
    for step in 120, 346, 121, 120, 0:
        player.get_by_label("Step", exact=True).fill(str(step))
        at(player, step)
        assert np.array_equal(
            canvas_pixels(player), drawn(film, film.chapters[0].story.frame(step), HD)
        )
    assert Path("a.html").stat().st_size < 4e6


@pytest.mark.both_browsers
def test_a_link_names_a_step_and_pointing_tells_the_state(visit, page, first_steps):
    run = sd.load("first-steps")
    player = visit(first_steps, "#step=1")
    at(player, 1)
    spot = position_of(player, film_of(run), 0)
    player.locator("canvas").hover(position=spot)
    expect(player.get_by_role("tooltip")).to_have_text("A · 2 within ε · noise so far")
    player.locator("canvas").click(position=spot)
    player.get_by_text("Go to where it was labelled").click()
    at(player, 2)
    player.locator("canvas").hover(position=spot)
    expect(player.get_by_role("tooltip")).to_have_text("A · 2 within ε · border of cluster 0")
    page.wait_for_url("**#step=2")


def test_pointing_finds_a_point_at_its_true_distance(visit):
    run = sd.trace(scatter(9, dimensions=5), 0.8, 3, motion="none")
    player, film = visit(run, "#step=1"), film_of(run)
    at(player, 1)
    viewport = film.canvas(HD).picture(0).plots[0].viewport_of(film.step(1).moments[0])
    for point in viewport.seen(-10)[:4]:
        x, y = viewport.places[point] * player.locator("canvas").bounding_box()["width"] / HD[0]
        player.locator("canvas").hover(position={"x": x, "y": y})
        expect(player.get_by_role("tooltip")).to_contain_text(f"{run.names[point]} ·")


def test_titles_and_names_stay_text(visit, page):
    text = "</script></title><img src=x>$title"
    player = visit(sd.load("no-bridge", title=text, names=[text] * 12, motion="none"), "#step=1")
    expect(player.locator(".sdb-caption")).to_contain_text(text)
    assert (page.title(), page.locator("img").count()) == (text, 0)


@pytest.mark.both_browsers
def test_it_fits_a_narrow_window(visit, page):
    page.set_viewport_size({"width": 340, "height": 600})
    at(visit(sd.load("watermelon", motion="none")), 0)
    assert page.evaluate(
        "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    ) == [340, 600]


def test_a_long_run_stays_in_budget_and_reaches_the_end(visit, page, monkeypatch, caplog):
    monkeypatch.setattr(pages, "BUDGET", 900_000)
    monkeypatch.setattr(pages, "USUAL_STEPS", 60)
    run = sd.trace(scatter(2000), 0.03)
    player, film = visit(run, "#step=99999"), film_of(run)
    at(player, 2001)
    assert np.array_equal(canvas_pixels(player), drawn(film, film.steps[-1], HD))
    assert Path("a.html").stat().st_size <= 900_000
    assert int(re.search(r"holds about (\d+)", caplog.text)[1]) < 60


def test_a_page_that_leaves_steps_out_keeps_those_with_cues(visit, page, monkeypatch):
    monkeypatch.setattr(pages, "USUAL_STEPS", 5)
    run = sd.load("moons", cue=[{"at": 77, "say": "Look here.", "note": "Ask why."}])
    (step,) = film_of(run).cued_steps()
    player = visit(run, f"#step={step}")
    at(player, step)
    expect(caption(player)).to_contain_text("Look here.")
    page.keyboard.press("n")
    expect(player.get_by_role("note")).to_have_text("Ask why.")


def test_a_comparison(visit):
    player = visit(sd.load("contested-border", motion="none").compare(), "#step=999")
    expect(player.locator(".sdb-caption")).to_have_text(re.compile("^A border point"))


def caption(player):
    return player.locator(".sdb-caption")


def test_a_clicker_steps_even_after_the_speed_menu(visit, page, first_steps):
    player = visit(first_steps)
    player.get_by_label("Speed").focus()
    player.get_by_label("Speed").select_option("2")
    for key, step in ("PageDown", 1), ("ArrowRight", 2), ("PageUp", 1):
        page.keyboard.press(key)
        at(player, step)
    expect(player.get_by_label("Speed")).to_have_value("2")


def test_each_jump_lands_on_its_event(visit):
    run = sd.load("watermelon", motion="none")
    player = visit(run)
    names = [run.names[e.point] for e in run.events if isinstance(e, sd.BorderContested)]
    assert sorted(names) == ["x23", "x4", "x7"]
    for label, order in ("Next", names), ("Previous", names[-2::-1]):
        for name in order:
            player.get_by_label(f"{label} contested point").click()
            expect(caption(player)).to_contain_text(f"reaches {name} too")


def test_a_note_follows_the_steps(visit, page, first_steps):
    run = sd.load("first-steps")
    player = visit(first_steps, "#step=1")
    player.locator("canvas").click(position=position_of(player, film_of(run), 0))
    note = player.get_by_role("status")
    expect(note).to_contain_text("Now: A · 2 within ε · noise so far")
    expect(note).to_contain_text("In the end: border of cluster 0")
    page.keyboard.press("ArrowRight")
    expect(note).to_contain_text("Now: A · 2 within ε · border of cluster 0")


def point_at(player, x, y, click=False):
    canvas = player.locator("canvas")
    scale = canvas.bounding_box()["width"] / HD[0]
    (canvas.click if click else canvas.hover)(position={"x": x * scale, "y": y * scale})


def test_the_magnifying_glass_and_the_end_of_a_range(visit):
    run = sd.trace(scatter(900), 0.02, 3, step="point", steps="30-34", motion="none")
    player, film = visit(run, "#step=33"), film_of(run)
    plot, tip = film.canvas(HD).picture(0).plots[0], player.get_by_role("tooltip")
    glass = plot.glass(film.step(3).moments[0])
    assert len(glass.points) > 1
    for point, place in zip(glass.points, glass.places, strict=True):
        point_at(player, *place)
        expect(tip).to_contain_text(f"#{point} ·")
    places = plot.viewport.places
    hidden = places[np.hypot(*(places - glass.centre).T) < glass.radius - 5]
    point_at(player, *max(hidden, key=lambda at: np.hypot(*(glass.places - at).T).min()))
    expect(tip).to_be_hidden()

    # The range stops long before this point is visited.
    clear = np.hypot(*(places - glass.centre).T) > 2 * glass.radius
    point = np.flatnonzero(clear & (run.roles == "core"))[-1]
    point_at(player, *places[point], click=True)
    note = player.get_by_role("status")
    expect(note).to_contain_text(f"unvisited\n\nIn the end: core of cluster {run.labels[point]}")
    expect(note.get_by_text("Go to where")).to_be_hidden()


def test_an_explainer_has_no_visits_and_no_end(visit, page):
    explainer = sd.load("first-steps", motion="none").explain("roles")
    player, film = visit(explainer), explainer._film(explainer._setup, True)
    player.locator("canvas").click(position=position_of(player, film, 13))
    note = player.get_by_role("status")
    expect(note.locator("p")).to_have_text("P · 1 within ε")
    expect(note.get_by_text("Go to where")).to_be_hidden()
    page.keyboard.press("End")
    expect(note.locator("p")).to_have_text("P · 1 within ε · noise")


@pytest.mark.parametrize("kind", ["borders", "compare", "tune"])
def test_every_page_has_jumps_marks_and_pointing(visit, kind):
    run = sd.load("contested-border", motion="none")
    thing, tune = getattr(run, kind)(), kind == "tune"
    player = visit(thing)
    player.get_by_label("Next suggested ε" if tune else "Next contested point").click()
    expect(caption(player)).to_contain_text("suggested ε" if tune else "reaches")
    assert player.locator(".sdb-bands i").count() > 0
    player.get_by_label("Last step").click()
    film, tips = thing._film(thing._setup, True), set()
    for plot in range(1 if tune else 2):
        player.locator("canvas").hover(position=position_of(player, film, 6, plot))
        expect(player.get_by_role("tooltip")).to_contain_text("of cluster")
        tips.add(player.get_by_role("tooltip").inner_text())
    assert all(tip.startswith(run.names[6]) or tip.startswith("#6") for tip in tips)


def test_the_advice_for_a_long_page_works(monkeypatch, cli, caplog):
    monkeypatch.setattr(pages, "USUAL_STEPS", 20)
    for command, remedy in ("compare", ["--step", "cluster"]), ("render", ["--steps", "5-15"]):
        extra = ["--vs", "eps=0.1"] * (command == "compare")
        words = [command, "moons", *extra, "--size", "480x270", "-o", "a.html"]
        cli(*words)
        assert f"{remedy[0]} " in caplog.text
        caplog.clear()
        cli(*words, *remedy)
        assert "holds about" not in caplog.text


def test_playing_gives_time_to_read(visit, page, first_steps):
    page.emulate_media(reduced_motion="reduce")
    page.clock.install()
    player = visit(first_steps)
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    page.keyboard.press(" ")
    page.clock.run_for(400)
    at(player, 1)
    needed = 1000 * len(caption(player).inner_text()) / 13
    page.clock.run_for(int(needed - 500))
    at(player, 1)
    page.clock.run_for(1000)
    at(player, 2)


def test_without_the_api_full_screen_fills_the_window(visit, page, first_steps):
    page.add_init_script("delete Element.prototype.requestFullscreen")
    player = visit(first_steps)
    page.keyboard.press("f")
    expect(player).to_have_css("position", "fixed")
    page.keyboard.press("Escape")
    expect(player).to_have_css("position", "static")


PICTURES_SEEN = """async (player, repeat) => {
    const [seen, canvas] = [new Set(), player.querySelector("canvas")];
    const goal = String(Number(player.dataset.step) + 1);
    player.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight", repeat}));
    while (player.dataset.step !== goal) {
        seen.add(canvas.toDataURL());
        await new Promise(requestAnimationFrame);
    }
    return seen.size;
}"""


def test_a_step_forward_moves_unless_held_or_unwanted(visit, page, first_steps):
    run = sd.load("first-steps")
    player, film = visit(first_steps, "#step=2"), film_of(run)
    assert player.evaluate(PICTURES_SEEN, False) > 1
    assert np.array_equal(canvas_pixels(player), drawn(film, film.step(3), HD))
    assert player.evaluate(PICTURES_SEEN, True) == 0
    page.emulate_media(reduced_motion="reduce")
    assert player.evaluate(PICTURES_SEEN, False) == 0


def test_a_phone_gets_a_tall_layout_and_swipes(browser, first_steps):
    size = {"width": 390, "height": 844}
    with browser.new_context(viewport=size, has_touch=True, is_mobile=True) as context:
        page = context.new_page()
        page.goto(first_steps.as_uri())
        player = page.locator(".sdb-player[data-step]")
        assert player.locator("canvas").bounding_box()["height"] > 500
        for control in player.locator("button:visible, select").all():
            assert min(control.bounding_box()[side] for side in ("width", "height")) >= 44
        session = context.new_cdp_session(page)
        for xs, step in ((300, 200, 100), 1), ((300, 200, 100), 2), ((100, 200, 300), 1):
            for kind, x in zip(("touchStart", "touchMove", "touchMove"), xs, strict=True):
                touch = {"type": kind, "touchPoints": [{"x": x, "y": 200}]}
                session.send("Input.dispatchTouchEvent", touch)
            session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
            at(player, step)


@pytest.mark.both_browsers
def test_a_quiz_asks_explains_and_scores(visit, page):
    run = sd.load("first-steps", quiz=True, motion="none")
    player, film = visit(run), film_of(run)
    quiz, asked = player.get_by_role("log"), [a for a in film.asides() if a.question]
    for number, question in enumerate(each.question for each in asked):
        while caption(player).inner_text() != question.frame.caption:
            assert player.get_attribute("data-step") != "15"
            page.keyboard.press("ArrowRight")
        if question.choices:
            # The first is answered wrongly.
            quiz.get_by_role("button").nth(question.answer[0] ^ (number == 0)).click()
        else:
            for point in question.answer:
                box = player.get_by_label(run.names[point], exact=True).bounding_box()
                page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            quiz.get_by_text("Check").click()
        expect(quiz).to_contain_text("Right." if number else "Not quite.")
        expect(quiz).to_contain_text(question.reason)
        quiz.get_by_text("Continue").click()
    page.keyboard.press("End")
    expect(quiz).to_contain_text(f"Score: {len(asked) - 1} of {len(asked)} right.")


@pytest.mark.both_browsers
def test_a_lesson_has_contents_and_its_quizzes(visit, page):
    lesson = sd.load(ROOT / "tests/data/format-1-lesson.toml", motion="none")
    player, film = visit(lesson, "#chapter=4"), lesson._made(True)
    at(player, film.starts[3])
    page.get_by_role("button", name="Contents").click()
    assert page.locator("nav button").all_inner_texts() == list(film.contents)
    expect(page.locator("nav [aria-current=true]")).to_have_text("The k-distance curve")
    page.get_by_role("button", name="A run").click()
    expect(page.locator(".sdb-caption")).to_have_text("Before.")
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    expect(page.locator(".sdb-caption")).to_contain_text("Is #0 a core?")
    page.keyboard.press("[")
    at(player, film.starts[1])


def test_the_controls_follow_the_language_and_the_theme(visit, page, kit):
    data = ROOT / "tests/data"
    run = sd.load("no-bridge", lang="zh", theme=data / "format-1-theme.toml", motion="none")
    player = visit(run, "#step=99", quiz=True, captions="off")
    film = film_of(run, captions="off")
    player.locator("canvas").hover(position=position_of(player, film, 1))
    expect(page.locator(".sdb-tip")).to_have_text("B · 邻域内 5 个点 · 簇 C1 的核心对象")
    expect(page.locator(".sdb-caption")).to_be_hidden()
    labels = player.locator("[aria-label]").evaluate_all("all => all.map(each => each.ariaLabel)")
    footer = "Course <b>101</b> & $x$"
    assert footer in player.inner_text()
    assert not re.search(
        "[A-Za-z]{2}", " ".join([*labels, player.inner_text().replace(footer, "")])
    )
    visit(sd.load("no-bridge", lang=data / "format-1-language.toml", motion="none"))
    expect(page.get_by_role("button", name="<i>Los</i>")).to_be_visible()
