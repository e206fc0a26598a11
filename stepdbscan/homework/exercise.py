"""An exercise: problems that are made up or are the lecturer's own, with a sheet and a key."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

from stepdbscan import families
from stepdbscan.api.keywords import RunOptions, lists_options
from stepdbscan.api.languages import check_language
from stepdbscan.api.run import Run
from stepdbscan.api.sources import open_setup
from stepdbscan.export.paper import documents
from stepdbscan.film.setup import Setup
from stepdbscan.homework.problems import TWISTS, problem
from stepdbscan.homework.trial import NAMES, setup_of
from stepdbscan.homework.worked import Worked
from stepdbscan.settings import limits, values
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import DATA, SHARED, canonical, one_of, parsed

PLAIN_RUN = {"algorithm": None, "frontier": None, "border": None, "numbering": None}
"""A sheet asks for classic DBSCAN, so these options go back to their defaults."""


@lists_options(RunOptions)
def exercise(
    source: str | Path | Run | None = None,
    variants: int = 1,
    twists: str | Iterable[str] = (),
    **options: Unpack[RunOptions],
) -> "Exercise":
    """Set a DBSCAN problem to work by hand, with a sheet for students and a worked key.

    Parameters
    ----------
    source : str | Path | Run | None, default None
        Your own points: a scene, a data file or a run. None makes points up from `seed`.
    variants : int, default 1
        How many problems to make up. Each takes the next seed.
    twists : str | Iterable[str], default ()
        What each made-up problem must contain: 'reclaimed', 'contested', 'tie'.
    """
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
    count: int, twists: list[str], given: Mapping[str, Any]
) -> list[tuple[Setup, int | None]]:
    """Each made-up problem with its seed, which the sheet prints so that it can be made again."""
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
    """The lecturer's points as a problem. They are given letters if they have no names."""
    size = len(setup.points)
    limits.require(size, limits.EXERCISE_POINTS, "points for an exercise", "Give fewer rows.")
    if setup.points.weights is not None or setup.points.graph is not None:
        raise InputError("An exercise takes plain points or distances. Leave out the weights.")
    letters = list(NAMES[:size]) if size <= len(NAMES) else [f"P{row + 1}" for row in range(size)]
    named = {} if setup.points.names else {"names": letters}
    return setup.varied(PLAIN_RUN | named)


class Exercise:
    """One or more problems, from `exercise()`. It prints as the text of the sheet."""

    def __init__(self, problems: Sequence[tuple[Setup, int | None]]) -> None:
        self._setup = problems[0][0]
        check_language(self._setup.options.lang)
        self._problems = [Worked(setup, seed) for setup, seed in problems]

    def to_dict(self) -> Any:
        """The problem and its answer; for several variants, a list of those."""
        found = [each.to_dict() for each in self._problems]
        return found if len(found) > 1 else found[0]

    def save(self, *sheets: str | Path, key: str | Path | Sequence[str | Path] = ()) -> None:
        """Write the sheet and the worked key, each as .pdf, .md or .tex by its suffix.

        Parameters
        ----------
        *sheets : str | Path
            The files for the students' sheet.
        key : str | Path | Sequence[str | Path], default ()
            The file or files for the key.
        """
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
