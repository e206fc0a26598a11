"""Ticks for an axis of times, at round times of the clock and the calendar, in UTC."""

import numpy as np

_STEPS = {
    "ms": (1, 2, 5, 10, 20, 50, 100, 200, 500),
    "s": (1, 2, 5, 10, 15, 30),
    "m": (1, 2, 5, 10, 15, 30),
    "h": (1, 2, 3, 6, 12),
    "D": (1, 2, 7, 14),
    "M": (1, 2, 3, 6),
    "Y": (1, 2, 5, 10, 20, 50, 100),
}
"""The round steps in each of numpy's units of time."""


def date_of(seconds: float) -> str:
    return str(np.datetime64(int(seconds), "s").astype("datetime64[D]"))


def time_labels(low: float, high: float, most: int, per_second: int) -> dict[float, str]:
    """At most `most` round times, as counts since 1970 of which `per_second` make a second."""
    ends = (np.array([low, high]) / per_second * 1000).astype("datetime64[ms]")
    # Within one day no time comes twice, and the axis's name gives the date.
    is_dated = high - low > 86_400 * per_second
    for unit, steps in _STEPS.items():
        first, last = ends.astype(f"datetime64[{unit}]").astype(np.int64).tolist()
        for step in steps:
            if last // step - first // step <= max(most, 3):
                counts = np.arange(first // step, last // step + 1) * step
                times = counts.astype(f"datetime64[{unit}]")
                ticks = times.astype("datetime64[ms]").astype(np.int64) * (per_second / 1000)
                pairs = zip(ticks.tolist(), times, strict=True)
                return {
                    tick: _text(time, unit, is_dated) for tick, time in pairs if low <= tick <= high
                }
    return {}


def _text(time: np.datetime64, unit: str, is_dated: bool) -> str:
    """The time of day or, if the axis `is_dated`, the date where a day begins."""
    date, _, clock = str(time.astype("datetime64[m]") if unit == "h" else time).partition("T")
    return date if not clock or (is_dated and not clock.strip("0:.")) else clock
