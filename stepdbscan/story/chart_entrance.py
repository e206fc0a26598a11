"""A run's main chart is absent while it is empty, and the plot makes way when it is needed."""

from collections.abc import Sequence
from dataclasses import replace

from stepdbscan.story.shots import Clock, Shot

MAKING_WAY = 1.2
"""Seconds for the plot to make way for the chart."""


def with_entrance(shots: Sequence[Shot], since: int, clock: Clock) -> list[Shot]:
    """The plot has all the room until the first shot that goes past `since` events."""
    first = next(
        (place for place, shot in enumerate(shots) if shot.frames[-1].moments[0].k > since),
        len(shots),
    )
    before, after = [shot.changed(spread=1) for shot in shots[:first]], list(shots[first:])
    if before and after and clock.moving:
        last = replace(shots[first - 1].frames[-1], caption=after[0].frames[-1].caption)
        # No line of code runs while the plot moves.
        last = last.changed(lines=frozenset())
        before.append(Shot([last], MAKING_WAY, lambda share: replace(last, spread=1 - share)))
    return before + after
