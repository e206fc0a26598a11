"""Checkers for the film of a watched program, and for the replay of one that failed."""

import json
from pathlib import Path

import numpy as np

from claims.claims import checks, claims_nothing
from stepdbscan.families.dbscan.watched.events import LabelReturned

claims_nothing("watched_program", "watched_running", "watched_cell")
NOISE, NONE = "noise", "unlabelled"


def evidence(claim):
    return claim.truth.run.algorithm.evidence


def status(state, point):
    return int(state.labels[point]) if state.labels[point] >= 0 else str(state.roles[point])


def changes(claim):
    """Each event that plays under the line, with its point's label before and after."""
    (start, _), *_ = spans = claim.spans()
    run, stop = claim.truth.run, max(stop for _, stop in spans)
    for at, event in enumerate(claim.truth.events[start:stop], start):
        yield event, status(run.state(at), event.point), status(run.state(at + 1), event.point)


def playing(claim):
    """A caption's line may be shown before its event, or stay while a brief stretch goes by."""
    named = claim.has("point")
    return [each for each in changes(claim) if not named or each[0].point == claim.point()]


@checks("watched_line", "watched_line_in_file", "watched_line_in_cell", "watched_line_in_live_cell")
def _(claim):
    """The line that it names is lit, and its author finds that text under that number."""
    lit = {line for frame in claim.frames for line in frame.moments[claim.run].lines}
    for file, number in (line.rsplit(":", 1) for line in lit):
        source = evidence(claim).sources[file]
        lines = source.lines
        if claim.has("cell"):
            cells = json.loads(Path(file).read_text("utf-8"))["cells"]
            code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
            lines = code[int(claim.number("cell")) - 1].split("\n")
        same_file = claim.line.values.get("name", source.title) == source.title
        said = int(claim.number("number"))
        if same_file and lines[said - 1 : said] == [source.lines[int(number) - 1]]:
            return True
    return False


@checks("watched_opening", "watched_unseen")
def _(claim):
    recording = evidence(claim).recording
    if claim.key == "watched_unseen":
        return not recording.changes
    return recording.changes and claim.line.values["variable"] == recording.variable


STEPS = {
    "watched_begins": (NONE, "cluster"),
    "watched_puts": (NONE, "cluster"),
    "watched_noise": (NONE, NOISE),
    "watched_reclaims": (NOISE, "cluster"),
    "watched_moves": ("owner", "cluster"),
    "watched_drops": ("owner", NOISE),
}


@checks(*STEPS)
def _(claim):
    wanted = [claim.cluster(each) if claim.has(each) else each for each in STEPS[claim.key]]
    found = [event for event, *change in playing(claim) if change == wanted and event.line]
    if claim.key == "watched_begins" and found:
        return found[0] is next(
            e for e in claim.truth.events if getattr(e, "cluster", -1) == wanted[1]
        )
    return found


@checks("watched_clears")
def _(claim):
    return any(new == NONE != old for _, old, new in playing(claim))


def given_in_a_stretch(claim):
    """The sets of labels that it may be speaking of."""
    news = [new for *_, new in changes(claim)]
    first = claim.spans()[0][0]
    return [set(news[start - first : stop - first]) for start, stop in claim.spans()]


@checks("watched_grow", "watched_scan", "watched_grow_and_noise")
def _(claim):
    wanted = {claim.cluster()} if claim.has("cluster") else set()
    return (wanted | ({NOISE} if claim.key != "watched_grow" else set())) in given_in_a_stretch(
        claim
    )


@checks("watched_several")
def _(claim):
    return any(claim.shows("n", len(given - {NOISE})) for given in given_in_a_stretch(claim))


@checks("watched_returns", "watched_returns_rest")
def _(claim):
    returned = [event for event in claim.truth.events if isinstance(event, LabelReturned)]
    is_noise = all(claim.truth.labels[event.point] < 0 for event in returned)
    return claim.shows("n", len(returned)) and (is_noise or claim.key == "watched_returns")


@checks("watched_returns_noise", "watched_returns_member")
def _(claim):
    return claim.truth.labels[claim.point()] == (claim.cluster() if claim.has("cluster") else -1)


@checks("legend_unlabelled")
def _(claim):
    return claim.shows("n", (claim.truth.run.state(claim.moment.counted).roles == NONE).sum())


def fits_a_legal_result(truth, labels):
    """Whether some labels, by point, do. It tries every way to give each cluster its own group."""
    if any(truth.groups_reaching(p) for p in labels if labels[p] < 0):
        return False
    ways = [()]
    for cluster in set(labels.values()) - {-1}:
        members = [point for point in labels if labels[point] == cluster]
        groups = set.intersection(*map(truth.groups_reaching, members))
        ways = [(*way, group) for way in ways for group in groups if group not in way]
    return bool(ways)


@checks("watched_illegal")
def _(claim):
    """The labels that have come to stay fitted a legal result until the last one was given."""
    truth, recording = claim.truth, evidence(claim).recording
    lasts = {change.row: at for at, change in enumerate(recording.changes)}
    staying = {
        row: recording.result[row]
        for row in sorted(lasts, key=lasts.get)
        if recording.changes[lasts[row]].cluster == recording.result[row]
        and lasts[row] < len(truth.events)
        and (recording.result[row] >= 0 or truth.core[row])
    }
    *earlier, last = staying.items()
    is_first = fits_a_legal_result(truth, dict(earlier))
    return (
        last[0] == truth.events[-1].point and is_first and not fits_a_legal_result(truth, staying)
    )


@checks("watched_ended")
def _(claim):
    return np.array_equal(claim.truth.labels < 0, np.array(evidence(claim).recording.result) < 0)


@checks("witness_split_chain")
def _(claim):
    truth, points = claim.truth, [claim.point(), claim.point("other")]
    said = [claim.cluster("label"), claim.cluster("other_label")]
    joined = truth.core[points].all() and len(set(truth.groups[points])) == 1
    return joined and truth.given[points].tolist() == said and said[0] != said[1]


@checks("watched_strict")
def _(claim):
    """The lit line compares with eps. tests/homework holds that it is the one with the bug."""
    [line] = claim.frames[-1].moments[claim.run].lines
    file, number = line.rsplit(":", 1)
    return "< eps" in evidence(claim).sources[file].lines[int(number) - 1]
