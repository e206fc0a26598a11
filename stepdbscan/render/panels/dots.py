"""From a run's state to the snapshot that its cloud paints."""

import numpy as np

from stepdbscan.arrays import Bools, Ints
from stepdbscan.render import marks
from stepdbscan.render.cloud import Cloud, Snapshot
from stepdbscan.render.items import Item
from stepdbscan.render.territory import NOBODY
from stepdbscan.render.theme import HUES
from stepdbscan.render.view import View
from stepdbscan.space.index import TreeIndex
from stepdbscan.story.shots import Frame

MOST_LINKED = 2500
"""Past this many points, links are lost among the marks."""
ALL_BALLS = 2000
NO_LINKS = np.empty((0, 3), dtype=np.int32)
_HUE_OF_STYLE = np.append(np.arange(marks.STYLES) % len(HUES), len(HUES)).astype(np.int8)


class Dots:
    def __init__(self, cloud: Cloud, view: View, radius: float) -> None:
        self._cloud, self._view = cloud, view
        self._has_ball = self._balls_worth_drawing(radius)
        self._shown: tuple[int, bool] | None = None

    def _balls_worth_drawing(self, radius: float) -> Bools:
        trace, viewport = self._view.trace, self._cloud.viewport
        worth = np.zeros(len(trace.points), dtype=np.bool_)
        index = trace.space.index
        if viewport.ball_thickness(int(trace.points.present[0])) <= radius:
            return worth
        cores = np.flatnonzero(trace.structure.core)
        if len(cores) > ALL_BALLS and isinstance(index, TreeIndex):
            # Cores within a 25th of eps of one another cover the same ground, to the eye.
            coords = index.coords[trace.space.slots[cores]]
            cells = np.floor(coords / (index.radius(trace.space.reach) / 25))
            order = np.lexsort(cells.T)
            cores = cores[order[np.append(True, np.diff(cells[order], axis=0).any(axis=1))]]
        worth[cores] = True
        return worth

    def __call__(self, frame: Frame) -> list[Item]:
        moment = self._view.moment(frame)
        if self._shown != (moment.k, moment.final):
            self._shown = moment.k, moment.final
            self._cloud.snapshot = self._snapshot(frame)
        return [self._cloud]

    def _snapshot(self, frame: Frame) -> Snapshot:
        view, state = self._view, self._view.state(frame)
        kinds, styles = view.kinds(frame), view.point_styles(frame)
        hues = _HUE_OF_STYLE.take(styles)
        codes = marks.code(kinds, styles) * (kinds != marks.HIDDEN)
        contested = np.flatnonzero(state.rivals >= 0)
        codes[contested] |= _HUE_OF_STYLE[view.styles[state.rivals[contested]]]
        owners = np.where(self._has_ball & (state.labels >= 0), hues, np.int8(NOBODY))
        return Snapshot(codes, owners, self._links(state.links, hues))

    def _links(self, links: Ints, hues: Ints) -> Ints:
        if len(links) > MOST_LINKED:
            return NO_LINKS
        sources = links[:, 0]
        return np.column_stack([links, np.where(sources >= 0, hues.take(sources), -1)])
