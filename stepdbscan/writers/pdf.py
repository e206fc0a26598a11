"""Vector slides: one page a step, with text that can be selected."""

import io
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages

from stepdbscan.render.fonts import printable, quietly
from stepdbscan.show import FULL_HD, Show
from stepdbscan.writers.progress import turning


def write(show: Show, path: Path) -> None:
    pages, stage = show.pages(), show.stage(FULL_HD)
    # Fonts are embedded when the file closes, so the settings must cover that too.
    settings: dict[Any, Any] = {
        "pdf.fonttype": 42,
        "pdf.use14corefonts": False,
        "savefig.bbox": None,
    }
    metadata = {"Title": printable(show.title), "CreationDate": None}
    # In memory, because matplotlib buries a full disk under an error of its own.
    file = io.BytesIO()
    with rc_context(settings), quietly(), PdfPages(file, metadata=metadata) as document:
        for frame in turning(pages, path):
            figure = stage.figure(frame)
            document.savefig(figure, facecolor=figure.get_facecolor())
    path.write_bytes(file.getbuffer())
