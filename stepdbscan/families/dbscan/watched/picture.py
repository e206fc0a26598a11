"""The picture of a watched program: its labels as plain marks, beside its own numbered source."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import cast

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.engine.events import PointAssigned
from stepdbscan.engine.history import History
from stepdbscan.families.dbscan.own.source_panel import Row, SourceCode, listing
from stepdbscan.families.dbscan.own.sources import Source
from stepdbscan.families.dbscan.watched import events as ev
from stepdbscan.families.dbscan.watched.recorded import Recorded
from stepdbscan.render import marks
from stepdbscan.render.illustrator import Illustrator
from stepdbscan.render.panels.legend import LEGEND
from stepdbscan.render.panels.queue import QUEUE
from stepdbscan.render.panels.side import LegendEntry, SidePanel
from stepdbscan.render.panels.timeline import Timeline
from stepdbscan.story.frames import Moment
from stepdbscan.story.wording import Words

CODE_HEIGHT, CODE_WIDTH, LEGEND_HEIGHT = 600, 900, 50
"""In design pixels. The legend is a single row, which leaves the code more room."""


class WatchedIllustrator(Illustrator[Recorded, ev.WatchedState]):
    """Draws only what was observed, so there are no cores, borders, territories or queue."""

    def __init__(self, history: History, words: Words) -> None:
        super().__init__(history, cast(Recorded, history.algorithm).in_its_terms(words))

    @cached_property
    def styles(self) -> Ints:
        """The clusters of the result take the first colours, whatever their numbers."""
        final, count = self.history.result.labels, len(super().styles) - 1
        passing = ~np.isin(np.arange(count), final)
        return marks.style_table(np.argsort(np.argsort(passing, kind="stable")))

    def legend(self, moment: Moment) -> Sequence[Sequence[LegendEntry]]:
        entry = LegendEntry.counter(marks.KIND_OF_ROLE.take(self.state(moment.counted).codes))
        rest = entry("unlabelled", marks.DOT)
        return (
            [entry("member", marks.SMALL)],
            [entry("noise", marks.CROSS)],
            [rest] if rest.amount or not moment.final else [],
        )

    def timeline(self) -> Timeline:
        return Timeline(cluster_at=self._cluster_at)

    def _cluster_at(self, k: int) -> int | None:
        coming = self.history.events[k : k + 1]
        return next((event.cluster for event in coming if isinstance(event, PointAssigned)), None)

    def side_panels(self) -> Sequence[SidePanel]:
        """There is no queue, so that panel always lists the clusters."""
        rows, tallies = list(self._rows()), (QUEUE, replace(LEGEND, height=LEGEND_HEIGHT))
        code = SidePanel(
            lambda kit, rect, _: SourceCode(kit, rect, rows), CODE_HEIGHT, CODE_WIDTH, "code"
        )
        return (code, *tallies) if rows else tallies

    def _rows(self) -> Iterator[Row]:
        """The functions that change labels, under a heading for each file or cell."""
        places = list(map(ev.place_of, self.algorithm.lit_lines()))
        for source in self.algorithm.evidence.sources.values():
            wanted, heading = {number for file, number in places if file == source.name}, None
            for number, span, text in listing(source.lines, wanted):
                cell, line = source.position(number)
                if heading != (heading := self._heading(source, cell)):
                    yield Row(frozenset(), heading, is_heading=True)
                if not text.lstrip().startswith("#"):
                    yield Row(frozenset(ev.line_key(source.name, n) for n in span), text, str(line))

    def _heading(self, source: Source, cell: int) -> str:
        if cell:
            return self.words("watched_cell", name=source.title, cell=str(cell))
        return source.title
