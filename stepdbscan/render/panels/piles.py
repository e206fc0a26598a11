"""Spots on which several points lie. Each shows how many it holds, so that a count can be checked.

Where there is room, a pile is a disc with its number inside, painted as its topmost mark is. Where
there is not, that mark is drawn larger, and gets a number beside it only while it is in the ball.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect
from stepdbscan.render.house_style import contrast
from stepdbscan.render.items import CENTRE, DrawingKit, Item, Marks
from stepdbscan.render.overlay import OverlayContext
from stepdbscan.render.panels.scale_bar import free_corner
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.theme import Colour, mix
from stepdbscan.render.viewport import Viewport

MOST_PILES = 400
"""With more piles than this in sight, they look like single points until the camera is nearer."""
NOTABLE, HIDDEN_SHARE = 5, 0.1
"""A smaller pile than NOTABLE is shown only in the ball, unless piles hide this share of all the
points in sight."""
DISC = 23
"""The radius of a disc that holds two digits, in design pixels."""
CLUSTERED = marks.SOLID, marks.SMALL, marks.HOLLOW


def _hues_repeat(codes: Ints) -> bool:
    """Whether only shape tells some clusters apart. A shape on a rim can pass for another point."""
    found = marks.settled(np.unique(codes))
    styles = np.unique(found[np.isin(marks.kind_of(found), CLUSTERED)] >> 3 & 63)
    return len(np.unique(marks.HUE_OF_STYLE[styles])) < len(styles)


class Pile(NamedTuple):
    rows: Ints
    place: Floats
    room: float
    """The pixels to the nearest other mark."""
    is_notable: bool


class Piles:
    """The piles that one camera position sees."""

    def __init__(
        self,
        kit: DrawingKit,
        viewport: Viewport,
        radius: float,
        named: Collection[int],
        among: Ints | None = None,
    ) -> None:
        """A pile whose points are all `named` needs no number. `among` limits the rows."""
        self._among = among
        self._kit, self._viewport, self._radius, self._named = kit, viewport, radius, set(named)
        self._piles = lru_cache(1)(self._find)
        self._glyphs = lru_cache(None)(lambda size: marks.Glyphs(size, kit.theme, kit.unit))

    @cached_property
    def _seen(self) -> Ints:
        rows = self._viewport.seen(0) if self._among is None else self._among
        return np.setdiff1d(rows, self._viewport.pinned, assume_unique=True)

    def _find(self, shown: bytes) -> list[Pile]:
        spots, places = self._viewport.plane.spots, self._viewport.places
        assert spots is not None
        rows = self._seen[np.frombuffer(shown, dtype=np.bool_)]
        piled, alone = rows[spots[rows] >= 0], rows[spots[rows] < 0]
        piled = piled[np.argsort(spots[piled], kind="stable")]
        _, starts = np.unique(spots[piled], return_index=True)
        if not 0 < len(starts) <= MOST_PILES:
            return []
        least = 2 if len(piled) - len(starts) > HIDDEN_SHARE * len(rows) else NOTABLE
        middles = places[piled[starts]]
        tree = KDTree(np.vstack([middles, places[alone]]), balanced_tree=False)
        rooms = np.ravel(tree.query(middles, [2])[0]).tolist()
        return [
            Pile(own, place, room, len(own) >= least)
            for own, place, room in zip(np.split(piled, starts[1:]), middles, rooms, strict=True)
            if len(own) > 1 and not (self._named and self._named.issuperset(own.tolist()))
        ]

    @property
    def need_key(self) -> bool:
        """Whether there are discs, whose numbers must be explained."""
        if self._viewport.plane.spots is None or self._named:
            return False
        piles = self._piles(bytes([True]) * len(self._seen))
        return any(pile.is_notable and self._box(pile) for pile in piles)

    def key(self, text: str, taken: Sequence[Item]) -> list[Item]:
        """The line that explains them, in a corner that no disc and no ball reaches."""
        kit, font, ball = self._kit, self._kit.font(), self._viewport.rigid_ball
        clearance = max(kit.px(DISC + 8), 0 if ball is None else float(ball.max()))
        at = free_corner(kit, self._viewport, kit.fonts.width(text, font), clearance, taken)
        return [kit.text(at[0], at[1] + kit.px(10), text, font, kit.theme.muted)] if at else []

    def items(self, context: OverlayContext) -> Iterator[Item]:
        spots, moment, codes = self._viewport.plane.spots, context.moment, context.snapshot.marks
        if spots is None:
            return
        ball = moment.ball
        ringed = {
            spots[point]: point for point in (*moment.marked, *([ball.point] if ball else ()))
        }
        counted = set(spots[[ball.point, *ball.spokes]]) if ball and not moment.hurried else set()
        # A film may show only some of the rows at a time, and a pile holds only those.
        piles = self._piles((codes[self._seen] != 0).tobytes())
        shaped = any(pile.is_notable for pile in piles) and _hues_repeat(codes)
        for pile in piles:
            spot = spots[pile.rows[0]]
            if not (pile.is_notable or spot in counted):
                continue
            own = marks.settled(codes[ringed[spot], None] if spot in ringed else codes[pile.rows])
            if (box := self._box(pile)) and not self._named:
                yield from self._disc(pile, box, int(own.max()), spot in ringed, shaped)
            else:
                yield from self._swollen(pile, int(own.max()), spot in counted or bool(self._named))

    def _box(self, pile: Pile) -> Rect | None:
        """Where the pile's disc lies, or None if there is no room. A long number widens it."""
        kit, (x, y) = self._kit, pile.place.tolist()
        down = DISC * kit.unit
        across = max(down, kit.fonts.width(str(len(pile.rows)), kit.font()) / 2 + 3 * kit.unit)
        box = Rect.around(x - across, y - down, x + across, y + down)
        fits = pile.room > 0.95 * (across + down) and box.cut(self._viewport.rect) == box
        return box if fits else None

    def _disc(
        self, pile: Pile, box: Rect, code: int, is_ringed: bool, shaped: bool
    ) -> Iterator[Item]:
        kit, font, (x, y) = self._kit, self._kit.font(), pile.place.tolist()
        if is_ringed:
            ring = Rect.around(*box, kit.px(6))
            yield kit.box(ring, Ink(None, kit.theme.ink, 4 * kit.unit), ring.height)
        ink, digits = self._paints(code)
        yield kit.box(Rect.around(*box, -ink.width / 2), ink, box.height)
        yield kit.text(x, y + 0.36 * font.size, str(len(pile.rows)), font, digits, align=CENTRE)
        # No disc can look like a cross or a square, so such a mark itself sits on the rim.
        kind, shape = code >> 9, marks.shape(code >> 3 & 63)
        corner = np.array([[box.right - kit.px(4), box.top + kit.px(4)]], dtype=np.float64)
        if kind in (marks.PALE_CROSS, marks.CROSS, marks.WEDGED):
            yield Marks(self._glyphs(9 * kit.unit).of(code), corner)
        elif shaped and kind in CLUSTERED and shape is not marks.CIRCLE:
            edge = marks.scaled(shape, 13.5 * kit.unit), Ink(kit.theme.paper)
            glyph = edge, *self._glyphs(10 * kit.unit).of(code)
            yield Marks(glyph, corner + np.array([3, -3]) * kit.unit)

    def _paints(self, code: int) -> tuple[Ink, Colour]:
        """The disc's ink and its number's colour."""
        theme, unit, kind = self._kit.theme, self._kit.unit, code >> 9
        hue, grey = marks.hue(code >> 3 & 63, theme), mix(theme.paper, theme.faint, 0.4)
        if kind in (marks.SOLID, marks.SMALL, marks.RINGED_SOLID):
            digits = max(theme.ink, theme.paper, key=lambda each: contrast(each, hue))
            return Ink(hue, theme.ink, 1.5 * unit), digits
        if kind in (marks.HOLLOW, marks.WEDGED, marks.RINGED_DOT):
            return Ink(grey if kind == marks.RINGED_DOT else theme.paper, hue, 4 * unit), theme.ink
        return Ink(grey) if kind == marks.DOT else Ink(theme.paper, theme.faint, unit), theme.ink

    def _swollen(self, pile: Pile, code: int, is_numbered: bool) -> Iterator[Item]:
        kit, plot, count = self._kit, self._viewport.rect, len(pile.rows)
        wanted = self._radius * (1 + 0.22 * np.log2(count))
        radius = max(round(min(wanted, 0.4 * pile.room)), self._radius)
        if radius > self._radius and code:
            yield Marks(self._glyphs(radius).of(code), pile.place[None], plot)
        if is_numbered:
            x, y = (pile.place + radius * np.array([1.3, -1])).tolist()
            label = kit.text(x, y, f"×{count}", kit.font(), kit.theme.ink)
            if label.rect.cut(plot) == label.rect and pile.room > 0.6 * label.rect.width:
                yield label
