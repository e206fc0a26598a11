"""A close-up of the points that prove a labelling wrong."""

import numpy as np

from stepdbscan.analysis.digits import weight_text
from stepdbscan.data.labels import Labelling
from stepdbscan.engine.state import BORDER, CORE, NOISE
from stepdbscan.families.dbscan.facts.solution import Solution
from stepdbscan.families.dbscan.films.scripted_marks import ScriptedMarks
from stepdbscan.families.dbscan.reports.witness import Witness
from stepdbscan.film.film import Chapter, Film
from stepdbscan.film.runs import GAP, DrawnRun
from stepdbscan.film.setup import Setup
from stepdbscan.render import marks
from stepdbscan.render.arrangements import beside_plot
from stepdbscan.render.canvas import Picture
from stepdbscan.render.items import DrawingKit
from stepdbscan.render.panels.notes import Note, Notes
from stepdbscan.space.neighbours import Neighbourhoods
from stepdbscan.story.balls import ball_of
from stepdbscan.story.camera import CameraPlanner
from stepdbscan.story.frames import Ball, Frame, Moment
from stepdbscan.story.story import OneFrame


def witness_moment(
    k: int, witness: Witness, space: Neighbourhoods, planner: CameraPlanner
) -> Moment:
    """The witness's points close up and ringed, with the ball of the first."""
    points = list(witness.points)
    ball = ball_of(space, points[0]) if len(points) == 1 else Ball(points[0], witness.points[1:])
    return planner.framed(Moment(k, ball, marked=witness.points, final=True))


def close_up(
    setup: Setup, solution: Solution, labelling: Labelling, witness: Witness, caption: str
) -> Film:
    """One frame about a witness. Marks have the given labels' colours, and true cores are solid."""
    run, space, words = DrawnRun(setup), solution.space, setup.words
    theirs, core, rows = labelling.labels, solution.structure.core, space.points.present
    roles = np.where(theirs < 0, NOISE, np.where(core, CORE, BORDER))
    script = ScriptedMarks(space)
    k = script.change(rows, roles[rows], theirs[rows] % marks.STYLES)
    moment = witness_moment(k, witness, space, run.planner)

    def note(kit: DrawingKit, point: int) -> Note:
        code = marks.code(marks.KIND_OF_ROLE[roles[point]], theirs[point] % marks.STYLES)
        facts = {"n": space.counts[point].item(), "label": labelling.name(theirs[point])}
        given = words("check_noise" if theirs[point] < 0 else "check_given", **facts)
        key = "check_core" if core[point] else "check_no_core"
        weight = weight_text(space.counts[point].item(), solution.min_samples)
        text = words(key, **facts, weight=weight, given=given)
        glyph = marks.Glyphs(kit.px(15), kit.theme, kit.unit).of(int(code))
        return Note("", 0, words.point(space.points, point), text, glyph)

    def picture(kit: DrawingKit) -> Picture:
        notes = [note(kit, point) for point in witness.points]
        heading = run.title, GAP.join(run.parameters().values())
        return beside_plot(
            kit, heading, run.subject, script.content(), lambda _, r, __: [Notes(kit, r, notes)]
        )

    story = OneFrame(Frame((moment,), caption))
    return run.film_of(Chapter(run.title, story, picture))
