"""The stepper from Python, with a list in place of the browser."""

import html
import io
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import SMALL, drawn, film_of

import stepdbscan as sd
from stepdbscan.export.player.manifest import SCRIPTS, static
from stepdbscan.export.player.page import BUDGET
from stepdbscan.film.family import Family
from stepdbscan.settings import values
from stepdbscan.settings.options import CLUSTERING, Spec, choice
from stepdbscan.story.narrator import Narrator


class Browser:
    def __init__(self, stepper):
        self.stepper, self.canvas, self.messages = stepper, Image.new("RGB", SMALL), []
        stepper.send = self.receive
        self.ask(kind="refresh", edition=0)

    def receive(self, message, buffers=()):
        self.messages.append(message)
        for corner, png in zip(message.get("corners", ()), buffers, strict=True):
            self.canvas.paste(Image.open(io.BytesIO(png)), corner)

    @property
    def settings(self):
        return [each["settings"] for each in self.messages if each["kind"] == "manifest"][-1]

    @property
    def values(self):
        return {control["name"]: control["value"] for control in self.settings["controls"]}

    def ask(self, **request):
        manifests = [each["edition"] for each in self.messages if each["kind"] == "manifest"]
        self.stepper._receive(None, {"id": 1, "edition": max(manifests, default=0), **request}, [])
        return self.messages[-1]


def test_python_reads_and_drives_it():
    run = sd.load("first-steps", size=SMALL)
    stepper = run.stepper(step="event")
    assert (stepper.step, stepper.event, stepper.back(), stepper.step) == (0, None, None, 0)
    assert stepper.next(3) == stepper.event == run.events[2] == sd.NoiseAssigned(0, "noise")
    assert stepper.state.roles[0] == "noise"
    assert stepper.back() == run.events[1]
    stepper.step = 10**6
    assert stepper.state.labels.tolist() == run.labels.tolist()


@pytest.mark.parametrize("step", ["event", "point", "wave", "cluster"])
def test_until_is_a_breakpoint(step):
    stepper = sd.load("first-steps", size=SMALL).stepper(step=step)
    assert (
        stepper.until(sd.NoiseReclaimed) == stepper.event == sd.NoiseReclaimed(0, 0, 1, "reclaim")
    )
    assert stepper.state.roles[0] == "border"
    stepper.back()
    assert stepper.state.roles[0] == "noise"
    assert stepper.until("H").point == 7
    assert stepper.until(lambda event: getattr(event, "count", 0) == 1).point == 13
    assert (stepper.until(sd.ClusterOpened), stepper.step) == (None, stepper.last_step)


def test_its_patches_add_up_to_the_renderers_frames():
    run = sd.load("moons", size=SMALL)
    browser, film = Browser(run.stepper()), film_of(run)
    for position in 1, 2, 150, 149, 20, 184, 0:
        browser.ask(kind="go", position=position)
        assert np.array_equal(browser.canvas, drawn(film, film.chapters[0].story.frame(position)))


def test_a_rerun_and_a_bad_one():
    stepper = sd.load("contested-border", size=SMALL).stepper()
    browser = Browser(stepper)
    stepper.step = stepper.last_step
    assert "above 0" in browser.ask(kind="rerun", options={"eps": "-1"})["error"]
    browser.ask(kind="rerun", options={"order": "reverse"})
    assert stepper.state.labels.tolist() == [1] * 6 + [0] * 6
    assert "contested" in browser.ask(kind="outcome", point=6)["why"]
    stepper.step = 4
    k = stepper.state.k
    stepper.rerun(step="event")
    assert stepper.step == stepper.state.k == k


@pytest.mark.parametrize(
    "options",
    [{"metric": "cosine", "eps": 0.01}, {"algorithm": "graph"}, {"algorithm": "kmeans", "k": 2}],
)
def test_other_metrics_and_algorithms(options):
    run = sd.load("moons", size=SMALL, **options)
    browser = Browser(run.stepper())
    browser.ask(kind="go", position=10**4)
    film = film_of(run)
    assert np.array_equal(browser.canvas, drawn(film, film.steps[-1]))


