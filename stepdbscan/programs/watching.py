"""Recording how an unmodified program labels the points.

The program first rehearses on a small input of ours, twice. The first run finds every place among
its variables that ends as the clustering that it returns (`scouting.py`). The second follows them
all (`tracks.py`), which shows which are mere copies, and which values mean "noise" and "not yet
labelled" (`history.py`). The real run then follows only the best few places. That keeps it fast,
and tells us where the labels are even if the program raises an error or never ends.
"""

from typing import NamedTuple

from stepdbscan.programs.code_file import place_in
from stepdbscan.programs.history import Answer, History, Meanings
from stepdbscan.programs.program import HANG, Program, Reply
from stepdbscan.programs.recording import Recording
from stepdbscan.programs.scouting import Scout
from stepdbscan.programs.tracing import Observer, Tracer
from stepdbscan.programs.tracks import Place, Tracks
from stepdbscan.programs.trivial import TRIVIAL, Case
from stepdbscan.settings import limits
from stepdbscan.settings.errors import InputError

_ALONG = (0, 3, 1, 5, 2, 6, 4)
REHEARSAL = Case.of(
    [(30, 30), *((x, y) for x in _ALONG for y in (0, 10)), (60, 30), (2.5, 0.5), (2.5, 10.5)],
    2.2,
    4,
)
"""Two chains, so that no neighbourhood is a whole cluster, and two far points."""
SMALL_INPUT = 50
"""On so few points, a program that runs out of its usual time is in an endless loop."""
BRIEF_LINES, BRIEF_SECONDS = 100_000, 5
"""How far a rehearsal, or a program that is known not to end, is followed."""
HANG_SECONDS, SLOWDOWN = 1, 3
"""The time in which a program reaches its endless loop, and how much slower it is when traced."""
ENDLESS_CHANGES = 10
"""For each point, how many changes are kept of a program that would go on changing for ever."""
MOST_PLACES = 3
REMEDY = "Use fewer points, or look for a loop that never ends."


class Findings(NamedTuple):
    """What a rehearsal showed."""

    labels: dict[Place, Meanings]
    """The likeliest place first."""
    others: list[Place]
    """Where it lists its noise, and where it gathers a cluster."""


def watch(program: Program, case: Case, hangs_within: float | None = None) -> Recording:
    """Run the program on the case, and note each change of a label with the line that made it.

    A caller that has seen it hang there gives the CPU seconds that were enough to show that.
    """
    count = len(case.points)
    limits.require(count, limits.WATCHED_POINTS, "points to watch a program on", "Use fewer.")
    hangs = hangs_within or (
        program.reply(case).fault == "hang" if count <= SMALL_INPUT else program.never_returns
    )
    findings = _findings(program)
    tracks = Tracks([*findings.labels, *findings.others])
    if hangs:
        reply, loop = _interrupted(program, tracks, case, hangs_within or HANG_SECONDS)
    else:
        reply, loop = _finished(program, tracks, case), None
    answer = _answer(program, reply)
    for track in () if answer else tracks.labels:
        track.add_unfinished(tracks.forming)
    histories = [History(track, findings.labels[track.place], answer) for track in tracks.labels]
    if sound := [history for history in histories if history.is_sound]:
        recording = min(sound, key=History.rank).recording(tracks.noise)
    else:
        recording = answer.alone() if answer else Recording([], [], None, None)
    if reply.fault == "hang":
        del recording.changes[ENDLESS_CHANGES * count :]
    return recording._replace(fault=reply.fault, detail=reply.detail, loop=loop)


def where_it_hangs(program: Program, case: Case, seconds: float) -> str:
    """The detail of a hang that showed within these CPU seconds, with its loop if one is seen."""
    return _interrupted(program, Tracks([]), case, seconds)[0].detail


def _interrupted(
    program: Program, tracks: Tracks, case: Case, seconds: float
) -> tuple[Reply, tuple[str, int] | None]:
    tracer = Tracer(program, tracks, BRIEF_LINES)
    tracer.interrupt(case, SLOWDOWN * seconds)
    if not tracer.loop:
        return HANG, None
    place = place_in(program.files[tracer.loop[0]], *tracer.loop)
    return HANG._replace(
        detail=f"{HANG.detail} It was stopped in the loop at {place}."
    ), tracer.loop


def _finished(program: Program, tracks: Tracks, case: Case) -> Reply:
    reply = Tracer(program, tracks, limits.WATCHED_LINES).run(case, limits.WATCHED_SECONDS)
    if tracks.overflowed:
        excess = f"changes labels more than {limits.WATCHED_CHANGES:,} times"
    elif reply is None:
        excess = f"runs more than {limits.WATCHED_LINES:,} lines"
    elif reply.fault == "hang":
        excess = f"takes more than {limits.WATCHED_SECONDS} seconds"
    else:
        return reply
    raise InputError(
        f"On these {len(case.points)} points the program {excess}, which is the limit for "
        f"watching it. {REMEDY}"
    )


def _briefly(program: Program, observer: Observer, case: Case) -> Answer | None:
    return _answer(program, Tracer(program, observer, BRIEF_LINES).run(case, BRIEF_SECONDS))


def _answer(program: Program, reply: Reply | None) -> Answer | None:
    return Answer(reply.labels, program.noise) if reply and reply.labels else None


def _findings(program: Program) -> Findings:
    """From a rehearsal that the program finishes, if there is one: names are weaker evidence."""
    unfinished = None
    for case in (REHEARSAL, TRIVIAL[0][0]):
        scout = Scout()
        answer = _briefly(program, scout, case)
        findings = _rehearsed(program, case, scout.places(answer))
        if findings.labels and (answer or program.never_returns):
            return findings
        unfinished = unfinished or (None if answer else findings)
    return unfinished or Findings({}, [])


def _rehearsed(program: Program, case: Case, places: list[Place]) -> Findings:
    if not places:
        return Findings({}, [])
    tracks = Tracks(places)
    answer = _briefly(program, tracks, case)
    histories = [History(track, Meanings.of(track, answer), answer) for track in tracks.labels]
    distinct: dict[tuple[tuple[int, int], ...], History] = {}
    for history in sorted(histories, key=History.rank):
        # Labels that all arrive in one step were worked out elsewhere, as by a library.
        if history.is_sound and (history.steps > 1 or not answer):
            distinct.setdefault(tuple((w.moment.time, w.row) for w in history.writes), history)
    best = list(distinct.values())[:MOST_PLACES]
    forming = [track for track in tracks.forming if track.became_a_group]
    noise = sorted(tracks.noise, key=lambda track: [w.moment.time for w in track.writes[:1]])
    noise = [track for track in noise if track.writes and all(w.moment.line for w in track.writes)]
    others = [track.place for track in (*forming, *noise[:1])]
    return Findings({history.track.place: history.meanings for history in best}, others)
