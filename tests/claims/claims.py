"""Reads everything that a film says, and hands each line to its checker.

A checker takes a `Claim` and returns whether it is true. It is written from the definitions, with
`Truth`, and reads the values as the viewer sees them:

    @checks("core", "core_one", "core_weighted")
    def _(claim):
        return claim.truth.core[claim.point()] and claim.shows("count", ...)

    claims_nothing("ask", "visit")

Each variant of a key (`_one`, `_weighted`) is registered by its own name. Every module in this
folder is imported, so a new file of checkers needs no listing. A property test calls
`audit(lambda: drawable, runs)`, which fails on a false claim and on a line with no checker.
It goes through the film with and without motion, its steps, slides, landmarks and quiz. With
`labels=True` it also draws, and checks the lines in the panels, such as legends and charts.
A line inside another, such as the cause in "..., because CAUSE", is checked too, with a `parent`.
"""

import math
import pkgutil
import re
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from itertools import groupby
from pathlib import Path
from unittest import mock

from claims.truth import Truth
from stepdbscan.families import all_wording
from stepdbscan.render.items import Label
from stepdbscan.story.language import language_of
from stepdbscan.story.shots import Clock
from stepdbscan.story.wording import Words

_CHECKERS = {}
PLURALS = "points|clusters|centres|cores|cells|branches|pieces|neighbours|dimensions|shuffles|bars"
BAD_GRAMMAR = re.compile(
    rf"(?<![\d.,#])\b1 (more |new |other |convex |border |large )?({PLURALS})\b"
)
NOT_A_NUMBER = re.compile(r"\b(inf|nan|None)\b|[{}]")


def checks(*keys):
    def register(checker):
        assert not _CHECKERS.keys() & set(keys), f"{keys} has two checkers"
        _CHECKERS.update(dict.fromkeys(keys, checker))
        return checker

    return register


def claims_nothing(*keys):
    """For names, questions, instructions, and definitions that hold on any data."""
    checks(*keys)(lambda claim: True)


@cache
def checkers():
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if not module.name.startswith("test_"):
            import_module(f"claims.{module.name}")
    return _CHECKERS


english = cache(all_wording)


@dataclass(frozen=True)
class Line:
    key: str
    text: str
    values: dict
    """The text of each field that the line shows."""


@dataclass(frozen=True)
class Claim:
    """A line, and where it stands."""

    line: Line
    truths: list
    """One for each run in the picture."""
    frames: list = field(default_factory=list)
    """A sample of the frames that stand under it, from the first to the last."""
    before: object = None
    """The frame before those, if there is one."""
    run: int = 0
    """The run that it speaks of."""
    parent: object = None
    question: object = None
    label: object = None
    """Its item, if it stands in a panel and is no caption."""
    picture: object = None

    @property
    def key(self):
        return self.line.key

    @property
    def truth(self):
        return self.truths[self.run]

    @property
    def moment(self):
        """What the picture shows of its run in the end."""
        return self.frames[-1].moments[self.run]

    def has(self, name):
        return name in self.line.values

    def number(self, name="n"):
        """A line that ends in `_one` says 1 without showing `n`."""
        if name == "n" and not self.has("n") and self.key.endswith("_one"):
            return 1
        return float(self.line.values[name].replace(",", "").split()[0])

    def shows(self, name, value, digits=6):
        """Whether a field, if the line has it, is that value to so many digits."""
        if not self.has(name) and not (name == "n" and self.key.endswith("_one")):
            return True
        return math.isclose(self.number(name), value, rel_tol=5.001 * 10**-digits, abs_tol=1e-12)

    def point(self, name="point"):
        return self.truth.rows[self.line.values[name]]

    def cluster(self, name="cluster"):
        return int(self.line.values[name])

    def spans(self):
        """Each range of events, as (start, stop), that may be playing while the line stands."""
        ks = sorted({frame.moments[self.run].k for frame in self.frames})
        first = min(self.before.moments[self.run].k if self.before else 0, ks[0])
        return [(start, stop) for start in range(first, ks[0] + 1) for stop in ks if start < stop]

    def events(self, *kinds):
        """The events of these kinds that play while the line stands."""
        starts, stops = zip(*self.spans() or [(0, 0)], strict=True)
        found = self.truth.events[min(starts) : max(stops)]
        return [event for event in found if isinstance(event, kinds or object)]


@contextmanager
def recording():
    """Yields a dictionary that gets each text that is worded, with the lines that gave it."""
    lines, word = {}, Words.__call__

    def record(words, key, /, **values):
        text, used = word(words, key, **values), words.variant(key, values.get("n"))
        template = english().get(used, "")
        names = re.findall(r"\{(\w+)\}", template)
        shown = {name: word(_echo(name), "it", **values) for name in names}
        if (line := Line(used, text, shown)) not in lines.setdefault(text, []):
            lines[text].append(line)
        return text

    with mock.patch.object(Words, "__call__", record):
        yield lines


