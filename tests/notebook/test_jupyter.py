"""Both players in a real JupyterLab on loopback, and the notebooks that we ship."""

import base64
import io
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from PIL import Image
from playwright.sync_api import expect
from support import ROOT, canvas_pixels, drawn, film_of, position_of

import stepdbscan as sd
from stepdbscan.notebook.zoom import Move, moved

pytestmark = pytest.mark.slow

NOTEBOOKS = sorted((ROOT / "docs/notebooks").glob("*.ipynb"))
TALL = {"width": 1400, "height": 2200}
DOZEN = re.compile(r"1\d clusters")
expect.set_options(timeout=60_000)


def notebook(*cells):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.v4.new_notebook(
        cells=list(map(nbformat.v4.new_code_cell, cells)), metadata={"kernelspec": kernel}
    )


@pytest.fixture(autouse=True, scope="module")
def home(tmp_path_factory):
    """Jupyter's own folders, so that the tests neither read nor change the user's."""
    folder = tmp_path_factory.mktemp("jupyter")
    with pytest.MonkeyPatch.context() as patch:
        for name in "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR":
            patch.setenv(name, str(folder / name))
        patch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
        yield folder


@pytest.fixture(scope="module")
def lab_page(browser, home):
    """One JupyterLab for all the tests, since starting it costs more than most of them do."""
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--expose-app-in-browser"),
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options], stderr=subprocess.DEVNULL, cwd=home.parent
    )
    try:
        while not (found := list(home.glob("*/jpserver-*-open.html"))):
            assert server.poll() is None
            time.sleep(0.1)
        address = json.loads(Path(str(found[0]).replace("-open.html", ".json")).read_text())
        with browser.new_context(viewport=TALL) as context:
            page = context.new_page()
            # Without a workspace of its own, it would reopen the last browser's notebook.
            workspace = f"lab/workspaces/{browser.browser_type.name}"
            page.goto(f"{address['url']}{workspace}?token={address['token']}")
            yield page
    finally:
        server.terminate()
        server.wait(30)


@pytest.fixture
def lab(lab_page, home, tmp_path):
    """Opens a notebook of these cells, runs them, and returns the browser's page."""
    page, path = lab_page, (tmp_path / "a.ipynb").relative_to(home.parent).as_posix()

    def run(*cells):
        nbformat.write(notebook(*cells), "a.ipynb")
        page.wait_for_function("window.jupyterapp?.restored.then(() => true)", timeout=90_000)
        command(page, "docmanager:open", path=path)
        kernel = "window.jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel"
        page.wait_for_function(f"{kernel}?.status === 'idle'", timeout=90_000)
        # Not awaited, since a cell may be waiting for the test.
        page.evaluate("void window.jupyterapp.commands.execute('notebook:run-all-cells')")
        return page

    yield run
    page.set_viewport_size(TALL)
    page.evaluate(
        """async () => {
            await window.jupyterapp.serviceManager.sessions.shutdownAll();
            for (const widget of [...window.jupyterapp.shell.widgets("main")]) widget.dispose();
        }"""
    )


def command(page, name, **arguments):
    execute = "async given => { await window.jupyterapp.commands.execute(...given) }"
    page.evaluate(execute, [name, arguments])


def at(player, step):
    expect(player).to_have_attribute("data-step", str(step))


def type_into(field, text):
    """Key by key, since in Firefox `fill` sets the value and no change is ever announced."""
    field.select_text()
    field.press_sequentially(text)