def test_a_bare_run_is_a_picture_and_one_line():
    bundle = sd.load("two-blobs")._repr_mimebundle_()
    assert (
        bundle["text/plain"]
        == "DBSCAN on 201 points, eps = 10, min_samples = 3: 2 clusters, 1 noise."
    )
    assert bundle.keys() == {"image/png", "text/plain"}


def test_until_finds_each_event_though_two_share_a_step():
    run = sd.load("watermelon", size=SMALL)
    stepper = run.stepper()
    found = list(iter(lambda: stepper.until(sd.BorderContested), None))
    assert found == [each for each in run.events if isinstance(each, sd.BorderContested)]
    assert len(found) == 3


def test_the_run_on_show_and_the_bundle():
    stepper = sd.load("first-steps", size=SMALL).stepper()
    Browser(stepper).ask(kind="rerun", options={"min_samples": "3"})
    assert stepper.run.min_samples == 3
    assert stepper._repr_mimebundle_()[0]["image/png"].startswith("iVBOR")


def test_a_full_player_stays_under_marimos_cap():
    markup = (
        sd.load("first-steps", title="ε 核心 🙂", size=SMALL, motion="none").player()._repr_html_()
    )
    assert sys.getsizeof(markup) < len(markup) + 100
    assert len(html.escape(static("player.css", *SCRIPTS, "page.js"))) + BUDGET < 7_900_000


class Hand(Browser):
    """Edits in the data's coordinates."""

    def __init__(self, stepper):
        super().__init__(stepper)
        self.ask(kind="edit", action="begin")

    def stroke(self, tool, *places):
        session, name = self.stepper._session, len(self.messages)
        view = session._run.film().canvas((1280, 720)).picture(0).plots[0].viewport
        for pixel in view.to_pixels(np.array(places, dtype=float)).tolist():
            reply = self.ask(kind="stroke", name=name, tool=tool, path=[pixel], reach=8)
            assert "error" not in reply


def test_a_point_is_dragged_until_it_is_contested_and_then_bridges():
    left = [(0, 0), (0, 1), (0, -1), (1, 0), (0.5, 0.8), (0.5, -0.8)]
    xy = [*left, *((4 - x, y) for x, y in left), (2, 4)]
    hand = Hand(sd.trace(xy, 1.4, 4).stepper())
    hand.stroke("move", (2, 4), (2, 2), (2, 0))
    run = hand.stepper.run
    assert [e.point for e in run.events if isinstance(e, sd.BorderContested)] == [12]
    hand.stroke("move", (0.5, 0.8), (1, 0.7))
    assert set(hand.stepper.run.labels) == {0}
    hand.ask(kind="edit", action="undo")
    assert np.array_equal(hand.stepper.run.points, run.points)
    hand.stroke("move", (2, 0))
    hand.stroke("move", (2, 1.4), (2, 2))
    assert hand.stepper.run.eps == pytest.approx(2, abs=0.01)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"order": "C,A"},
        {"scale": "standard"},
        {"algorithm": "kmeans", "k": 2},
        {"metric": "l1"},
    ],
)
def test_edits_keep_names_and_options(options):
    run = sd.load("first-steps", **options)
    hand, middle = Hand(run.stepper()), run.points.max(axis=0)
    hand.stroke("erase", run.points[0])
    hand.stroke("add", middle)
    edited = hand.stepper.run
    assert edited.names == [*run.names[1:], "A"]
    assert np.allclose(edited.points, [*run.points[1:], middle], atol=0.01)
    if "order" in options:
        assert edited.names[edited.events[0].point] == "C"
    edited.save("a.png")
    assert Image.open("a.png").size == (1920, 1080)
    for _ in range(3):
        hand.ask(kind="edit", action="undo")
    assert np.array_equal(hand.stepper.run.labels, run.labels)


