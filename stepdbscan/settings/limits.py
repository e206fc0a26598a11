"""The stated limits. Each is checked before the memory or the time is spent."""

from stepdbscan.settings.errors import InputError

POINTS = 5_000_000
DRAWN_POINTS = 250_000
EDITED_POINTS = 5_000
MATRIX_POINTS = 5_000
LINKED_POINTS = 10_000
QUADRATIC_POINTS = 50_000
SPANNED_POINTS = 1_000_000
NEIGHBOUR_PAIRS = 2_000_000_000
LISTED_PAIRS = 200_000_000
UNPACKED_BYTES = 1_000_000_000
SHEET_CELLS = 30_000_000
OWN_EVENTS = 3_000_000
WATCHED_POINTS = 500
WATCHED_LINES = 10_000_000
WATCHED_CHANGES = 20_000
WATCHED_SECONDS = 30
FRAMES = 300_000
PAGES = 2_000
CHAPTERS = 200
CUES, CUE_POINTS, CUE_CHARACTERS = 100, 60, 200
PROGRAMS = 5_000
VARIANTS = 200
EXERCISE_POINTS = 40
CARD_LINES, CARD_CHARACTERS = 8, 500
SMALLEST_SIZE = (320, 180)
LARGEST_SIDE = 4096


def require(amount: float, limit: int, what: str, remedy: str) -> None:
    if amount > limit:
        raise InputError(f"Too many {what}: {amount:,.0f}, and the limit is {limit:,}. {remedy}")
