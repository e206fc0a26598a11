"""An exercise: problems that are made up or are the lecturer's own, with a sheet and a key."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from stepdbscan import families
from stepdbscan.api.languages import check_language
from stepdbscan.api.run import Run, open_setup
from stepdbscan.export.paper import documents
from stepdbscan.film.setup import Setup
from stepdbscan.homework.marking import NAMES, setup_of
from stepdbscan.homework.problems import TWISTS, problem
from stepdbscan.homework.worked import Worked
from stepdbscan.settings import limits, values
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import DATA, SHARED, canonical, one_of, parsed

PLAIN_RUN = {"algorithm": None, "frontier": None, "border": None}
"""What the sheet asks for, whatever the scene has."""


def exercise(
    source: str | Path | Run | None = None, variants: int = 1, twists: Any = (), **options: Any
) -> "Exercise":
    """With no `source` the points are made up from `seed`; variants take the seeds after it."""
    count = parsed("variants", values.whole(1, limits.VARIANTS), variants)
    wanted = [one_of("twist", TWISTS)(each) for each in values.items(twists)]
    if source is None:
        return Exercise(_made_up(count, wanted, options))
    if wanted or count > 1:
        raise InputError("--with and --variants make points up. Leave them out, or the source.")
    setup = (
        source._setup.varied(options) if isinstance(source, Run) else open_setup(source, options)
    )
    return Exercise([(_own(setup), None)])


def _made_up(
    count: int, twists: list[str], given: dict[str, Any]
) -> list[tuple[Setup, int | None]]:
    options, named = families.default_options().update(given), set(map(canonical, given))
    for name in named & {
        *(n for n, spec in SHARED.items() if spec.group == DATA),
        "metric",
        "order",
    }:
        raise InputError(f"{name} applies to your own points. Give a source, or leave it out.")
    least = options.min_samples if "min_samples" in named else None
    seeds = [(options.seed + number) % 2**32 for number in range(count)]
    cases = (problem(seed, twists, options.eps, least) for seed in seeds)
    return [(setup_of(case).varied(given), seed) for case, seed in zip(cases, seeds, strict=True)]


def _own(setup: Setup) -> Setup:
    size = len(setup.points)
    limits.require(size, limits.EXERCISE_POINTS, "points for an exercise", "Give fewer rows.")
    if setup.points.weights is not None or setup.points.graph is not None:
        raise InputError("An exercise takes plain points or distances. Leave out the weights.")
    letters = list(NAMES[:size]) if size <= len(NAMES) else [f"P{row + 1}" for row in range(size)]
    named = {} if setup.points.names else {"names": letters}
    return setup.varied(PLAIN_RUN | named)


class Exercise:
    def __init__(self, problems: Sequence[tuple[Setup, int | None]]) -> None:
        self._setup = problems[0][0]
        check_language(self._setup.options.lang)
        self._problems = [Worked(setup, seed) for setup, seed in problems]

    def to_dict(self) -> Any:
        """The problem and its answer; for several variants, a list of those."""
        found = [each.to_dict() for each in self._problems]
        return found if len(found) > 1 else found[0]

    def save(self, *sheets: str | Path, key: str | Path | Sequence[str | Path] = ()) -> None:
        """As PDF, Markdown or LaTeX, by each name's suffix."""
        keys = [key] if isinstance(key, str | Path) else list(key)
        targets = documents.checked([*sheets, *keys], self._setup.source.paths)
        for number, target in enumerate(targets):
            parts = (
                each.sheet() if number < len(sheets) else each.key() for each in self._problems
            )
            blocks = [block for part in parts for block in part]
            documents.write(blocks, self._setup.options, target)

    def __repr__(self) -> str:
        return "\n".join(
            block for each in self._problems for block in each.sheet() if isinstance(block, str)
        )
