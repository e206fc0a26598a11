"""A student's program with a confirmed way to call it and to read its result."""

import re
import reprlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from stepdbscan.programs.calling import Call, Outcome
from stepdbscan.programs.code_file import NotRun, described
from stepdbscan.programs.forms import COLUMNS, DISTANCES, NUMBERED, PADDED, UNUSUAL, Rows
from stepdbscan.programs.offers import SCRIPT, FileOffers, ObjectOffers
from stepdbscan.programs.reading import Labels, Reading, readings_of
from stepdbscan.programs.timing import Hang, limited
from stepdbscan.programs.trivial import (
    CHAIN,
    NO_CORES,
    SPREAD,
    TRIVIAL,
    Case,
    is_right,
    noise_label,
)

MOST_HANGS = 2
BRIEF_SHARE = 1 / 10
"""A hang is waited for in full once. A call that only follows it up gets this share of the time."""
REMEDY = "say how to call it with --call, as in 'Mine(eps, min_samples).fit(X)'"
MISSING = re.compile(r"No module named '([\w.]+)'")
PLAIN_PLACE = re.compile(r"result(\[0\])?|(result|model)\.\w*(label|assign)\w*")
"""Where labels are believed to be the program's answer, even if they are wrong."""


class Reply(NamedTuple):
    """What came of one call."""

    labels: Labels | None = None
    fault: str | None = None
    """exception, hang, wrong-shape or changed-input."""
    detail: str = ""


HANG = Reply(None, "hang", "The program does not finish. Look for a queue that never empties.")


@dataclass(order=True)
class Fit:
    """A call and a reading, ordered by how well they did on the trivial inputs."""

    right: bool
    finishes: bool
    call: Call = field(compare=False)
    reading: Reading | None = field(compare=False)
    """None if the call never returned."""
    noise: str | None = field(compare=False, default=None)


