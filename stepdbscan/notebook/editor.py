"""From strokes of the pointer, in pixels, to sketches. The browser knows nothing of the data."""

from dataclasses import replace

import numpy as np

from stepdbscan.data.arrays import Floats
from stepdbscan.film.film import Chapter, Film
from stepdbscan.film.runs import DrawnRun
from stepdbscan.film.setup import Setup
from stepdbscan.notebook.sketch import Sketch
from stepdbscan.notebook.zoom import lie_in
from stepdbscan.render.arrangements import framed
from stepdbscan.render.canvas import Picture
from stepdbscan.render.items import DrawingKit
from stepdbscan.render.panels.plot import Plot
from stepdbscan.render.viewport import Viewport
from stepdbscan.settings import limits
from stepdbscan.story.frames import Frame
from stepdbscan.story.story import OneFrame

BRUSH_SPREAD = 0.022
"""The standard deviation of the brush's spray, as a share of the plot's width."""
DAB = 2
"""The points in one dab of the brush. A stroke's first dab has three times as many."""
MARGIN = 0.08
"""The room added on each side of the plot for new points, as a share of its size."""


def is_editable(plot: Plot) -> bool:
    plane = plot.viewport.plane
    return plane.kind == "flat" and not plane.period and len(plane.xy) <= limits.EDITED_POINTS


def window_around(viewport: Viewport) -> tuple[Floats, Floats]:
    """The corners of what is in view and of any far points, with a margin in which to add more."""
    left, right, bottom, top = viewport.limits
    corners = np.vstack([(left, bottom), (right, top), viewport.plane.xy[viewport.plane.far]])
    low, high = corners.min(axis=0), corners.max(axis=0)
    return low - MARGIN * (high - low), high + MARGIN * (high - low)


def empty_film(run: DrawnRun) -> Film:
    """The run's axes with nothing on them."""
    film = run.film()

    def picture(kit: DrawingKit) -> Picture:
        full = film.chapters[0].picture(kit)
        axes = list(full.plots[0].axes.items(full.plots[0].viewport.limits))
        return framed(kit, full.heading, [lambda _: axes], [], full.regions[:1])

    story = OneFrame(Frame((), run.words("sketch_empty")))
    return run.film_of(Chapter(film.title, story, picture))


