"""The picture of a user's generator, with its own source in place of the pseudocode."""

from collections.abc import Sequence
from functools import cached_property

from stepdbscan.data.arrays import Ints
from stepdbscan.families.dbscan.films.picture import DbscanIllustrator
from stepdbscan.families.dbscan.own.family import Own
from stepdbscan.families.dbscan.own.source_panel import Row, SourceCode, listing
from stepdbscan.families.dbscan.own.sources import Source
from stepdbscan.render.illustrator import Illustrator
from stepdbscan.render.panels.side import SidePanel


class OwnIllustrator(DbscanIllustrator):
    """Draws a user's generator. It may be wrong, so nothing is taken from the true solution."""

    algorithm: Own

    @cached_property
    def styles(self) -> Ints:
        """The plain styles, which follow whatever labels the generator gives."""
        return Illustrator(self.history, self.words).styles

    def ball_holders(self) -> Ints:
        """The generator may call any point a core, if only for a while."""
        return self.history.points.present

    def side_panels(self) -> Sequence[SidePanel]:
        yields = set(map(int, self.algorithm.source_lines()))
        shown = listing(Source(self.algorithm.file).lines, yields)
        rows = [Row(frozenset(map(str, span)), text) for _, span, text in shown]
        source = SidePanel(lambda kit, rect, _: SourceCode(kit, rect, rows), 490, 860, "code")
        return source, *super().side_panels()[1:]