class Program:
    """`grade` and the films call it through `reply`. It raises NotRun if no call is confirmed."""

    def __init__(self, source: Any, code: str | None, seconds: float) -> None:
        """`source` is FILE[:NAME], a function or a class. `code` is the user's --call, if any."""
        offers = (FileOffers if isinstance(source, str) else ObjectOffers)(source, code)
        self._offers, self._seconds, self._hangs = offers, seconds, 0
        self.brief_seconds = seconds * BRIEF_SHARE
        self.files, self._reasons = offers.files, list[str]()
        self._code, self._returned, self._ended = code, False, set[str]()
        self.name, fit = self._best()
        self.call = fit.call.until_filled(fit.reading.place) if fit.reading else fit.call
        self._reading, self.noise = fit.reading, fit.noise

    @property
    def never_returns(self) -> bool:
        """Whether it hung even on the trivial inputs."""
        return self._reading is None

    @cached_property
    def calling(self) -> str:
        """How it is called and how its result is read, in two sentences."""
        if not self._reading:
            return f"{self.call}."
        place, style = self._reading
        which = f"group {self.noise}" if style == "groups of points" else self.noise
        noise = f", with {which} for noise" * (self.noise not in (None, "None"))
        borrows = isinstance(self._offers, FileOffers) and self._offers.borrows(self.call)
        note = " It uses scikit-learn's own DBSCAN." * borrows
        return f"{self.call}. `{place}` was read as {style}{noise}.{note}"

    def _best(self) -> tuple[str, Fit]:
        """The entry point that gets the trivial inputs right or, failing that, the first to run."""
        second_best = None
        for rank in self._offers.ranks():
            fits = {name: fit for name in rank if (fit := self._entry_fit(name, rank[name]))}
            right = self._innermost([name for name, fit in fits.items() if fit.right])
            if len(right) > 1:
                raise NotRun(
                    f"{self._offers.title} holds several programs: {', '.join(right)}. Name one, "
                    f"as in {self._offers.title}:{right[0]}."
                )
            # A definition that is named for DBSCAN is the one to judge, however badly it does.
            for name in right or [name for name in fits if "scan" in name.lower()]:
                return name, fits[name]
            second_best = second_best or next(iter(fits.items()), None)
        if second_best and second_best[0] != SCRIPT and self._is_meant(second_best[0]):
            return second_best
        raise NotRun(self._why_not())

    def _innermost(self, names: list[str]) -> list[str]:
        if not isinstance(offers := self._offers, FileOffers):
            return names
        return [name for name in names if not offers.calls_on(name, names)] or names

    def _entry_fit(self, name: str, calls: Iterable[Call]) -> Fit | None:
        """Why a helper such as `distance` is no DBSCAN would tell its author nothing."""
        before, fit = list(self._reasons), self._first_fit(calls)
        if not self._is_meant(name):
            self._reasons = before
        return fit

    def _is_meant(self, name: str) -> bool:
        return self._offers.named or name == SCRIPT or bool(re.search("scan|clust", name.lower()))

    def _first_fit(self, calls: Iterable[Call]) -> Fit | None:
        """Only the likeliest call is believed when it hangs or gives wrong clusters.

        From any other call, that would more probably be our mistake than the program's.
        """
        best, likeliest = None, None
        for call in calls:
            likeliest = call.code if likeliest is None else likeliest
            # Other forms of the points may do better. Other calls are no likelier.
            if self._hangs >= MOST_HANGS or (best and best.right and call.code != best.call.code):
                break
            lacks_library = any(map(MISSING.search, self._reasons))
            # With a library missing, an unusual form might only lead round the code that needs it.
            if call.form in UNUSUAL and (lacks_library or (best and best.right)):
                continue
            believed = call.code.startswith(likeliest) and call.form not in UNUSUAL
            seconds = self.brief_seconds if best and not best.reading else self._seconds
            if (fit := self._fit(call, believed, seconds)) and (fit.right or believed):
                best = fit if best is None or fit > best else best
                if fit.right and fit.finishes:
                    break
        return best

    def _fit(self, call: Call, believed: bool, seconds: float) -> Fit | None:
        try:
            outcomes = [limited(partial(call.make, case), seconds) for case, _ in TRIVIAL]
        except Hang:
            self._hangs += 1
            # It ends on the points in another form, so this form is what misleads it.
            return None if call.code in self._ended else Fit(False, False, call, None)
        except (Exception, SystemExit) as error:
            self._reasons.append(f"{call}, it stops: {self._described(error)}.")
            return None
        if believed and call.form is not COLUMNS:
            self._ended.add(call.code)
        if not (found := next(_confirmed(outcomes), None)):
            result = " ".join(reprlib.repr(outcomes[0].values["result"]).split())
            end = "ends" if call.is_script else f"returns {result}"
            reason = (
                f"{call}, it {end}, and no clustering was found. The "
                f"input has {len(TRIVIAL[0][0].points)} points: two tight clumps, and two far off."
            )
            # Such a call got further than one that stops, and so it tells the author more.
            believed = believed and call.form is not COLUMNS
            first = believed and not self._returned and not call.is_script
            self._reasons.insert(0 if first else len(self._reasons), reason)
            self._returned |= believed
            return None
        reading, right, noise = found
        if not self._heeds_inputs(call, reading, outcomes[0]):
            return None
        return Fit(right, not right or self._finishes(call), call, reading, noise)

    def _heeds_inputs(self, call: Call, reading: Reading, usual: Outcome) -> bool:
        """Whether what we set by guess really reaches the algorithm.

        A program with an eps of its own gets the trivial inputs right, whatever we set.
        """
        labels = reading.labels(*usual)
        if call.form in (DISTANCES, *NUMBERED) and self._labels_on(SPREAD, call, reading) != labels:
            return False
        for setting in call.settings_by_guess:
            if self._labels_on(NO_CORES[setting], call, reading) == labels:
                self._reasons.append(f"{call}, its result does not depend on {setting}.")
                return False
        return True

    def _labels_on(self, case: Case, call: Call, reading: Reading) -> Labels | None:
        try:
            return reading.labels(*limited(partial(call.make, case), self._seconds))
        except (Exception, SystemExit):
            return None

    def _finishes(self, call: Call) -> bool:
        try:
            limited(partial(call.make, CHAIN), self.brief_seconds)
        except Hang:
            return True  # That is the program's own fault, and no other form would mend it.
        except (Exception, SystemExit):
            return False
        return True

    def _described(self, error: BaseException) -> str:
        """A name that is missing is traced to the statement that failed to bind it."""
        cause = (
            self._offers.failures.get(error.name or "") if isinstance(error, NameError) else None
        )
        return cause or described(error, self.files)

    def _why_not(self) -> str:
        offers, title = self._offers, self._offers.title
        remedy = "check --call" if self._code else REMEDY
        if (reason := next(iter([*self._reasons, *offers.failures.values()]), None)) is None:
            seen = ", ".join(offers.defined[:8]) if isinstance(offers, FileOffers) else ""
            return (
                f"Found nothing in {title} that takes the points, eps and min_samples"
                f"{f' (it defines {seen})' * bool(seen)}. Write a function that does, or {remedy}."
            )
        missing = MISSING.search(reason)
        first = f"Install {missing[1]}" if missing else "Mend that"
        if isinstance(offers, ObjectOffers):
            first += ", give the path of its file if it draws or keeps global variables"
        cause = f"{title} could not be run on a trivial input. {reason.rstrip('.')}."
        return f"{cause} {first}, or {remedy}."

    def reply(
        self,
        case: Case,
        seconds: float | None = None,
        on_start: Callable[[Rows], None] = lambda _: None,
    ) -> Reply:
        """Whatever the program does becomes labels or a fault."""
        try:
            outcome = limited(partial(self.call.make, case, on_start), seconds or self._seconds)
        except Hang:
            return HANG
        except (Exception, SystemExit) as error:
            return Reply(None, "exception", f"The program stops: {self._described(error)}.")
        reading = self._reading or next(readings_of(outcome.values, ["result"]))
        if (labels := reading.labels(*outcome)) is None:
            return Reply(None, "wrong-shape", _misshapen(reading, outcome))
        if not _is_intact(outcome.values["X"], self.call, case):
            return Reply(labels, "changed-input", "The program changes X, which is its caller's.")
        return Reply(labels)