class Editor:
    """Applies the tools to a `Sketch` for a `StepperSession`, and tracks the drag under way."""

    def __init__(self, setup: Setup) -> None:
        self.sketch = Sketch.of(setup)
        self.held: int | None = 0
        """The point whose ball is shown."""
        self._random = np.random.default_rng(setup.options.seed)
        self._stroke: object = None
        self._grip: Floats | None = None
        """The offset in pixels from the pointer to the point that it drags."""
        self._on_rim = False
        self._last_dab: Floats | None = None

    def follow(self, setup: Setup) -> None:
        """Take up the options of a run that the controls have changed."""
        latest = Sketch.of(setup)
        if not len(self.sketch.xy):
            # The setup of an empty plot still holds its last points, which must not come back.
            lists = latest.emptied().point_lists
            latest = replace(self.sketch, eps=latest.eps, first=None, point_lists=lists)
        self.sketch = latest

    def restore(self, sketch: Sketch) -> None:
        """Go back to an earlier sketch, and let go of whatever was being dragged."""
        self.sketch, self._grip, self._on_rim = sketch, None, False
        if self.held is None or self.held >= len(sketch.xy):
            self.held = 0 if len(sketch.xy) else None

    def clear(self) -> None:
        if len(self.sketch.xy):
            self.restore(self.sketch.emptied())

    def stroke(self, name: object, tool: str, path: Floats, reach: float, view: Viewport) -> None:
        """Apply one part of a drag, whose parts all have the same `name`.

        `path` is in pixels, and the tool touches whatever lies within `reach` pixels of it.
        """
        if name != self._stroke:
            self._stroke, self._last_dab = name, None
            self._begin(tool, path[0], reach, view)
        if tool == "brush":
            self._brush(path, view)
        elif tool == "erase":
            self._erase(path, reach, view)
        elif self._on_rim:
            self._resize(path[-1], view)
        elif self._grip is not None and self.held is not None:
            place = _to_data(path[-1] + self._grip, view)
            if np.abs(view.to_pixels(place) - view.to_pixels(self.sketch.xy[self.held])).max() > 1:
                self.sketch = self.sketch.moved(self.held, place)

    def _begin(self, tool: str, at: Floats, reach: float, view: Viewport) -> None:
        """Add the point, or take hold of the point or the rim, that the pointer was pressed on."""
        self._grip, self._on_rim = None, False
        if tool == "add" and (np.clip(at, view.rect[:2], view.rect[2:]) == at).all():
            self.sketch = self.sketch.added(_to_data(at[None], view))
            self.held, self._grip = len(self.sketch.xy) - 1, np.zeros(2)
        elif tool == "move" and len(self.sketch.xy):
            offsets = self._in_sight(view) - at
            nearest = int(np.hypot(*offsets.T).argmin())
            gap, rim = np.hypot(*offsets[nearest]), self._gap_to_rim(at, view)
            # The ball's rim often passes close to a point. A press right on the point moves it.
            if gap <= reach and gap <= max(rim, reach / 2):
                self.held, self._grip = nearest, offsets[nearest]
            else:
                self._on_rim = rim <= reach

    def _in_sight(self, view: Viewport) -> Floats:
        """Each point's pixel. Those that a zoom has put outside the plot are out of any reach."""
        pixels = view.to_pixels(self.sketch.xy)
        return np.where(lie_in(pixels, view.rect)[:, None], pixels, np.inf)

    def _gap_to_rim(self, at: Floats, view: Viewport) -> float:
        """Pixels from the pointer to the edge of the held point's ball."""
        if self.held is None or self.sketch.eps is None or view.rigid_ball is None:
            return np.inf
        out = np.hypot(*(at - view.to_pixels(self.sketch.xy[self.held])))
        distance = self._distance(at, view)
        return float(out * abs(1 - view.eps / distance)) if distance else np.inf

    def _distance(self, at: Floats, view: Viewport) -> float:
        """The distance from the held point to the pointer by the run's metric, or 0 without one."""
        if view.metric is None:
            return 0
        a, b = view.metric.embed(np.array([self.sketch.xy[self.held], view.to_data(at)]))
        return float(view.metric.from_tree(np.linalg.norm([a - b], view.metric.p, axis=1))[0])

    def _resize(self, at: Floats, view: Viewport) -> None:
        if (eps := float(f"{self._distance(at, view):.3g}")) not in (0, self.sketch.eps):
            self.sketch = replace(self.sketch, eps=eps)

    def _brush(self, path: Floats, view: Viewport) -> None:
        spread = BRUSH_SPREAD * view.rect.width
        for at in path:
            if self._last_dab is None or np.hypot(*(at - self._last_dab)) > spread / 2:
                dabs = DAB * (3 if self._last_dab is None else 1)
                places = _to_data(self._random.normal(at, spread, (dabs, 2)), view)
                self.sketch = self.sketch.added(places)
                self._last_dab, self.held = at, self.held or 0

    def _erase(self, path: Floats, reach: float, view: Viewport) -> None:
        gaps = np.linalg.norm(self._in_sight(view)[:, None] - path, axis=2)
        if (gone := (gaps <= reach).any(axis=1)).any():
            self.sketch = self.sketch.without(gone)
            self.held = 0 if len(self.sketch.xy) else None


def _to_data(pixels: Floats, view: Viewport) -> Floats:
    """Pixels as data coordinates, kept inside the plot and rounded to about a pixel."""
    inside = np.clip(pixels, np.add(view.rect[:2], 6), np.add(view.rect[2:], -6))
    return view.to_data(inside).round(int(np.ceil(np.log10(np.abs(view.scale).max()))) + 1)
