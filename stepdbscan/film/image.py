"""A chapter that shows a picture of the lecturer's, with lines said under it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from stepdbscan.film.film import Chapter
from stepdbscan.render.arrangements import framed
from stepdbscan.render.canvas import Picture
from stepdbscan.render.geometry import Rect
from stepdbscan.render.images import load_image
from stepdbscan.render.items import Bitmap, DrawingKit
from stepdbscan.render.layout import Layout
from stepdbscan.story.frames import Frame, Moment
from stepdbscan.story.scripted import Scripted
from stepdbscan.story.shots import RESULT_HOLD, Clock, Shot, lengthened


class ImageStory(Scripted):
    """The picture stands still, and each line is a beat."""

    def __init__(self, lines: Sequence[str], seconds: float | None) -> None:
        self._lines, self._seconds = lines or [""], seconds

    def shots(self, clock: Clock) -> list[Shot]:
        least = RESULT_HOLD / len(self._lines)
        held = (clock.hold(Frame((Moment(0),), line), least) for line in self._lines)
        return lengthened([replace(shot, closes=True) for shot in held], self._seconds or 0)


def image_chapter(title: str, path: Path, lines: Sequence[str], seconds: float | None) -> Chapter:
    def picture(kit: DrawingKit) -> Picture:
        body = Layout.of(kit).body
        image = load_image(path, (body.width, body.height), kit.theme.paper)
        left = body.left + (body.width - image.width) // 2
        top = body.top + (body.height - image.height) // 2
        items = [Bitmap(image, rect := Rect(left, top, left + image.width, top + image.height))]
        return framed(kit, (title, ""), [lambda frame: items], [], [rect])

    return Chapter(title, ImageStory(lines, seconds), picture, image=path)
