"""One run as the panels see it: a state that follows the film, and a style for each cluster."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from stepdbscan import state as roles
from stepdbscan.analysis.bugs import translate
from stepdbscan.arrays import Ints
from stepdbscan.render import marks
from stepdbscan.render.theme import HUES
from stepdbscan.space.plane import Plane
from stepdbscan.state import State
from stepdbscan.story.shots import Frame, Moment
from stepdbscan.tracing import Trace
from stepdbscan.wording import Words

_KIND_OF_ROLE = {
    roles.UNVISITED: marks.UNVISITED,
    roles.QUEUED: marks.QUEUED,
    roles.NOISE: marks.PROVISIONAL,
    roles.BORDER: marks.BORDER,
    roles.CORE: marks.CORE,
    roles.MEMBER: marks.MEMBER,
    roles.SKIPPED: marks.HIDDEN,
}
KINDS = np.array([_KIND_OF_ROLE[role] for role in range(len(roles.ROLES))], dtype=np.int16)


def cluster_styles(trace: Trace, like: Trace | None = None) -> Ints:
    """Each label's style. It follows the cores, or the best-matching cluster of `like`."""
    if like is not None:
        theirs = cluster_styles(like)
        labels, among = np.arange(_cluster_count(trace)), like.labels >= 0
        if trace.algorithm.density_based:
            among &= trace.structure.core
        matched = np.full(len(labels) + 1, -1)
        matched[trace.labels] = translate(trace.labels, like.labels, among)
        new = (matched[:-1] < 0) | (matched[:-1] >= len(theirs))
        spare = len(theirs) + np.cumsum(new) - 1
        return np.where(
            new, spare % marks.STYLES, np.append(theirs, 0)[np.where(new, -1, matched[:-1])]
        )
    if not trace.algorithm.density_based:
        return np.arange(_cluster_count(trace))
    return _told_apart(trace, trace.structure.ranks(trace.labels)) % marks.STYLES


def _cluster_count(trace: Trace) -> int:
    return len(trace.sizes) if trace.algorithm.density_based else len(trace.state(-1).trails)


def _told_apart(trace: Trace, ranks: Ints) -> Ints:
    """Rivals for a border point must differ in hue, or neither overlap nor contest would show."""
    points, cores = trace.structure.contests
    claims = ranks[trace.labels[cores]]
    rivals = defaultdict(set)
    for a, b in zip(
        *(side[points[1:] == points[:-1]].tolist() for side in (claims[1:], claims[:-1])),
        strict=True,
    ):
        rivals[max(a, b)].add(min(a, b))
    styles = np.arange(len(ranks))
    for rank in sorted(rivals):
        used = {styles[rival] % len(HUES) for rival in rivals[rank]}
        styles[rank] += next(
            (shift for shift in range(len(HUES)) if (rank + shift) % len(HUES) not in used), 0
        )
    return styles[ranks]


class View:
    def __init__(
        self, trace: Trace, plane: Plane, words: Words, styles: Ints, position: int = 0
    ) -> None:
        self.trace, self.plane, self.words, self._position = trace, plane, words, position
        self.styles = np.append(styles, marks.NEUTRAL).astype(np.int16)
        """By label; -1 gives the neutral style."""
        self._state: State | None = None
        self._kinds: tuple[tuple[int, bool], Ints] | None = None

    def moment(self, frame: Frame) -> Moment:
        return frame.moments[self._position]

    def state(self, frame: Frame) -> State:
        """Valid until the next call."""
        self._state = self.trace.seek(self.moment(frame).k, self._state)
        return self._state

    def kinds(self, frame: Frame) -> Ints:
        """Each point's kind of mark."""
        key = self.moment(frame).k, self.moment(frame).final
        if self._kinds is None or self._kinds[0] != key:
            state = self.state(frame)
            kinds = KINDS.take(state.codes)
            if key[1] or not self.trace.algorithm.decides_on_visit:
                kinds[kinds == marks.PROVISIONAL] = marks.NOISE
            kinds[state.rivals >= 0] = marks.CONTESTED
            if state.waiting and not self.trace.algorithm.decides_on_visit:
                waiting = np.array(state.queue)
                kinds[waiting[kinds[waiting] == marks.CORE]] = marks.WAITING_CORE
            self._kinds = key, kinds
        return self._kinds[1]

    def point_styles(self, frame: Frame) -> Ints:
        state, kinds = self.state(frame), self.kinds(frame)
        styles = self.styles.take(state.labels)
        if state.cluster is not None:
            styles[(kinds == marks.QUEUED) | (kinds == marks.WAITING_CORE)] = self.styles[
                state.cluster
            ]
        if not self.trace.algorithm.queues and self.trace.algorithm.density_based:
            self._colour_groups(state, styles)
        return styles

    def _colour_groups(self, state: State, styles: Ints) -> None:
        """While cores are being linked, each group of two or more has a style of its own."""
        leaders = np.where(state.leaders < 0, np.arange(len(styles)), state.leaders)
        while (leaders != (above := leaders[leaders])).any():
            leaders = above
        grouped = (np.bincount(leaders)[leaders] > 1) & (state.labels < 0)
        styles[grouped] = self._leader_styles[leaders[grouped]]

    @cached_property
    def _leader_styles(self) -> Ints:
        """A group that will survive every merge already has its cluster's style."""
        survives = self.trace.state(-1).leaders < 0
        passing = np.random.default_rng(0).integers(marks.STYLES, size=len(survives))
        return np.where(survives, self.styles[self.trace.labels], passing)
