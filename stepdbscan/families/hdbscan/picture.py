"""How HDBSCAN looks: its points, and the condensed tree beside them."""

from stepdbscan.families.hdbscan.scatter import BranchScatter
from stepdbscan.families.hdbscan.tree_panel import CondensedPanel
from stepdbscan.render.panels.side import MainChart, SidePanel


class HdbscanIllustrator(BranchScatter):
    """The tree takes its colours, and the branch that is lit, from the scatter."""

    def side_panels(self) -> list[SidePanel]:
        return [MainChart(CondensedPanel, place="beside", since=self.algorithm.cut_begins)]
