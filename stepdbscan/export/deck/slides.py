"""One slide for each beat, which plays as the slide opens. A card is one slide of text."""

import copy
import io
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from stepdbscan.export import mp4
from stepdbscan.export.clips import Cut, moves, writing_clips
from stepdbscan.export.progress import turning
from stepdbscan.film.film import FULL_HD, Chapter, Film
from stepdbscan.render.fonts import printable
from stepdbscan.render.geometry import Rect
from stepdbscan.render.layout import Layout
from stepdbscan.render.raster_target import packed_colour
from stepdbscan.settings.errors import missing_extra
from stepdbscan.settings.options import Options
from stepdbscan.story.frames import Frame

try:
    from stepdbscan.export.deck import master, playback
except ImportError:
    raise missing_extra("PPTX", "pptx") from None

BESIDE_PLOT, PLOT_BESIDE = Rect(1232, 150, 1872, 920), Rect(40, 108, 1204, 924)
"""Where the text and the plot go on a card that has both."""
STAGE = Rect(0, 108, 1920, 1032)
"""The picture's room where no caption stands under it."""


def check(options: Options) -> None:
    if moves(options):
        mp4.check(options)
    else:
        mp4.check_timing(options)


def write(film: Film, path: Path) -> None:
    slides = Slides(film)
    with (
        tempfile.TemporaryDirectory() as folder,
        writing_clips(film, slides.cut, Path(folder), path.name) as wait,
    ):
        for group in turning(slides.groups, path):
            slides.add(group)
        slides.add_clips(wait())
    if film.contents:
        pages = [film.pages()[number] for number in slides.numbers]
        master.add_sections(slides.deck, film.sections(pages))
    slides.deck.save(str(path))


def _is_on_card(page: Frame, chapter: Chapter) -> bool:
    """Whether the caption is one of a card's own lines, and not said before or after them."""
    card = chapter.card
    return bool(card and page.caption in (*card.text, *[chapter.title] * card.is_title))


def _notes(pages: Sequence[Frame]) -> list[str]:
    """Each caption, followed by the lines of its speaker's note."""
    return [line for page in pages for line in (page.caption, *page.note.splitlines())]


def _fitted(size: tuple[int, int], room: Rect) -> Rect:
    scale = min(room.width / size[0], room.height / size[1])
    width, height = (round(side * scale) for side in size)
    left, top = room.left + (room.width - width) // 2, room.top + (room.height - height) // 2
    return Rect(left, top, left + width, top + height)


