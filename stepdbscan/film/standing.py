"""A run's points as they begin or as they end, for a picture in which nothing happens."""

from stepdbscan.data.arrays import Ints
from stepdbscan.engine.state import State
from stepdbscan.film.runs import DrawnRun
from stepdbscan.render import marks
from stepdbscan.render.illustrator import PlotContent
from stepdbscan.render.snapshot import Snapshot, codes_of


class Standing(PlotContent):
    def __init__(self, run: DrawnRun, finished: bool) -> None:
        algorithm = run.setup.algorithm if finished else None
        balls = algorithm.balls if algorithm and not algorithm.radius_varies else None
        super().__init__(run.setup.space, balls)
        self._run, self._state = None, State.initial(self.space.points)
        kinds = marks.KIND_OF_ROLE[self._state.codes]
        self._snapshot = Snapshot.of(codes_of(kinds, kinds * 0 + marks.NEUTRAL))
        if finished:
            self._run, end = run.illustrator(), len(run.setup.history.events)
            self._state, self._snapshot = self._run.state(end), self._run.snapshot(end, True)

    def ball_holders(self) -> Ints:
        return self._run.ball_holders() if self._run else super().ball_holders()

    def state(self, k: int) -> State:
        return self._state

    def snapshot(self, k: int, final: bool) -> Snapshot:
        return self._snapshot
