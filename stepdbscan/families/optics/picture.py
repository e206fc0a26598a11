"""How OPTICS looks: the walk through the points, and the reachability plot under them."""

from collections.abc import Iterator

import numpy as np

from stepdbscan.engine import events as ev
from stepdbscan.engine.state import MEMBER, QUEUED, UNVISITED
from stepdbscan.families.optics.bars import Bars, arrived
from stepdbscan.families.optics.family import Optics, OpticsState
from stepdbscan.families.optics.ordering import EVENTS_A_POINT, bar_event
from stepdbscan.families.optics.valley_marks import NAME_ROW, ValleyMarks
from stepdbscan.render import marks
from stepdbscan.render.chart import Chart, ChartPanel, log_floor
from stepdbscan.render.geometry import Rect
from stepdbscan.render.illustrator import Illustrator
from stepdbscan.render.items import CENTRE, DrawingKit, Item
from stepdbscan.render.panels.side import MainChart, SidePanel
from stepdbscan.render.panels.timeline import Timeline
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.snapshot import Snapshot, coloured_links
from stepdbscan.render.theme import Colour
from stepdbscan.render.viewport import Viewport
from stepdbscan.story.frames import Moment
from stepdbscan.story.shots import ease

MOST_BANDS = 40
"""With more valleys than this, a tint behind each would only make stripes."""
ROOM_FOR_SIDES = 40
"""A narrower valley, in design pixels, has its sides marked only while it is pointed out."""


class OpticsIllustrator(Illustrator[Optics, OpticsState]):
    """The reachability plot lies wide under the scatter, from the walk's first step on."""

    def side_panels(self) -> list[SidePanel]:
        return [MainChart(ReachabilityPlot, place="under", since=EVENTS_A_POINT)]

    def snapshot(self, k: int, final: bool) -> Snapshot:
        """The step to a point stays only if it lies within a cluster. The queue is not shown."""
        state = self.state(k)
        styles, labels = self.styles.take(state.labels), state.labels
        links = coloured_links(state.links, styles)
        outside = (labels[links[:, 0]] != labels[links[:, 1]]) | (final & (labels[links[:, 0]] < 0))
        # Once the walk is over its points recede, so that each valley's stand out as they light.
        is_over = k > EVENTS_A_POINT * len(self.algorithm.ordering)
        recede = (state.codes == QUEUED) | (is_over & (state.codes == MEMBER) & (labels < 0))
        roles = np.where(recede, UNVISITED, state.codes)
        return Snapshot.of_roles(roles, styles, np.where(outside[:, None], -1, links))

    def timeline(self) -> Timeline:
        events, last = self.history.events, len(self.history.events) - 1
        return Timeline(cluster_at=lambda k: getattr(events[min(k, last)], "cluster", None))


def _chart(kit: DrawingKit, rect: Rect, run: OpticsIllustrator) -> Chart:
    bars = run.algorithm.reachability[run.algorithm.ordering]
    finite = np.append(bars[np.isfinite(bars)], 0)
    # A few far points must not flatten the valleys.
    top = 1.1 * min(finite.max(), 3 * np.quantile(finite, 0.9)) or 1
    # The lower half of the bars are the valleys' floors, which must be high enough to be seen.
    if floor := log_floor(finite[finite <= np.median(finite)], top):
        top = 1.3 * finite.max()
    area = rect._replace(top=rect.top + kit.px(8), bottom=rect.bottom - kit.px(NAME_ROW))
    return Chart.of_heights(kit, area, len(bars), top, floor, run.words.axis("optics_axis"), run)


