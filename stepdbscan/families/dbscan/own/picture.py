"""The picture of a user's generator, with its own source in place of the pseudocode."""

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.families.dbscan.films.picture import DbscanIllustrator
from stepdbscan.families.dbscan.own.family import Own
from stepdbscan.families.dbscan.own.source_panel import SourceCode
from stepdbscan.render.illustrator import Illustrator, SidePanel
from stepdbscan.render.layout import Room


class OwnIllustrator(DbscanIllustrator):
    def label_count(self) -> int:
        return Illustrator.label_count(self)

    def own_styles(self) -> Ints:
        return np.arange(self.label_count())

    def ball_holders(self) -> Ints:
        return self.space.points.present

    def side_panels(self) -> list[SidePanel]:
        assert isinstance(self.form, Own)
        file, lines = self.form.file, set(self.form.source_lines())
        source: SidePanel = Room(490, 860), lambda kit, rect, _: SourceCode(kit, rect, file, lines)
        return [source, *super().side_panels()[1:]]