@pytest.mark.both_browsers
def test_the_live_stepper(lab):
    page = lab(
        "import stepdbscan as sd\na = sd.load('first-steps').stepper()\na",
        "sd.load('gaussians').stepper()",
        "a.until(sd.NoiseReclaimed)",
    )
    first, second = (page.locator(".sdb-player").nth(i) for i in range(2))
    run = sd.load("first-steps")
    film = film_of(run)
    at(first, 2)
    at(second, 0)

    first.get_by_label("Step forward").click()
    for key in "ArrowRight", "ArrowRight", "ArrowLeft", "d", "d", "b", "b", "ArrowDown":
        page.keyboard.press(key)
    at(first, 8)
    assert np.array_equal(
        canvas_pixels(first), drawn(film, film.chapters[0].story.frame(8), (1280, 720))
    )
    expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(3)
    at(second, 0)

    first.locator("canvas").click(position=position_of(first, film, 0))
    expect(first.get_by_role("status")).to_contain_text("A is a border point of cluster 0.")
    first.get_by_text("Go to where it was labelled").click()
    at(first, 2)

    page.keyboard.press("End")
    at(first, 15)
    first.get_by_label("eps slider").fill("1")
    expect(first.locator(".sdb-caption")).to_have_text(
        "The result is one cluster, and no point is noise."
    )
    film = film_of(run, eps=3)
    assert np.array_equal(canvas_pixels(first), drawn(film, film.steps[-1], (1280, 720)))
    type_into(first.get_by_label("eps", exact=True), "1.5")
    page.keyboard.press("Enter")
    expect(first.locator(".sdb-caption")).to_have_text(
        "The result is 2 clusters, and one point is noise."
    )
    page.keyboard.press("ArrowLeft")
    at(first, 14)
    type_into(first.get_by_label("min_samples"), "0")
    page.keyboard.press("Tab")
    expect(first.get_by_role("alert")).to_contain_text("whole number")
    first.get_by_text("Shuffle").click()
    expect(first.locator("[name=order]")).to_have_value("random")

    shown = second.evaluate(
        """async player => {
            const steps = new Set();
            const observer = new MutationObserver(() => steps.add(player.dataset.step));
            observer.observe(player, {attributes: true});
            for (let i = 0; i < 600; i++)
                player.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"}));
            while (player.dataset.step !== "600") await new Promise(done => setTimeout(done, 20));
            return steps.size;
        }"""
    )
    assert shown <= 2, "600 presses must not queue 600 frames"


@pytest.mark.both_browsers
def test_typing_choosing_editing_and_reruns_in_a_loop(lab):
    page = lab(
        "import stepdbscan as sd, os, time\na = sd.load('first-steps').stepper()\ndisplay(a)\n"
        "for eps in 1.1, 1.2:\n    a.rerun(eps=eps)\n"
        "    while not os.path.exists(str(eps)):\n        time.sleep(0.5)\n"
        "        a.step = 0",
    )
    player = page.locator(".sdb-player")
    eps, min_samples = player.get_by_label("eps", exact=True), player.get_by_label("min_samples")
    for value in "1.1", "1.2":
        expect(player.locator(".sdb-caption")).to_contain_text(f"ε = {value}")
        Path(value).touch()

    type_into(eps, "1.5")
    page.keyboard.press("Tab")
    page.keyboard.press("1")
    expect(player.locator(".sdb-caption")).to_contain_text("ε = 1.5")
    page.keyboard.press("2")
    expect(min_samples).to_have_value("12")
    type_into(min_samples, "4")
    page.keyboard.press("Enter")
    for typed, taken in ("sqrt(10)", "3.16228"), ("√2.25", "1.5"):
        type_into(eps, typed)
        page.keyboard.press("Enter")
        expect(eps).to_have_value(taken)
    player.locator("[name=step]").focus()
    player.locator("[name=step]").select_option("event")
    expect(player.locator(".sdb-count")).not_to_contain_text("of 15")
    page.keyboard.press("ArrowRight")
    at(player, 1)
    expect(player.locator("[name=step]")).to_have_value("event")

    player.get_by_role("button", name="Clear").click()
    expect(player.locator(".sdb-caption")).to_contain_text("Click to add")
    player.get_by_role("button", name="Brush").click()
    box = player.locator("canvas").bounding_box()
    page.mouse.move(box["x"] + 200, box["y"] + 250)
    page.mouse.down()
    page.mouse.move(box["x"] + 400, box["y"] + 250, steps=20)
    page.mouse.up()
    expect(player.locator(".sdb-caption")).to_contain_text("one cluster")
    page.keyboard.press("Control+z")
    expect(player.locator(".sdb-caption")).to_contain_text("Click to add")


def on_screen(player, pixel):
    """A pixel of the frame as a place in the window."""
    box = player.locator("canvas").bounding_box()
    return np.add(np.multiply(pixel, box["width"] / 1280), (box["x"], box["y"])).tolist()


