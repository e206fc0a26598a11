"""The guide's mean shift, as a newcomer would use it."""

import re
import runpy
from pathlib import Path

import pytest
from pypdf import PdfReader
from sklearn.cluster import MeanShift
from sklearn.datasets import make_blobs
from support import ROOT, SMALL, film_of, gif_frames, partition, texts

import stepdbscan as sd
from stepdbscan import extend as ex
from stepdbscan.export.player import manifest

GUIDE = (ROOT / "docs/extending.md").read_text("utf-8")
CODE = re.search(r"```python\n(.*?)```", GUIDE, re.DOTALL)[1]


@pytest.fixture
def family():
    Path("shift.py").write_text(CODE)
    return runpy.run_path("shift.py")["MeanShift"]


def test_the_guide_uses_public_names_only():
    assert re.findall(r"stepdbscan\S* import .*", CODE) == ["stepdbscan import extend as ex"]
    assert set(re.findall(r"\bex\.(\w+)", CODE)) <= set(ex.__all__)


def test_it_finds_the_clusters_of_scikit_learn(family):
    points = make_blobs(90, centers=[(0, 0), (6, 0), (3, 6)], cluster_std=0.6, random_state=0)[0]
    run = sd.trace(points, algorithm=family, bandwidth=2)
    assert partition(run.labels) == partition(MeanShift(bandwidth=2).fit(points).labels_)
    assert run.eps is None
    assert {"Peaks: 3. The largest has 30.", "bandwidth = 2"} <= set(texts(run.figure()))


def test_it_is_filmed_and_stepped(family):
    run = sd.load("no-bridge", algorithm=family, size=SMALL)
    run.save("a.gif", duration=4)
    run.save("a.pdf")
    assert len(list(gif_frames("a.gif"))) > 5
    assert any("climbs to the peak" in page.extract_text() for page in PdfReader("a.pdf").pages)
    assert run.stepper().until(sd.PointAssigned).point == 0


def test_a_radius_that_is_not_eps_is_not_called_so(family):
    class Unlabelled(family):
        wording = {key: text for key, text in family.wording.items() if key != "radius_bar"}

    points = [[0, 0], [1, 0], [9, 9], [10, 9]]
    for kind, label in (family, "bandwidth"), (Unlabelled, "1.25"):
        run = sd.trace(points, algorithm=kind, bandwidth=1.25)
        shown = texts(run.figure())
        assert label in shown and "ε" not in shown
    plot = film_of(run).canvas(SMALL).picture(0).plots[0]
    assert manifest._points(plot)["within"] == "{count} within 1.25"


