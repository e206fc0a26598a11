"""Zoom and pan, with a list in place of the browser."""

import numpy as np
import pytest
from support import SMALL, drawn, film_of, scatter
from test_stepper import Browser

import stepdbscan as sd

KINDS = {
    "flat": lambda: sd.trace(scatter(60), 0.12, 3, size=SMALL),
    "map": lambda: sd.trace(scatter(60) + 48, 12, 3, metric="haversine", size=SMALL),
    "line": lambda: sd.trace(scatter(60, dimensions=1), 0.02, 3, size=SMALL),
    "space": lambda: sd.trace(scatter(60, dimensions=4), 0.4, 3, size=SMALL),
}


class Viewer(Browser):
    def zoom(self, *moves, coming=False):
        assert "error" not in self.ask(kind="zoom", path=moves, coming=coming)

    def latest(self, key):
        return [each[key] for each in self.messages if key in each][-1]

    @property
    def places(self):
        """Where the browser has been told that the points in sight are."""
        if told := self.latest("in_sight"):
            return dict(zip(told["points"], np.column_stack([told["x"], told["y"]]), strict=True))
        (plot,) = self.latest("info")["chapters"][0]["plots"]
        return dict(enumerate(np.column_stack([plot["x"], plot["y"]])))

    def central(self):
        middle, places = np.reshape(self.latest("plot"), (2, 2)).mean(axis=0), self.places
        return min(places, key=lambda point: np.hypot(*(places[point] - middle)))


@pytest.mark.parametrize("kind", KINDS)
def test_it_closes_in_on_the_pointer_and_stays_through_steps_and_reruns(kind):
    run = KINDS[kind]()
    viewer = Viewer(run.stepper())
    whole, before, point = np.array(viewer.canvas), viewer.places, viewer.central()
    viewer.zoom([*before[point], 1.5], coming=True)
    assert not viewer.latest("description")["pointable"]
    viewer.zoom([*before[point], 2, 10, 0])
    factors = (3, 1 if kind == "line" else 3)
    assert 1 < len(viewer.places) < 60
    for other, place in viewer.places.items():
        wanted = before[point] + (before[other] - before[point]) * factors + (10, 0)
        assert np.abs(place - wanted).max() <= 3

    viewer.ask(kind="go", position=5)
    film, camera = film_of(run), viewer.stepper._session._camera
    assert np.array_equal(viewer.canvas, drawn(film, film.step(5).changed(camera=camera)))
    assert viewer.latest("description")["pointable"]
    viewer.stepper.rerun(eps=run.eps * 1.1)
    assert viewer.latest("zoomed") and point in viewer.places
    viewer.ask(kind="edit", action="undo")
    assert viewer.latest("zoomed")
    viewer.zoom([0, 0, 0])
    assert np.array_equal(viewer.canvas, whole) and viewer.latest("in_sight") is None


def test_it_cannot_get_lost_and_other_data_shows_whole():
    viewer = Viewer(KINDS["flat"]().stepper())
    viewer.zoom([100, 100, 2], [0, 0, 1, 1e9, -1e9])
    assert viewer.places
    viewer.zoom([100, 100, 1e300], [100, 100, 1 / 200])
    assert not viewer.latest("zoomed")
    viewer.zoom([100, 100, 2])
    viewer.stepper.rerun(scale="standard")
    assert not viewer.latest("zoomed")


def test_a_window_is_the_whole_picture_even_after_edits():
    viewer = Viewer(sd.load("first-steps", size=SMALL, focus="P").stepper())
    viewer.ask(kind="edit", action="begin")
    viewer.ask(kind="stroke", name=1, tool="erase", path=[viewer.places[13]], reach=2)
    viewer.zoom([100, 100, 2])
    viewer.stepper.rerun(window=(0, 4, 0, 3), cue=[{"at": "P", "say": "It has gone."}])
    run = viewer.stepper.run
    assert len(run.points) == 13
    assert np.array_equal(viewer.canvas, drawn(film_of(run), film_of(run).steps[-1]))


def test_from_true_distances_it_closes_in_on_the_point_in_the_middle():
    viewer = Viewer(KINDS["space"]().stepper())
    viewer.stepper.step = 3
    middle = np.reshape(viewer.latest("plot"), (2, 2)).mean(axis=0)
    viewer.zoom([*middle, 6])
    point = viewer.stepper._session.frame().moments[0].camera.centre.point
    assert np.abs(viewer.places[point] - middle).max() <= 3


def test_the_tools_touch_the_point_that_is_seen_and_none_out_of_sight():
    run = sd.trace(scatter(60), 0.12, 3)
    viewer = Viewer(run.stepper())
    point = viewer.central()
    viewer.zoom([*viewer.places[point], 3])
    viewer.ask(kind="edit", action="begin")
    goal = viewer.places[point] + (20, 0)
    viewer.ask(kind="stroke", name=1, tool="move", path=[viewer.places[point], goal], reach=4)
    assert np.flatnonzero((viewer.stepper.run.points != run.points).any(axis=1)) == [point]
    assert np.abs(viewer.places[point] - goal).max() <= 1
    viewer.ask(kind="stroke", name=2, tool="add", path=[goal + 30], reach=4)
    assert np.abs(viewer.places[60] - goal - 30).max() <= 1
    beside = [[viewer.latest("plot")[2] + 200, goal[1]]]
    viewer.ask(kind="stroke", name=3, tool="erase", path=beside, reach=190)
    assert len(viewer.stepper.run.points) == 61
    viewer.ask(kind="edit", action="undo")
    assert viewer.latest("zoomed")
    viewer.ask(kind="edit", action="clear")
    viewer.zoom([100, 100, 2])
    assert not viewer.latest("zoomed")


def test_a_question_keeps_its_own_view():
    viewer = Viewer(sd.load("first-steps", size=SMALL, quiz=True).stepper())
    viewer.zoom([100, 100, 2])
    asides = viewer.latest("info")["asides"]
    number = [each["kind"] for each in asides].index("question")
    viewer.ask(kind="go", position=asides[number]["position"], aside=number)
    assert [viewer.latest(key) for key in ("zoomed", "plot", "in_sight")] == [False, None, None]
    viewer.ask(kind="go", position=asides[number]["position"])
    assert viewer.latest("zoomed")
