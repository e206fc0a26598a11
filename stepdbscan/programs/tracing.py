"""Running a program under `sys.settrace`, with a look at its variables after certain lines.

The trace function is set in the thread that `Program.reply` starts for the call, and ends with that
thread. So a debugger or a coverage tool on the caller's thread is never touched.
"""

import inspect
import math
import sys
import time
from collections.abc import Callable, Collection, Mapping
from traceback import walk_stack
from types import CodeType, FrameType
from typing import Any, NamedTuple, Protocol

from stepdbscan.programs.forms import Rows, is_plain
from stepdbscan.programs.lines import Line, is_setter, lines_of
from stepdbscan.programs.program import Program, Reply
from stepdbscan.programs.trivial import Case

Scope = tuple[str, str, int]
"""A function's file, name and first line. It is the same in each run, unlike the code object."""
LAST_LINES = 20_000
"""How many lines before the limit are noted, to find the loop that a program is stuck in."""
YIELDED = "yielded"
"""A generator may keep no list of the clusters that it yields, so it is given one by this name."""
CLOCK_LINES = 200
"""The clock is read once in so many lines."""


def globals_of(code: CodeType) -> Scope:
    return code.co_filename, "<module>", 0


def scope_of(code: CodeType) -> Scope:
    if code.co_name == "<module>":
        return globals_of(code)
    return code.co_filename, code.co_qualname, code.co_firstlineno


class Moment(NamedTuple):
    """Just after one line has run."""

    time: int
    """How many lines had run by then."""
    file: str
    line: int
    """0 on entering a function, when what is new to us was done by a line that we did not see."""
    names: Collection[str] = ()
    """The variables that the line mentions."""


class Observer(Protocol):
    """What a `Tracer` shows the variables to."""

    def start(self, rows: Rows) -> None: ...

    def follows(self, scope: Scope, name: str) -> bool:
        """Whether it needs a look when this variable is assigned."""

    def look(self, frame: FrameType, moment: Moment) -> None: ...


class Overrun(BaseException):
    """It stops a program that is past a limit. `except Exception` does not catch it."""


class _Plan(NamedTuple):
    """How one function is traced."""

    lines: Mapping[int, Line]
    """Those to look after."""
    on_entry: bool
    """Whether one of its arguments, or a global that it uses, is followed."""
    is_setter: bool
    yields: Mapping[int, Line]
    """All its lines, if it is a generator and what it yields is followed."""


