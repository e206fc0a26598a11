"""The cloud: a plot's points, territories and links, repainted a tile at a time.

A plot may hold 100,000 points, of which a frame changes a few. So `CloudPainter` keeps the pixels
of the last snapshot that it painted. Given the next, it finds the marks, links and balls that
differ, and the small square tiles that those touch. On a scratch canvas it lays down the
territories' tint for these tiles, and draws every link and mark that reaches into them. Then it
copies just these tiles back.

A damaged tile is painted from the snapshot alone, never over what was there. So a frame's cost
follows what changed, and playing and seeking give the same pixels. While the camera moves no pixel
can be kept, and `moving_cloud` is used instead.
"""

from collections.abc import Hashable, Iterable
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.render.damage import TILE, Damage, tile_boxes
from stepdbscan.render.geometry import Rect, segments
from stepdbscan.render.items import Item
from stepdbscan.render.marks import Glyphs
from stepdbscan.render.raster_target import Ink, RasterTarget
from stepdbscan.render.snapshot import Snapshot
from stepdbscan.render.territory import FULL, Territory, as_tiles
from stepdbscan.render.theme import Theme, mix
from stepdbscan.render.viewport import Viewport

if TYPE_CHECKING:
    from stepdbscan.render.vector_target import VectorTarget

MOST_VECTOR_POINTS = 20_000
"""Past this, a vector file holds the cloud as an image: viewers crawl through so many marks."""


class Drawing:
    """Draws the grid, links and marks, on pixels or in a Figure. Both kinds of cloud use it."""

    def __init__(self, viewport: Viewport, glyphs: Glyphs, theme: Theme) -> None:
        self._viewport, self._glyphs, self._theme = viewport, glyphs, theme
        self.link_width, self._grid = max(0.19 * glyphs.radius, 0.7), viewport.grid()

    def draw(
        self,
        target: "RasterTarget | VectorTarget",
        snapshot: Snapshot,
        origin: Ints,
        clip: Rect | None,
        links: Ints,
        points: Ints,
    ) -> None:
        """Draw these links and points, less `origin`. Marks that look alike go in one call."""
        if len(self._grid):
            target.path(segments(self._grid - origin), Ink(None, self._theme.faint, 1, 0.3), clip)
        for hue in sorted(set(links[:, 2].tolist()) - {-1}):
            colour = mix(self._theme.paper, (*self._theme.hues, self._theme.muted)[hue], 0.6)
            own = links[(links[:, 2] == hue) & (links[:, 3] > 0)]
            lines = self._viewport.lines(own[:, :2]) - origin
            lines[:, 1] += (own[:, 3:] / FULL - 1) * (lines[:, 1] - lines[:, 0])
            if len(lines):
                target.path(segments(lines), Ink(None, colour, self.link_width), clip)
        points = points[np.argsort(snapshot.marks[points], kind="stable")]
        codes, places = snapshot.marks[points], self._viewport.places[points] - origin
        starts = np.flatnonzero(np.diff(codes, prepend=0)).tolist()
        for start, end in pairwise([*starts, len(codes)]):
            target.marks(self._glyphs.of(int(codes[start])), places[start:end], clip)


