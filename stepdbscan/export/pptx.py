"""A 16:9 deck: one slide a step, its caption in the speaker notes, and the film last."""

import io
from pathlib import Path
from typing import Any
from uuid import UUID
from xml.sax.saxutils import quoteattr

from stepdbscan.export import mp4
from stepdbscan.export.progress import turning
from stepdbscan.film.film import FULL_HD, Film
from stepdbscan.render.fonts import printable
from stepdbscan.settings.errors import missing_extra

try:
    from pptx import Presentation
    from pptx.dml.color import RGBColor
    from pptx.oxml import parse_xml
    from pptx.slide import Slide
    from pptx.util import Emu
except ImportError:
    raise missing_extra("PPTX", "pptx") from None

WIDTH, HEIGHT, BLANK_LAYOUT = 12_192_000, 6_858_000, 6


def write(film: Film, path: Path) -> None:
    pages, canvas, deck = film.pages(), film.canvas(FULL_HD), Presentation()
    deck.slide_width, deck.slide_height = Emu(WIDTH), Emu(HEIGHT)
    deck.core_properties.title = printable(film.title)[:255]
    deck.core_properties.last_modified_by = deck.core_properties.comments = ""
    scale = min(WIDTH / canvas.size[0], HEIGHT / canvas.size[1])
    width, height = (round(side * scale) for side in canvas.size)
    place = Emu((WIDTH - width) // 2), Emu((HEIGHT - height) // 2), Emu(width), Emu(height)

    def new_slide(notes: str) -> Slide:
        slide: Slide = deck.slides.add_slide(deck.slide_layouts[BLANK_LAYOUT])
        slide.background.fill.solid()
        slide.background.fill.fore_color.rgb = RGBColor(*canvas.theme.paper)
        speaker = slide.notes_slide.notes_text_frame
        assert speaker is not None
        speaker.text = printable(notes)
        return slide

    for frame in turning(pages, path):
        picture = new_slide(frame.caption).shapes.add_picture(io.BytesIO(canvas.png(frame)), *place)
        picture.name = printable(frame.caption)
    movie = path.with_name("film.mp4")
    mp4.write(film, movie)
    poster = io.BytesIO(canvas.png(pages[0]))
    new_slide(film.title).shapes.add_movie(str(movie), *place, poster, "video/mp4")
    movie.unlink()
    if film.contents:
        _add_sections(
            deck, [*film.sections(pages), (film.title, range(len(pages), len(pages) + 1))]
        )
    deck.save(str(path))


def _add_sections(deck: Any, sections: list[tuple[str, range]]) -> None:
    """python-pptx has no call for them: they are an extension of PowerPoint 2010."""
    ids, parts = [slide.slide_id for slide in deck.slides], []
    for number, (title, pages) in enumerate(sections, 1):
        slides = "".join(f'<sldId id="{ids[page]}"/>' for page in pages)
        name, key = quoteattr(printable(title)), str(UUID(int=number, version=4)).upper()
        parts.append(f'<section name={name} id="{{{key}}}"><sldIdLst>{slides}</sldIdLst></section>')
    deck.element.append(
        parse_xml(
            '<extLst xmlns="http://schemas.openxmlformats.org/presentationml/2006/main">'
            '<ext uri="{521415D9-36F7-43E2-AB2F-B90AF26B5E84}">'
            '<sectionLst xmlns="http://schemas.microsoft.com/office/powerpoint/2010/main">'
            f"{''.join(parts)}</sectionLst></ext></extLst>"
        )
    )
