"""The printed report of `diff`: the answer, then the gravest changes, and a count of the rest."""

import math
from collections.abc import Iterator, Sequence, Sized

from stepdbscan.analysis.digits import distance_text, full_text, weight_text
from stepdbscan.analysis.report import counted
from stepdbscan.data.arrays import Ints
from stepdbscan.data.pairing import Side
from stepdbscan.families.dbscan.reports.bridges import Bridge
from stepdbscan.families.dbscan.reports.diff import Diff, Merge, Split
from stepdbscan.space.neighbours import Neighbourhoods

JOINTS, BRIDGES, NAMES = 3, 2, 6
"""How many merges or splits are described, how many bridges of each, and how many names listed."""
Numbers = tuple[Ints, Ints]
"""The number to print for each old cluster, and for each new one."""


def answer(diff: Diff) -> str:
    """What changed, in one sentence."""
    if diff.is_same:
        return f"The same clusters{', renumbered' if diff.is_renumbered else ''}."
    moves = diff.moves
    parts: list[tuple[Sized, str, str]] = [
        (diff.merged, "merge", ""),
        (diff.split, "split", ""),
        (diff.appeared, "new cluster", ""),
        (diff.vanished, "cluster", " that vanished"),
        (moves.left_noise, "point", " that left the noise"),
        (moves.became_noise, "point", " that became noise"),
        (moves.switched, "point", " that changed cluster"),
        (moves.order_only, "border point", f" that only {_mover(diff)} moved"),
    ]
    said = [counted(len(found), noun) + rest for found, noun, rest in parts if len(found)]
    last = f"{',' * (len(said) > 2)} and {said.pop()}" if len(said) > 1 else ""
    return f"{', '.join(said)}{last}."


def _mover(diff: Diff) -> str:
    rules = {each.solution.border for each in (diff.before, diff.after) if each.solution}
    return "the order" if len(rules) == 1 else "the border rule"


def lines(diff: Diff, numbers: Numbers) -> Iterator[str]:
    yield answer(diff)
    yield _rows(diff)
    yield (
        f"Settings: {'; '.join(diff.settings)}." if diff.settings else "The settings are the same."
    )
    for joints, noun in (diff.merged, "merge"), (diff.split, "split"):
        for joint in joints[:JOINTS]:
            yield from _joint(diff, joint, numbers)
        if len(joints) > JOINTS:
            yield f"And {counted(len(joints) - JOINTS, f'smaller {noun}')}; --json has all."
    old, new = diff.before.result.sizes, diff.after.result.sizes
    for found, run, what in (diff.appeared, 1, "New"), (diff.vanished, 0, "Vanished"):
        if found:
            yield f"{what}: {_clusters(found, (old, new)[run], numbers[run])}."
    yield from _points(diff)


def _rows(diff: Diff) -> str:
    pairing = diff.pairing
    sizes = [len(side.points.present) for side in (pairing.old, pairing.new)]
    changes = (pairing.added, "added"), (pairing.removed, "removed"), (pairing.edited, "edited")
    said = [f"{len(rows):,} {what}" for rows, what in changes if len(rows)]
    order = "in another order" if pairing.is_reordered else "in the same order"
    if pairing.old.table is pairing.new.table and not said:
        return f"The same {counted(sizes[0], 'row')}."
    if pairing.by == "position" and pairing.old.table is not pairing.new.table:
        return "Nothing tells the rows apart, so they are taken to be in the same order."
    if not said:
        return f"The same {counted(sizes[0], 'row')}, {order}, matched by {pairing.by}."
    return (
        f"Rows: {sizes[0]:,} before and {sizes[1]:,} now; {', '.join(said)}. "
        f"They are matched by {pairing.by}, and are {order}."
    )


def _joint(diff: Diff, joint: Merge | Split, numbers: Numbers) -> Iterator[str]:
    old, new = diff.before.result.sizes, diff.after.result.sizes
    (was, now), merged = numbers, isinstance(joint, Merge)
    if isinstance(joint, Merge):
        yield f"Old {_clusters(joint.old, old, was)} merged into new cluster {now[joint.new]}."
    else:
        yield f"Old cluster {was[joint.old]} split into new {_clusters(joint.new, new, now)}."
    for bridge in joint.bridges[:BRIDGES]:
        yield from (f"  {line}" for line in _bridge(diff, bridge, merged, was if merged else now))
    if len(joint.bridges) > BRIDGES:
        more = counted(
            len(joint.bridges) - BRIDGES, "more bridge" if isinstance(joint, Merge) else "more gap"
        )
        yield f"  And {more}."


