"""How DBSCAN looks: roles as marks, territories, contests and the queue."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.engine.state import CORE, State
from stepdbscan.families.dbscan import events as ev
from stepdbscan.families.dbscan.family import Dbscan
from stepdbscan.families.dbscan.state import DbscanState
from stepdbscan.render import marks
from stepdbscan.render.illustrator import Entry, Illustrator, coloured
from stepdbscan.render.snapshot import Snapshot, codes_of
from stepdbscan.render.territory import NOBODY
from stepdbscan.render.theme import HUES
from stepdbscan.story.frames import Moment


class DbscanIllustrator(Illustrator):
    legend_keys = ("core", "border", "queued"), ("provisional", "unvisited", "contested")

    @property
    def form(self) -> Dbscan:
        assert isinstance(self.history.algorithm, Dbscan)
        return self.history.algorithm

    def state(self, k: int) -> DbscanState:
        state = super().state(k)
        assert isinstance(state, DbscanState)
        return state

    def label_count(self) -> int:
        return len(self.history.result.sizes)

    def own_styles(self) -> Ints:
        """They follow the cores, not the labels. Rivals differ in hue, or no contest would show."""
        structure, labels = self.form.solution.structure, self.history.result.labels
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
        return styles[ranks]

    def ball_holders(self) -> Ints:
        return np.flatnonzero(self.history.result.codes == CORE)

    def kinds_in(self, state: State, final: bool) -> Ints:
        assert isinstance(state, DbscanState)
        kinds = super().kinds_in(state, final)
        if self.form.decides_on_visit and not final:
            kinds[kinds == marks.CROSS] = marks.PALE_CROSS
        kinds[state.contested] = marks.WEDGED
        if state.waiting and not self.form.decides_on_visit:
            waiting = np.array(state.queue)
            kinds[waiting[kinds[waiting] == marks.SOLID]] = marks.RINGED_SOLID
        return kinds

    def snapshot(self, k: int, final: bool) -> Snapshot:
        state, kinds = self.state(k), self.kinds(k, final)
        styles = self.styles.take(state.labels)
        if state.cluster is not None:
            styles[(kinds == marks.RINGED_DOT) | (kinds == marks.RINGED_SOLID)] = self.queue_style(
                state
            )
        if not self.form.queues:
            self._colour_groups(state, styles)
        codes, contested = codes_of(kinds, styles), state.contested
        codes[contested] |= marks.HUE_OF_STYLE[self.styles[state.rivals[contested]]]
        holds = (state.codes == CORE) & (state.labels >= 0)
        owners = np.where(holds, marks.HUE_OF_STYLE.take(styles), np.int8(NOBODY))
        return Snapshot.of(codes, owners, coloured(state.links, styles))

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
        end = self.history.state(-1)
        assert isinstance(end, DbscanState)
        passing = np.random.default_rng(0).integers(marks.STYLES, size=len(end.labels))
        return np.where(end.absorbed_by < 0, self.styles[end.labels], passing)

    def queue_heading(self, moment: Moment) -> str | None:
        return self.form.settings["frontier"] if self.form.queues and not moment.final else None

    def queue_style(self, state: State) -> int:
        assert isinstance(state, DbscanState)
        return int(self.styles[state.cluster or 0])

    def legend(self, moment: Moment) -> Sequence[Sequence[Entry]]:
        entry, on_visit, going = self.entries(moment), self.form.decides_on_visit, not moment.final
        left = [
            entry("core", marks.SOLID, marks.RINGED_SOLID),
            entry("border", marks.HOLLOW, marks.WEDGED),
        ]
        right = [
            entry("provisional", marks.PALE_CROSS)
            if on_visit and going
            else entry("noise", marks.CROSS)
        ]
        if going and self.form.queues:
            left.append(
                entry("queued", marks.RINGED_DOT)._replace(amount=self.queue(moment.counted).length)
            )
        if going:
            right.append(entry("unvisited" if on_visit else "undecided", marks.DOT))
        if (contested := entry("contested", marks.WEDGED)).amount:
            right.append(contested)
        return left, right

    def style_at(self, k: int) -> int | None:
        for event in self.history.events[k : k + 3]:
            if (cluster := getattr(event, "cluster", -1)) >= 0:
                return int(self.styles[cluster])
            if isinstance(event, ev.NoiseAssigned | ev.CoresLinked | ev.CoreMarked):
                break
        return None