class Slides:
    """A deck under construction, to which `write` adds a film's pages and then their clips."""

    def __init__(self, film: Film) -> None:
        self._film, self._canvas = film, film.sized(mp4.even_size(film.options)).canvas(FULL_HD)
        self._layout, px = Layout.of(self._canvas.kit), self._canvas.kit.px
        top, bottom = (y - y % 2 for y in (self._layout.body.top - px(8), self._layout.caption.top))
        self._body = Rect(0, top, self._canvas.size[0], bottom)
        runs = groupby(enumerate(film.pages()), self._key)
        self.groups = [dict(run) for _, run in runs]
        """For each slide, its pages by their positions."""
        self.numbers = list(map(max, self.groups))
        """For each slide, the position of the page that it shows."""
        self.deck = master.new_deck(self._canvas.kit)
        facts = self.deck.core_properties
        facts.title, facts.language = printable(film.title)[:255], film.words.language.code
        facts.author = facts.last_modified_by = facts.comments = ""

    @property
    def cut(self) -> Cut:
        """A card has no clip, and its lines are all spoken at its last page."""
        on_cards: dict[int, list[str]] = {}
        for number, pages in zip(self.numbers, self.groups, strict=True):
            if self._film.chapters[pages[number].chapter].card:
                on_cards |= {each: [] for each in pages}
                on_cards[number] = [page.caption for page in pages.values()]
        return Cut(self._canvas.size, self._body, voiced=True, unfilmed=on_cards)

    def _key(self, numbered: tuple[int, Frame]) -> object:
        """Equal for neighbouring pages that share a slide, as do those that reveal a card."""
        number, page = numbered
        is_on_card = _is_on_card(page, self._film.chapters[page.chapter])
        return page.chapter, None if is_on_card else number

    def _slide(self, layout_name: str, title: str, pages: Sequence[Frame]) -> Any:
        layout = self.deck.slide_layouts.get_by_name(layout_name)
        slide = self.deck.slides.add_slide(layout)
        self._write(slide.shapes.title, [title])
        slide.notes_slide.notes_text_frame.text = "\n".join(map(printable, _notes(pages)))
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
        alt = f"{title}: {frame.caption}"
        if plots:
            size = len(plots[0].subject.points.present)
            alt = self._film.words("alt_text", title=title, n=size, caption=frame.caption)
        shape.name = name
        shape.element.nvPicPr.cNvPr.set("descr", printable(alt))

    def _part(self, rect: Rect) -> io.BytesIO:
        """A part of the frame that was last drawn, as a PNG."""
        return io.BytesIO(self._canvas.patch(rect, effort=3))

    def add(self, pages: dict[int, Frame]) -> None:
        """One slide for these pages, which are given by their positions."""
        frame = pages[max(pages)]
        chapter = self._film.chapters[frame.chapter]
        self._canvas.draw(frame)
        if chapter.card:
            self._add_card(list(pages.values()), chapter, *chapter.card)
        else:
            self._add_picture(frame)

    def _add_picture(self, frame: Frame) -> None:
        canvas, body, captioned = self._canvas, self._body, self._canvas.kit.captions
        title, parameters = canvas.picture(frame.chapter).heading
        slide = self._slide("Picture with Caption", title, [frame])
        self._write(slide.placeholders[2], [frame.caption * captioned])
        self._write(slide.placeholders[13], [parameters])
        picture = slide.placeholders[1].insert_picture(self._part(body))
        picture.crop_left = picture.crop_right = picture.crop_top = picture.crop_bottom = 0
        room = master.PICTURE if captioned else STAGE
        master.place(picture, _fitted((body.width, body.height), room))
        self._describe(picture, frame, "Plot")
        if self._film.options.layout == "plot":
            self._add_key(slide, frame, Rect.around(*self._layout.timeline, canvas.kit.px(14)))

    def _add_key(self, slide: Any, frame: Frame, strip: Rect) -> None:
        """With no side column, the row under the caption says which cluster is which."""
        # A caption's descenders would reach into the strip, and its blank end would shrink it.
        self._canvas.draw(replace(frame, caption=""))
        pixels = self._canvas.packed[strip.area]
        inked = np.flatnonzero((pixels != packed_colour(self._canvas.theme.paper)).any(axis=0))
        if not len(inked):
            return
        strip = strip._replace(right=strip.left + int(inked[-1]) + 1)
        key = slide.shapes.add_picture(self._part(strip), 0, 0)
        room = master.FOOTER._replace(left=860 if self._canvas.theme.footer else 34)
        fitted = _fitted((strip.width, strip.height), room)
        master.place(key, fitted.moved(room.left - fitted.left, 0))
        self._describe(key, frame, "Key")

    def _add_card(
        self, pages: Sequence[Frame], chapter: Chapter, text: Sequence[str], is_title: bool
    ) -> None:
        """A line that is said before or after the card has a slide of its own, as a caption."""
        layout_name, frame = "Title Slide" if is_title else "Title and Content", pages[-1]
        slide = self._slide(layout_name, chapter.title, pages)
        words = slide.placeholders[1]
        # The last region holds the words, and one before it the points or the table.
        drawn = self._canvas.picture(frame.chapter)
        for region in drawn.regions[:-1]:
            area = Rect.around(*region, self._canvas.kit.px(6))
            picture = slide.shapes.add_picture(self._part(area), 0, 0)
            master.place(picture, _fitted((area.width, area.height), PLOT_BESIDE))
            self._describe(picture, frame, "Plot" if drawn.plots else "Table")
            master.place(
                words, BESIDE_PLOT._replace(top=master.SUBTITLE.top) if is_title else BESIDE_PLOT
            )
            if is_title and slide.shapes.title:
                master.place(slide.shapes.title, BESIDE_PLOT._replace(bottom=master.COVER.bottom))
        self._write(words, text if frame.moments[0].k else ())
        if self._canvas.kit.captions and not _is_on_card(frame, chapter):
            self._write(master.add_caption(slide), [frame.caption])

    def add_clips(self, clips: Sequence[Path | None]) -> None:
        """`clips` has an entry for each of the film's pages."""
        for slide, number in zip(self.deck.slides, self.numbers, strict=True):
            if (clip := clips[number]) and clip.suffix == ".mp4":
                playback.add_video(slide, clip, slide.placeholders[1])
            elif clip:
                playback.add_sound(slide, clip)
