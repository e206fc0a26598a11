"""What shows the scaling of two columns: bars for their spreads, and ticks that change."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stepdbscan.families.dbscan.explainers.columns import Columns
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import RIGHT, DrawingKit, Item, Label, RunPanel
from stepdbscan.render.panels.axes import Limits
from stepdbscan.render.panels.plot import Plot
from stepdbscan.render.raster_target import Ink
from stepdbscan.story.frames import Moment
from stepdbscan.story.motion import progress
from stepdbscan.story.shots import ease

HEAD, ROW, BAR, INSET = 56, 104, 34, 26
"""The heights of the title, of a row and of its bar, and their left margin, in design pixels."""
TICKS = 0.45
"""The share of the rescaling in which the old ticks go and the new ones come."""


class Spread(NamedTuple):
    """A column's name, and how far it spreads before it is scaled."""

    name: str
    value: float


class Spreads:
    """The side panel with a bar for each column. The bars grow to one scale, and then even out."""

    def __init__(
        self,
        kit: DrawingKit,
        rect: Rect,
        title: str,
        spreads: Sequence[Spread],
        stages: tuple[int, int],
    ) -> None:
        """The `stages` are the `k` with which the bars have grown, and have evened out."""
        self._kit, self._title, self._spreads, self._stages = kit, title, spreads, stages
        own = rect._replace(left=rect.left + kit.px(INSET), right=rect.right - kit.px(10))
        middle = (rect.left + rect.right) // 2
        below = rect._replace(top=rect.top + kit.px(HEAD + ROW * len(spreads) + 16))
        is_beside = kit.shape == "square"
        self._rect = own._replace(right=middle - kit.px(36)) if is_beside else own
        self.rest = rect._replace(left=middle) if is_beside else below
        """The room that it leaves for other panels."""

    def __call__(self, moment: Moment) -> Iterator[Item]:
        kit, rect, theme = self._kit, self._rect, self._kit.theme
        grown, evened = (progress(moment.reached, k - 1, k) for k in self._stages)
        if not grown:
            return
        opacity, widest = min(8 * grown, 1), max(each.value for each in self._spreads)
        ink, muted = (kit.faded(colour, opacity) for colour in (theme.ink, theme.muted))
        yield kit.wording(
            rect.left, rect.top + kit.px(38), self._title, kit.font(32), muted, rect.width
        )
        figures = kit.faded(theme.ink, opacity * abs(2 * min(evened / TICKS, 1) - 1))
        for row, (name, value) in enumerate(self._spreads):
            top = rect.top + kit.px(HEAD + ROW * row + 56)
            text = _figures(value) if evened < TICKS / 2 else "1"
            y, font = top - kit.px(14), kit.font(35, bold=True)
            yield kit.text(rect.right, y, text, font, figures, align=RIGHT)
            room = rect.width - kit.fonts.width(_figures(value), font) - kit.px(24)
            yield kit.text(rect.left, y, name, font, ink, room)
            share = value / widest * ease(grown)
            share += (1 - share) * ease(progress(evened, TICKS / 2, 1))
            right = rect.left + max(round(share * rect.width), kit.px(3))
            yield kit.box(Rect(rect.left, top, right, top + kit.px(BAR)), Ink(muted))


def _figures(value: float) -> str:
    """Three of them, with no exponent unless the number is huge or tiny."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if 100 <= rounded < 1e12 else f"{rounded:g}"


def rescaling(plot: Plot, columns: Columns, stage: int) -> RunPanel:
    """The plot of the scaled points, with the data's own ticks and names until `stage`."""
    names = replace(plot.subject, scaled=False).axis_names()

    def as_given(limits: Limits) -> Limits:
        edges = np.reshape(limits, (2, 2)).T * columns.units + columns.origins
        left, right, bottom, top = edges.T.ravel().tolist()
        return left, right, bottom, top

    unscaled = plot.axes.in_other_units(names, as_given(plot.viewport.limits))

    def panel(moment: Moment) -> Iterator[Item]:
        share = progress(moment.reached, stage - 1, stage - 1 + TICKS)
        if share == 1:
            yield from plot(moment)
            return
        view = plot.view(moment.camera)
        axes = view.axes
        yield from (item for item in plot(moment) if item not in axes)
        if share < 0.5:
            axes = unscaled.items(as_given(view.viewport.limits), view.viewport.to_scale)
        yield from axes
        if cover := round(1 - abs(2 * share - 1), 2):
            veil = Ink(plot.kit.theme.paper, alpha=cover)
            yield from (plot.kit.box(it.rect, veil) for it in axes if isinstance(it, Label))

    return panel
