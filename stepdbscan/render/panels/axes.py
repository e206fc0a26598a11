"""The plot's frame, with ticks and axis names where the data has units."""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from matplotlib.ticker import MaxNLocator

from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import CENTRE, RIGHT, DrawingKit, Item
from stepdbscan.render.panels.time_ticks import time_labels
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.wrapping import wrapped

Limits = tuple[float, float, float, float]
"""Left, right, bottom and top, in data coordinates."""
TICK, ROW = 9, 40
"""The length of a tick and the height of a row of labels, in design pixels."""
CLOSER = 4
"""The y labels have room for the digits that they need when the camera is this much closer."""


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
        room: Rect | None = None,
    ) -> None:
        """A `period` makes it a map's. With `per_second`, x is a time in such parts of a second.

        A plot gives all its `room`, which the names may use. Its camera may close in.
        """
        self._room = room or area
        self._whole, self._per_second = whole, per_second
        self._kit, self._area, self._names, self._ticks, self._period = (
            kit,
            area,
            names,
            ticks,
            period,
        )
        below = kit.px(ROW) * (ticks[0] + bool(names[0])) + kit.px(4) * ticks[0]
        self._y_name = self._rows_of(names[1])
        left = area.left + kit.px(ROW * len(self._y_name) + 4) * bool(self._y_name)
        self.rect = area._replace(bottom=area.bottom - below, left=left)
        # The labels' width decides the limits and the limits the labels, so go round twice.
        for _ in range(2 * ticks[1]):
            labels = self._y_labels(limits := limits_in(self.rect))
            # On a map the camera goes down to streets, whose latitudes take three decimals.
            closer = [f"{tick:.3f}".replace("-", "−") for tick in labels if period]
            closer += self._closer_labels(limits) if room else []
            needed = self._room_for([*labels.values(), *closer])
            self.rect = self.rect._replace(left=max(self.rect.left, left + needed))
        self._limits = limits_in(self.rect)

    def in_other_units(self, names: Sequence[str], limits: Limits) -> "Axes":
        """The same frame, with names no longer than its own. Wider labels take any spare room."""
        twin = copy.copy(self)
        twin._names, twin._y_name, twin._limits = names, self._rows_of(names[1]), limits
        name = self._kit.px(ROW * len(twin._y_name) + 4)
        left = self.rect.left - self._room_for(self._y_labels(limits).values()) - name
        twin._area = self._area._replace(left=min(max(left, self._room.left), self._area.left))
        return twin

    def _rows_of(self, name: str) -> list[str]:
        first, *rest = wrapped(self._kit, name, self._kit.font(), self._room.height)
        return [row for row in (first, " ".join(rest)) if row]

    def _closer_labels(self, limits: Limits) -> list[str]:
        """The y labels of a camera that has closed in on the bottom, or on the top."""
        left, right, low, high = limits
        ends = (low, low + (high - low) / CLOSER), (high - (high - low) / CLOSER, high)
        return [text for end in ends for text in self._y_labels((left, right, *end)).values()]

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

        Only the part `to_scale` gets ticks. If y's labels have grown, its name makes way.
        """
        limits = limits or self._limits
        part, y_labels = to_scale or self.rect, self._y_labels(limits) if self._ticks[1] else {}
        y_name = self._y_name_items(self.rect.left - self._room_for(y_labels.values()))
        edge = max((item.rect.right for item in y_name), default=self._area.left)
        return [
            *outline(self._kit, self.rect),
            *self._x_ticks(limits, part),
            *self._y_ticks(y_labels, limits, part, edge),
            *self._x_name_items(),
            *y_name,
        ]

    def _middle(self, text: str, axis: int) -> tuple[float, int]:
        """Where along an axis a name is centred, so that it stays in its room, and that room."""
        (start, end), half = self._room[axis::2], self._kit.fonts.width(text, self._kit.font()) / 2
        half = min(half, (end - start) / 2)
        return min(max(sum(self.rect[axis::2]) / 2, start + half), end - half), end - start

    def _x_name_items(self) -> list[Item]:
        kit, name = self._kit, self._names[0]
        (x, room), y = self._middle(name, 0), self._area.bottom - kit.px(4)
        return [kit.text(x, y, name, kit.font(), kit.theme.muted, room, CENTRE)] if name else []

    def _y_name_items(self, labels_left: int) -> list[Item]:
        """The name's rows, which may step into the margin to keep clear of the labels."""
        kit, items = self._kit, list[Item]()
        lacking = self._area.left + kit.px(ROW * len(self._y_name) - 4) - labels_left
        left = self._area.left - min(max(lacking, 0), kit.px(ROW - 10))
        for number, row in enumerate(self._y_name):
            x, (y, room) = left + kit.px(24 + ROW * number), self._middle(row, 1)
            items.append(kit.text(x, y, row, kit.font(), kit.theme.muted, room, CENTRE, False))
        return items

    def note(self, text: str) -> list[Item]:
        """A remark under the plot's right end, if the name of x leaves room for it."""
        kit, names = self._kit, self._x_name_items()
        y = self._area.bottom - kit.px(4)
        note = kit.text(self._room.right, y, text, kit.font(), kit.theme.muted, align=RIGHT)
        return [note] if names and note.rect.left > names[0].rect.right + kit.px(ROW) else []

    def _x_ticks(self, limits: Limits, part: Rect) -> Iterator[Item]:
        kit, rect, (low, high, _, _) = self._kit, self.rect, limits
        if not self._ticks[0]:
            return
        rough = self._x_labels(low, high, rect.width // kit.px(130), False).values()
        widest = max((kit.fonts.width(label, kit.font()) for label in rough), default=0)
        most = int(rect.width // max(kit.px(60 if self._whole else 130), widest + kit.px(40)))
        labels = [
            (rect.left + round((tick - low) / (high - low) * rect.width), label)
            for tick, label in self._x_labels(low, high, most, self._whole).items()
        ]
        # A very narrow plot is still given two or three ticks, for which it may have no room.
        while self._are_crowded(labels):
            labels = labels[1::2]
        for x, label in labels:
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

    def _are_crowded(self, labels: Sequence[tuple[int, str]]) -> bool:
        kit = self._kit
        return any(
            end - start < kit.fonts.width(a + b, kit.font()) / 2 + kit.px(TICK)
            for (start, a), (end, b) in pairwise(labels)
        )

    def _y_ticks(
        self, labels: dict[float, str], limits: Limits, part: Rect, edge: int
    ) -> Iterator[Item]:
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
            if text.rect.left >= edge:
                yield text
