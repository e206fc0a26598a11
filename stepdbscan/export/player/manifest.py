"""What a player is told once about a film: its steps, landmarks, questions and points."""

from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.engine.state import ROLES
from stepdbscan.export.player.descriptions import statuses
from stepdbscan.film.film import Film
from stepdbscan.render.canvas import Canvas, Picture
from stepdbscan.render.layout import GUTTER, Layout
from stepdbscan.render.panels.plot import Plot
from stepdbscan.render.panels.timeline import bar_colour
from stepdbscan.render.plot_content import RunContent
from stepdbscan.render.theme import css
from stepdbscan.settings.errors import InputError
from stepdbscan.story.asides import Aside, Question

BANDS = 120
"""The bar is coloured in this many stretches."""
MOST_NAMES = 5000
"""Names are sent for this many clusters. Any others go by their numbers."""
SCRIPTS = (
    *("words.js", "stack.js", "screen.js", "caption.js", "pointing.js"),
    *("quiz.js", "bar.js", "contents.js", "player.js"),
)


def static(*names: str) -> str:
    """The text of the player's own scripts or style sheets, joined."""
    return "\n".join((files(__package__) / "static" / name).read_text("utf-8") for name in names)


def require_questions(film: Film, asides: Sequence[Aside]) -> None:
    """Refuse `quiz` for a film that has no questions."""
    if film.options.quiz and not any(each.question for each in asides):
        raise InputError(
            "This has no questions to ask: they come from one run of a built-in DBSCAN. "
            "Leave out --quiz."
        )


def manifest(
    film: Film, canvas: Canvas, positions: Ints, asides: Sequence[Aside]
) -> dict[str, Any]:
    """The manifest, ready for JSON. `positions` lists the film's steps that the player offers.

    A `position` in the manifest is an index into that list, since a long page leaves steps out.
    """
    places = np.searchsorted(positions, [each.step for each in asides]).tolist()
    return {
        "title": film.title,
        "width": canvas.size[0],
        "height": canvas.size[1],
        # The player shows the caption as text and has its own bar, so it hides the drawn ones.
        "shown": Layout.of(canvas.kit).caption.top,
        "theme": {n: css(getattr(canvas.theme, n)) for n in ("paper", "ink", "muted", "rule")},
        "numbers": (positions + film.chapters[0].story.numbers[0]).tolist(),
        "contents": list(
            zip(film.contents, np.searchsorted(positions, film.starts).tolist(), strict=False)
        ),
        "roles": ROLES,
        "words": control_words(film),
        "lang": film.words.language.code,
        "captions": canvas.kit.captions,
        "footer": canvas.theme.footer,
        "bands": _bands(film, canvas, positions),
        "chapters": [_chapter(film, canvas, number) for number in range(len(film.chapters))],
        "asides": [_aside(each, at, canvas) for each, at in zip(asides, places, strict=True)],
    }


def control_words(film: Film) -> dict[str, str]:
    """The words on the player's controls, in the film's language."""
    return film.words.starting("player_") | {"unnamed": film.words("point")}


def _bands(film: Film, canvas: Canvas, positions: Ints) -> list[str]:
    """The colours along the bar: each is that of the cluster being built at that step."""
    samples = positions[np.linspace(0, len(positions) - 1, BANDS, endpoint=False).astype(int)]
    colours = {}
    for position in np.unique(samples).tolist():
        frame = film.step(position)
        plots = canvas.picture(frame.chapter).plots
        own = plots and bar_colour(plots[0].content.style_at(frame.moments[0].k), canvas.theme)
        colours[position] = css(own or canvas.theme.faint)
    return [colours[position] for position in samples.tolist()]


def _chapter(film: Film, canvas: Canvas, number: int) -> dict[str, Any]:
    picture = canvas.picture(number)
    plots = [_points(plot) for plot in picture.plots]
    chart = picture.chart and picture.chart.chart.rect
    told = {"heading": picture.heading, "plots": plots, "chart": chart, **_regions(picture)}
    # Only a lesson's steps are frames of the film, in which a result takes the room of its code.
    if film.contents and picture.closing:
        told["closing"] = _closing(picture.closing())
    return told


