"""A run's points as they begin or as they end, for a picture in which nothing happens."""

import numpy as np

from stepdbscan.engine.state import State
from stepdbscan.film.runs import DrawnRun
from stepdbscan.render import marks
from stepdbscan.render.plot_content import StagedContent
from stepdbscan.render.snapshot import Snapshot


def still_content(run: DrawnRun, finished: bool) -> StagedContent:
    """The same marks at every stage. Unless `finished` is set, the algorithm is never run."""
    space, balls, holders = run.setup.space, None, None
    if finished:
        illustrator, end = run.illustrator(), len(run.setup.history.events)
        state, snapshot = illustrator.state(end), illustrator.snapshot(end, True)
        if not run.setup.algorithm.radius_varies:
            balls, holders = run.setup.algorithm.balls, illustrator.ball_holders()
    else:
        state = State.initial(space.points)
        snapshot = Snapshot.of_roles(state.codes, np.full(len(space), marks.NEUTRAL))
    return StagedContent(space, lambda _: state, lambda _: snapshot, balls=balls, holders=holders)