@cache
def _echo(name):
    """Wording that shows one field alone, as a line would."""
    return Words({"it": f"{{{name}}}"}, language_of("en"), {})


def _sentences(text, lines):
    """The recorded texts that a caption is made of, or None."""
    if text in lines:
        return [text]
    for gap in reversed(list(re.finditer(" +", text))):
        if text[: gap.start()] in lines and (rest := _sentences(text[gap.end() :], lines)):
            return [text[: gap.start()], *rest]
    return None


def judge(text, lines, place, own_words=()):
    """Checks a text that `recording` saw. `place` is a `Claim` that lacks only its line."""
    if not text or text.rstrip(".") in own_words:
        return
    parts = _sentences(text, lines)
    assert parts, f"{text!r} is not made of lines of wording"
    assert not NOT_A_NUMBER.search(text) and not BAD_GRAMMAR.search(text), text
    for part in parts:
        claims = [replace(place, line=line) for line in lines[part]]
        for claim in claims:
            assert claim.key in checkers(), f"{claim.key} has no checker"
        true = next((each for each in claims if checkers()[each.key](each)), None)
        shown = [frame.moments[place.run].k for frame in place.frames]
        assert true, f"False: {part!r} ({claims[0].key}), in {text!r} at events {shown}"
        assert not _is_ahead_of_the_count(true), f"{part!r} stands over an unfinished count"
        for name, value in true.line.values.items():
            if value in lines and value != part and name != "run":
                judge(value, lines, replace(place, parent=true, run=_run_of(true, place)))


def _run_of(claim, place):
    if not claim.has("run") or not claim.picture:
        return place.run
    return claim.picture.run_names.index(claim.line.values["run"])


def _is_ahead_of_the_count(claim):
    template = english()[re.sub("_(one|weighted)$", "", claim.key)]
    if claim.label or "{point}" not in template or not re.search(r"\{(count|n)\}", template):
        return False
    balls = (frame.moments[claim.run].ball for frame in claim.frames)
    return any(b and b.point == claim.point() and b.count and not b.count.complete for b in balls)


def _sampled(shot):
    if shot.motion:
        return [shot.motion(0.01), shot.motion(0.5), shot.frames[-1]]
    return [shot.frames[0], shot.frames[-1]]


def _tellings(film):
    """Each way in which the film is shown, as frames in order."""
    story = film.chapters[0].story
    for moving in True, False:
        yield [frame for shot in story.shots(Clock(10, moving=moving)) for frame in _sampled(shot)]
    yield list(film.steps)
    yield list(film.pages())
    yield [film.still()]


def _places(film, truths):
    """Each caption and each reason of the quiz, with where it stands."""
    for frames in _tellings(film):
        before = None
        for caption, run in groupby(frames, lambda frame: frame.caption):
            yield caption, Claim(None, truths, own := list(run), before)
            before = own[-1]
    for aside in film.asides():
        if aside.frame:
            place = Claim(None, truths, [frame := aside.frame()], question=aside.question)
            yield frame.caption, place
            if aside.question:
                yield aside.question.reason, place


def audit(make, runs, labels=False, moving=True, **options):
    """`make` gives what is drawn, and `runs` are its runs in the order of the plots.

    With `moving=False` it is the still that is read, where that is another picture.
    """
    truths = [Truth(run) for run in runs]
    with recording() as lines:
        film = make()._with(options)._made(moving)
        own_words = [runs[0]._setup.source.teaches]
        names = getattr(film.chapters[0].story, "names", ())
        canvas, drawn = film.canvas((640, 360)) if labels else None, set()
        picture = _Picture(canvas, names)
        for text, place in _places(film, truths):
            place = replace(place, picture=picture)
            judge(text, lines, place, own_words)
            for frame in place.frames[:: max(len(place.frames) - 1, 1)]:
                for tag in (tag for moment in frame.moments for tag in moment.tags):
                    judge(tag.text, lines, replace(place, frames=[frame]))
            if labels and (last := replace(place.frames[-1], caption="")) not in drawn:
                drawn.add(last)
                _judge_labels(canvas.items(last), lines, replace(place, frames=[last]))
    return film


def _judge_labels(items, lines, place):
    tags = {tag.text for moment in place.frames[0].moments for tag in moment.tags}
    for item in items:
        if isinstance(item, Label) and item.text in lines and item.text not in tags:
            judge(item.text, lines, replace(place, label=item))


@dataclass(frozen=True)
class _Picture:
    canvas: object
    """None unless labels are checked. `canvas.picture(0)` has the plots and the chart."""
    run_names: tuple
