"""One slide a step, a card as one slide of text, and the film last."""

import copy
import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from stepdbscan.export import mp4
from stepdbscan.export.progress import turning
from stepdbscan.film.film import FULL_HD, Chapter, Film
from stepdbscan.render.fonts import printable
from stepdbscan.render.geometry import Rect
from stepdbscan.render.layout import Layout
from stepdbscan.settings.errors import missing_extra
from stepdbscan.settings.options import Options
from stepdbscan.story.frames import Frame

try:
    from stepdbscan.export.deck import master
except ImportError:
    raise missing_extra("PPTX", "pptx") from None

BESIDE_PLOT, PLOT_BESIDE = Rect(1232, 150, 1872, 1000), Rect(40, 108, 1204, 1026)
"""Where the text and the plot go on a card that has both."""
STAGE = Rect(0, 108, 1920, 1026)
"""The picture's room where no caption stands under it."""


def check(options: Options) -> None:
    mp4.check(options)


def write(film: Film, path: Path) -> None:
    slides = Slides(film)
    pages = [page for page in film.pages() if _has_slide(page, film.chapters[page.chapter])]
    for frame in turning(pages, path):
        slides.add(frame)
    movie = path.with_name("film.mp4")
    mp4.write(film, movie)
    slides.add_film(movie, pages[0])
    movie.unlink()
    if film.contents:
        last = film.title, range(len(pages), len(pages) + 1)
        master.add_sections(slides.deck, [*film.sections(pages), last])
    slides.deck.save(str(path))


def _has_slide(page: Frame, chapter: Chapter) -> bool:
    """A card reveals its text over several pages, and only the last of them becomes a slide."""
    return not chapter.card or page == replace(chapter.story.still(), chapter=page.chapter)


def _fitted(size: tuple[int, int], room: Rect) -> Rect:
    scale = min(room.width / size[0], room.height / size[1])
    width, height = (round(side * scale) for side in size)
    left, top = room.left + (room.width - width) // 2, room.top + (room.height - height) // 2
    return Rect(left, top, left + width, top + height)


class Slides:
    """A deck under construction, to which `write` adds a film's pages and then its video."""

    def __init__(self, film: Film) -> None:
        self._film, self._canvas = film, film.canvas(FULL_HD)
        self.deck = master.new_deck(self._canvas.kit)
        facts = self.deck.core_properties
        facts.title, facts.language = printable(film.title)[:255], film.words.language.code
        facts.author = facts.last_modified_by = facts.comments = ""

    def _slide(self, layout_name: str, title: str, notes: str) -> Any:
        layout = self.deck.slide_layouts.get_by_name(layout_name)
        slide = self.deck.slides.add_slide(layout)
        self._write(slide.shapes.title, [title])
        slide.notes_slide.notes_text_frame.text = printable(notes)
        # A slide shows a footer or its number only if it has its own copy of the placeholder.
        wanted = ("SLIDE_NUMBER", *["FOOTER"] * bool(self._canvas.theme.footer))
        for shape in [s for s in layout.placeholders if s.placeholder_format.type.name in wanted]:
            twin = copy.deepcopy(shape.element)
            twin.nvSpPr.cNvPr.set("id", str(100 + shape.shape_id))
            slide.element.cSld.spTree.append(twin)
        return slide

    def _write(self, shape: Any, lines: Sequence[str]) -> None:
        """A placeholder with nothing to say is taken away, or it would ask for text."""
        if not any(lines):
            shape.element.getparent().remove(shape.element)
            return
        shape.text = "\n".join(map(printable, lines))
        for run in (run for paragraph in shape.text_frame.paragraphs for run in paragraph.runs):
            run.font._element.set("lang", self._film.words.language.code)

    def _describe(self, shape: Any, frame: Frame, name: str) -> None:
        """Give a picture its name and its alternative text."""
        title, plots = (
            self._film.chapters[frame.chapter].title,
            self._canvas.picture(frame.chapter).plots,
        )
        size = len(plots[0].subject.points.present) if plots else 0
        alt = self._film.words("alt_text", title=title, n=size, caption=frame.caption)
        shape.name = name
        shape.element.nvPicPr.cNvPr.set("descr", printable(alt))

    def _part(self, rect: Rect) -> io.BytesIO:
        """A part of the frame that was last drawn, as a PNG."""
        return io.BytesIO(self._canvas.patch(rect, effort=3))

    def add(self, frame: Frame) -> None:
        chapter, canvas = self._film.chapters[frame.chapter], self._canvas
        canvas.draw(frame)
        if chapter.card:
            self._add_card(frame, chapter, *chapter.card)
            return
        layout, captioned = Layout.of(canvas.kit), canvas.kit.captions
        title, parameters = canvas.picture(frame.chapter).heading
        slide = self._slide("Picture with Caption", title, frame.caption)
        self._write(slide.placeholders[2], [frame.caption * captioned])
        self._write(slide.placeholders[13], [parameters])
        body = Rect(0, layout.body.top - canvas.kit.px(8), canvas.size[0], layout.caption.top)
        picture = slide.placeholders[1].insert_picture(self._part(body))
        picture.crop_left = picture.crop_right = picture.crop_top = picture.crop_bottom = 0
        room = master.PICTURE if captioned else STAGE
        master.place(picture, _fitted((body.width, body.height), room))
        self._describe(picture, frame, "Plot")
        if self._film.options.layout == "plot":
            self._add_key(slide, frame, Rect.around(*layout.timeline, canvas.kit.px(14)))

    def _add_key(self, slide: Any, frame: Frame, strip: Rect) -> None:
        """With no side column, the row under the caption says which cluster is which."""
        key = slide.shapes.add_picture(self._part(strip), 0, 0)
        room = master.FOOTER._replace(left=860 if self._canvas.theme.footer else 34)
        master.place(key, _fitted((strip.width, strip.height), room))
        self._describe(key, frame, "Key")

    def _add_card(
        self, frame: Frame, chapter: Chapter, text: Sequence[str], is_title: bool
    ) -> None:
        notes = " ".join(
            page.caption for page in self._film.pages() if page.chapter == frame.chapter
        )
        slide = self._slide(
            "Title Slide" if is_title else "Title and Content", chapter.title, notes
        )
        words = slide.placeholders[1]
        for plot in self._canvas.picture(frame.chapter).plots:
            area = Rect.around(*plot.area, self._canvas.kit.px(6))
            picture = slide.shapes.add_picture(self._part(area), 0, 0)
            master.place(picture, _fitted((area.width, area.height), PLOT_BESIDE))
            self._describe(picture, frame, "Plot")
            master.place(
                words, BESIDE_PLOT._replace(top=master.SUBTITLE.top) if is_title else BESIDE_PLOT
            )
            if is_title and slide.shapes.title:
                master.place(slide.shapes.title, BESIDE_PLOT._replace(bottom=master.COVER.bottom))
        self._write(words, text)

    def add_film(self, movie: Path, poster: Frame) -> None:
        slide, image = (
            self._slide("Title Only", self._film.title, self._film.title),
            self._canvas.png(poster),
        )
        shape = slide.shapes.add_movie(str(movie), 0, 0, 1, 1, io.BytesIO(image), "video/mp4")
        master.place(shape, _fitted(self._canvas.size, Rect(0, 0, *FULL_HD)))
        self._describe(shape, poster, "Film")
