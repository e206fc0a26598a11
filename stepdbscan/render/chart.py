"""A chart of one value against a position: curves, bars and trees all go on it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from stepdbscan.data.arrays import Floats
from stepdbscan.render.geometry import Rect, polygon, polyline
from stepdbscan.render.items import DrawingKit, Item, Shape
from stepdbscan.render.panels.axes import Axes, Limits
from stepdbscan.render.panels.side import PanelSource
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.theme import Colour
from stepdbscan.render.viewport import Viewport
from stepdbscan.settings.errors import InputError
from stepdbscan.story.frames import Moment

LOPSIDED = 25
"""If a chart's top is this many times its median value, most values are too flat to tell apart."""


def log_floor(values: Floats, top: float) -> float:
    """Where a logarithmic axis for these values should start, or 0 if a plain one shows them."""
    positive = values[(values > 0) & np.isfinite(values)]
    if not len(positive) or top < LOPSIDED * np.median(positive):
        return 0
    return float(max(np.quantile(positive, 0.02), np.median(positive) / 10) / 1.5)


class _LogAxes(Axes):
    """Axes whose limits in y are powers of ten."""

    def _y_labels(self, limits: Limits) -> dict[float, str]:
        low, high = limits[2:]
        decade = self.rect.height / (high - low) / self._kit.px(60)
        powers = range(math.floor(low), math.ceil(high), math.ceil(1 / max(decade, 1e-3)))
        ticks = [step * 10.0**power for power in powers for step in (1, 3)[: 1 + (decade > 2)]]
        return {math.log10(tick): f"{tick:g}" for tick in ticks if low <= math.log10(tick) <= high}


class Chart:
    """Axes that both start at 0, with methods that draw on them. Side panels use it.

    They end at `right` and `top`, and `names` labels them. `frame` is the list of their items.
    With a `floor`, the vertical axis is logarithmic and starts there, and lower values lie on it.
    """

    def __init__(
        self,
        kit: DrawingKit,
        area: Rect,
        right: float,
        top: float,
        names: Sequence[str],
        x_ticks: bool = True,
        floor: float = 0,
    ) -> None:
        if not (0 <= right < math.inf and 0 <= top < math.inf):
            raise InputError(
                f"A chart's axes start at 0, and cannot end at {right:g} and {top:g}. "
                "Give finite limits that are not negative."
            )
        # A limit is often the largest value, which is 0 when there is one point or all coincide.
        right, top = right or 1, top or 1
        self._kit, self.right, self.top = kit, right, top
        self.floor = floor
        low, high = (math.log10(floor), math.log10(top)) if floor else (0, top)
        kind = _LogAxes if floor else Axes
        axes = kind(kit, area, lambda rect: (0, right, low, high), names, (x_ticks, True))
        self.rect, self.frame = axes.rect, axes.items()

    @classmethod
    def of_heights(
        cls,
        kit: DrawingKit,
        area: Rect,
        count: int,
        top: float,
        floor: float,
        name: str,
        run: PanelSource,
    ) -> "Chart":
        """For `count` points side by side. The name of its one axis says if it is logarithmic."""
        name = run.words("log_axis", axis=name) if floor else name
        return cls(kit, area, count, top, ("", name), False, floor)

    def _shares(self, ys: ArrayLike) -> Floats:
        """How far up the chart each value is."""
        if not self.floor:
            return np.asarray(np.divide(ys, self.top))
        return np.asarray(np.log(np.maximum(ys, self.floor) / self.floor) / self._log_span)

    def _value(self, share: float) -> float:
        return self.floor * math.exp(share * self._log_span) if self.floor else self.top * share

    @property
    def _log_span(self) -> float:
        return math.log(self.top / self.floor)

    def to_pixels(self, xs: ArrayLike, ys: ArrayLike) -> Floats:
        """A value far over the top is cut down, to keep the pixels in range."""
        rect, heights = self.rect, np.minimum(self._shares(ys), 9)
        across = rect.left + np.divide(xs, self.right) * rect.width
        return np.column_stack(np.broadcast_arrays(across, rect.bottom - heights * rect.height))

    def value_at(self, y: float) -> float:
        """The value at a row of pixels, kept within the chart and above 0."""
        return self._value(float(np.clip((self.rect.bottom - y) / self.rect.height, 0.004, 1)))

    def curve(self, xs: ArrayLike, ys: ArrayLike, colour: Colour) -> list[Item]:
        """One line through the values. The list is empty while there are none."""
        corners, ink = self.to_pixels(xs, ys), Ink(None, colour, 5 * self._kit.unit)
        return [Shape(polyline(corners), ink, self.rect)] if len(corners) else []

    def level(self, value: float, text: str) -> tuple[Item, list[Item]]:
        """A line across the chart, and its label to lay over whatever else is drawn.

        A level over the top has no place for a line, so an arrowhead points up to it.
        """
        kit, rect = self._kit, self.rect
        y = rect.bottom - round(min(float(self._shares(value)), 1) * rect.height)
        font, over = kit.font(32, bold=True), value > self.top
        label = kit.text(
            rect.left + kit.px(56 if over else 16),
            y + kit.px(44) if y < rect.top + kit.px(56) else y - kit.px(16),
            text,
            font,
            kit.theme.ink,
            rect.width,
        )
        plate = kit.box(Rect.around(*label.rect, kit.px(5)), Ink(kit.theme.paper))
        if over:
            tips = np.array([[30, 14], [14, 46], [46, 46]]) * kit.unit + (rect.left, y)
            return Shape(polygon(tips), Ink(kit.theme.accent), rect), [plate, label]
        line = Rect(rect.left, y - kit.px(2), rect.right, y + kit.px(2))
        return kit.box(line, Ink(kit.theme.accent)), [plate, label]

    def falling_level(self, value: float, text: str, fallen: float) -> list[Item]:
        """A level that is `fallen` of the way down from the top. It is labelled once it lands."""
        on_its_way = self._value(1 - fallen * (1 - float(self._shares(value))))
        line, label = self.level(
            min(on_its_way, self.top) if fallen < 1 and value < self.top else value, text
        )
        return [line, *label] if fallen >= 1 else [line]


class ChartPanel(ABC):
    """A side panel in which a stepper lets the user drag a level."""

    chart: Chart

    @abstractmethod
    def __call__(self, moment: Moment) -> Iterable[Item]: ...

    def with_plot(self, moment: Moment, viewport: Viewport) -> Iterable[Item]:
        """As a `MainChart`: what it draws over both itself and the plot, to tie them together."""
        return ()

    def dragged_to(self, level: float) -> Mapping[str, object] | int:
        """What dragging to a level means: new options, or the position of an event to go to."""
        return {"eps": level}