class Tracer:
    """Makes one call of a program for an observer."""

    def __init__(self, program: Program, observer: Observer, most_lines: int) -> None:
        self._program, self._observer, self._most_lines = program, observer, most_lines
        self._plans: dict[CodeType, _Plan] = {}
        self._running: dict[FrameType, int] = {}
        """The frames that are in the middle of a line to look after, with its number."""
        self._first_lines: dict[FrameType, int] = {}
        """For each frame that ran near the limit, the topmost line that it ran then."""
        self._nearly, self._next_check, self._deadline = most_lines - LAST_LINES, 0, math.inf
        self.lines_run = 0
        self.loop: tuple[str, int] | None = None
        """The file and first line of the loop that was running at the limit on lines."""

    def run(self, case: Case, seconds: float) -> Reply | None:
        """None if the program was stopped at a limit."""
        try:
            reply = self._program.reply(case, seconds, self._start)
        except Overrun:
            return None
        # A bare `except:` lets a program go on, but Python has ended the tracing by then.
        return None if self.lines_run > self._most_lines else reply

    def interrupt(self, case: Case, seconds: float) -> None:
        """Follow a call that will not end, for about so much CPU time at most, and note `loop`."""
        self._deadline = seconds
        self.run(case, 4 * seconds)

    def _start(self, rows: Rows) -> None:
        self._observer.start(rows)
        self._deadline += time.thread_time()
        files, enter = self._program.files, self._enter

        def on_call(frame: FrameType, _: str, __: Any) -> Any:
            return enter(frame) if frame.f_code.co_filename in files else None

        sys.settrace(on_call)

    def _enter(self, frame: FrameType) -> Callable[..., Any]:
        code = frame.f_code
        plan = self._plans.get(code) or self._plans.setdefault(code, self._plan(code))
        # In `labels[i] = c; grow(i)` the change must not be put down to a line of `grow`.
        if (plan.lines or plan.on_entry) and (caller := frame.f_back) in self._running:
            self._look(caller, self._running[caller])
        if plan.on_entry:
            self._observer.look(frame, Moment(self.lines_run, code.co_filename, 0))
        return self._tracer_of(plan)

    def _plan(self, code: CodeType) -> _Plan:
        def followed(names: Collection[str]) -> bool:
            scopes = scope_of(code), globals_of(code)
            return any(self._observer.follows(scope, name) for scope in scopes for name in names)

        lines = lines_of(code).items()
        chosen = {n: it for n, it in lines if it.writes or it.in_place or followed(it.binds)}
        arguments = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        shared = any(self._observer.follows(globals_of(code), name) for name in code.co_names)
        is_free = YIELDED not in (*code.co_varnames, *code.co_cellvars, *code.co_freevars)
        is_generator = bool(code.co_flags & inspect.CO_GENERATOR) and code.co_name != "<genexpr>"
        yields = dict(lines) if is_generator and is_free and followed([YIELDED]) else {}
        return _Plan(chosen, shared or followed(arguments), is_setter(code), yields)

    def _tracer_of(self, plan: _Plan) -> Callable[..., Any]:
        running, lines = self._running, plan.lines

        def on_event(frame: FrameType, event: str, value: Any) -> Any:
            if frame in running:
                self._look(frame, running.pop(frame))
            if event == "line":
                self.lines_run += 1
                if self.lines_run > self._next_check:
                    self._check(frame)
                if frame.f_lineno in lines:
                    running[frame] = frame.f_lineno
            elif event == "return" and value is not None and frame.f_lineno in plan.yields:
                self._look_at_yield(frame, value)
            return on_event

        return on_event

    def _check(self, frame: FrameType) -> None:
        """Slow lines bring the limit on lines forward, so that the loop is still seen in time."""
        if self.lines_run > self._nearly:
            self._near_limit(frame)
        elif time.thread_time() > self._deadline:
            self._nearly = self.lines_run
            self._most_lines = self.lines_run + min(self.lines_run // 2, LAST_LINES)
        else:
            self._next_check = min(self.lines_run + CLOCK_LINES, self._nearly)

    def _near_limit(self, frame: FrameType) -> None:
        """The loop is in the outermost frame that still runs lines. Its callers only wait."""
        firsts = self._first_lines
        firsts[frame] = min(firsts.get(frame, frame.f_lineno), frame.f_lineno)
        if self.lines_run > self._most_lines:
            outermost = [each for each, _ in walk_stack(frame) if each in firsts][-1]
            self.loop = outermost.f_code.co_filename, firsts[outermost]
            raise Overrun

    def _look(self, frame: FrameType, number: int) -> None:
        code = frame.f_code
        line = self._plans[code].lines[number]
        if not line.writes and line.binds and _are_plain(line.binds, frame):
            return
        file, number = self._credited(frame, number)
        self._observer.look(frame, Moment(self.lines_run, file, number, line.names))

    def _look_at_yield(self, frame: FrameType, value: Any) -> None:
        frame.f_locals.setdefault(YIELDED, []).append(value)
        code, number = frame.f_code, frame.f_lineno
        names = self._plans[code].yields[number].names
        self._observer.look(frame, Moment(self.lines_run, code.co_filename, number, names))

    def _credited(self, frame: FrameType, number: int) -> tuple[str, int]:
        """The file and line that a change is put down to.

        Every label may pass through one line of a setter, so the line that called it says more.
        """
        plans = self._plans
        while plans[frame.f_code].is_setter and frame.f_back and frame.f_back.f_code in plans:
            frame = frame.f_back
            number = frame.f_lineno
        return frame.f_code.co_filename, number


def _are_plain(names: Collection[str], frame: FrameType) -> bool:
    """A line like `total += gap ** 2` runs very often, and changes no collection."""
    values = frame.f_locals
    return all(name in values and is_plain(values[name]) for name in names)