def wait_for_pixels(player, film, frame):
    wanted = drawn(film, frame, (1280, 720))
    for _ in range(200):
        if np.array_equal(canvas_pixels(player), wanted):
            return
        player.page.wait_for_timeout(50)
    pytest.fail("The stepper does not show this frame.")


@pytest.mark.both_browsers
def test_zoom_and_pan_in_a_low_window(lab):
    page = lab("import stepdbscan as sd\nsd.load('first-steps').stepper()", "print('\\n' * 60)")
    page.set_viewport_size({"width": 1366, "height": 680})
    player, film = page.locator(".sdb-player"), film_of(sd.load("first-steps"))
    tip, note = player.get_by_role("tooltip"), player.get_by_role("status")
    at(player, 0)
    player.get_by_label("Last step").click()
    at(player, 15)
    player.evaluate("player => player.scrollIntoView()")
    expect(player).to_be_in_viewport(ratio=0.995)
    assert player.locator("canvas").bounding_box()["width"] > 700

    home = film.canvas((1280, 720)).picture(0).plots[0].viewport
    middle = np.reshape(home.rect, (2, 2)).mean(axis=0)
    player.get_by_label("Zoom in").click()
    page.keyboard.press("ArrowLeft")
    closer = moved(None, home, [Move(*middle, 2)])
    wait_for_pixels(player, film, film.step(14).changed(camera=closer))
    page.keyboard.press("0")
    wait_for_pixels(player, film, film.step(14))

    # The wheel keeps H under the pointer, and a drag takes it along.
    x, y = on_screen(player, home.places[7])
    page.mouse.move(x, y)
    page.keyboard.down("Control")
    for _ in range(3):
        page.mouse.wheel(0, -120)
    page.keyboard.up("Control")
    expect(player).to_contain_class("sdb-zoomed")
    page.mouse.down()
    page.mouse.move(x - 90, y + 40, steps=4)
    page.mouse.up()
    expect(tip).to_contain_text("H ·")
    expect(note).to_be_hidden()
    page.mouse.click(x - 90, y + 40)
    expect(note).to_contain_text("H is a core")
    page.keyboard.press("Escape")
    player.get_by_role("button", name="Erase").click()
    # In Firefox, Playwright has scrolled the button to the middle.
    x, y = on_screen(player, home.places[7])
    page.mouse.click(x - 90, y + 40)
    expect(player.locator(".sdb-count")).to_contain_text("of 14")
    expect(player).to_contain_class("sdb-zoomed")

    player.evaluate("player => player.scrollIntoView()")
    page.mouse.move(*on_screen(player, middle))
    top = player.bounding_box()["y"]
    page.mouse.wheel(0, 200)
    expect(player).not_to_be_in_viewport(ratio=0.9)
    assert player.bounding_box()["y"] < top


