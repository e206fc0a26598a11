"""Vector slides: one page a step, with text that can be selected."""

import io
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages

from stepdbscan.export.progress import turning
from stepdbscan.film.film import FULL_HD, Film
from stepdbscan.render.fonts import printable, quietly


def write(film: Film, path: Path) -> None:
    pages, canvas = film.pages(), film.canvas(FULL_HD)
    # Fonts are embedded when the file closes, so the settings must cover that too.
    settings: dict[Any, Any] = {
        "pdf.fonttype": 42,
        "pdf.use14corefonts": False,
        "savefig.bbox": None,
    }
    metadata = {"Title": printable(film.title), "CreationDate": None}
    # In memory, because matplotlib buries a full disk under an error of its own.
    file = io.BytesIO()
    with rc_context(settings), quietly(), PdfPages(file, metadata=metadata) as document:
        for frame in turning(pages, path):
            figure = canvas.figure(frame)
            document.savefig(figure, facecolor=figure.get_facecolor())
    if film.contents:
        file = _bookmarked(file, film.sections(pages))
    path.write_bytes(file.getbuffer())


def _bookmarked(plain: io.BytesIO, sections: list[tuple[str, range]]) -> io.BytesIO:
    from pypdf import PdfWriter

    document, file = PdfWriter(clone_from=plain), io.BytesIO()
    for title, pages in sections:
        document.add_outline_item(title=printable(title), page_number=pages.start)
    document.page_mode = "/UseOutlines"
    document.write(file)
    return file