def test_its_option_is_a_flag(family, cli, capsys):
    command = "labels", "two-blobs", "--algorithm", "shift.py:MeanShift"
    wide, narrow = (cli(*command, "--bandwidth", size).out for size in (50, "sqrt(2)"))
    assert ",1,member" in narrow and ",1,member" not in wide
    assert "Did you mean '--bandwidth'" in cli(*command, "--bandwith", 1, status=2).err
    assert "eps does not apply to mean-shift" in cli(*command, "--eps", 1, status=2).err
    with pytest.raises(SystemExit):
        cli(*command, "--help")
    assert "the radius of the ball (default: 1.0)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("    pseudocode = {", "    code = {", "MeanShift lacks `pseudocode`"),
        ("def events(", "def event(", "lacks `events`"),
        ("narrator, illustrator =", "teller, illustrator =", "lacks `narrator`"),
        ("def sentence(", "def say(", "ShiftNarrator must define sentence"),
        ('{"bandwidth": ex', '{"eps": ex', "List it in `uses`"),
        ('{"bandwidth": ex', '{"output": ex', "has an option that is taken"),
        ('ex.number_option(1.0, "the radius of the ball")', "1.0", "number_option"),
        ("number_option(1.0", "number_option(0", "default must be None or a number above 0"),
        ("number_option(1.0", "whole_option(0", "default must be None or a whole number"),
        ("number_option(1.0", 'choice_option("flat"', "a list of lower-case words"),
        ("number_option(1.0", 'choice_option(["Flat", "Round"]', "a list of lower-case words"),
        ('{"bandwidth": ex', '{"band-width": ex', "would be read as `band_width`"),
        ("narrator, illustrator =", "illustrator, narrator =", "to be a subclass of Narrator"),
        ("ranking = ex.PointVisited,", "ranking = Shifted  #", "`ranking` to be a list"),
        ("{cluster}.", "{cluster:.1f}.", "only {cluster} is filled in"),
    ],
)
def test_a_missing_piece_is_named(old, new, message, cli):
    Path("shift.py").write_text(CODE.replace(old, new))
    assert message in cli("labels", "moons", "--algorithm", "shift.py:MeanShift", status=2).err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("yield from context.dots", "yield context.dots", "overlay gave a list .* `yield from`"),
        ("yield from context", "context", "ShiftIllustrator.overlay gave no items"),
        ("yield kit.text", "return kit.text", "sizes_panel.items gave no items"),
        ("    return items", "", "sizes_panel must return a function"),
        ("ex.SidePanel(sizes_panel, height=100)", "sizes_panel", "a list of panels"),
        ("return ex.PSEUDOCODE,", "return ex.PSEUDOCODE  #", "a list of panels"),
        ("height=100", "height=700", "250 too high"),
        ("dots(state.path)", "dots(state.current)", r"points.coords\[rows\]"),
    ],
)
def test_a_slip_in_drawing_is_named(old, new, message):
    with pytest.raises(sd.InputError, match=message):
        first_shift(CODE.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('words("shift_climbs"', 'words("shift_climb"', "Did you mean 'shift_climbs'"),
        ('self.settings["bandwidth"]', 'self.settings["bandwith"]', "Did you mean 'bandwidth'"),
        ('return self.words("shift_climbs"', 'self.words("shift_climbs"', "must return text"),
        ("return ShiftState.initial", "return ex.State.initial", "family's start"),
    ],
)
def test_a_slip_in_the_algorithm_or_its_captions_is_named(old, new, message):
    with pytest.raises((sd.InputError, TypeError), match=message):
        first_shift(CODE.replace(old, new))


def test_an_overlay_writes_a_number():
    code = CODE.replace("dots(state.path)", "text(self.algorithm.points.coords, 4321)")
    assert "4321" in texts(first_shift(code))


def first_shift(code):
    """The figure just after the first point has moved."""
    Path("shift.py").write_text(code)
    family = runpy.run_path("shift.py")["MeanShift"]
    return sd.trace([[0, 0], [0.5, 0], [3, 3]], algorithm=family, size=SMALL).figure(2)


def with_chart(top):
    """The guide's code, with a chart of the cluster sizes under the usual panels."""
    panel = f"""
def chart_panel(kit, rect, illustrator):
    chart = ex.Chart(kit, rect, 5, {top}, ("cluster", "size"))

    def items(moment):
        sizes = illustrator.state(moment.k).sizes
        yield from chart.frame
        yield from chart.curve(range(len(sizes)), sizes, kit.theme.hues[0])

    return items
"""
    usual = "ex.PSEUDOCODE, ex.SidePanel(sizes_panel, height=100), ex.LEGEND"
    panels = "[*super().side_panels(), ex.SidePanel(chart_panel, height=300)]"
    Path("shift.py").write_text(CODE.replace(usual, panels) + panel)
    return sd.load("no-bridge", algorithm=runpy.run_path("shift.py")["MeanShift"], size=SMALL)


@pytest.mark.parametrize("top", [20, 0])
def test_a_chart_is_drawn_before_it_has_values(top):
    assert {"cluster", "size"} <= set(texts(with_chart(top).figure(0)))


def test_a_chart_without_an_end_is_refused():
    with pytest.raises(sd.InputError, match="finite limits"):
        with_chart("np.inf").figure()


def test_the_protocol_stays_small():
    classes = ex.Family, ex.Narrator, ex.Illustrator
    assert sum(not name.startswith("_") for each in classes for name in dir(each)) <= 32


def test_the_frame_that_the_architecture_page_follows():
    assert sd.load("first-steps").events[6] == sd.CoreMarked(1, 0, "core")
