"""What a stepper shows: a run, a place in it, and any edits to its points. It needs no widget."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np

from stepdbscan.engine.algorithm import ball_eps
from stepdbscan.export.player.descriptions import statuses
from stepdbscan.export.player.manifest import require_questions
from stepdbscan.film.runs import DrawnRun
from stepdbscan.film.setup import Setup
from stepdbscan.notebook.controls import Control, controls_of
from stepdbscan.notebook.editor import Editor, empty_film, is_editable, window_around
from stepdbscan.notebook.sender import FrameSender
from stepdbscan.notebook.undo import UndoStack, Version, Window
from stepdbscan.notebook.zoom import Move, moved
from stepdbscan.render.panels.plot import Plot
from stepdbscan.settings import limits
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import CLUSTERING, DATA
from stepdbscan.space.plane import Plane
from stepdbscan.story.frames import Ball, Camera, Frame
from stepdbscan.story.transition import between


class StepperSession:
    """The state behind a `Stepper`: the run, the step on show, the editor and the undo stack.

    Each change of an option or of the points makes a new run, with a new `FrameSender`.
    """

    def __init__(self, setup: Setup, send: Callable[..., None]) -> None:
        self._send = send
        self._editor: Editor | None = None
        self._window: Window | None = None
        self._camera: Camera | None = None
        """The user's zoom, or None for the whole picture."""
        self.undo_stack = UndoStack()
        self._load(DrawnRun(setup), None)
        require_questions(self.sender.film, self.sender.asides)
        self.step = self.numbers.start
        self.event: int | None = None
        """The event within the step at which the picture stands, if not at the step's end."""
        self.aside: int | None = None

    def _load(self, run: DrawnRun, before: FrameSender | None) -> None:
        """Make `run` the one on show. Nothing is sent until `show`."""
        numbers = run.story.numbers
        self.sender = FrameSender(
            empty_film(run) if self.is_empty else run.film(), self._send, before
        )
        self.setup, self.story, self._run = run.setup, run.story, run
        self.numbers = range(1) if self.is_empty else numbers
        if self.is_empty:
            self._camera = None

    @property
    def is_empty(self) -> bool:
        return self._editor is not None and not len(self._editor.sketch.xy)

    @property
    def k(self) -> int:
        """How many events the picture shows."""
        return 0 if self.is_empty else self.frame().moments[0].k

    def go(self, step: int, event: int | None = None, aside: int | None = None) -> None:
        """Move to a step, or to an event or an aside within it. Nothing is sent until `show`."""
        self.step = min(max(step, self.numbers[0]), self.numbers[-1])
        self.event, self.aside = event, aside

    def frame(self) -> Frame:
        """The frame for the current place. While editing, the result has the held point's ball."""
        if self.event is not None:
            return self.story.event_frame(self.event)
        if self.aside is not None and (own := self.sender.asides[self.aside].frame):
            return own()
        frame = self.sender.film.step(self.step - self.numbers[0])
        held = self._editor.held if self._editor else None
        if held is not None and self.step == self.numbers[-1] and self._plot.content.eps:
            # Until the first edit, the run still has the skipped rows that the sketch lacks.
            return frame.changed(ball=Ball(int(self.setup.points.present[held])), hurried=True)
        return frame

    def show(
        self,
        whole: bool = False,
        with_manifest: bool = False,
        share: float = 1,
        gliding: bool = False,
    ) -> None:
        """Send the current frame, or the one that is `share` of the way to it from the last step.

        `whole` sends all its pixels, and `with_manifest` first introduces the run to the views.
        `gliding` says that the camera will have moved on by the next frame.
        """
        position, frame = self.step - self.numbers[0], self.frame()
        if with_manifest:
            self.sender.send_manifest(self._settings())
        if share < 1 and position:
            frame = between(self.sender.film.step(position - 1), frame, share)
        where: dict[str, Any] = {"position": position, "aside": self.aside, "moving": share < 1}
        where["plot"] = self._plot.viewport.rect if self._can_zoom else None
        camera = self._zoom and self._zoom._replace(gliding=gliding)
        frame = frame.changed(camera=camera) if camera else frame
        self.sender.send_frame(frame, where, whole or with_manifest, camera)

    @property
    def _can_zoom(self) -> bool:
        """A question has a camera of its own, under which its answers can be picked."""
        is_asking = self.aside is not None and self.sender.asides[self.aside].question
        return not (self.is_empty or is_asking)

    @property
    def _zoom(self) -> Camera | None:
        """The user's camera, if the frame on show is seen through it."""
        return self._camera if self._can_zoom else None

    def zoom(self, moves: list[Move], gliding: bool) -> None:
        """Zoom and pan, and show the result."""
        if self._can_zoom:
            home, shown = self._plot.viewport, self.frame().moments[0].camera
            if moves and not self._camera and shown and shown.centre:
                moves = [moves[0].bringing(home.places[shown.centre.point]), *moves[1:]]
            self._camera = moved(self._camera, home, moves)
        self.show(gliding=gliding)

    def _keep_zoom(self, before: Plane) -> None:
        """After a rerun the camera stays, unless the plot now shows something else."""
        if self._camera:
            now = self._run.subject.plane
            same = np.array_equal(before.xy, now.xy, equal_nan=True)
            self._camera = moved(self._camera, self._plot.viewport, [Move(0, 0)]) if same else None

    @property
    def controls(self) -> list[Control]:
        return controls_of(self.setup, self.story.unit)

    def _settings(self) -> dict[str, Any]:
        """What the stepper's own controls and tools need to know. It goes with the manifest."""
        algorithm, options = self.setup.algorithm, self.setup.options
        return {
            "controls": list(map(asdict, self.controls)),
            "seed": options.seed,
            "has_balls": ball_eps(algorithm) is not None,
            "editable": self._editor is not None or is_editable(self._plot),
            "empty": self.is_empty,
            "caveat": None if self.is_empty else algorithm.caveat(self.setup.words),
            "moves": options.motion == "full",
        }

    @property
    def _version(self) -> Version:
        sketch = self._editor.sketch if self._editor else None
        return Version(self.setup.source, self.setup.options, sketch, self._window)

    def rerun(self, options: dict[str, Any], drag: object = None) -> None:
        """Change options and go to step 0. The result stays on show if it was.

        If only the size of a step changes, the same event stays on show. Changes with the same
        `drag` id are undone together.
        """
        ended, done, before = self.step == self.numbers[-1], self.k, self._version
        setup = self.setup.varied({"steps": None, **options, "cue": None})
        data, clustering = (setup.options.differs(before.options, g) for g in (DATA, CLUSTERING))
        is_cropped, plane = setup.options.window != before.options.window, self._run.subject.plane
        starts_afresh = (data or is_cropped) and not self.is_empty
        self._load(DrawnRun(setup, None if starts_afresh else self._window), self.sender)
        if starts_afresh:
            self._editor = self._window = self._camera = None
        self._keep_zoom(plane)
        if self._editor:
            self._editor.follow(setup)
        if data or clustering or setup.options.algorithm is not before.options.algorithm:
            self.undo_stack.push(before, drag)
        stays = options.keys() == {"step"} and done
        self.go(self.numbers[-1] if ended else self.story.step_of(done - 1) if stays else 0)

    def undo(self) -> None:
        """Take back the last stroke, drag of the cut, or change of an option."""
        if (version := self.undo_stack.pop()) is None:
            return
        editor, setup = self._editor, version.setup(self.setup.options)
        ended, plane = self.step == self.numbers[-1], self._run.subject.plane
        self._editor, self._window = None, version.window
        if version.sketch:
            self._editor = editor or Editor(setup)
            self._editor.restore(version.sketch)
        self._load(DrawnRun(setup, self._window), self.sender)
        if not (editor and version.sketch):
            self._keep_zoom(plane)
        if editor and not version.sketch and is_editable(self._plot):
            self._begin_editing()
        self.go(self.numbers[-1] if ended or editor else 0)
        self.show(with_manifest=True)

    def drag_cut(self, y: float, name: object) -> None:
        """Move the chart's cut to the pixel row `y`, which changes an option or picks a step."""
        if (chart := self.sender.canvas.picture(0).chart) is None:
            return
        meaning = chart.dragged_to(float(f"{chart.chart.value_at(y):.3g}"))
        if isinstance(meaning, int):
            self.go(self.story.step_of(meaning))
        else:
            self.rerun(dict(meaning), name)
            self.go(self.numbers[-1])
        self.show(with_manifest=not isinstance(meaning, int))

    def outcome(self, point: int) -> dict[str, Any]:
        """The position of the step that gives a point its final status, and the reason if known."""
        history = self.setup.history
        end = statuses(history.result)[point]
        about = [
            i for i, event in enumerate(history.events) if getattr(event, "point", -1) == point
        ]
        unsettled = (i for i in about[::-1] if statuses(history.state(i))[point] != end)
        step = self.story.step_of(next(unsettled, -1))
        outcome = {"position": self.numbers.index(step) if step in self.numbers else None}
        # The full report is only in English and numbers the clusters, so other runs get a line.
        plain = self.setup.options.lang == "en" and not self.sender.canvas.theme.cluster_names
        why = self.story.director.why(point, in_full=plain)
        return outcome | {"why": why} if why else outcome

    @property
    def _plot(self) -> Plot:
        return self.sender.canvas.picture(0).plots[0]

    def pick_tool(self) -> None:
        """Begin editing: widen the plot and show the result. No label changes."""
        edition = self.sender.edition
        if not self._editor:
            self._begin_editing()
        # In a chart, the step on show may be where the user has dragged the cut to.
        if self.sender.canvas.picture(0).chart is None:
            self.go(self.numbers[-1])
        self.show(with_manifest=self.sender.edition != edition)

    def edit(self, action: Callable[[Editor], object], drag: object = None) -> None:
        """Let `action` change the points, and show the result. A refused change is taken back."""
        edition, editor = self.sender.edition, self._editor or self._begin_editing()
        sketch, before = editor.sketch, self._version
        try:
            action(editor)
            if editor.sketch is not sketch:
                setup = self.setup if self.is_empty else editor.sketch.applied_to(self.setup)
                self._load(DrawnRun(setup, self._window), self.sender)
                self.undo_stack.push(before, drag)
        except InputError:
            editor.restore(sketch)
            raise
        finally:
            self.go(self.numbers[-1])
            self.show(with_manifest=self.sender.edition != edition)

    def _begin_editing(self) -> Editor:
        if not is_editable(self._plot):
            raise InputError(
                f"Only up to {limits.EDITED_POINTS:,} points on a flat plot of two columns can be "
                "edited. Pick two columns, or a sample."
            )
        self._editor, self._window = Editor(self.setup), window_around(self._plot.viewport)
        whole = self.setup.restyled({"steps": None})
        self._load(DrawnRun(whole, self._window), self.sender)
        return self._editor

    def stroke(self, name: object, tool: str, path: list[list[float]], reach: float) -> None:
        """Apply one part of a drag with a tool, as `Editor.stroke` describes."""
        # The pixels refer to the plot on show, so take it before `edit` widens it.
        kit, pixels = self.sender.canvas.kit, np.array(path, dtype=np.float64)
        plot = self._run.film().chapters[0].picture(kit).plots[0] if self.is_empty else self._plot
        view = plot.view(self._zoom).viewport
        self.edit(lambda editor: editor.stroke(name, tool, pixels, reach, view), name)
