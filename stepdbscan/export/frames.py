"""A film as RGB arrays."""

from collections.abc import Iterator

from stepdbscan.data.arrays import Pixels
from stepdbscan.export.mp4 import schedule_of
from stepdbscan.film.film import FULL_HD, Film


def frames(film: Film) -> Iterator[Pixels]:
    """The frames that an MP4 would have. Bad options are refused now, and drawing is lazy."""
    schedule, canvas = schedule_of(film), film.canvas(FULL_HD)

    def drawn() -> Iterator[Pixels]:
        for frame, ticks in schedule:
            canvas.draw(frame)
            rgb = canvas.rgb()
            yield from (rgb.copy() for _ in range(ticks - 1))
            yield rgb

    return drawn()
