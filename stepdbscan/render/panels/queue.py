"""The waiting points; where there is no queue, or the run is over, the clusters and their sizes."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np

from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import CENTRE, DrawingKit, Item
from stepdbscan.render.panels.key import ClusterKey
from stepdbscan.render.panels.legend import turnover
from stepdbscan.render.panels.side import MOST_CHIPS, RECENT, PanelSource, SidePanel, Waiting
from stepdbscan.render.raster_target import Ink
from stepdbscan.story.frames import Moment
from stepdbscan.story.shots import ease

EDGE = 20
"""The spacing of the narrow, nameless chips, in design pixels."""


class Queue:
    """Draws the waiting points as a row of named chips, the oldest at the left."""

    def __init__(self, kit: DrawingKit, rect: Rect, run: PanelSource) -> None:
        self._kit, self._rect, self._run, self._font = kit, rect, run, kit.font()
        self._top, self._height = self._rect.top + kit.px(66), kit.px(52)
        self._baseline = self._top + self._height / 2 + 0.36 * self._font.size
        points = run.history.points
        widest = max(points.names or [str(len(points))], key=len)
        need = kit.fonts.width(widest[:12], self._font) + kit.px(30)
        self._slots = int(np.clip(self._rect.width // need, 3, MOST_CHIPS))
        row = self._rect._replace(top=self._top, bottom=self._top + self._height)
        self._chips = lru_cache(256)(lambda *chip: list(self._chip(*chip)))
        self._queue = lru_cache(RECENT)(run.queue)
        self._key = ClusterKey(kit, row, run, "cluster_size")

    def __call__(self, moment: Moment) -> Iterator[Item]:
        heading = self._queue(moment.k, moment.final).heading
        return self._waiting(moment, heading) if heading else self._clusters(moment)

    def _heading(self, key: str, count: int, opacity: float = 1) -> Item:
        kit, rect = self._kit, self._rect
        text = self._run.words(key, n=count)
        return kit.text(
            rect.left,
            rect.top + kit.px(48),
            text,
            kit.font(32, bold=True),
            kit.theme.ink,
            rect.width,
            digits=kit.faded(kit.theme.ink, opacity),
        )

    def _waiting(self, moment: Moment, heading: str) -> Iterator[Item]:
        """A chip slides in from the right, moves up with the rest, and leaves upwards."""
        since, k, dip = turnover(moment)
        before, after = self._queue(since, False), self._queue(k, False)
        yield self._heading(
            heading,
            self._queue(moment.counted, False).length,
            1 if before.length == after.length else dip,
        )
        if moment.flowing:
            yield from self._strip(moment)
            return
        share = ease(moment.arrivals[0].progress) if moment.arrivals else 1
        old, new = self._slots_of(before), self._slots_of(after)
        for point in dict.fromkeys([*old, *new]):
            if point not in new:
                yield from self._chips(point, old[point], before.style, 1 - share, share)
            else:
                start = old.get(point, min(new[point] + 2, self._slots - 1))
                slot = start + (new[point] - start) * share
                yield from self._chips(point, slot, after.style, 1 if point in old else share, 0)

    def _strip(self, moment: Moment) -> Iterator[Item]:
        """In fast stretches names would only flicker, so narrow chips show just the length."""
        kit, lengths = (
            self._kit,
            [self._queue(k, False).length for k in (*(a.since for a in moment.arrivals), moment.k)],
        )
        length = lengths[0] + sum(
            (b - a) * each.progress
            for (a, b), each in zip(pairwise(lengths), moment.arrivals, strict=True)
        )
        pitch, colour = kit.px(EDGE), marks.hue(self._queue(moment.k, False).style, kit.theme)
        for slot in range(min(math.ceil(length), self._rect.width // pitch)):
            left, rise = (
                self._rect.left + slot * pitch + 1,
                round(self._height * min(length - slot, 1) / 2),
            )
            middle = self._top + self._height // 2
            if rise:
                chip = Rect(left, middle - rise, left + pitch - kit.px(6), middle + rise)
                yield kit.box(chip, Ink(kit.theme.pale(colour), colour, 2 * kit.unit), kit.px(4))

    def _slots_of(self, queue: Waiting) -> dict[int | None, int]:
        """The slot of each point that is shown. None stands for the ellipsis."""
        shown: list[int | None] = [*queue.oldest[: self._slots]]
        if queue.length > self._slots:
            newest = queue.newest[: self._slots // 3]
            shown[-len(newest) - 1 :] = [None, *reversed(newest)]
        return {point: slot for slot, point in enumerate(shown)}

    def _chip(
        self, point: int | None, slot: float, style: int, opacity: float, lift: float
    ) -> Iterator[Item]:
        kit, theme, pitch = self._kit, self._kit.theme, self._rect.width // self._slots
        left, up = self._rect.left + round(slot * pitch) + 1, round(lift * kit.px(10))
        chip = Rect(left, self._top - up, left + pitch - kit.px(9), self._top + self._height - up)
        if opacity < 0.07:
            return
        if point is not None:
            colour = marks.hue(style, theme)
            ink = Ink(
                kit.faded(theme.pale(colour), opacity), kit.faded(colour, opacity), 2.4 * kit.unit
            )
            yield kit.box(chip, ink, kit.px(9))
        name = "…" if point is None else self._run.history.points.name(point)
        middle, room = (chip.left + chip.right) / 2, chip.width - kit.px(6)
        yield kit.text(
            middle,
            self._baseline - up,
            name,
            self._font,
            kit.faded(theme.ink, opacity),
            room,
            CENTRE,
        )

    def _clusters(self, moment: Moment) -> Iterator[Item]:
        sizes = self._key.sizes(moment.counted)
        yield self._heading("clusters", int(np.count_nonzero(sizes)))
        yield from self._key(moment)


QUEUE = SidePanel(Queue, height=150, role="queue")
"""The points that `Illustrator.queue` says are waiting or, with none, the clusters' sizes."""
