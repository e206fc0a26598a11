"""The ending with the known classes: what it says, and in what order."""

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from itertools import chain

from stepdbscan.analysis.score import Score, best_of, written
from stepdbscan.story.frames import Arrival, Frame, Moment
from stepdbscan.story.motion import SLOW
from stepdbscan.story.scripted import Scripted
from stepdbscan.story.shots import RESULT_HOLD, Clock, Shot, reading_time
from stepdbscan.story.wording import Words

CLASSES, TABLE, INDEX, FATES = range(4)
"""The stages, as a moment's `k`. Run `n` has its fates told at `FATES + n`. A verdict follows."""
MOST_NAMED = 3
"""More classes than this with one fate are counted, and not named."""
LONGEST = 12
"""The seconds of reading that a caption has room for."""


def class_name(words: Words, name: str, quoted: bool = True) -> str:
    """A bare number would be taken for a count, or for a cluster."""
    if name.isdecimal():
        return words("score_number", name=name)
    return words("score_name", name=name) if quoted else name


def _listed(words: Words, parts: Sequence[str]) -> str:
    *others, last = parts
    if not others:
        return last
    return words("score_and", a=reduce(lambda a, b: words("score_list", a=a, b=b), others), b=last)


def fates(words: Words, score: Score, seconds: float = LONGEST) -> str:
    """The sentence on what was found, joined, split or lost. Names give way to counts to fit."""
    if score.is_exact:
        return words("score_exact")
    for named in ("found", "joined", "split", "lost"), ("joined", "split", "lost"), ("joined",), ():
        clauses = _clauses(words, score, named)
        what = reduce(lambda a, b: words("score_clauses", a=a, b=b), clauses)
        sentence = words("score_fates", n=len(score.names), what=what)
        if reading_time(sentence) <= seconds:
            break
    return sentence


def _clauses(words: Words, score: Score, named: Sequence[str]) -> Iterator[str]:
    def clause(fate: str, classes: list[int], key: str = "", **values: int) -> str:
        if len(classes) == len(score.names) > 2:
            who = words("score_all")
        elif fate in named and len(classes) <= MOST_NAMED and not key:
            who = _listed(words, [class_name(words, score.names[c]) for c in sorted(classes)])
        else:
            who = words("score_count", n=len(classes))
        return words(key or f"score_{fate}", who=who, n=len(classes), **values)

    joined = list(chain(*score.joined.values()))
    if score.found:
        yield clause("found", score.found)
    if len(score.joined) == 1:
        yield clause("joined", joined, cluster=next(iter(score.joined)))
    elif joined:
        yield clause("joined", joined, "score_joined_apart", clusters=len(score.joined))
    if score.split:
        yield clause("split", score.split, pieces=len(score.pieces(score.split[0])))
    if score.lost:
        yield clause("lost", score.lost)
    elif score.noise:
        yield words("score_noisy" if len(score.names) > 1 else "score_noisy_alone", n=score.noise)
    if score.spurious:
        yield words("score_spurious", n=score.spurious)


def verdict(words: Words, scores: Sequence[Score], names: Sequence[str]) -> str:
    """Which of several runs did best."""
    best = best_of(scores)
    index = written(scores)[best[0]]
    if len(best) == len(scores):
        return words("score_all_tie", index=index)
    quoted = [words("score_name", name=names[run]) for run in best]
    if len(best) > 1:
        return words("score_tie", runs=_listed(words, quoted), index=index)
    return words("score_best", winner=quoted[0], index=index)


class ScoreStory(Scripted):
    """The classes, the table, the index and each run's fates come in turn, and then any verdict."""

    def __init__(
        self, words: Sequence[Words], scores: Sequence[Score], names: Sequence[str], unknown: int
    ) -> None:
        """Each run has its own `words`, for its clusters' names. `unknown` rows have no class."""
        self.names, self._plots, first = names, len(scores) + 1, words[0]
        opening = [first("score_opening", n=len(scores[0].names))]
        opening += [first("score_unknown", n=unknown)] * bool(unknown)
        self._captions = {CLASSES: " ".join(opening), TABLE: first("score_table")}
        if len(scores) == 1:
            index = first("score_explained", index=written(scores)[0])
            self._captions |= {INDEX: index, FATES: fates(first, scores[0])}
        else:
            self._captions |= {INDEX: first("score_explained_runs")}
            self._captions |= _contest(words, scores, names)

    def flipbook(self, fps: float) -> Sequence[Frame]:
        return [self.still()]

    def shots(self, clock: Clock) -> list[Shot]:
        shots = []
        for k, caption in self._captions.items():
            frame = Frame((Moment(k, final=True),) * self._plots, caption)
            if clock.moving and k in (TABLE, INDEX):
                shots.append(Shot([frame], SLOW, partial(_arriving, frame)))
            shots.append(clock.hold(frame))
        return [*shots, Shot([frame], RESULT_HOLD / 2)]


def _contest(
    words: Sequence[Words], scores: Sequence[Score], names: Sequence[str]
) -> dict[int, str]:
    """The captions of each run and of the verdict, by stage. No sentence is said twice."""

    def after(lead: str, run: int) -> str:
        return fates(words[run], scores[run], LONGEST - reading_time(lead))

    captions = {
        FATES + run: words[0]("in_run", run=name, what=after(name, run))
        for run, name in enumerate(names)
    }
    (best, *tied), last = best_of(scores), verdict(words[0], scores, names)
    if not tied and reading_time(both := f"{last} {after(last, best)}") <= LONGEST:
        del captions[FATES + best]
        last = both
    return captions | {FATES + len(scores): last}


def _arriving(frame: Frame, share: float) -> Frame:
    return frame.changed(arrivals=(Arrival(frame.moments[0].k - 1, share),))
