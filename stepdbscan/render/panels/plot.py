"""The plot: its axes, its cloud of points as the camera sees it, and what is laid over them."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial

import numpy as np

from stepdbscan.data.arrays import Bools, Floats, Ints
from stepdbscan.data.points import Points
from stepdbscan.data.times import UNITS
from stepdbscan.render.cloud import Cloud, CloudPainter
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, Item, Label, Shape
from stepdbscan.render.marks import MORPH_STAGES, Glyphs, mark_radius
from stepdbscan.render.moving_cloud import MovingCloud
from stepdbscan.render.overlay import OverlayContext
from stepdbscan.render.panels.axes import Axes
from stepdbscan.render.panels.centred_view import CentredViews, PlotParts
from stepdbscan.render.panels.far_points import STRIP, far_points
from stepdbscan.render.panels.focus import Focus
from stepdbscan.render.panels.inset import inset
from stepdbscan.render.panels.loupe import Glass, Loupe, has_room
from stepdbscan.render.panels.names import MOST_NAMED, Names
from stepdbscan.render.panels.piles import Piles
from stepdbscan.render.panels.scale_bar import map_scale, scale_bar
from stepdbscan.render.panels.side import RECENT
from stepdbscan.render.panels.time_ticks import date_of
from stepdbscan.render.plot_content import PlotContent
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.snapshot import Difference, Snapshot, blended
from stepdbscan.render.territory import FULL, NOBODY
from stepdbscan.render.viewport import Viewport
from stepdbscan.render.wedges import outer_wedges, wedges_in_sight
from stepdbscan.space.index import MetricIndex
from stepdbscan.space.plane import Plane, Window
from stepdbscan.story.frames import Arrival, Camera, Moment
from stepdbscan.story.wording import Words

ALL_BALLS, ALL_WEDGES = 2000, 500
"""Up to these numbers, every core's ball or wedge is drawn. More are thinned."""
CLOSE_MARK = 15
"""The radius that marks may grow to as the camera closes in, in design pixels."""
CLOSE_CROWD = 250
"""With more points than this in sight, they grow less, or they would hide one another."""
SLACK = 0.12
"""The share of the plot's area, each way, that may stay empty before the axes are drawn in."""


@dataclass(frozen=True)
class Subject:
    """The points that a plot shows and how its axes are labelled, whatever is run on them."""

    points: Points
    plane: Plane
    words: Words
    ticks: bool
    scaled: bool
    is_close_up: bool = False

    def within(self, window: Window) -> "Subject":
        """A close-up of a part. It has no ticks or axis names, since an overview gives those."""
        plane = replace(self.plane, window=window)
        return replace(self, plane=plane, ticks=False, is_close_up=True)

    def axis_names(self) -> tuple[str, str]:
        if self.is_close_up:
            return "", ""
        plane, words = self.plane, self.words
        x, y, *_ = *plane.axes, "", ""
        if self.scaled:
            x, y = (name and words("scaled", axis=name) for name in (x, y))
        if unit := plane.time_unit:
            x = words("time_axis", axis=x, date=date_of(plane.bounds[0][0] / UNITS[unit]))
        if plane.kind == "line" and plane.lanes.any():
            y = words("lanes")
        if plane.kind == "components":
            x, y = words("component", number=1), words("component", number=2)
        if plane.kind == "embedding":
            return words("embedding"), ""
        if plane.kind in ("components", "columns"):
            x += " · " + words("projection", n=self.points.coords.shape[1])
        return x, y


def _width_in_use(area: Rect, plane: Plane) -> float:
    """About how much of a plot's width its points take. Only wide data fills a low strip."""
    across, down = np.ptp(plane.bounds, axis=0) * (1, plane.stretch)
    is_strip = area.width > 3.5 * area.height and down > 0
    return float(min(area.width, max(1.6, across / down if is_strip else 0) * area.height))


def _close_radius(kit: DrawingKit, viewport: Viewport) -> float:
    """The size of marks in a close-up, which only the points in sight decide."""
    room = viewport.rect.width * viewport.rect.height / max(len(viewport.seen(0)), 1)
    return float(np.clip(0.17 * room**0.5, 2 * kit.unit, 0.75 * CLOSE_MARK * kit.unit))