class CloudPainter:
    """Keeps the cloud's pixels for one camera position, and updates those that change."""

    def __init__(self, viewport: Viewport, glyphs: Glyphs, theme: Theme) -> None:
        self.viewport, self.rect = viewport, viewport.rect
        self._glyphs, self._theme = glyphs, theme
        self._size = self.rect.width, self.rect.height
        self._padded = -(-self.rect.width // TILE) * TILE, -(-self.rect.height // TILE) * TILE
        self._corner = np.array(self.rect[:2])
        self._places = viewport.places - self._corner
        self._territory = Territory(viewport, self._padded, theme)
        self._drawing = Drawing(viewport, glyphs, theme)
        self._painted: Snapshot | None = None

    @cached_property
    def _scratch(self) -> RasterTarget:
        return RasterTarget(self._padded)

    @cached_property
    def _packed(self) -> Ints:
        return np.empty(self._padded[::-1], dtype=np.uint32)

    @cached_property
    def _mark_boxes(self) -> Ints:
        boxes = self._boxes(self._places, self._places, self._glyphs.reach)
        return np.asfortranarray(boxes, dtype=np.int32)

    def _boxes(self, low: Floats, high: Floats, pad: float) -> Ints:
        return tile_boxes(
            np.concatenate([low - pad, high + pad + 1], axis=1).astype(np.intp), self._size
        )

    def _link_boxes(self, links: Ints) -> Ints:
        ends = self.viewport.lines(links[:, :2]) - self._corner
        a, b = ends[:, 0], ends[:, 1]
        return self._boxes(np.minimum(a, b), np.maximum(a, b), self._drawing.link_width)

    def refresh(self, snapshot: Snapshot) -> list[Rect]:
        """Bring the pixels up to the snapshot. Returns where in the frame they changed."""
        if snapshot is self._painted:
            return []
        boxes = self._changes(self._painted, snapshot)
        self._painted = snapshot
        if not len(boxes):
            return []
        damage = Damage(self._size, boxes)
        rows, columns = damage.tiles()
        if not len(rows):
            return []
        scratch = as_tiles(self._scratch.packed)
        scratch[rows, columns] = self._territory.ground(rows, columns)
        self._drawing.draw(
            self._scratch,
            snapshot,
            self._corner,
            None,
            snapshot.links[damage.touching(self._link_slots)]
            if len(snapshot.links)
            else snapshot.links,
            damage.touching(self._mark_boxes),
        )
        as_tiles(self._packed)[rows, columns] = scratch[rows, columns]
        return [rect.moved(*self.rect[:2]) for rect in damage.rects()]

    def _changes(self, old: Snapshot | None, new: Snapshot) -> Ints:
        """Update the territories and the links' boxes, and return the boxes of changed tiles."""
        tinted = tile_boxes(self._territory.update(new.owners, new.spread), self._size)
        if old is None:
            self._link_slots = self._link_boxes(new.links)
            return tile_boxes([Rect(0, 0, *self._size)], self._size)
        boxes = [tinted, self._mark_boxes[np.flatnonzero(old.marks != new.marks)]]
        relinked = np.flatnonzero(old.links != new.links) // 4
        if len(relinked):
            boxes.append(self._link_slots[relinked[old.links[relinked, 2] >= 0]])
            self._link_slots[relinked] = self._link_boxes(new.links[relinked])
            boxes.append(self._link_slots[relinked[new.links[relinked, 2] >= 0]])
        return np.concatenate(boxes)

    def copy_to(self, target: RasterTarget, area: Rect) -> None:
        """Copy the part of the cloud that lies in `area` to the same place in `target`."""
        part = area.cut(self.rect)
        if not part.empty:
            target.packed[part.area] = self._packed[
                part.moved(-self.rect.left, -self.rect.top).area
            ]

    def add_to(self, target: "VectorTarget", snapshot: Snapshot) -> None:
        self.refresh(snapshot)
        seen = self.viewport.seen(self._glyphs.reach)
        if len(seen) > MOST_VECTOR_POINTS:
            width, height = self._size
            target.image(self._packed[:height, :width], self.rect)
        else:
            for colour, outline in self._territory.outlines():
                target.path(outline, Ink(colour, alpha=self._theme.tint), self.rect)
            self._drawing.draw(target, snapshot, 0 * self._corner, self.rect, snapshot.links, seen)
        target.axes(self.rect, self.viewport.limits)


class Cloud(Item):
    """A snapshot as an item for the canvas. It is opaque, so a plot lists it first."""

    def __init__(self, painter: CloudPainter, snapshot: Snapshot) -> None:
        self._painter, self._snapshot, self.rect = painter, snapshot, painter.rect

    def prepare(self) -> list[Rect]:
        return self._painter.refresh(self._snapshot)

    def parts(self) -> Iterable[tuple[Rect, Hashable]]:
        return [(self.rect, self._painter)]

    def paint(self, target: RasterTarget, needed: list[Rect]) -> None:
        for area in needed:
            self._painter.copy_to(target, area)

    def add_to(self, target: "VectorTarget") -> None:
        self._painter.add_to(target, self._snapshot)