def _confirmed(outcomes: Sequence[Outcome]) -> Iterator[tuple[Reading, bool, str | None]]:
    """The readings that give the trivial clusters, and then the plain ones that give others."""
    values, plain = outcomes[0].values, []
    others = sorted(
        name for name in values if name not in ("result", "model", "X") and name[0] != "_"
    )
    others.sort(key=lambda name: not re.search("label|clust", name, re.IGNORECASE))
    for reading in readings_of(values, ["result", "model", "X", *others]):
        found = [labels for outcome in outcomes if (labels := reading.labels(*outcome))]
        if len(found) == len(TRIVIAL):
            pairs = [(labels, wanted) for labels, (_, wanted) in zip(found, TRIVIAL, strict=True)]
            noise, *more = {noise_label(*pair) for pair in pairs}
            if not more and all(is_right(*pair) for pair in pairs):
                yield reading, True, noise
            elif not more and _is_an_answer(reading, found[0]):
                plain.append((reading, False, noise))
    yield from plain


def _is_an_answer(reading: Reading, labels: Labels) -> bool:
    """An empty result, a list of truth values, and an attribute that was never filled are not."""
    untouched = reading.place.startswith("model") and len(set(labels)) == 1
    empty = set(labels) <= {"None", "True", "False"}
    return bool(PLAIN_PLACE.fullmatch(reading.place)) and not untouched and not empty


def _summary(found: Any) -> str:
    if found is None:
        return "None"
    shape = getattr(found, "shape", None)
    size = (
        f" of shape {shape}" if shape else f" of {len(found)}" if hasattr(found, "__len__") else ""
    )
    return f"a {type(found).__name__}{size}"


def _misshapen(reading: Reading, outcome: Outcome) -> str:
    wanted = "groups that each have a point of their own"
    if not reading.style.startswith("groups"):
        wanted = f"one label for each of the {outcome.rows.count} points"
    returned = _summary(outcome.values["result"])
    return f"The program returns {returned}, and `{reading.place}` does not hold {wanted}."


def _is_intact(given: Any, call: Call, case: Case) -> bool:
    """A program may add a column for its labels. Objects of its own are its own to change."""
    if call.is_script or "(" in call.form.name or isinstance(given, dict | str):
        return True
    fresh = np.asarray(call.form.make(case.points, {}))
    if call.form in PADDED:
        fresh = case.points
    rows = given.to_numpy() if hasattr(given, "iloc") else given
    return bool([list(row[: fresh.shape[1]]) for row in rows] == fresh.tolist())