def test_from_an_empty_plot():
    hand = Hand(sd.sketch(size=SMALL))
    with pytest.raises(sd.InputError, match="empty"):
        _ = hand.stepper.run
    hand.ask(kind="rerun", options={"eps": "0.8"})
    hand.stroke("add", (9, 1))
    hand.stroke("brush", *np.linspace((1, 5), (4, 5), 20))
    run = hand.stepper.run
    assert (run.eps, run.labels[0], run.labels.max()) == (0.8, -1, 0)
    assert np.allclose(run.points[0], (9, 1), atol=0.01)
    hand.ask(kind="edit", action="clear")
    hand.ask(kind="edit", action="undo")
    assert np.array_equal(hand.stepper.run.points, run.points)


def test_a_projection_cannot_be_edited():
    browser = Browser(sd.trace(np.eye(4), 1, size=SMALL).stepper())
    assert "two columns" in browser.ask(kind="edit", action="clear")["error"]


def on_show(stepper):
    run = stepper.run
    return run.points.tobytes(), run.labels.tolist(), run._setup.options


def cut(browser, share, name=None):
    _, top, _, bottom = browser.stepper._session.sender.canvas.picture(0).chart.chart.rect
    browser.ask(kind="cut", name=name, y=bottom + share * (top - bottom))


@pytest.mark.parametrize("scene", ["valleys", "chaining"])
def test_a_cut_outlives_tools_and_edits_and_is_undone_whole(scene):
    hand = Hand(sd.load(scene, size=SMALL).stepper())
    stepper, start = hand.stepper, on_show(hand.stepper)
    for share in 0.6, 0.25:
        cut(hand, share, "one drag")
    dragged, eps = on_show(stepper), stepper.run._setup.options.eps
    assert dragged[1] != start[1]
    hand.ask(kind="edit", action="begin")
    assert on_show(stepper) == dragged
    hand.ask(kind="stroke", name=1, tool="add", path=[[200, 150]], reach=8)
    assert (len(stepper.run.labels), stepper.run._setup.options.eps) == (len(start[1]) + 1, eps)
    for before in dragged, start:
        hand.ask(kind="edit", action="undo")
        assert on_show(stepper) == before


@pytest.mark.parametrize(
    "options",
    [
        {"eps": 0.6, "scale": "standard"},
        {"eps": 1.5, "algorithm": "optics"},
        {"eps": 1, "algorithm": "agglomerative"},
        {"order": "random", "seed": 3},
    ],
)
def test_picking_a_tool_changes_nothing(options):
    rows = "".join(f"{x},{y}\n" for x, y in sd.load("first-steps").points)
    Path("a.csv").write_text(f"x,y\n,0\n{rows}")
    run = sd.load("a.csv", size=SMALL, **options)
    browser = Browser(run.stepper())
    before = on_show(browser.stepper)
    for action in "begin", "undo":
        assert "error" not in browser.ask(kind="edit", action=action)
        assert on_show(browser.stepper) == before


def test_undo_takes_back_one_action_of_any_kind():
    hand = Hand(sd.load("first-steps", size=SMALL).stepper())
    stepper, points, seen = hand.stepper, hand.stepper.run.points, []
    for action in [
        lambda: hand.stroke("add", points.mean(axis=0), points.max(axis=0)),
        lambda: hand.ask(kind="rerun", options={"eps": "2"}),
        lambda: hand.ask(kind="rerun", options={"min_samples": "3"}),
        lambda: hand.stroke("erase", points[0], points[1]),
        lambda: hand.ask(kind="rerun", options={"order": "random", "seed": 1}),
        lambda: stepper.rerun(order="E,D"),
        lambda: stepper.rerun(scale="standard"),
        lambda: stepper.rerun(algorithm="graph"),
    ]:
        seen.append(on_show(stepper))
        action()
        assert on_show(stepper) != seen[-1]
        # None of these is an action.
        hand.ask(kind="rerun", options={"eps": "-1"})
        hand.ask(kind="rerun", options={"min_samples": stepper.run.min_samples})
    for before in [*seen[::-1], seen[0]]:
        hand.ask(kind="edit", action="undo")
        assert on_show(stepper) == before


def test_undo_reaches_back_before_the_first_tool_and_keeps_the_look():
    browser = Browser(sd.load("first-steps", size=SMALL).stepper())
    browser.ask(kind="rerun", options={"eps": "2"})
    browser.ask(kind="edit", action="begin")
    browser.ask(kind="rerun", options={"step": "event"})
    browser.ask(kind="edit", action="undo")
    assert (browser.values["eps"], browser.values["step"]) == ("1.5", "event")


