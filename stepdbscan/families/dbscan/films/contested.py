"""The still of `borders`: the contested points ringed or, if they are specks, shown close up."""

from stepdbscan.analysis.digits import percent
from stepdbscan.families.dbscan.facts.solution import Solution
from stepdbscan.families.dbscan.reports.borders import Borders, Contested
from stepdbscan.film.film import FULL_HD, Chapter, Film
from stepdbscan.film.report import result_film
from stepdbscan.film.runs import GAP, DrawnRun
from stepdbscan.film.setup import Setup
from stepdbscan.render.canvas import Picture
from stepdbscan.render.close_ups import CloseUp, room_for_close_ups, with_close_ups
from stepdbscan.render.items import DrawingKit
from stepdbscan.render.panels.key import KeyEntry
from stepdbscan.render.plot_content import RunContent
from stepdbscan.space.plane import Window
from stepdbscan.story.comparison import MOST_RINGED
from stepdbscan.story.frames import Arrow, Ball, Frame, Moment
from stepdbscan.story.story import OneFrame


def contested_map(setup: Setup, report: Borders, solution: Solution) -> Film:
    run, points = DrawnRun(setup), tuple(each.point for each in report.contested)
    key = "map_unclaimed" if solution.border == "none" else "map"
    caption = setup.words(key if points else "map_none", n=len(points))
    unseen = any(run.planner.centres or run.planner.is_a_speck(point) for point in points)
    if len(points) > MOST_RINGED or unseen:
        return _with_close_ups(run, report, solution, caption)
    return result_film(setup, caption, None, points)


def _window(run: DrawnRun, point: int) -> Window:
    """A view of true distances is no part of the plane, so the overview boxes only its point."""
    if not run.planner.centres:
        return run.planner.window([point])
    at, margin = run.subject.plane.xy[point], (run.planner.height or 1) / 200
    return at - margin, at + margin


def _with_close_ups(run: DrawnRun, report: Borders, solution: Solution, caption: str) -> Film:
    """Each close-up has a point's ball, and an arrow from the nearest core of each rival."""
    words, end = run.words, len(run.setup.history.events)
    shown = report.examples(room_for_close_ups(run.options.size or FULL_HD))
    points, cores = solution.structure.contests
    moments = [Moment(end, final=True)]
    for each in shown:
        rivals = cores[points == each.point].tolist()
        arrows = (Arrow(core, each.point, cluster=int(solution.labels[core])) for core in rivals)
        moment = Moment(end, Ball(each.point), arrows=tuple(arrows), final=True)
        moments.append(run.planner.centred(moment))

    def close_up(each: Contested, content: RunContent) -> CloseUp:
        title = name = words.point(solution.points, each.point)
        if solution.border == "first":
            title = words("map_chance", point=name, chance=percent(each.chance_to_move, 0))
        rivals = sorted(each.odds, key=lambda label: label != each.winner)
        key = [KeyEntry(content.style_of(c), words("cluster_name", cluster=c)) for c in rivals]
        return CloseUp(_window(run, each.point), title, key)

    def picture(kit: DrawingKit) -> Picture:
        content, heading = RunContent(run.illustrator()), GAP.join(run.parameters().values())
        close_ups = [close_up(each, content) for each in shown]
        return with_close_ups(kit, (run.title, heading), run.subject, content, close_ups)

    rest = len(report.contested) - len(shown)
    caption += " " + words(
        "map_close" if rest else "map_close_all", shown=len(shown), rest=rest, n=rest
    )
    return run.film_of(Chapter(run.title, OneFrame(Frame(tuple(moments), caption)), picture))
