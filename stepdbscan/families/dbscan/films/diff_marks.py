"""How the points look at each stage of the way from an old run to a new one.

The rows leave and arrive. Then the points take their new roles but keep their old colours, so that
each bridge can be seen between the clusters that it joins. Then the colours change: at each sight
in turn, then everywhere else, and last where only the order moved them.
"""

from functools import cached_property, lru_cache
from itertools import count

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.engine.state import CORE, SKIPPED, UNLABELLED, State
from stepdbscan.families.dbscan.films.diff_ground import Ground
from stepdbscan.families.dbscan.films.diff_sights import Sight, Sights
from stepdbscan.families.dbscan.reports.diff import Diff
from stepdbscan.render import marks
from stepdbscan.render.items import Item
from stepdbscan.render.overlay import OverlayContext
from stepdbscan.render.plot_content import StagedContent
from stepdbscan.render.snapshot import Snapshot
from stepdbscan.render.territory import FULL
from stepdbscan.render.theme import HUES

OLD, LEAVING, REMOVED, ADDED, EDITED, ROLES = range(6)
"""The first stages. A moment's `k` is a stage."""
VISIT = 3
"""A sight takes three stages: the camera is there, its chain gains or loses cores, and it turns."""


class DiffMarks:
    """The stages of a diff, for a plot to draw."""

    def __init__(
        self, diff: Diff, ground: Ground, sights: Sights, old_styles: Ints, numbers: Ints
    ) -> None:
        """`numbers` has the number that viewers see for each cluster of the common numbering."""
        self._diff, self._ground, self._sights = diff, ground, sights
        self.numbers, self.styles = numbers, _styles(old_styles, len(numbers), sights.chosen)
        regrouping = [sight for sight in sights.chosen if sight.kind != "order"]
        self.rest = ROLES + VISIT * len(regrouping) + 1
        """The stage at which the changes that are not visited happen."""
        self.end = self.rest + VISIT + 1
        self.turns = dict(zip(regrouping, count(ROLES + VISIT, VISIT), strict=False))
        """The stage at which each sight turns, and takes its new colours."""
        self.turns |= {sight: self.rest + VISIT for sight in sights.chosen if sight.kind == "order"}
        self.look = lru_cache(4)(self._look)

    @cached_property
    def _roles(self) -> tuple[Ints, Ints]:
        """Each spot's role in the old run and in the new."""
        spots = self._ground.spots
        before, after = np.full((2, len(self._ground.space)), SKIPPED)
        before[spots[spots >= 0]] = self._diff.before.result.codes[spots >= 0]
        after[: len(self._diff.after.result.codes)] = self._diff.after.result.codes
        return before, after

    @cached_property
    def _stages(self) -> tuple[Ints, Ints, Ints]:
        """For each spot, the stages at which it comes or goes, takes its role, and its colour."""
        pairing, ground = self._diff.pairing, self._ground
        comes, role, colour = (np.full(len(ground.space), k) for k in (EDITED, ROLES, self.rest))
        gone = ground.spots[pairing.removed]
        comes[pairing.added], comes[gone[gone >= 0]] = ADDED, REMOVED
        colour[self._diff.moves.order_only] = self.end
        for sight, turn in reversed(self.turns.items()):
            colour[sight.changing] = turn
            if sight.kind in ("appeared", "vanished"):
                role[sight.changing] = turn
            elif sight.crossing:
                role[list(sight.crossing.weak)] = turn - 1
        return comes, role, colour

    @cached_property
    def _meanwhile(self) -> Ints:
        """Each spot's cluster once it has its new role. A newcomer to a joint has none yet."""
        before, after, change = self._sights.before, self._sights.after, self._diff.change
        joints = [*change.merged, *(piece for pieces in change.split.values() for piece in pieces)]
        newcomer = np.where(np.isin(after, self._sights.kept[joints]), -1, after)
        return np.where((before >= 0) & (after >= 0), before, newcomer)

    def _look(self, k: int) -> tuple[Ints, Ints]:
        """Each spot's role and cluster at a stage."""
        (before, after), (comes, role, colour) = self._roles, self._stages
        left, arrived = ((comes <= k) & (roles == SKIPPED) for roles in (after, before))
        roles = np.select([left, role <= k, arrived], [SKIPPED, after, UNLABELLED], before)
        if k == LEAVING:
            roles[comes == REMOVED] = UNLABELLED
        clusters = [-1, self._sights.after, self._meanwhile]
        return roles, np.select([left, colour <= k, role <= k], clusters, self._sights.before)

    def differ(self, a: int, b: int) -> bool:
        """Whether any point looks otherwise at one stage than at the other."""
        return not all(map(np.array_equal, self.look(a), self.look(b)))

    def _state(self, k: int) -> State:
        state, (roles, clusters) = State.initial(self._ground.space.points), self.look(k)
        state.codes, state.labels = roles, np.append(self.numbers, -1)[clusters]
        return state

    def _snapshot(self, k: int) -> Snapshot:
        roles, clusters = self.look(k)
        styles = self.styles[clusters]
        snapshot = Snapshot.of_roles(roles, styles)
        passing = (roles == UNLABELLED) & np.equal(self._roles, SKIPPED).any(axis=0)
        snapshot.marks[passing] = marks.code(marks.RINGED_DOT, marks.NEUTRAL)
        if radii := self._ground.radii:
            old, new = (max(round(FULL * eps / max(radii)), 1) for eps in radii)
            snapshot.spread[:] = np.where(self._stages[1] <= k, new, old)
        return snapshot

    def content(self) -> StagedContent:
        radii, cores = self._ground.radii, np.equal(self._roles, CORE).any(axis=0)
        return StagedContent(
            self._ground.space,
            self._state,
            self._snapshot,
            balls=self._ground.balls,
            has_eps=radii is not None and radii[0] == radii[1],
            holders=np.flatnonzero(cores) if radii else None,
            overlay=self._traces,
        )

    def _traces(self, context: OverlayContext) -> list[Item]:
        """A row that is gone leaves a faint dot while it is pointed out."""
        moment = context.moment
        ends = (end for arrow in moment.arrows for end in (arrow.source, arrow.target))
        spots = [spot for spot in {*moment.marked, *ends} if not context.snapshot.marks[spot]]
        return context.marks_at(sorted(spots), marks.DOT)


def _styles(old_styles: Ints, clusters: int, sights: list[Sight]) -> Ints:
    """Old clusters keep their styles, unless two at one sight would then have the same hue."""
    fresh = old_styles.max(initial=-1) + 1 + np.arange(clusters - len(old_styles))
    styles = np.r_[old_styles, fresh] % marks.STYLES
    for sight in sights:
        first, *others = dict.fromkeys([*sight.old[:2], *sight.new[:2]])
        hues = {styles[first] % len(HUES)}
        for cluster in others:
            if styles[cluster] % len(HUES) in hues:
                fitting = [style for style in range(marks.STYLES) if style % len(HUES) not in hues]
                styles[cluster] = min(fitting, key=lambda style: np.count_nonzero(styles == style))
            hues.add(styles[cluster] % len(HUES))
    return marks.style_table(styles)
