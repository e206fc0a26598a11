"""How DBSCAN looks: roles as marks, territories, contests and the queue."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import cast

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.engine.state import CORE
from stepdbscan.families.dbscan import events as ev
from stepdbscan.families.dbscan.family import Dbscan
from stepdbscan.families.dbscan.state import DbscanState
from stepdbscan.render import marks
from stepdbscan.render.illustrator import Illustrator
from stepdbscan.render.panels.legend import LEGEND, Legend
from stepdbscan.render.panels.pseudocode import PSEUDOCODE
from stepdbscan.render.panels.queue import QUEUE
from stepdbscan.render.panels.side import LegendEntry, SidePanel, Waiting
from stepdbscan.render.panels.timeline import Timeline
from stepdbscan.render.snapshot import Snapshot, codes_of, coloured_links, owners_of
from stepdbscan.render.theme import HUES
from stepdbscan.story.frames import Moment

WIDEST = ("core", "border", "queued"), ("provisional", "unvisited", "contested")
"""The entries that decide the widths of the legend's columns, though some appear only later."""


class DbscanIllustrator(Illustrator[Dbscan, DbscanState]):
    """Draws every form of DBSCAN. It adds provisional noise, contested borders and the queue."""

    def side_panels(self) -> Sequence[SidePanel]:
        return PSEUDOCODE, QUEUE, replace(LEGEND, make=partial(Legend, widest=WIDEST))

    @cached_property
    def styles(self) -> Ints:
        """A cluster's style depends on its cores, so it is the same in any order of visiting.

        Clusters that contest a border point get different hues, or the contest would not show.
        """
        structure, labels = self.algorithm.solution.structure, self.history.result.labels
        ranks, (points, cores) = structure.ranks(labels), structure.contests
        claims, same_point = ranks[labels[cores]], points[1:] == points[:-1]
        rivals = defaultdict(set)
        for a, b in zip(
            claims[1:][same_point].tolist(), claims[:-1][same_point].tolist(), strict=True
        ):
            rivals[max(a, b)].add(min(a, b))
        styles = np.arange(len(ranks))
        for rank in sorted(rivals):
            used = {styles[rival] % len(HUES) for rival in rivals[rank]}
            free = (shift for shift in range(len(HUES)) if (rank + shift) % len(HUES) not in used)
            styles[rank] += next(free, 0)
        return marks.style_table(styles[ranks])

    def _kinds(self, state: DbscanState, final: bool) -> Ints:
        """Each point's kind of mark."""
        kinds = marks.KIND_OF_ROLE.take(state.codes)
        if self.algorithm.decides_on_visit and not final:
            kinds[kinds == marks.CROSS] = marks.PALE_CROSS
        kinds[state.contested] = marks.WEDGED
        if state.waiting and not self.algorithm.decides_on_visit:
            waiting = np.array(state.queue)
            kinds[waiting[kinds[waiting] == marks.SOLID]] = marks.RINGED_SOLID
        return kinds

    def snapshot(self, k: int, final: bool) -> Snapshot:
        state = self.state(k)
        kinds, styles = self._kinds(state, final), self.styles.take(state.labels)
        if state.cluster is not None:
            styles[(kinds == marks.RINGED_DOT) | (kinds == marks.RINGED_SOLID)] = self.styles[
                state.cluster
            ]
        if not self.algorithm.queues:
            self._colour_groups(state, styles)
        codes, contested = codes_of(kinds, styles), state.contested
        codes[contested] |= marks.HUE_OF_STYLE[self.styles[state.rivals[contested]]]
        owners = owners_of((state.codes == CORE) & (state.labels >= 0), styles)
        return Snapshot.of(codes, owners, coloured_links(state.links, styles))

    def _colour_groups(self, state: DbscanState, styles: Ints) -> None:
        """While cores are being linked, each group of two or more has a style of its own."""
        leaders = np.where(state.absorbed_by < 0, np.arange(len(styles)), state.absorbed_by)
        while (leaders != (above := leaders[leaders])).any():
            leaders = above
        grouped = (np.bincount(leaders)[leaders] > 1) & (state.labels < 0)
        styles[grouped] = self._leader_styles[leaders[grouped]]

    @cached_property
    def _leader_styles(self) -> Ints:
        """A group that will survive every merge already has its cluster's style."""
        end = cast(DbscanState, self.history.state(-1))
        passing = np.random.default_rng(0).integers(marks.STYLES, size=len(end.labels))
        return np.where(end.absorbed_by < 0, self.styles[end.labels], passing)

    def queue(self, k: int, final: bool) -> Waiting:
        if not self.algorithm.queues:
            return Waiting(None, 0, [], [])
        state, heading = self.state(k), None if final else self.algorithm.settings["frontier"]
        return Waiting.of(state, heading, int(self.styles[state.cluster or 0]))

    def legend(self, moment: Moment) -> Sequence[Sequence[LegendEntry]]:
        state, on_visit = self.state(moment.counted), self.algorithm.decides_on_visit
        entry, going = LegendEntry.counter(self._kinds(state, moment.final)), not moment.final
        left = [
            entry("core", marks.SOLID, marks.RINGED_SOLID),
            entry("border", marks.HOLLOW, marks.WEDGED),
        ]
        right = [
            entry("provisional", marks.PALE_CROSS)
            if on_visit and going
            else entry("noise", marks.CROSS)
        ]
        if going and self.algorithm.queues:
            left.append(LegendEntry("queued", len(state.waiting), marks.RINGED_DOT))
        if going:
            right.append(entry("unvisited" if on_visit else "undecided", marks.DOT))
        if (contested := entry("contested", marks.WEDGED)).amount:
            right.append(contested)
        return left, right

    def timeline(self) -> Timeline:
        return Timeline(cluster_at=self._cluster_at)

    def _cluster_at(self, k: int) -> int | None:
        """A visit and its count name no cluster, so look ahead to the verdict that follows them."""
        for event in self.history.events[k : k + 3]:
            if (cluster := getattr(event, "cluster", -1)) >= 0:
                return cluster
            if isinstance(event, ev.NoiseAssigned | ev.CoresLinked | ev.CoreMarked):
                break
        return None
