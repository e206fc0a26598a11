"""The live player: the kernel draws each step when it is asked for."""

from collections.abc import Callable
from typing import Any

import numpy as np

from stepdbscan import staging
from stepdbscan.analysis.why import Why
from stepdbscan.errors import InputError, missing_extra
from stepdbscan.events import Event
from stepdbscan.notebook.programme import programme, static
from stepdbscan.recipe import Recipe
from stepdbscan.render.geometry import Rect
from stepdbscan.show import HD
from stepdbscan.state import State
from stepdbscan.story.script import Script

try:
    import anywidget
except ImportError:
    raise missing_extra("stepper()", "notebook") from None

Breakpoint = type | int | str | Callable[[Event], object]


class Stepper(anywidget.AnyWidget):
    """Step 0 is the bare data, and the last step is the result."""

    _esm = static("player.js", "widget.js")
    _css = static("player.css")

    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self._serial = self._edition = self._step = 0
        self._stopped_at: Event | None = None
        self._set_up(recipe)
        self._step = self._script.numbers.start
        self.on_msg(self._receive)

    def _set_up(self, recipe: Recipe) -> None:
        show = staging.film(recipe)
        assert isinstance(show.screenplay, Script)
        stage, numbers = show.stage(HD), show.screenplay.numbers
        self._recipe, self._show, self._script, self._stage = recipe, show, show.screenplay, stage
        self._numbers = numbers
        self._edition += 1

    @property
    def step(self) -> int:
        return self._step

    @step.setter
    def step(self, number: int) -> None:
        self._step = min(max(int(number), self._numbers[0]), self._numbers[-1])
        self._stopped_at = None
        self._send_frame(whole=False)

    @property
    def last_step(self) -> int:
        return self._numbers[-1]

    @property
    def state(self) -> State:
        return self._recipe.trace.state(self._script.events_before(self._step + 1))

    @property
    def event(self) -> Event | None:
        """What `until` stopped at or, otherwise, the event that this step's caption is about."""
        start, stop = map(self._script.events_before, (self._step, self._step + 1))
        return self._stopped_at or (
            self._script.narrator.telling(start, stop) if start < stop else None
        )

    def next(self, count: int = 1) -> Event | None:
        self.step += count
        return self.event

    def back(self, count: int = 1) -> Event | None:
        return self.next(-count)

    def until(self, breakpoint: Breakpoint) -> Event | None:
        """Go to the next event of a type, about a point, or that a function accepts.

        If there is none, go to the end and return None.
        """
        matches, events = self._predicate(breakpoint), self._recipe.trace.events
        ahead = range(*map(self._script.events_before, (self._step + 1, self.last_step + 1)))
        index = next((i for i in ahead if matches(events[i])), None)
        self.step = self.last_step if index is None else self._script.step_of(index)
        self._stopped_at = None if index is None else events[index]
        return self._stopped_at

    def _predicate(self, breakpoint: Breakpoint) -> Callable[[Event], object]:
        if isinstance(breakpoint, type):
            return lambda event: isinstance(event, breakpoint)
        if callable(breakpoint):
            return breakpoint
        point = self._recipe.points.find(breakpoint)
        return lambda event: getattr(event, "point", None) == point

    def rerun(self, **options: Any) -> None:
        """Change options in place. It starts over, unless at the result or only `step` changes."""
        ended, done = self._step == self.last_step, self._script.events_before(self._step + 1)
        self._set_up(self._recipe.varied({"steps": None, **options}))
        if ended:
            self.step = self.last_step
        else:
            self.step = self._script.step_of(done - 1) if options.keys() == {"step"} and done else 0

    def _receive(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        """Each request gets one reply, and a view waits for it before it asks again."""
        reply: dict[str, Any] = {"kind": "reply", "to": message["id"]}
        try:
            reply["text"] = self._answer(message)
        except InputError as error:
            reply["error"] = str(error)
        finally:
            self.send(reply)

    def _answer(self, message: dict[str, Any]) -> str | None:
        match message["kind"]:
            case "go":
                self.step = self._numbers[0] + message["position"]
            case "rerun":
                self.rerun(**message["options"])
            case "why":
                return str(Why(self._recipe.trace, message["point"]))
            case "refresh":
                if message["edition"] != self._edition:
                    self._send_programme()
                self._send_frame(whole=True)
        return None

    def _send_programme(self) -> None:
        trace, options = self._recipe.trace, self._recipe.options
        settings = {
            "eps": trace.space.eps,
            "min_samples": options.min_samples,
            "order": options.order if isinstance(options.order, str) else "chosen",
            "seed": options.seed,
            "step": self._script.unit,
            "dense": trace.algorithm.density_based,
        }
        info = programme(self._show, self._stage, np.array(self._numbers))
        self.send(
            {"kind": "programme", "edition": self._edition, "info": info, "settings": settings}
        )

    def _send_frame(self, whole: bool) -> None:
        """Patches on the frame before. A view that missed that one asks for a refresh."""
        frame = self._script.frame(self._step)
        rects = self._stage.draw(frame)
        rects = [Rect(0, 0, *self._stage.size)] if whole else rects
        self._serial += 1
        message = {
            "kind": "frame",
            "edition": self._edition,
            "serial": self._serial,
            "whole": whole,
            "position": self._step - self._numbers[0],
            "caption": frame.caption,
            "corners": [rect[:2] for rect in rects],
        }
        self.send(message, [self._stage.patch(rect, effort=1) for rect in rects])

    def __repr__(self) -> str:
        return "A live stepdbscan stepper. It needs a running kernel; run.player() does not."
