"""How k-means is staged."""

from collections.abc import Mapping

from stepdbscan.data.arrays import Bools
from stepdbscan.families.kmeans import events as ev
from stepdbscan.families.kmeans.narration import MeansNarrator
from stepdbscan.story.director import StepDirector
from stepdbscan.story.motion import QUICK, SLOW, USUAL
from stepdbscan.story.shot_builder import ShotBuilder
from stepdbscan.story.steps import after, first_of_each_run

FEW_CENTRES = 8
"""Up to this many centres are placed one by one."""


class MeansDirector(StepDirector[MeansNarrator]):
    """Steps by half a round, and hurries through the later rounds."""

    ideas = {
        ev.CentrePlaced: 1,
        ev.PointAssigned: 2,
        ev.CentreMoved: 2,
        ev.ClusterClosed: 1,
    }
    unit = "wave"

    def __init__(self, narrator: MeansNarrator) -> None:
        """After the first rounds little moves, so the rest get a few seconds in all."""
        super().__init__(narrator)
        self.slowest_step = min(0.3, 4 / self.index.tally(0, self.index.total)[ev.RoundStarted])

    def starts(self, unit: str) -> Bools:
        rounds, assigned = self.index.is_a(ev.RoundStarted), self.index.is_a(ev.PointAssigned)
        if unit == "cluster":
            return rounds
        halves = rounds | first_of_each_run(self.index.is_a(ev.CentreMoved))
        return halves | (assigned & after(assigned)) if unit == "point" else halves

    def landmarks(self) -> Mapping[str, Bools]:
        return {"clusters": self.index.is_a(ev.RoundStarted)}

    def act(self, builder: ShotBuilder, start: int, stop: int, first: bool) -> None:
        """Many points take a while, in a front; centres move together."""
        tally, lines = self.index.tally(start, stop), self.index.lines_between(start, stop)
        builder.say(self.narrator.say_step(start, stop))
        builder.play(QUICK, lines=lines)
        if tally[ev.PointAssigned] > 3 and builder.clock.moving:
            seconds = min(0.8 + tally[ev.PointAssigned] / 25, 3.5)
            builder.flow(seconds, lambda share: start + round(share * (stop - start)), lines=lines)
        elif tally[ev.CentrePlaced] and stop - start <= FEW_CENTRES:
            for at in range(start, stop):
                builder.play(USUAL, k=at + 1)
        else:
            builder.play(2 * SLOW, k=stop)
