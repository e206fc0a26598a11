"""Chapters of words: a title card, and lines that appear one by one, with or without the points."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from stepdbscan.film.excerpt import excerpt
from stepdbscan.film.film import Chapter, Lines
from stepdbscan.film.runs import DrawnRun
from stepdbscan.film.still_content import still_content
from stepdbscan.render.arrangements import beside_plot
from stepdbscan.render.canvas import Picture, of_run
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, RunPanel
from stepdbscan.render.layout import Layout, share_out, side_room
from stepdbscan.render.panels.card import Card
from stepdbscan.render.panels.heading import caption, header
from stepdbscan.render.panels.plot import Plot
from stepdbscan.render.panels.sheet import Sheet
from stepdbscan.story.frames import Arrival, Frame, Moment
from stepdbscan.story.motion import SLOW
from stepdbscan.story.scripted import Scripted
from stepdbscan.story.shots import Clock, Shot, lengthened

LINGER = 1.5


class CardStory(Scripted):
    """Reveals a card's lines one by one. A moment's `k` is the number of lines on show."""

    def __init__(self, lines: Sequence[str], seconds: float | None) -> None:
        self._lines, self._seconds = lines, seconds

    def shots(self, clock: Clock) -> list[Shot]:
        shots = [shot for k in range(len(self._lines)) for shot in self._line(k, clock)]
        return lengthened([*shots, Shot(shots[-1].frames, LINGER)], self._seconds or 0)

    def _line(self, k: int, clock: Clock) -> Iterator[Shot]:
        frame = Frame((Moment(k + 1),), self._lines[k])
        if clock.moving:
            yield Shot([frame], SLOW, lambda t: frame.changed(arrivals=(Arrival(k, t),)))
        yield Shot([frame], max(clock.reading_time(frame.caption) - SLOW * clock.moving, SLOW))


def card(
    title: str,
    text: Sequence[str],
    is_title: bool,
    beside: tuple[DrawnRun, str] | None,
    seconds: float | None,
) -> Chapter:
    """`beside` is a run, and what to show of it: its points, its clusters or its table."""
    lines = [title, *text] if is_title else list(text)
    heading = "" if is_title else title, ""
    if beside and beside[1] == "clusters":
        beside[0].settle_look()

    def side(kit: DrawingKit, rect: Rect, plot: Plot | None = None) -> list[RunPanel]:
        return [Card(kit, rect, lines, is_title)]

    def picture(kit: DrawingKit) -> Picture:
        layout = Layout.of(kit)
        if beside and beside[1] == "table":
            area, (rect,) = share_out(kit, layout.body, [side_room(kit)])
            made = Picture([], [], heading, [area, rect])
            sheet = Sheet(kit, area, *excerpt(beside[0].setup, kit, area.width), lit_at=len(lines))
            panels = [*of_run(0, sheet, *side(kit, rect)), header(kit, *heading)]
        elif beside:
            content = still_content(beside[0], beside[1] == "clusters")
            made = beside_plot(kit, heading, beside[0].subject, content, side)
            panels = list(made.panels[:-1])
        else:
            made = Picture([], [], heading, [layout.body])
            panels = [*of_run(0, *side(kit, layout.body)), header(kit, *heading)]
        # Only the lecturer's lines round the card need a caption.
        below = caption(kit)
        panels.append(lambda frame: () if frame.caption in lines else below(frame))
        return replace(made, panels=panels)

    return Chapter(title, CardStory(lines, seconds), picture, card=Lines(tuple(text), is_title))