def _regions(picture: Picture) -> dict[str, Any]:
    """The parts for a narrow screen. It keeps the first `leading` of them in view together.

    A caption may speak of any plot or chart. The code, the queue and the legend only follow it.
    """
    subjects = [plot.area for plot in picture.plots]
    subjects += [picture.chart.chart.rect] if picture.chart else []
    leading = [each for each in picture.regions if not picture.closing or each.meets(subjects)]
    others = [each for each in picture.regions if each not in leading]
    return {"regions": leading + others, "leading": len(leading)}


def _closing(plot: Plot) -> dict[str, Any]:
    """What differs in a run's closing picture, whose plot is centred in the left of the body."""
    body, gap = Layout.of(plot.kit).body, plot.kit.px(GUTTER) // 2
    beside = body._replace(left=plot.area.right + plot.area.left - body.left + gap)
    # A plot that has the room of its empty chart has nothing beside it.
    regions = [plot.area, beside] if beside.width > 0 else [plot.area]
    return {"regions": regions, "leading": len(regions), "plots": [_pixels(plot)]}


def _pixels(plot: Plot) -> dict[str, list[int]]:
    """A skipped point is put far outside the picture, where no pointer can reach it."""
    skipped = np.isnan(plot.content.space.points.coords).any(axis=1, keepdims=True)
    x, y = np.where(skipped, -1000, plot.viewport.places.astype(int)).T.tolist()
    return {"x": x, "y": y}


def _points(plot: Plot) -> dict[str, Any]:
    """What the tooltips need of one plot: each point's pixel, name, count and final status."""
    space, balls = plot.content.space, plot.content.balls
    counts = balls.counts.round(6).tolist() if balls and plot.content.eps else None
    # Only a run has final labels to tell of. A sweep, an explainer and a card have none.
    run = plot.content if isinstance(plot.content, RunContent) else None
    ends = statuses(run.history.result).tolist() if run else None
    clusters = _cluster_names(plot, len(run.styles) - 1 if run else len(space.points))
    facts = {"names": space.points.names, "counts": counts, "ends": ends, "clusters": clusters}
    # The wording of "within" differs for weighted points. The player fills in the count.
    key = "player_within" if plot.content.radius_is_eps else "player_in_radius"
    within = plot.subject.words(key, radius=plot.content.eps)
    return {"within": within, **_pixels(plot), **facts}


def _cluster_names(plot: Plot, count: int) -> list[str]:
    """None are sent if each is its number."""
    content, labels = plot.content, range(min(count, MOST_NAMES))
    namer = content.illustrator.words if isinstance(content, RunContent) else plot.kit.theme
    names = list(map(content.cluster_name or namer.cluster, labels))
    return names if any(names[label].replace(",", "") != str(label) for label in labels) else []


def _aside(aside: Aside, position: int, canvas: Canvas) -> dict[str, Any]:
    told = {"kind": aside.kind, "position": position, "drawn": aside.frame is not None}
    if aside.question and aside.frame:
        chapter = aside.frame().chapter
        plot = canvas.picture(chapter).plots[0]
        return told | {"chapter": chapter} | _question(aside.question, plot)
    return told


def _question(question: Question, plot: Plot) -> dict[str, Any]:
    """A quiz question, with those of its candidate points that its frame has in view."""
    viewport = plot.viewport_of(question.frame.moments[0])
    seen = set(viewport.seen(0).tolist()) | set(question.answer)
    name = plot.subject.words.point
    candidates = [
        [point, *viewport.places[point].tolist(), name(plot.subject.points, point)]
        for point in question.candidates
        if point in seen
    ]
    told = {"choices": question.choices, "answer": question.answer, "reason": question.reason}
    return told | {"event": question.event, "candidates": candidates}