def test_a_fresh_sketch_has_nothing_to_undo_and_keeps_its_controls():
    hand = Hand(sd.sketch(size=SMALL))
    for action in "undo", "clear", "undo":
        hand.ask(kind="edit", action=action)
        with pytest.raises(sd.InputError, match="empty"):
            _ = hand.stepper.run
    hand.stepper.rerun(order="reverse", min_samples=2)
    hand.stroke("add", (5, 5))
    options = hand.stepper.run._setup.options
    assert (options.order, options.min_samples) == ("reverse", 2)


def test_an_order_chosen_on_an_emptied_plot_is_kept():
    hand = Hand(sd.load("first-steps", order="C,A", size=SMALL).stepper())
    hand.ask(kind="edit", action="clear")
    hand.ask(kind="rerun", options={"order": "reverse"})
    hand.stroke("add", (2, 2))
    assert hand.stepper.run._setup.options.order == "reverse"


def test_a_first_stroke_lands_where_it_was_aimed():
    browser = Browser(sd.load("first-steps", size=SMALL).stepper())
    place = browser.stepper._session._plot.viewport.places[13].tolist()
    browser.ask(kind="stroke", name=1, tool="erase", path=[place], reach=2)
    assert browser.stepper.run.names == sd.load("first-steps").names[:13]


def test_the_caveat_follows_each_control_and_edit():
    hand = Hand(sd.trace([[x, 0] for x in (0.1, 0.2, 0.3, 0.4)], 0.1, 2, size=SMALL).stepper())
    caveat = hand.settings["caveat"]
    assert "scikit-learn" in caveat
    for action in [
        lambda: hand.ask(kind="rerun", options={"eps": "0.15"}),
        lambda: hand.stroke("erase", (0.2, 0), (0.3, 0)),
        lambda: hand.ask(kind="edit", action="clear"),
    ]:
        action()
        assert hand.settings["caveat"] is None
        hand.ask(kind="edit", action="undo")
        assert hand.settings["caveat"] == caveat


def test_a_refused_edit_leaves_no_trace():
    hand = Hand(sd.trace([[0, 0], [4, 1], [9, 5]], algorithm="kmeans", k=3, size=SMALL).stepper())
    place = hand.stepper._session._plot.viewport.places[0].tolist()
    assert "error" in hand.ask(kind="stroke", name=1, tool="erase", path=[place], reach=8)
    hand.stroke("add", (5, 4))
    assert len(hand.stepper.run.labels) == 4
    for _ in range(2):
        hand.ask(kind="edit", action="undo")
        assert len(hand.stepper.run.labels) == 3


@pytest.mark.parametrize("algorithm", ["classic", "graph", "kmeans", "optics", "hdbscan"])
def test_a_note_leads_to_the_step_that_settles_its_point(algorithm):
    own = {"k": 2} if algorithm == "kmeans" else {}
    run = sd.load("first-steps", size=SMALL, algorithm=algorithm, **own)
    browser = Browser(run.stepper())
    stepper = browser.stepper
    for point in 0, 7, 13:
        stepper.step, settled = browser.ask(kind="outcome", point=point)["position"], []
        for _ in range(2):
            now = stepper.state.roles[point], stepper.state.labels[point]
            settled.append(now == (run.roles[point], run.labels[point]))
            stepper.back()
        assert settled == [True, False]


@pytest.mark.parametrize("start", [[2, 9], "row:2,row:9", ["C", 9], ["C", (7.0, 3.0)]])
def test_the_start_of_k_means_follows_its_points_through_edits(start):
    run = sd.load("first-steps", algorithm="kmeans", start=start, size=SMALL)
    hand, centres = Hand(run.stepper()), run._setup.algorithm.centres
    # First an earlier row goes, and then a point of the start itself.
    for erased, row in enumerate((0, 2), 1):
        hand.stroke("erase", run.points[row])
        assert len(hand.stepper.run.labels) == len(run.labels) - erased
        assert np.array_equal(hand.stepper.run._setup.algorithm.centres, centres)
    hand.ask(kind="rerun", options={"k": "3"})
    hand.stroke("erase", run.points[1])
    assert hand.stepper.run._setup.algorithm.k == 3


