"""What a stepper shows: a run, a place in it, and any edits to its points. It needs no widget."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np

from stepdbscan.engine.algorithm import ball_eps
from stepdbscan.export.player.guide import require_questions
from stepdbscan.export.player.ledger import statuses
from stepdbscan.film.runs import DrawnRun
from stepdbscan.film.setup import Setup
from stepdbscan.notebook.controls import Control, controls_of
from stepdbscan.notebook.editor import Editor, empty_film, is_editable, window_round
from stepdbscan.notebook.feed import Feed
from stepdbscan.notebook.past import Past, Version, Window
from stepdbscan.render.panels.plot import Plot
from stepdbscan.settings import limits
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import CLUSTERING, DATA
from stepdbscan.story.frames import Ball, Frame
from stepdbscan.story.transition import between


class StepperSession:
    def __init__(self, setup: Setup, send: Callable[..., None]) -> None:
        self._send = send
        self._editor: Editor | None = None
        self._window: Window | None = None
        self.past = Past()
        self._take_up(DrawnRun(setup), None)
        require_questions(self.feed.film, self.feed.asides)
        self.step = self.numbers.start
        self.event: int | None = None
        """The event within the step at which the picture stands, if not at the step's end."""
        self.aside: int | None = None

    def _take_up(self, run: DrawnRun, before: Feed | None) -> None:
        numbers = run.story.numbers
        self.feed = Feed(empty_film(run) if self.is_empty else run.film(), self._send, before)
        self.setup, self.story, self._run = run.setup, run.story, run
        self.numbers = range(1) if self.is_empty else numbers

    @property
    def is_empty(self) -> bool:
        return self._editor is not None and not len(self._editor.sketch.xy)

    @property
    def k(self) -> int:
        """How many events the picture shows."""
        return 0 if self.is_empty else self.frame().moments[0].k

    def go(self, step: int, event: int | None = None, aside: int | None = None) -> None:
        self.step = min(max(step, self.numbers[0]), self.numbers[-1])
        self.event, self.aside = event, aside

    def frame(self) -> Frame:
        if self.event is not None:
            return self.story.event_frame(self.event)
        if self.aside is not None and (own := self.feed.asides[self.aside].frame):
            return own()
        frame = self.feed.film.step(self.step - self.numbers[0])
        held = self._editor.held if self._editor else None
        if held is not None and self.step == self.numbers[-1] and self._plot.content.eps:
            # Until the first edit, the run still has the skipped rows that the sketch lacks.
            return frame.changed(ball=Ball(int(self.setup.points.present[held])), hurried=True)
        return frame

    def show(self, whole: bool = False, guided: bool = False, share: float = 1) -> None:
        """With `share`, only that much of the way from the step before."""
        position, frame = self.step - self.numbers[0], self.frame()
        if guided:
            self.feed.send_guide(self._settings())
        if share < 1 and position:
            frame = between(self.feed.film.step(position - 1), frame, share)
        where = {"position": position, "aside": self.aside, "moving": share < 1}
        self.feed.send_frame(frame, where, whole or guided)

    @property
    def controls(self) -> list[Control]:
        return controls_of(self.setup, self.story.unit)

    def _settings(self) -> dict[str, Any]:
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
        ended, done, before = self.step == self.numbers[-1], self.k, self._version
        setup = self.setup.varied({"steps": None, **options})
        data, clustering = (setup.options.differs(before.options, g) for g in (DATA, CLUSTERING))
        starts_afresh = data and not self.is_empty
        self._take_up(DrawnRun(setup, None if starts_afresh else self._window), self.feed)
        if starts_afresh:
            self._editor = self._window = None
        if self._editor:
            self._editor.follow(setup)
        if data or clustering or setup.options.algorithm is not before.options.algorithm:
            self.past.add(before, drag)
        stays = options.keys() == {"step"} and done
        self.go(self.numbers[-1] if ended else self.story.step_of(done - 1) if stays else 0)

    def undo(self) -> None:
        """Take back the last stroke, drag of the cut, or change of an option."""
        if (version := self.past.pop()) is None:
            return
        editor, setup = self._editor, version.setup(self.setup.options)
        ended = self.step == self.numbers[-1]
        self._editor, self._window = None, version.window
        if version.sketch:
            self._editor = editor or Editor(setup)
            self._editor.restore(version.sketch)
        self._take_up(DrawnRun(setup, self._window), self.feed)
        if editor and not version.sketch and is_editable(self._plot):
            self._begin_editing()
        self.go(self.numbers[-1] if ended or editor else 0)
        self.show(guided=True)

    def drag_cut(self, y: float, name: object) -> None:
        if (chart := self.feed.canvas.picture(0).chart) is None:
            return
        meaning = chart.dragged_to(float(f"{chart.chart.value_at(y):.3g}"))
        if isinstance(meaning, int):
            self.go(self.story.step_of(meaning))
        else:
            self.rerun(dict(meaning), name)
            self.go(self.numbers[-1])
        self.show(guided=not isinstance(meaning, int))

    def fate(self, point: int) -> dict[str, Any]:
        """The step that settles a point, if it is on offer, and why, if the algorithm can say."""
        history, content = self.setup.history, self._plot.content
        end = statuses(history.result, content)[point]
        about = [
            i for i, event in enumerate(history.events) if getattr(event, "point", -1) == point
        ]
        unsettled = (i for i in about[::-1] if statuses(history.state(i), content)[point] != end)
        step = self.story.step_of(next(unsettled, -1))
        fate = {"position": self.numbers.index(step) if step in self.numbers else None}
        # The whole report is in English, and numbers the clusters as Python does.
        plain = self.setup.options.lang == "en" and not self.feed.canvas.theme.cluster_names
        why = self.story.director.why(point, in_full=plain)
        return fate | {"why": why} if why else fate

    @property
    def _plot(self) -> Plot:
        return self.feed.canvas.picture(0).plots[0]

    def pick_tool(self) -> None:
        """Make room to draw in, and show the result. The run stays as it is."""
        edition = self.feed.edition
        if not self._editor:
            self._begin_editing()
        # In a chart, the step on show may be where the user has dragged the cut to.
        if self.feed.canvas.picture(0).chart is None:
            self.go(self.numbers[-1])
        self.show(guided=self.feed.edition != edition)

    def edit(self, action: Callable[[Editor], object], drag: object = None) -> None:
        """Show the result of what `action` does to the points. If that is refused, they stay."""
        edition, editor = self.feed.edition, self._editor or self._begin_editing()
        sketch, before = editor.sketch, self._version
        try:
            action(editor)
            if editor.sketch is not sketch:
                setup = self.setup if self.is_empty else editor.sketch.applied_to(self.setup)
                self._take_up(DrawnRun(setup, self._window), self.feed)
                self.past.add(before, drag)
        except InputError:
            editor.restore(sketch)
            raise
        finally:
            self.go(self.numbers[-1])
            self.show(guided=self.feed.edition != edition)

    def _begin_editing(self) -> Editor:
        if not is_editable(self._plot):
            raise InputError(
                f"Only up to {limits.EDITED_POINTS:,} points on a flat plot of two columns can be "
                "edited. Pick two columns, or a sample."
            )
        self._editor, self._window = Editor(self.setup), window_round(self._plot.viewport)
        whole = self.setup.restyled({"steps": None})
        self._take_up(DrawnRun(whole, self._window), self.feed)
        return self._editor

    def stroke(self, name: object, tool: str, path: list[list[float]], reach: float) -> None:
        # The pixels are those of the picture on show, which beginning to edit would widen.
        kit, pixels = self.feed.canvas.kit, np.array(path, dtype=np.float64)
        plot = self._run.film().chapters[0].picture(kit).plots[0] if self.is_empty else self._plot
        self.edit(lambda editor: editor.stroke(name, tool, pixels, reach, plot.viewport), name)
