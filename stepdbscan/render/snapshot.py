"""All that decides the pixels of a cloud of points, and how one snapshot turns into another.

A state says what the algorithm knows, and a snapshot says how that looks: a few arrays of integers
with one row for each point. An illustrator makes one from the other. The cloud finds what to
repaint by comparing two snapshots' arrays, and knows nothing of roles or clusters.

Motion is made of snapshots too. `Difference` lists what changed between two of them, and `blended`
takes the later one and winds those changes part of the way back: a mark gets a code that is between
its old and new looks, a ball is smaller, and a link is shorter. Progress is rounded to a few steps,
so that glyphs and balls can be cached and many frames change nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stepdbscan.data.arrays import Bools, Ints
from stepdbscan.engine.state import CORE
from stepdbscan.render import marks
from stepdbscan.render.territory import FULL, NOBODY
from stepdbscan.story.shots import briskly

NO_LINKS = np.empty((0, 4), dtype=np.int32)
MOST_LINKED = 2500
"""Past this many points, links are lost among the marks and are not drawn."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    """How each point looks at one moment. `Illustrator.snapshot` makes it for the cloud."""

    marks: Ints
    """Each point's mark code; 0 hides it."""
    owners: Ints
    """The hue of each point's ball; -1 for no ball."""
    spread: Ints
    """The size of each point's ball, out of FULL."""
    links: Ints
    """Rows of (from, to, hue, length out of FULL), in fixed slots; a hue of -1 is no link."""

    @classmethod
    def of(cls, codes: Ints, owners: Ints | None = None, links: Ints = NO_LINKS) -> "Snapshot":
        """A snapshot whose balls have their full size. By default it has no balls or links."""
        owners = np.full(len(codes), NOBODY, dtype=np.int8) if owners is None else owners
        return cls(codes, owners, np.full(len(codes), FULL, dtype=np.int8), links)

    @classmethod
    def of_roles(cls, roles: Ints, styles: Ints, links: Ints = NO_LINKS) -> "Snapshot":
        """Each point has its role's usual mark, and each core with a hue has a territory."""
        owners = owners_of((roles == CORE) & (styles != marks.NEUTRAL), styles)
        return cls.of(codes_of(marks.KIND_OF_ROLE.take(roles), styles), owners, links)


def owners_of(holds: Bools, styles: Ints) -> Ints:
    """A snapshot's `owners`, given which points hold a territory."""
    return np.where(holds, marks.HUE_OF_STYLE.take(styles), np.int8(NOBODY))


def coloured_links(links: Ints, styles: Ints) -> Ints:
    """A snapshot's `links`, from a state's. Each has the hue of the point that it starts from."""
    if len(links) > MOST_LINKED:
        return NO_LINKS
    sources = links[:, 0]
    hues = np.where(sources >= 0, marks.HUE_OF_STYLE.take(styles.take(sources)), -1)
    return np.column_stack([links, hues, np.full(len(links), FULL)])


def codes_of(kinds: Ints, styles: Ints) -> Ints:
    """Each point's mark code, from its kind and its style. A hidden point gets 0."""
    codes: Ints = marks.code(kinds, styles) * (kinds != marks.HIDDEN)
    return codes


class Difference(NamedTuple):
    """The marks, balls and links that changed between two snapshots, as their rows."""

    points: Ints
    old_marks: Ints
    balls: Ints
    links: Ints

    @classmethod
    def between(cls, old: Snapshot, new: Snapshot) -> "Difference":
        points = np.flatnonzero(old.marks != new.marks)
        balls = np.flatnonzero((old.owners == NOBODY) & (new.owners != NOBODY))
        relinked = (old.links[:, 0] != new.links[:, 0]) | (old.links[:, 1] != new.links[:, 1])
        return cls(points, old.marks[points], balls, np.flatnonzero(relinked))


def blended(
    last: Snapshot, arrivals: Sequence[tuple[Difference, float]], ball_steps: int, mark_steps: int
) -> Snapshot:
    """`last`, with each recent change only as far in as its progress. A later one overrides."""
    codes, spread, links = last.marks.copy(), last.spread.copy(), last.links.copy()
    for change, progress in arrivals:
        shown = round(progress * mark_steps) / mark_steps
        codes[change.points] = marks.morph(change.old_marks, last.marks[change.points], shown)
        grown = max(round(briskly(progress) * ball_steps), 1)
        spread[change.balls] = last.spread[change.balls].astype(np.intp) * grown // ball_steps
        links[change.links, 3] = round(FULL * min(1.5 * progress, 1))
    return Snapshot(codes, last.owners, spread, links)