def _bridge(diff: Diff, bridge: Bridge, merged: bool, numbers: Ints) -> Iterator[str]:
    way = 1 if merged else -1
    parted_side, side = (diff.pairing.old, diff.pairing.new)[::way]
    parted, joined = (diff.before.solution, diff.after.solution)[::way]
    assert parted and joined
    names, (a, b) = list(map(side.name, bridge.chain)), numbers[list(bridge.clusters)]
    chain = " - ".join(names if len(names) <= NAMES else [*names[:3], "...", *names[-2:]])
    if merged:
        yield f"The bridge from {a} to {b} is the chain of cores {chain}."
    else:
        yield f"The gap between {a} and {b}: {_gap(bridge, parted_side, parted.space)}."
        yield f"They were joined by the chain of cores {chain}."
    yield f"Cause: {'; '.join(_causes(diff, bridge, merged, side, joined.space))}."


def _gap(bridge: Bridge, side: Side, space: Neighbourhoods) -> str:
    a, b, distance = bridge.gap
    eps = _length(full_text(space.eps), space)
    if not math.isfinite(distance):
        return f"no two of their cores are within eps = {eps}"
    apart = _length(distance_text(distance, space), space)
    return (
        f"their nearest cores, {side.name(a)} and {side.name(b)}, are {apart} apart; eps is {eps}"
    )


def _causes(
    diff: Diff, bridge: Bridge, merged: bool, side: Side, space: Neighbourhoods
) -> Iterator[str]:
    other_rows = diff.pairing.old_rows if merged else diff.pairing.new_rows
    for shared, what in (False, "added" if merged else "removed"), (True, "edited"):
        if rows := [row for row in bridge.rows if (other_rows[row] >= 0) == shared]:
            yield f"{what} {'rows' if len(rows) > 1 else 'row'} {_names(rows, side)}"
    for point in bridge.weak[:BRIDGES]:
        yield _weak(diff, point, int(other_rows[point]), merged, side)
    if len(bridge.weak) > BRIDGES:
        yield f"likewise {_names(bridge.weak[BRIDGES:], side)}"
    if bridge.stretched:
        a, b, distance = bridge.stretched
        apart = f"{_length(distance_text(distance, space), space)} apart"
        state = f"are {apart}, which is now" if merged else f"were {apart}, and are no longer"
        yield f"{side.name(a)} and {side.name(b)} {state} within eps"


def _weak(diff: Diff, point: int, twin: int, merged: bool, side: Side) -> str:
    """A point that is a core in one run only. `twin` is its row in the other."""
    old, new = diff.before.solution, diff.after.solution
    assert old and new
    rows = (twin, point) if merged else (point, twin)
    was, now = (
        weight_text(float(run.space.counts[row]), run.min_samples)
        for run, row in zip((old, new), rows, strict=True)
    )
    count = f"with {now} in its ball" + f" where it had {was}" * (was != now)
    return f"{side.name(point)} is {'now' if merged else 'no longer'} a core, {count}"


def _points(diff: Diff) -> Iterator[str]:
    moves, side = diff.moves, diff.pairing.new
    for rows, what in (
        (moves.left_noise, "Left the noise"),
        (moves.became_noise, "Became noise"),
        (moves.switched, "Changed cluster"),
        (moves.order_only, f"Moved only by {_mover(diff)}"),
    ):
        if len(rows):
            yield f"{what}: {_names(rows, side)}."
    only_numbers = diff.is_same and diff.is_renumbered and not diff.settings
    by_order = len(moves.order_only) > 0 and _mover(diff) == "the order"
    if diff.after.solution and (by_order or (only_numbers and diff.pairing.is_reordered)):
        yield "For the same labels in every order, use --border nearest --numbering stable."


def _length(text: str, space: Neighbourhoods) -> str:
    return f"{text} {space.unit}".strip()


def _listed(items: list[str], total: int) -> str:
    items = [*items, f"{total - len(items):,} more"] if total > len(items) else items
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _names(rows: Sequence[int] | Ints, side: Side) -> str:
    return _listed([side.name(int(row)) for row in rows[:NAMES]], len(rows))


def _clusters(clusters: list[int], sizes: Ints, numbers: Ints) -> str:
    """The largest of them, each with its number of points."""
    largest = sorted(clusters, key=lambda cluster: -sizes[cluster])[:NAMES]
    named = [f"{numbers[cluster]} ({counted(int(sizes[cluster]), 'point')})" for cluster in largest]
    return f"cluster{'s' * (len(clusters) > 1)} {_listed(named, len(clusters))}"
