"""The live player, a Jupyter widget. The kernel draws each step when the browser asks for it.

`stepdbscan.export.player` describes the messages between the two.
"""

import html
from collections.abc import Callable
from threading import RLock
from typing import Any

from stepdbscan.engine.events import Event
from stepdbscan.engine.state import State
from stepdbscan.export.player import manifest
from stepdbscan.film.setup import Setup
from stepdbscan.notebook.display import HIDDEN, static
from stepdbscan.notebook.editor import Editor
from stepdbscan.notebook.session import StepperSession
from stepdbscan.notebook.undo import UndoStack
from stepdbscan.notebook.zoom import Move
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
    """The widget that `run.stepper()` returns. Drive it with its controls or from Python.

    Step 0 is the bare data, and the last step is the result.
    """

    _esm = manifest.static(*manifest.SCRIPTS) + static(
        "link.js", "settings.js", "tools.js", "cut.js", "zoom.js", "fit.js", "widget.js"
    )
    _css = manifest.static("player.css") + static("widget.css")
    words = traitlets.Dict().tag(sync=True)
    """The words on the controls. A view needs them to say that the kernel is not answering."""

    def __init__(self, setup: Setup, as_run: Callable[[Setup], Any]) -> None:
        super().__init__()
        self._as_run, self._session = (
            as_run,
            StepperSession(setup, lambda *message: self.send(*message)),
        )
        self.words = manifest.control_words(self._session.sender.film)
        # A kernel may answer the browser on one thread while a cell runs on another.
        self._lock = RLock()
        self._stills: list[Any] = []
        self._was_shown = False
        self._view_is_new = False
        """A new view's requests wait until its cell ends, so until then it is sent manifests."""
        self.on_msg(self._receive)

    @property
    def run(self) -> Any:
        """The run on show, after any control or edit."""
        if self._session.is_empty:
            raise InputError("The plot is empty. Add some points first.")
        return self._as_run(self._session.setup)

    @property
    def step(self) -> int:
        """The number of the step on show. Set it to go to another."""
        return self._session.step

    @step.setter
    def step(self, number: int) -> None:
        self._go(int(number))

    def _go(self, number: int, event: int | None = None) -> None:
        with self._lock:
            self._session.go(number, event)
            self._session.show(with_manifest=self._view_is_new)
            self._renew_unwatched()

    @property
    def last_step(self) -> int:
        return self._session.numbers[-1]

    @property
    def state(self) -> State:
        """The labels and roles that the picture shows."""
        state: State = self.run.state(self._session.k)
        return state

    @property
    def event(self) -> Event | None:
        """The event that the caption is about."""
        session, director = self._session, self._session.story.director
        start, stop = session.story.events_before(session.step), session.k
        if session.event is not None or (
            session.aside is not None and session.sender.asides[session.aside].frame
        ):
            start = max(stop - 1, 0)
        return director.events[director.index.telling(start, stop)] if start < stop else None

    def next(self, count: int = 1) -> Event | None:
        """Go `count` steps forward, and return the event that is then on show."""
        self.step += count
        return self.event

    def back(self, count: int = 1) -> Event | None:
        """Go `count` steps back, and return the event that is then on show."""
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
        """Change options in place, as the controls do.

        The stepper goes back to step 0, unless it shows the result or only `step` changes.
        """
        with self._lock:
            self._session.rerun(options)
            self._session.show(with_manifest=True)
            self._renew_unwatched()

    def clear(self) -> None:
        """Take all the points away, to draw others."""
        with self._lock:
            self._session.edit(Editor.clear)
            self._renew_unwatched()
            # Undo must not bring back points that nobody has seen.
            if not self._was_shown:
                self._session.undo_stack = UndoStack()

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
            case "go" if message["edition"] == session.sender.edition:
                session.go(session.numbers[0] + message["position"], aside=message.get("aside"))
                session.show(share=message.get("share", 1))
            case "rerun":
                # The page may change only what its controls offer, and so can never name code.
                offered = {*SHUFFLED, *(control.name for control in session.controls)}
                self.rerun(**{k: v for k, v in message["options"].items() if k in offered})
            case "cut":
                session.drag_cut(message["y"], message.get("name"))
            case "zoom":
                session.zoom([Move(*each) for each in message["path"]], message["coming"])
            case "outcome":
                return session.outcome(message["point"])
            case "stroke":
                session.stroke(message["name"], message["tool"], message["path"], message["reach"])
            case "edit" if message["action"] == "undo":
                session.undo()
            case "edit" if message["action"] == "clear":
                session.edit(Editor.clear)
            case "edit":
                session.pick_tool()
            case "refresh":
                self._was_shown, self._view_is_new = True, False
                session.show(whole=True, with_manifest=message["edition"] != session.sender.edition)
            case "idle":
                self._renew_stills()
        return None

    def _renew_stills(self) -> None:
        for still in self._stills:
            still.update(self._still(), raw=True)

    def _renew_unwatched(self) -> None:
        """A view asks for the saved picture to be renewed, but `nbconvert --execute` has none."""
        if self._view_is_new:
            self._renew_stills()

    def _still(self) -> dict[str, Any]:
        return {"image/png": self._session.sender.picture(), "text/plain": repr(self)}

    def _repr_mimebundle_(self, **options: Any) -> Any:
        with self._lock:
            self._was_shown = self._view_is_new = True
            self._session.show()
            data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
            return data | self._still(), metadata

    def _ipython_display_(self) -> None:
        """Show a picture and then the widget, which hides it. A saved notebook has the picture.

        Where the widget is not live, the line on reviving it is shown. It is the widget's plain
        text, and `saved.css` puts it in place of Jupyter's error. Nowhere else can it be seen.
        """
        from IPython.display import display

        data, metadata = self._repr_mimebundle_()
        style = f'<div class="{HIDDEN}"><style>{static("saved.css")}</style></div>'
        revive = html.escape(self.words["revive"])
        self._stills.append(display(self._still(), raw=True, display_id=True))
        display({"text/html": f'<div class="sdb-revive" title="{revive}"></div>{style}'}, raw=True)
        # This output cannot be renewed without restarting the view, so it must hold no picture.
        del data["image/png"]
        display(data | {"text/plain": self.words["revive"]}, metadata=metadata, raw=True)

    def __repr__(self) -> str:
        return "A live stepdbscan stepper. It needs a running kernel; run.player() does not."
