"""WebVTT and SubRip captions, timed to the MP4 of the same options."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from stepdbscan.export.mp4 import schedule_of
from stepdbscan.film.film import Film
from stepdbscan.render.fonts import printable

JOINER = "\u2060"


def write_vtt(film: Film, path: Path) -> None:
    cues = (f"\n{span}\n{html.escape(text, quote=False)}\n" for span, text in _cues(film))
    path.write_text("WEBVTT\n" + "".join(cues), "utf-8")


def write_srt(film: Film, path: Path) -> None:
    cues = (
        f"{number}\n{span.replace('.', ',')}\n{_inert(text)}\n\n"
        for number, (span, text) in enumerate(_cues(film), 1)
    )
    path.write_text("".join(cues), "utf-8")


def _inert(text: str) -> str:
    """SubRip has no escapes, so an invisible character breaks up whatever would be markup."""
    return re.sub(r"<(?=/?\w)|\{(?=\\|\w:)|\\(?=[Nnh])|--(?=>)", rf"\g<0>{JOINER}", text)


def _cues(film: Film) -> Iterator[tuple[str, str]]:
    for caption, start, end in schedule_of(film).cues():
        yield f"{_stamp(start)} --> {_stamp(end)}", " ".join(printable(caption).split())


def _stamp(seconds: float) -> str:
    minutes, milliseconds = divmod(round(1000 * seconds), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
