"""Vector slides: one page a step, with text that can be selected."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from stepdbscan.export.progress import turning
from stepdbscan.film.film import FULL_HD, Film
from stepdbscan.render.fonts import printable, quietly


def write(film: Film, path: Path) -> None:
    pages, canvas = film.pages(), film.canvas(FULL_HD)
    fonts, known = canvas.kit.fonts, canvas.kit.fonts.has_postscript
    file = pdf_of(map(canvas.figure, turning(pages, path)), film.title, known)
    # Drawing may have brought in a fallback font that must be embedded in the other way.
    if fonts.has_postscript and not known:
        file = pdf_of(map(canvas.figure, turning(pages, path)), film.title, True)
    if film.contents:
        file = _bookmarked(file, film.sections(pages))
    path.write_bytes(file.getbuffer())


def pdf_of(figures: Iterable[Figure], title: str, postscript_fonts: bool) -> io.BytesIO:
    """The figures as a PDF in memory, since matplotlib hides a full disk behind another error."""
    # Fonts are embedded when the file closes, so the settings must cover that too.
    settings: dict[Any, Any] = {
        # As type 42, a font with PostScript outlines is blank in Ghostscript.
        "pdf.fonttype": 3 if postscript_fonts else 42,
        "pdf.use14corefonts": False,
        "savefig.bbox": None,
    }
    file, metadata = io.BytesIO(), {"Title": printable(title), "CreationDate": None}
    with rc_context(settings), quietly(), PdfPages(file, metadata=metadata) as document:
        for figure in figures:
            document.savefig(figure, facecolor=figure.get_facecolor())
    return file


def _bookmarked(plain: io.BytesIO, sections: list[tuple[str, range]]) -> io.BytesIO:
    from pypdf import PdfWriter

    document, file = PdfWriter(clone_from=plain), io.BytesIO()
    for title, pages in sections:
        document.add_outline_item(title=printable(title), page_number=pages.start)
    document.page_mode = "/UseOutlines"
    document.write(file)
    return file