def test_fingers_pinch_and_pan_without_stepping(lab):
    page = lab("import stepdbscan as sd\nsd.load('first-steps', motion='none').stepper()")
    player, session = page.locator(".sdb-player"), page.context.new_cdp_session(page)
    at(player, 0)
    home = film_of(sd.load("first-steps")).canvas((1280, 720)).picture(0).plots[0].viewport
    x, y = on_screen(player, home.places[7])

    def touch(*stages):
        for number, offsets in enumerate([*stages, ()]):
            kind = "touchStart" if not number else "touchMove" if offsets else "touchEnd"
            points = [{"x": x + each, "y": y, "id": i} for i, each in enumerate(offsets)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch((-30, 30), (-60, 60), (-90, 90))
    expect(player).to_contain_class("sdb-zoomed")
    touch((0,), (-60,), (-120,))
    page.mouse.move(x - 120, y)
    expect(player.get_by_role("tooltip")).to_contain_text("H ·")
    at(player, 0)
    player.get_by_label("Show the whole plot").click()
    expect(player).not_to_contain_class("sdb-zoomed")
    touch((0,), (-60,), (-120,))
    at(player, 1)


def test_a_quizs_score_outlasts_another_size_of_step(lab):
    page = lab("import stepdbscan as sd\nsd.load('first-steps', motion='none').stepper(quiz=True)")
    player = page.locator(".sdb-player")
    quiz = player.get_by_role("log")
    at(player, 0)
    player.get_by_label("Step forward").click()
    quiz.get_by_role("button", name="No").click()
    expect(quiz).to_contain_text("Right.")
    player.locator("[name=step]").select_option("event")
    expect(player.locator(".sdb-count")).not_to_contain_text("of 15")
    player.get_by_label("Last step").click()
    expect(quiz).to_contain_text("Score: 1 of")


def test_dragging_the_cut(lab):
    page = lab("import stepdbscan as sd\nsd.load('chaining').stepper()")
    player = page.locator(".sdb-player")
    at(player, 0)
    box, chart = (
        player.locator("canvas").bounding_box(),
        film_of(sd.load("chaining")).canvas((1280, 720)).picture(0).chart.chart,
    )
    left, top, _, bottom = np.array(chart.rect) * box["width"] / 1280 + [box["x"], box["y"]] * 2
    page.mouse.move(left + 50, top + 5)
    page.mouse.down()
    expect(player.locator(".sdb-caption")).to_contain_text("one cluster")
    page.mouse.move(left + 50, 0.6 * top + 0.4 * bottom, steps=5)
    expect(player.locator(".sdb-caption")).to_contain_text("2 clusters")
    page.mouse.move(left + 50, 0.25 * top + 0.75 * bottom)
    page.mouse.up()
    expect(player.locator(".sdb-caption")).to_contain_text(DOZEN)
    player.get_by_role("button", name="Move").click()
    player.get_by_label("Step back").click()
    expect(player.locator(".sdb-caption")).not_to_contain_text(DOZEN)
    player.get_by_label("Last step").click()
    expect(player.locator(".sdb-caption")).to_contain_text(DOZEN)
    page.keyboard.press("Control+z")
    expect(player.locator(".sdb-caption")).to_contain_text("2 clusters")
    expect(player.locator(".sdb-caption")).not_to_contain_text(DOZEN)


def test_a_reopened_notebook_has_the_steppers_last_picture_and_a_working_player(lab):
    page = lab(
        "import stepdbscan as sd\nsd.load('first-steps').stepper()",
        "sd.load('first-steps', motion='none').player()",
    )
    framed = page.frame_locator(".jp-OutputArea iframe").locator(".sdb-player")
    at(framed, 0)
    player, still = page.locator(".sdb-player"), page.locator(".jp-RenderedImage img").first
    at(player, 0)
    expect(still).to_be_hidden()
    first = still.get_attribute("src")
    player.get_by_label("Last step").click()
    expect(still).not_to_have_attribute("src", first)
    command(page, "docmanager:save")
    command(page, "notebook:shutdown-kernel")
    page.reload()
    expect(still).to_be_visible()
    expect(page.get_by_title("Run its cell again")).to_be_visible()
    expect(page.locator(".jupyter-widgets").first).not_to_be_in_viewport()
    film = film_of(sd.load("first-steps"))
    saved = base64.b64decode(still.get_attribute("src").split(",")[1])
    assert np.array_equal(Image.open(io.BytesIO(saved)), drawn(film, film.steps[-1], (1280, 720)))
    at(framed, 0)
    framed.get_by_label("Last step").click()
    at(framed, 15)


def test_a_sanitised_export_has_pictures_and_no_markup(page):
    shown = "run", "run.compare({'eps': 1})", "run.player()", "run.stepper()", "run.borders()"
    book = notebook("import stepdbscan as sd\nrun = sd.load('first-steps', motion='none')", *shown)
    exported, _ = HTMLExporter(sanitize_html=True).from_notebook_node(
        NotebookClient(book).execute()
    )
    page.route("**", lambda route: route.abort())
    page.set_content(exported)
    for cell in range(1, 5):
        expect(page.locator(".jp-Cell").nth(cell).locator("img").first).to_be_visible()
    assert "<" not in page.locator("body").inner_text()


def test_an_export_has_a_steppers_last_picture_once(page):
    book = notebook(
        "import stepdbscan as sd\na = sd.load('first-steps').stepper()\na", "a.step = 9"
    )
    # JupyterLab saves no widget state either, unless it is asked to.
    book, film = (
        NotebookClient(book, store_widget_state=False).execute(),
        film_of(sd.load("first-steps")),
    )
    page.route("**", lambda route: route.abort())
    for sanitize in True, False:
        page.set_content(HTMLExporter(sanitize_html=sanitize).from_notebook_node(book)[0])
        (address,) = [each.get_attribute("src") for each in page.locator("img").all()]
        saved = Image.open(io.BytesIO(base64.b64decode(address.split(",")[1])))
        assert np.array_equal(saved, drawn(film, film.step(9), (1280, 720)))

    # A front end without Jupyter's classes shows the markup as it is, above the live widget.
    page.set_content(book.cells[0].outputs[1].data["text/html"])
    assert not page.locator("body").inner_text()
    expect(page.get_by_title("Run its cell again")).to_be_hidden()


def test_two_players_survive_nbconvert(page):
    book = notebook(
        "import stepdbscan as sd\nsd.load('no-bridge', motion='none').player()",
        "sd.load('first-steps', motion='none').player()",
    )
    exported, _ = HTMLExporter(template_name="basic").from_notebook_node(
        NotebookClient(book).execute()
    )
    page.set_content(exported)
    first, second = (
        page.locator("iframe").nth(i).content_frame.locator(".sdb-player") for i in range(2)
    )
    at(second, 0)
    second.get_by_label("Last step").click()
    page.keyboard.press("ArrowLeft")
    at(second, 14)
    at(first, 0)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_the_shipped_notebooks_run(path):
    book = nbformat.read(path, 4)
    assert not any(cell.get("outputs") for cell in book.cells)
    outputs = [
        output
        for cell in NotebookClient(book).execute().cells
        for output in cell.get("outputs", [])
    ]
    assert outputs
    notices = [output["text"] for output in outputs if output.get("name") == "stderr"]
    assert all(text.startswith("mine: Called as") for text in notices)


def test_each_family_has_its_own_controls(lab):
    families = "'kmeans', k=2", "'agglomerative'", "Leader"
    page = lab(
        f"import sys, stepdbscan as sd\nsys.path.append({str(ROOT / 'tests/film')!r})\n"
        "from toy import Leader\n"
        + "".join(f"display(sd.load('first-steps', algorithm={f}).stepper())\n" for f in families)
    )
    means, joining, leader = (page.locator(".sdb-player").nth(i) for i in range(3))
    for player in means, joining, leader:
        player.get_by_label("Last step").wait_for()
        at(player, 0)
        player.get_by_label("Last step").click()
        assert player.locator(".sdb-settings").bounding_box()["height"] < 100
    expect(means.get_by_label("eps", exact=True)).to_have_count(0)
    type_into(means.get_by_label("k", exact=True), "3")
    page.keyboard.press("Enter")
    expect(means.locator(".sdb-caption")).to_contain_text("3 convex cells")
    means.get_by_role("button", name="Undo").click()
    expect(means.get_by_label("k", exact=True)).to_have_value("2")

    joining.get_by_label("linkage").select_option("complete")
    type_into(joining.get_by_label("eps", exact=True), "sqrt(10)")
    page.keyboard.press("Enter")
    expect(joining.get_by_label("eps", exact=True)).to_have_value("3.16228")
    expect(joining.get_by_label("k", exact=True)).to_have_value("")
    expect(joining.get_by_label("linkage")).to_have_value("complete")

    reach = leader.get_by_title("how far it is heard").locator("input")
    expect(reach).to_have_value("2")
    type_into(reach, "far")
    page.keyboard.press("Enter")
    expect(leader.get_by_role("alert")).to_contain_text("reach must be")
    type_into(reach, "100")
    page.keyboard.press("Enter")
    expect(leader.locator(".sdb-caption")).to_contain_text("one cluster")


def test_a_new_size_of_step_keeps_the_score_and_a_new_eps_does_not(lab):
    page = lab("import stepdbscan as sd\nsd.load('first-steps').stepper(quiz=True)")
    player = page.locator(".sdb-player[data-step]")
    player.get_by_label("Step forward").click()
    player.get_by_role("button", name="No", exact=True).click()
    player.get_by_label("step by").select_option("event")
    expect(player.locator(".sdb-count")).not_to_contain_text("of 15")
    player.get_by_label("Last step").click()
    expect(player.get_by_role("log")).to_contain_text("Score: 1 of")
    player.get_by_label("eps slider").fill("1")
    expect(player.get_by_role("log")).to_contain_text("Score: 0 of")
