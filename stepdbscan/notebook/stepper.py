"""The live player: the kernel draws each step when it is asked for."""

import html
from collections.abc import Callable
from threading import RLock
from typing import Any

from stepdbscan.engine.events import Event
from stepdbscan.engine.state import State
from stepdbscan.export.player import guide
from stepdbscan.film.setup import Setup
from stepdbscan.notebook.display import HIDDEN, static
from stepdbscan.notebook.editor import Editor
from stepdbscan.notebook.past import Past
from stepdbscan.notebook.session import StepperSession
from stepdbscan.settings.errors import InputError, missing_extra

try:
    import anywidget
    import traitlets
except ImportError:
    raise missing_extra("stepper()", "notebook") from None

SHUFFLED = ("order", "seed")
"""The options that the Shuffle button sets."""
Breakpoint = type | int | str | Callable[[Event], object]


class Stepper(anywidget.AnyWidget):
    """Step 0 is the bare data, and the last step is the result."""

    _esm = guide.static(*guide.SCRIPTS) + static(
        "link.js", "settings.js", "tools.js", "cut.js", "widget.js"
    )
    _css = guide.static("player.css") + static("widget.css")
    words = traitlets.Dict().tag(sync=True)
    """A view needs them even if the kernel never answers it."""

    def __init__(self, setup: Setup, as_run: Callable[[Setup], Any]) -> None:
        super().__init__()
        self._as_run, self._session = (
            as_run,
            StepperSession(setup, lambda *message: self.send(*message)),
        )
        self.words = guide.controls(self._session.feed.film)
        # A kernel may answer the browser on one thread while a cell runs on another.
        self._lock = RLock()
        self._stills: list[Any] = []
        self._seen = False
        self._unheard = False
        """A new view cannot ask for anything while the cell that showed it still runs."""
        self.on_msg(self._receive)

    @property
    def run(self) -> Any:
        """The run on show, after any control or edit."""
        if self._session.is_empty:
            raise InputError("The plot is empty. Add some points first.")
        return self._as_run(self._session.setup)

    @property
    def step(self) -> int:
        return self._session.step

    @step.setter
    def step(self, number: int) -> None:
        self._go(int(number))

    def _go(self, number: int, event: int | None = None) -> None:
        with self._lock:
            self._session.go(number, event)
            self._session.show(guided=self._unheard)

    @property
    def last_step(self) -> int:
        return self._session.numbers[-1]

    @property
    def state(self) -> State:
        """What the picture shows."""
        state: State = self.run.state(self._session.k)
        return state

    @property
    def event(self) -> Event | None:
        """The event that the caption is about."""
        session, director = self._session, self._session.story.director
        start, stop = session.story.events_before(session.step), session.k
        if session.event is not None or (
            session.aside is not None and session.feed.asides[session.aside].frame
        ):
            start = max(stop - 1, 0)
        return director.events[director.index.telling(start, stop)] if start < stop else None

    def next(self, count: int = 1) -> Event | None:
        self.step += count
        return self.event

    def back(self, count: int = 1) -> Event | None:
        return self.next(-count)

    def until(self, breakpoint: Breakpoint) -> Event | None:
        """Go to the next event of a type, about a point, or that a function accepts.

        If there is none, go to the end and return None.
        """
        matches, events, story = self._predicate(breakpoint), self.run.events, self._session.story
        ahead = range(self._session.k, story.events_before(self.last_step + 1))
        index = next((i for i in ahead if matches(events[i])), None)
        self._go(self.last_step if index is None else story.step_of(index), index)
        return None if index is None else self.event

    def _predicate(self, breakpoint: Breakpoint) -> Callable[[Event], object]:
        if isinstance(breakpoint, type):
            return lambda event: isinstance(event, breakpoint)
        if callable(breakpoint):
            return breakpoint
        point = self._session.setup.points.find(breakpoint)
        return lambda event: getattr(event, "point", None) == point

    def rerun(self, **options: Any) -> None:
        """Change options in place. It starts over, unless at the result or only `step` changes."""
        with self._lock:
            self._session.rerun(options)
            self._session.show(guided=True)

    def clear(self) -> None:
        """Take all the points away, to draw others."""
        with self._lock:
            self._session.edit(Editor.clear)
            # Undo must not bring back points that nobody has seen.
            if not self._seen:
                self._session.past = Past()

    def _receive(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        """Each request gets one reply, and a view waits for it before it asks again."""
        reply: dict[str, Any] = {"kind": "reply", "to": message["id"]}
        with self._lock:
            try:
                reply |= self._answer(message) or {}
            except InputError as error:
                reply["error"] = str(error)
            finally:
                self.send(reply)

    def _answer(self, message: dict[str, Any]) -> dict[str, Any] | None:
        session = self._session
        match message["kind"]:
            case "go" if message["edition"] == session.feed.edition:
                session.go(session.numbers[0] + message["position"], aside=message.get("aside"))
                session.show(share=message.get("share", 1))
            case "rerun":
                # The page may change only what its controls offer, and so can never name code.
                offered = {*SHUFFLED, *(control.name for control in session.controls)}
                self.rerun(**{k: v for k, v in message["options"].items() if k in offered})
            case "cut":
                session.drag_cut(message["y"], message.get("name"))
            case "fate":
                return session.fate(message["point"])
            case "stroke":
                session.stroke(message["name"], message["tool"], message["path"], message["reach"])
            case "edit" if message["action"] == "undo":
                session.undo()
            case "edit" if message["action"] == "clear":
                session.edit(Editor.clear)
            case "edit":
                session.pick_tool()
            case "refresh":
                self._seen, self._unheard = True, False
                session.show(whole=True, guided=message["edition"] != session.feed.edition)
            case "rest":
                for still in self._stills:
                    still.update(self._still(), raw=True)
        return None

    def _still(self) -> dict[str, Any]:
        return {"image/png": self._session.feed.picture(), "text/plain": repr(self)}

    def _repr_mimebundle_(self, **options: Any) -> Any:
        with self._lock:
            self._seen = self._unheard = True
            self._session.show()
            data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
            return data | self._still(), metadata

    def _ipython_display_(self) -> None:
        """A saved widget is dead, so a picture goes before it. A live view hides the picture."""
        from IPython.display import display

        data, metadata = self._repr_mimebundle_()
        style = f'<div class="{HIDDEN}"><style>{static("saved.css")}</style></div>'
        revive = html.escape(self.words["revive"])
        self._stills.append(display(self._still(), raw=True, display_id=True))
        display({"text/html": f'<div class="sdb-revive">{revive}</div>{style}'}, raw=True)
        display(data, metadata=metadata, raw=True)

    def __repr__(self) -> str:
        return "A live stepdbscan stepper. It needs a running kernel; run.player() does not."
