"""What a stepper shows: a run, a place in it, and any edits to its points. It needs no widget."""

from collections.abc import Callable
from typing import Any

import numpy as np

from stepdbscan.data.arrays import Floats
from stepdbscan.export.player.guide import require_questions
from stepdbscan.export.player.ledger import standings
from stepdbscan.film.runs import DrawnRun
from stepdbscan.film.setup import Setup
from stepdbscan.notebook.editor import Editor, empty_film, is_editable, window_round
from stepdbscan.notebook.feed import Feed
from stepdbscan.render.panels.plot import Plot
from stepdbscan.settings import limits
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import DATA
from stepdbscan.story.frames import Ball, Frame
from stepdbscan.story.transition import between


class Desk:
    def __init__(self, setup: Setup, send: Callable[..., None]) -> None:
        self._send = send
        self._editor: Editor | None = None
        self._window: tuple[Floats, Floats] | None = None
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
        if held is not None and self.step == self.numbers[-1] and self._plot.looks.eps:
            return frame.changed(ball=Ball(held), hurried=True)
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

    def _settings(self) -> dict[str, Any]:
        algorithm, options = self.setup.algorithm, self.setup.options
        return {
            "eps": algorithm.space.eps,
            "min_samples": options.min_samples,
            "order": options.order if isinstance(options.order, str) else "chosen",
            "seed": options.seed,
            "step": self.story.unit,
            "controls": algorithm.controls,
            "editable": self._editor is not None or is_editable(self._plot),
            "empty": self.is_empty,
            "moves": options.motion == "full",
        }

    def rerun(self, options: dict[str, Any]) -> None:
        ended, done = self.step == self.numbers[-1], self.k
        setup = self.setup.varied({"steps": None, **options})
        if self._editor and not self.is_empty and setup.options.differs(self.setup.options, DATA):
            self._editor = self._window = None
        self._take_up(DrawnRun(setup, self._window), self.feed)
        if self._editor:
            self._editor.follow(setup)
        stays = options.keys() == {"step"} and done
        self.go(self.numbers[-1] if ended else self.story.step_of(done - 1) if stays else 0)

    def drag_cut(self, y: float) -> None:
        if (chart := self.feed.canvas.picture(0).chart) is None:
            return
        meaning = self.setup.algorithm.cut_at(float(f"{chart.value_at(y):.3g}"))
        if isinstance(meaning, int):
            self.go(self.story.step_of(meaning))
        else:
            self.rerun(dict(meaning))
            self.go(self.numbers[-1])
        self.show(guided=not isinstance(meaning, int))

    def fate(self, point: int) -> dict[str, Any]:
        """How a point ends, the step that settles it and, if the algorithm can say, why."""
        history = self.setup.history
        end = int(standings(history.result)[point])
        about = [
            i for i, event in enumerate(history.events) if getattr(event, "point", -1) == point
        ]
        last = next((i for i in about[::-1] if standings(history.state(i))[point] != end), -1)
        fate = {"standing": end, "position": self.story.step_of(last) - self.numbers[0]}
        try:
            report = self.setup.algorithm.why(point, None)
        except InputError:
            return fate
        # The whole report is in English, and numbers the clusters as Python does.
        plain = self.setup.options.lang == "en" and not self.feed.canvas.theme.cluster_names
        return fate | {
            "why": str(report) if plain else report.film(self.setup, False).still().caption
        }

    @property
    def _plot(self) -> Plot:
        return self.feed.canvas.picture(0).plots[0]

    def edit(self, action: Callable[[Editor], object]) -> None:
        """Show the result of what `action` does to the points."""
        editor = self._editor or self._begin_editing()
        before = editor.sketch
        try:
            action(editor)
        finally:
            changed = editor.sketch is not before or self._run.window is not self._window
            if changed:
                setup = self.setup if self.is_empty else editor.sketch.applied_to(self.setup)
                self._take_up(DrawnRun(setup, self._window), self.feed)
            self.go(self.numbers[-1])
            self.show(guided=changed)

    def _begin_editing(self) -> Editor:
        if not is_editable(self._plot):
            raise InputError(
                f"Only up to {limits.EDITED_POINTS:,} points on a flat plot of two columns can be "
                "edited. Pick two columns, or a sample."
            )
        self._editor, self._window = Editor(self.setup), window_round(self._plot.viewport)
        return self._editor

    def stroke(self, name: object, tool: str, path: list[list[float]], reach: float) -> None:
        def action(editor: Editor) -> None:
            canvas, film = self.feed.canvas, self._run.film()
            plot = film.chapters[0].picture(canvas.pen).plots[0] if self.is_empty else self._plot
            editor.stroke(name, tool, np.array(path, dtype=np.float64), reach, plot.viewport)

        self.edit(action)
