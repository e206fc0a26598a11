"""A family that the package knows nothing of: each point joins the first leader within reach."""

from dataclasses import dataclass, field

import stepdbscan as sd
from stepdbscan.extend import (
    PSEUDOCODE,
    Family,
    Illustrator,
    Narrator,
    SidePanel,
    State,
    number_option,
)


@dataclass(frozen=True)
class LeaderChosen(sd.Event):
    point: int
    line: str


@dataclass(eq=False)
class LeaderState(State):
    leaders: list[int] = field(default_factory=list)

    def apply(self, event):
        if isinstance(event, LeaderChosen):
            self.leaders.append(event.point)
        else:
            super().apply(event)


class LeaderNarrator(Narrator):
    ranking = sd.PointVisited, sd.PointAssigned, LeaderChosen

    def opening(self):
        return self.words("leader_opening")

    def sentence(self, event):
        key = "leader_leads" if isinstance(event, LeaderChosen) else "leader_follows"
        return self.words(key, point=self.name(event.point))


class LeaderIllustrator(Illustrator):
    def overlay(self, context):
        leaders = self.state(context.moment.k).leaders
        yield from context.rings(self.algorithm.points.coords[leaders])

    def side_panels(self):
        return [PSEUDOCODE, SidePanel(tally, height=60)]


def tally(kit, rect, run):
    def items(moment):
        text = f"leaders: {len(run.state(moment.k).leaders)}"
        return [kit.text(rect.left, rect.bottom, text, kit.font(), kit.theme.ink)]

    return items


class Leader(Family):
    name, title = "leader", "Follow the leader"
    pseudocode = {
        "scan": "for each point p:",
        "join": "  join a leader in reach",
        "lead": "  or lead",
    }
    options = {"reach": number_option(2.0, "how far it is heard")}
    wording = {
        "leader_opening": "Each point follows the first leader in reach.",
        "leader_leads": "{point} has no leader in reach, so it leads.",
        "leader_follows": "{point} follows.",
    }
    narrator, illustrator = LeaderNarrator, LeaderIllustrator

    def start(self):
        return LeaderState.initial(self.points)

    def events(self):
        space, leaders = self.space.at(self.settings["reach"]), []
        for p in self.order.tolist():
            yield sd.PointVisited(p, "scan")
            near = [i for i, leader in enumerate(leaders) if leader in space.neighbours(p)]
            if not near:
                leaders.append(p)
                yield LeaderChosen(p, "lead")
            yield sd.PointAssigned(p, near[0] if near else len(leaders) - 1, "join")