@pytest.mark.parametrize(
    ("options", "shown", "change"),
    [
        (
            {},
            {"eps": "1.5", "min_samples": "4", "frontier": "queue", "border": "first"},
            {"border": "none"},
        ),
        (
            {"algorithm": "graph", "frontier": "stack"},
            {"eps": "1.5", "min_samples": "4", "border": "nearest"},
            {"border": "first"},
        ),
        (
            {"algorithm": "optics", "eps": None},
            {"eps": "", "min_samples": "4", "xi": "0.05", "max_eps": ""},
            {"xi": "0.2"},
        ),
        ({"algorithm": "kmeans", "start": "A,H"}, {"k": "2"}, {"k": "3"}),
        (
            {"algorithm": "hdbscan"},
            {"min_samples": "4", "min_cluster_size": "5"},
            {"min_cluster_size": "2"},
        ),
        (
            {"algorithm": "agglomerative", "k": 3},
            {"eps": "", "linkage": "single", "k": "3"},
            {"linkage": "ward"},
        ),
    ],
)
def test_a_familys_options_are_its_controls(options, shown, change):
    browser = Browser(sd.load("first-steps", size=SMALL, **options).stepper())
    before = browser.values
    assert {name: before[name] for name in before.keys() - {"order", "step"}} == shown
    assert "error" not in browser.ask(kind="rerun", options=change)
    assert browser.values == before | change
    browser.ask(kind="edit", action="undo")
    assert browser.values == before


def test_a_field_takes_a_root_and_an_empty_one_takes_the_default():
    browser = Browser(sd.load("chaining", size=SMALL).stepper())
    browser.ask(kind="rerun", options={"eps": "sqrt(10)"})
    assert browser.stepper.run.eps == 10**0.5
    assert (browser.values["eps"], browser.values["k"]) == ("3.16228", "")
    browser.ask(kind="rerun", options={"eps": None})
    assert (browser.values["eps"], browser.values["k"]) == ("", "2")


class Lump(Family):
    """Puts every point into one cluster, whatever its options say."""

    class narrator(Narrator):
        def opening(self):
            return "Before."

        def sentence(self, event):
            return "It joins."

    name, title, pseudocode, uses = "lump", "Lump", {"join": "join"}, ()
    wording = {"player_option_far_reach": "<b>reach</b>"}
    options = {
        "far_reach": Spec(CLUSTERING, "R", values.positive, "how far", 2.0),
        "very_strict": Spec(CLUSTERING, "", values.switch, "whether to mind", False),
        "mood": choice(None, CLUSTERING, "mood", "calm wild", "how it feels"),
        "leaders": Spec(CLUSTERING, "P,P", values.listed(values.reference), "who leads"),
    }

    def events(self):
        return (sd.PointAssigned(point, 0, "join") for point in self.order.tolist())


def test_a_users_family_gets_each_kind_of_control_and_no_other():
    browser = Browser(sd.trace(np.eye(2), algorithm=Lump, size=SMALL).stepper())
    *own, step = browser.settings["controls"]
    assert [(c["kind"], c["label"], c["tooltip"], c["value"]) for c in own] == [
        ("text", "<b>reach</b>", "how far", "2"),
        ("switch", "very strict", "whether to mind", False),
        ("menu", "mood", "how it feels", ""),
    ]
    change = {"far_reach": "0.5", "very_strict": True, "mood": "wild"}
    browser.ask(kind="rerun", options=change | {"algorithm": "graph", "leaders": "0"})
    assert browser.values == change | {"step": step["value"]}
    assert browser.stepper.run._setup.options["leaders"] is None


def test_controls_are_in_the_language_of_the_run(kit):
    browser = Browser(sd.load("chaining", size=SMALL, lang="zh").stepper())
    linkage = next(each for each in browser.settings["controls"] if each["name"] == "linkage")
    assert (linkage["label"], linkage["choices"][0]) == ("链接方式", ("single", "单链接"))
