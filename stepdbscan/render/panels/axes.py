"""The plot's frame, with ticks and axis names where the data has units."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator

from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import CENTRE, RIGHT, DrawingKit, Item
from stepdbscan.render.panels.time_ticks import time_labels
from stepdbscan.render.raster_target import Ink

Limits = tuple[float, float, float, float]
"""Left, right, bottom and top, in data coordinates."""
TICK, ROW = 9, 40
"""The length of a tick and the height of a row of labels, in design pixels."""


def tick_labels(
    low: float, high: float, most: int, period: float | None = None, whole: bool = False
) -> dict[float, str]:
    """Round values between `low` and `high`, with their texts. With a `period` they wrap round."""
    # Round the world, the ticks must divide 360.
    steps = [1, 2, 3, 6, 10] if period and high - low > 90 else [1, 2, 5, 10]
    found = MaxNLocator(max(most, 2), steps=steps, integer=whole).tick_values(low, high)
    ticks = [float(tick) for tick in found if low <= tick <= high]
    step = found[1] - found[0]
    size = max(abs(low), abs(high), step)
    digits = int(np.floor(np.log10(size)) - np.floor(np.log10(step) + 1e-9)) + 1

    def text(tick: float) -> str:
        value = round(tick / step) * step
        value = -((period / 2 - value) % period - period / 2) if period else value
        shown = f"{value + 0.0:.{max(digits, 6) if 1e-4 < size < 1e6 else digits}g}"
        return (
            shown if digits < 5 or not 1e6 <= size < 1e12 or step < 1 else f"{value:.0f}"
        ).replace("-", "−")

    return {tick: text(tick) for tick in ticks}


def outline(kit: DrawingKit, rect: Rect) -> list[Item]:
    """A frame of four separate sides, so that a change inside the plot does not repaint them."""
    width, ink = kit.px(2), Ink(kit.theme.rule)
    left, top, right, bottom = Rect.around(*rect, width)
    sides = [
        Rect(left, top, right, rect.top),
        Rect(left, rect.bottom, right, bottom),
        Rect(left, top, rect.left, bottom),
        Rect(rect.right, top, right, bottom),
    ]
    return [kit.box(side, ink) for side in sides]


class Axes:
    """The frame, ticks and names of a plot or chart. `rect` is what they leave of `area`."""

    def __init__(
        self,
        kit: DrawingKit,
        area: Rect,
        limits_in: Callable[[Rect], Limits],
        names: Sequence[str],
        ticks: tuple[bool, bool],
        period: float | None = None,
        whole: bool = False,
        per_second: int | None = None,
    ) -> None:
        """A `period` makes it a map's. With `per_second`, x is a time in such parts of a second."""
        self._whole, self._per_second = whole, per_second
        self._kit, self._area, self._names, self._ticks, self._period = (
            kit,
            area,
            names,
            ticks,
            period,
        )
        below = kit.px(ROW) * (ticks[0] + bool(names[0])) + kit.px(4) * ticks[0]
        self.rect = area._replace(
            bottom=area.bottom - below, left=area.left + kit.px(ROW + 4) * bool(names[1])
        )
        left = self._left = self.rect.left
        # The labels' width decides the limits and the limits the labels, so go round twice.
        for _ in range(2 * ticks[1]):
            labels = self._y_labels(limits_in(self.rect))
            # On a map the camera goes down to streets, whose latitudes take three decimals.
            closer = [f"{tick:.3f}".replace("-", "−") for tick in labels if period]
            room = self._room_for([*labels.values(), *closer])
            self.rect = self.rect._replace(left=max(self.rect.left, left + room))
        self._limits = limits_in(self.rect)

    def _room_for(self, labels: Iterable[str]) -> int:
        """The width that y labels take, with their ticks."""
        kit = self._kit
        widest = max((kit.fonts.width(label, kit.font()) for label in labels), default=0)
        return round(widest) + kit.px(TICK + 9)

    def _x_labels(self, low: float, high: float, most: int, whole: bool) -> dict[float, str]:
        if self._per_second:
            return time_labels(low, high, most, self._per_second)
        return tick_labels(low, high, most, self._period, whole)

    def _y_labels(self, limits: Limits) -> dict[float, str]:
        return tick_labels(
            *limits[2:],
            self.rect.height // self._kit.px(60 if self._whole else 110),
            whole=self._whole,
        )

    def items(self, limits: Limits | None = None, to_scale: Rect | None = None) -> list[Item]:
        """With other `limits` than its own, the ticks move and the plot stays.

        Only the part `to_scale` gets ticks. If y's labels have grown, they take its name's room.
        """
        limits = limits or self._limits
        kit, rect, (x_name, y_name) = self._kit, self.rect, self._names
        font, colour = kit.font(), kit.theme.muted
        part, y_labels = to_scale or rect, self._y_labels(limits) if self._ticks[1] else {}
        items = [*outline(kit, rect), *self._x_ticks(limits, part)]
        items += self._y_ticks(y_labels, limits, part)
        if x_name:
            middle = (rect.left + rect.right) / 2
            items.append(
                kit.text(
                    middle, self._area.bottom - kit.px(4), x_name, font, colour, rect.width, CENTRE
                )
            )
        if y_name and (not y_labels or self._room_for(y_labels.values()) <= rect.left - self._left):
            x, middle = self._area.left + kit.px(24), (rect.top + rect.bottom) / 2
            items.append(kit.text(x, middle, y_name, font, colour, rect.height, CENTRE, False))
        return items

    def _x_ticks(self, limits: Limits, part: Rect) -> Iterator[Item]:
        kit, rect, (low, high, _, _) = self._kit, self.rect, limits
        if not self._ticks[0]:
            return
        rough = self._x_labels(low, high, rect.width // kit.px(130), False).values()
        widest = max((kit.fonts.width(label, kit.font()) for label in rough), default=0)
        most = int(rect.width // max(kit.px(60 if self._whole else 130), widest + kit.px(40)))
        for tick, label in self._x_labels(low, high, most, self._whole).items():
            x = rect.left + round((tick - low) / (high - low) * rect.width)
            text = kit.text(
                x, rect.bottom + kit.px(ROW), label, kit.font(), kit.theme.muted, align=CENTRE
            )
            is_whole = self._area.left <= text.rect.left and text.rect.right <= self._area.right
            if is_whole and part.left <= x <= part.right:
                yield text
                yield kit.box(
                    Rect(x, rect.bottom, x + kit.px(2), rect.bottom + kit.px(TICK)),
                    Ink(kit.theme.faint),
                )

    def _y_ticks(self, labels: dict[float, str], limits: Limits, part: Rect) -> Iterator[Item]:
        kit, rect, (_, _, low, high) = self._kit, self.rect, limits
        for tick, label in labels.items():
            y = rect.bottom - round((tick - low) / (high - low) * rect.height)
            if not part.top <= y <= part.bottom:
                continue
            yield kit.box(
                Rect(rect.left - kit.px(TICK), y, rect.left, y + kit.px(2)), Ink(kit.theme.faint)
            )
            x = rect.left - kit.px(TICK + 7)
            text = kit.text(x, y + kit.px(11), label, kit.font(), kit.theme.muted, align=RIGHT)
            if text.rect.left >= self._area.left:
                yield text