class Plot:
    """The panel that shows the points. Players also ask it where each point is."""

    def __init__(
        self,
        kit: DrawingKit,
        area: Rect,
        subject: Subject,
        content: PlotContent,
        margin: float | None = None,
        like: "Plot | None" = None,
    ) -> None:
        """The limits leave room for balls of radius `margin`. Names sit as they do in `like`."""
        self.kit, self.subject, self.content = kit, subject, content
        count, eps = len(subject.points.present), content.eps
        self.radius = mark_radius(count, _width_in_use(area, subject.plane) * area.height)
        if subject.plane.kind == "line":
            # A crowd on a line has only its height to spread over.
            self.radius *= 1 - 0.3 * float(np.abs(subject.plane.lanes).max())
        pad = 2 * self.radius + kit.px(26 if count <= MOST_NAMED else 8)
        # Padding depends on the number of points, and a fixed window must not move as that changes.
        pad = 0 if subject.plane.window else pad
        fitted = partial(
            Viewport, subject.plane, room_for=margin or eps, pad=pad, strip=kit.px(STRIP)
        )
        self._room = area
        self.axes = self._axes_in(area, fitted)
        if subject.ticks and subject.plane.kind != "line" and subject.plane.metric:
            # Ticks far beyond the data would only mislead. A centred view needs all the room.
            spare = (
                fitted(self.axes.rect, None).spare - SLACK * np.array([area.width, area.height])
            ).clip(0)
            x, y = (
                np.minimum(spare // 2, (0.3 * area.width, 0.25 * area.height)).astype(int).tolist()
            )
            area = Rect(area.left + x, area.top + y, area.right - x, area.bottom - y)
            self.axes = self._axes_in(area, fitted)
        self.area = area
        self.viewport = fitted(self.axes.rect, content.ball_unit)
        if subject.is_close_up:
            self.radius = _close_radius(kit, self.viewport)
        self.names = (
            Names(kit, self.viewport, content.space, self.radius, content.balls if eps else None)
            if count <= MOST_NAMED
            else None
        )
        if like and np.allclose(
            like.viewport.places - like.viewport.rect[:2],
            self.viewport.places - self.axes.rect[:2],
            atol=2,
        ):
            self.names = like.names
        self._home = View(self, self.viewport, gliding=False)
        self._view = lru_cache(1)(
            lambda camera: View(self, self.viewport.through(camera), camera.gliding)
        )
        self._centred = CentredViews(
            PlotParts(kit, area, self.viewport, content, subject.words, self.names, self._placed)
        )
        self._snapshot = lru_cache(RECENT)(content.snapshot)
        self._change = lru_cache(RECENT)(
            lambda a, b, final: Difference.between(
                self._snapshot(a, False), self._snapshot(b, final)
            )
        )
        self._blend = lru_cache(1)(self._blended)
        self._items = lru_cache(1)(self._make_items)

    def _axes_in(self, area: Rect, fitted: "partial[Viewport]") -> Axes:
        plane = self.subject.plane
        ticks = self.subject.ticks and plane.kind in ("flat", "line", "columns")
        names, sides = self.subject.axis_names(), (ticks, ticks and plane.kind != "line")
        return Axes(
            self.kit,
            area,
            lambda rect: fitted(rect, None).limits,
            names,
            sides,
            plane.period,
            plane.is_on_grid,
            UNITS.get(plane.time_unit),
            self._room,
        )

    def __call__(self, moment: Moment) -> list[Item]:
        return self._items(moment)

    def view(self, camera: Camera | None) -> "View":
        """The plane as a camera sees it."""
        return self._view(camera) if camera else self._home

    def _placed(self, camera: Camera | None) -> tuple[Floats, float]:
        view = self.view(camera)
        return view.viewport.places, view.radius

    def viewport_of(self, moment: Moment) -> Viewport:
        """Where a moment's points and ball are drawn."""
        if moment.camera and moment.camera.is_centred:
            return self._centred.under(moment.camera).viewport
        return self.view(moment.camera).viewport

    def glass(self, moment: Moment) -> Glass | None:
        """The loupe, if the moment has one, or else the points that have left their places."""
        if moment.camera and moment.camera.is_centred:
            return self._centred.under(moment.camera).glass()
        loupe = None if moment.camera else self._home.loupe
        return loupe.glass(moment) if loupe else None

    def _blended(
        self, view: "View", k: int, final: bool, arrivals: tuple[Arrival, ...]
    ) -> tuple[Snapshot, list[tuple[Ints, float]]]:
        """The snapshot with its arrivals part of the way in, and each arrival's points."""
        ends = [*(each.since for each in arrivals[1:]), k]
        changes = [
            (self._change(each.since, end, final and end == k), each.progress)
            for each, end in zip(arrivals, ends, strict=False)
        ]
        snapshot = self._snapshot(k, final)
        snapshot = (
            blended(snapshot, changes, view.ball_steps(len(changes)), view.mark_steps(len(changes)))
            if changes
            else snapshot
        )
        owners = np.where(view.has_ball, snapshot.owners, np.int8(NOBODY))
        return replace(snapshot, owners=owners), [
            (change.points, share) for change, share in changes
        ]

    def _make_items(self, moment: Moment) -> list[Item]:
        if moment.camera and moment.camera.is_centred:
            blend = self._blend(self._home, moment.k, moment.final, moment.arrivals)
            return self._centred.under(moment.camera).items(moment, *blend)
        view = self.view(moment.camera)
        snapshot, arriving = self._blend(view, moment.k, moment.final, moment.arrivals)
        context = OverlayContext(
            self.kit, view.viewport, view.radius, snapshot, moment, arriving, self.content.style_of
        )
        # A point that is not there at this moment has no name either, unless it is ringed.
        labels = {r: it for r, it in view.labels.items() if snapshot.marks[r] or r in moment.marked}
        # Where a name meets an overlay's text or plate, neither could be read. The name gives way.
        overlay = list(self.content.overlay(context))
        if texts := [item.rect for item in overlay if _is_read(item, self.kit)]:
            labels = {row: it for row, it in labels.items() if not it.rect.meets(texts)}
        fixed = [*view.furniture, *view.strips]
        focus = Focus(context, self.content, self.subject.words, labels, fixed)
        return [
            view.cloud(snapshot),
            *view.strips,
            *overlay,
            *focus.items(view.piles.items(context)),
            *view.axes,
            *labels.values(),
            *view.furniture,
            *(view.loupe.items(context) if view.loupe else ()),
        ]

    @cached_property
    def distinct_balls(self) -> Bools:
        """Which points' balls to draw. Among many, cores within eps / 25 count as one."""
        space, cores = self.content.balls, self.content.ball_holders()
        if not space:
            return np.zeros(len(self.subject.points), dtype=np.bool_)
        if len(cores) > ALL_WEDGES and self.viewport.has_wedges:
            cores = outer_wedges(self.subject.plane.xy, cores, space.eps)
        elif len(cores) > ALL_BALLS and isinstance(index := space.index, MetricIndex):
            cells = np.floor(index.coords[space.slots[cores]] / (index.radius(space.reach) / 25))
            order = np.lexsort(cells.T)
            cores = cores[order[np.append(True, np.diff(cells[order], axis=0).any(axis=1))]]
        distinct = np.zeros(len(space), dtype=np.bool_)
        distinct[cores] = True
        return distinct


def _is_read(item: Item, kit: DrawingKit) -> bool:
    """Whether it is text, or the blank plate that a counter stands on."""
    return isinstance(item, Label) or (isinstance(item, Shape) and item.ink == Ink(kit.theme.paper))


def _apart(labels: dict[int, Item]) -> dict[int, Item]:
    """Names are placed for the whole picture. From farther off, those that would overlap go."""
    return {
        row: label
        for row, label in labels.items()
        if not label.rect.meets([each.rect for each in labels.values() if each is not label])
    }


def _balls_in_sight(viewport: Viewport) -> Bools:
    """Which points' balls may reach into a plot that shows only a part of the plane."""
    if viewport.has_wedges:
        return wedges_in_sight(viewport)
    if (
        viewport.turn
        and np.ptp(viewport.plane.bounds, axis=0)[0] > (viewport.plane.period or 0) / 2
    ):
        # On a map of the world, a ball may come in from the far edge.
        return np.ones(len(viewport.places), dtype=np.bool_)
    # On a map a ball is widest in the row that is nearest to a pole.
    rows = viewport.rect.top, viewport.rect.bottom
    reach = max(float(np.abs(viewport.ball_in_row(row)).max()) for row in rows)
    return np.bincount(viewport.seen(1.1 * reach + 2), minlength=len(viewport.places)) > 0


class View:
    """The parts of a plot that depend only on the camera, kept for as long as it stands still."""

    def __init__(self, plot: Plot, viewport: Viewport, gliding: bool) -> None:
        kit, points, at_home = plot.kit, plot.subject.points, viewport is plot.viewport
        self.viewport, self._theme = viewport, kit.theme
        seen = viewport.seen(0)
        largest = CLOSE_MARK * kit.unit * min(1, CLOSE_CROWD / max(len(seen), 1)) ** 0.5
        self.radius = max(plot.radius, min(plot.radius * viewport.zoom**0.6, largest))
        # Crosses that have grown cover as much as more of the small ones would.
        noise = round(plot.content.noise_among(seen) * self.radius / plot.radius)
        self._glyphs = Glyphs(self.radius, kit.theme, kit.unit, len(seen), noise)
        self._painter = None if gliding else CloudPainter(viewport, self._glyphs, kit.theme)
        self.labels = plot.names.labels(viewport, self.radius) if plot.names else {}
        key = "eps_bar" if plot.content.radius_is_eps else "radius_bar"
        bar = plot.subject.words(key, radius=plot.content.eps)
        self.furniture = list(
            (scale_bar(kit, viewport, bar, self.radius) if plot.content.eps else ())
            if at_home
            else inset(kit, plot.viewport, viewport, points.present)
        )
        if viewport.turn and not gliding:
            self.furniture += map_scale(
                kit, viewport, plot.subject.words, self.radius, self.furniture
            )
        self.strips = list(far_points(kit, viewport, plot.subject.words, self.radius))
        self.labels = {
            row: label
            for row, label in self.labels.items()
            if at_home or not label.rect.meets([each.rect for each in self.furniture])
        }
        if viewport.zoom < 1:
            self.labels = _apart(self.labels)
        self.axes = plot.axes.items(viewport.limits, viewport.to_scale)
        self.piles = Piles(kit, viewport, self.radius, self.labels)
        if not gliding and self.piles.need_key:
            text = plot.subject.words("piles_key")
            self.furniture += plot.axes.note(text) or self.piles.key(text, self.furniture)
        self.loupe = (
            Loupe(kit, viewport, self.furniture)
            if at_home and plot.content.eps and has_room(kit, viewport) and not self.labels
            else None
        )
        self._thickness = viewport.ball_thickness(int(points.present[0]))
        self.has_ball = plot.distinct_balls & (self._thickness > self.radius)
        self.has_ball[viewport.pinned] = False
        if viewport.metric and (not at_home or plot.subject.is_close_up):
            self.has_ball &= _balls_in_sight(viewport)

    def ball_steps(self, batches: int) -> int:
        """How many sizes a growing ball passes through. Wedges are slow, so a crowd gets one."""
        if self.viewport.has_wedges and batches > 1:
            return 1
        return int(np.clip(self._thickness / 2.5, 2, FULL))

    def mark_steps(self, batches: int) -> int:
        """How many steps a changing mark takes. Small marks in a crowd need fewer."""
        return MORPH_STAGES if batches == 1 else int(np.clip(self.radius, 2, MORPH_STAGES))

    def cloud(self, snapshot: Snapshot) -> Item:
        if self._painter:
            return Cloud(self._painter, snapshot)
        return MovingCloud(self.viewport, self._glyphs, self._theme, snapshot)
