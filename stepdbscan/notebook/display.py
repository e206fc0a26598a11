"""A result as a notebook cell's output.

Pictures go out as PNGs, never inside HTML: nbconvert's sanitiser turns `img`, `iframe` and
`script` into text, and an untrusted notebook drops them.
"""

import base64
import html
from dataclasses import replace
from importlib.resources import files
from typing import Any

from stepdbscan.export.player.page import BUDGET, page
from stepdbscan.film.film import HD, Film
from stepdbscan.render.canvas import Canvas
from stepdbscan.render.fonts import printable
from stepdbscan.story.frames import Frame

HIDDEN = "lm-Widget lm-mod-hidden"
"""Jupyter hides these classes, and so hides whatever its sanitiser has turned into text."""


def static(*names: str) -> str:
    return "\n".join((files(__package__) / "static" / name).read_text("utf-8") for name in names)


def png_bundle(canvas: Canvas, frame: Frame, text: str) -> dict[str, Any]:
    return {"image/png": base64.b64encode(canvas.png(frame)).decode(), "text/plain": text}


def picture_bundle(film: Film, summary: str, caption: str | None = None) -> dict[str, Any]:
    """A film's last frame as a cell's output, with `summary` for front ends without pictures."""
    still = film.still()
    return png_bundle(film.canvas(HD), replace(still, caption=caption or still.caption), summary)


class Player:
    """What `run.player()` returns: a saved page in an iframe.

    It works without a kernel, and its keys do not reach the notebook.
    """

    def __init__(self, film: Film) -> None:
        self.html, self._film = page(film, BUDGET, "player"), film

    def __repr__(self) -> str:
        return "A stepdbscan player. If it has no controls, trust the notebook or run the cell."

    def _repr_html_(self) -> str:
        width, height = self._film.options.size or HD
        box = f"position:relative;padding-bottom:calc({88 * height / width:.1f}% + 190px);height:0"
        fill = "position:absolute;inset:0;width:100%;height:100%;border:0"
        title = html.escape(printable(self._film.title))
        markup = (
            f'<div style="max-width:1100px"><div style="{box}">'
            f'<iframe title="{title}" style="{fill}" sandbox="allow-scripts" '
            f'allow="fullscreen *" srcdoc="{html.escape(self.html)}"></iframe></div></div>'
        )
        # marimo caps sys.getsizeof, which one character past ASCII would double.
        return markup.encode("ascii", "xmlcharrefreplace").decode()

    def _mime_(self) -> tuple[str, str]:
        """What marimo shows."""
        return "text/html", self._repr_html_()

    def _ipython_display_(self) -> None:
        """Show a picture, and hide the page in an attribute for `unfold.js` to swap in.

        A notebook that may not run scripts keeps the picture.
        """
        from IPython.display import display

        folded = self._repr_html_().replace("&", "&amp;").replace("'", "&#39;")
        markup = (
            f"<div class='sdb-folded' data-page='{folded}'>{self!r}</div>"
            f'<div class="{HIDDEN}"><script>{static("unfold.js")}</script></div>'
        )
        display(picture_bundle(self._film, repr(self)), raw=True)
        display({"text/html": markup}, raw=True)