class ReachabilityPlot(ChartPanel):
    """The bars, with whatever marks the step or the valley that a moment points out.

    An arrow in the scatter points out the bar of its target, and a tag the valley of its point.
    """

    def __init__(self, kit: DrawingKit, rect: Rect, run: OpticsIllustrator) -> None:
        self._kit, self._run, self._optics = kit, run, run.algorithm
        self.chart, order = _chart(kit, rect, run), run.algorithm.ordering
        self._place_of = dict(zip(order.tolist(), range(len(order)), strict=True))
        self._finished = EVENTS_A_POINT * len(order)
        """The position of the event that ends the walk."""
        events, lit_at = run.history.events, np.full(len(order), len(run.history.events))
        for at in range(self._finished, len(events)):
            if isinstance(event := events[at], ev.PointAssigned):
                lit_at[self._place_of[event.point]] = at
        labels, valleys = run.history.result.labels[order], run.algorithm.valleys
        self._bars = Bars(kit, self.chart, run.algorithm, run.styles[labels], lit_at)
        self._marks = [ValleyMarks(kit, self.chart, self._bars.heights, it) for it in valleys]
        self._clusters: list[int] = labels[[each.first for each in valleys]].tolist()
        self._closed_at = lit_at[[each.last for each in valleys]] + 1

    def __call__(self, moment: Moment) -> Iterator[Item]:
        if not moment.k:
            return
        finished, after = arrived(self._finished + np.arange(2), moment).tolist()
        # Once the clusters are being read, the example has served its purpose.
        example = finished * (1 - after) * (not moment.final)
        closed = arrived(self._closed_at, moment)
        lit = [(int(n), float(closed[n])) for n in np.flatnonzero(closed)]
        yield from self.chart.frame
        yield from self._bands(lit, example)
        yield from self._bars.items(moment)
        yield from (steps := list(self._steps(moment)))
        if finished < 0.5:
            yield from self._guide(1 - 2 * finished, [item.rect for item in steps])
        if finished:
            yield from self._cut(moment, finished, example)
        yield from self._names(lit)

    def _hue(self, valley: int) -> Colour:
        return marks.hue(int(self._run.styles[self._clusters[valley]]), self._kit.theme)

    def _bands(self, lit: list[tuple[int, float]], example: float) -> Iterator[Item]:
        theme, shown = self._kit.theme, self._optics.clearest_valley
        if example and shown is not None:
            yield self._marks[shown].band(Ink(theme.lit, alpha=example))
        for valley, share in lit if len(self._marks) <= MOST_BANDS else ():
            yield self._marks[valley].band(Ink(self._hue(valley), alpha=theme.tint * share))

    def _steps(self, moment: Moment) -> Iterator[Item]:
        """The bar of the step that an arrow shows, in the arrow's ink and with its words."""
        kit = self._kit
        for arrow in moment.arrows:
            place = self._place_of[arrow.target]
            if self._optics.sources[place] == arrow.source and bar_event(place) < moment.k:
                bar, landed = self._bars.outline(place), self._bars.in_flight(moment).get(place, 1)
                if landed == 1:
                    yield kit.box(bar, Ink(kit.theme.ink, alpha=arrow.length))
                if arrow.label and landed > 0.75:
                    yield from self._beside(bar, arrow.label, arrow.length * (4 * landed - 3))

    def _guide(self, opacity: float, taken: list[Rect]) -> Iterator[Item]:
        """While the walk lasts: the name of the axis, and of the first bar, which has no top."""
        kit, rect, words = self._kit, self.chart.rect, self._run.words
        middle, y = (rect.left + rect.right) / 2, rect.bottom + kit.px(NAME_ROW - 6)
        font, colour = kit.font(), kit.faded(kit.theme.muted, opacity)
        yield kit.text(middle, y, words("optics_across"), font, colour, rect.width, CENTRE)
        x, y = self._bars.outline(0).right + kit.px(12), rect.top + kit.px(34)
        if not (first := kit.text(x, y, words("optics_first"), font, colour)).rect.meets(taken):
            yield first

    def _beside(self, bar: Rect, text: str, opacity: float) -> Iterator[Item]:
        """Words to the right of the newest bar's top, where there are no bars yet, if they fit."""
        kit, rect = self._kit, self.chart.rect
        y = min(max(bar.top + kit.px(10), rect.top + kit.px(34)), rect.bottom - kit.px(12))
        colour = kit.faded(kit.theme.ink, opacity)
        label = kit.text(bar.right + kit.px(12), y, text, kit.font(bold=True), colour)
        if label.rect.right < rect.right:
            yield label

    def _cut(self, moment: Moment, share: float, example: float) -> Iterator[Item]:
        """The line at eps falls, or the steep sides are marked, with words at one valley."""
        optics, words, shown = self._optics, self._run.words, self._optics.clearest_valley
        if optics.eps:
            label = words("eps", eps=optics.shown_eps)
            yield from self.chart.falling_level(optics.eps, label, ease(share))
            return
        tagged = self._tagged(moment)
        for number, valley in enumerate(self._marks):
            if valley.rect.width >= self._kit.px(ROOM_FOR_SIDES):
                yield from valley.steep_sides(share)
            elif grown := max(tagged.get(number, 0), example * (number == shown)):
                yield from valley.steep_sides(grown)
        # These words and the names of the clusters share a row, so each has half of the time.
        if example > 0.5 and shown is not None:
            names = words("optics_fall"), words("optics_rise")
            yield from self._marks[shown].side_names(names, 2 * example - 1)

    def _names(self, lit: list[tuple[int, float]]) -> Iterator[Item]:
        run = self._run
        for valley, share in lit:
            marked, cluster = self._marks[valley], self._clusters[valley]
            if share > 0.5 and marked.rect.width > self._kit.px(40):
                size = self._optics.valleys[valley].size
                keys = "optics_cluster", "cluster_size"
                texts = [run.words(key, cluster=cluster, n=size) for key in keys]
                texts.append(run.words.cluster(cluster))
                yield from marked.name(texts, int(run.styles[cluster]), 2 * share - 1)

    def _tagged(self, moment: Moment) -> dict[int, float]:
        """The valleys that are pointed out, each with how far its marks have come."""
        valleys = (self._optics.plot_labels[self._place_of[tag.point]] for tag in moment.tags)
        return {
            int(valley): min(tag.opacity, float(arrived(self._closed_at[[valley]], moment)[0]))
            for valley, tag in zip(valleys, moment.tags, strict=True)
            if valley >= 0
        }

    def with_plot(self, moment: Moment, viewport: Viewport) -> Iterator[Item]:
        """The steps on their way down to the chart, and the frames of a valley and its points."""
        for place, progress in self._bars.in_flight(moment).items():
            yield self._bars.flying(place, progress, moment, viewport)
        for valley, share in self._tagged(moment).items():
            first, last, _ = self._optics.valleys[valley]
            places = viewport.places[self._optics.ordering[first : last + 1]]
            ink = Ink(None, self._hue(valley), 4 * self._kit.unit, share)
            yield from self._marks[valley].frames(places, viewport.rect, ink)
