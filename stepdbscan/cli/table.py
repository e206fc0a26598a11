"""Every command, with its words, its flags and its help. `parser.py` builds argparse from this."""

from dataclasses import dataclass, field
from typing import Any

from stepdbscan.families.dbscan.explainers import EXPLAINERS
from stepdbscan.settings.options import CLUSTERING, DATA, PICTURE
from stepdbscan.settings.registry import DOCUMENTS, FORMATS


@dataclass(frozen=True)
class Argument:
    """One call of argparse's `add_argument`."""

    names: tuple[str, ...]
    keywords: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Command:
    """All that the parser knows of one command."""

    summary: str
    usage: str
    arguments: tuple[Argument, ...]
    """Its own words and flags, as opposed to the options that describe a run."""
    everyday: tuple[str, ...] = ()
    """The options that join those at the top of its help."""
    groups: tuple[str, ...] = ()
    """The groups of options that it takes in full."""


def word(name: str, metavar: str, help: str, nargs: str | None = None) -> Argument:
    return Argument((name,), {"metavar": metavar, "help": help, "nargs": nargs})


def flag(names: str, metavar: str, help: str, **keywords: Any) -> Argument:
    return Argument(tuple(names.split()), {"metavar": metavar, "help": help, **keywords})


def repeated(names: str, metavar: str, help: str, **keywords: Any) -> Argument:
    return flag(names, metavar, help, action="append", default=[], **keywords)


def switch(name: str, help: str) -> Argument:
    return Argument((name,), {"action": "store_true", "help": help})


def outputs(help: str) -> Argument:
    return repeated("-o --output", "FILE", help)


_SOURCE_HELP = "a built-in scene, a scene file, a data file, or - for standard input"
SOURCE = word("source", "SOURCE", _SOURCE_HELP)
JSON = switch("--json", "print everything, as JSON")
FILMS = f"{' '.join(FORMATS)} or NAME-%%03d.png; may be repeated"
RADIUS = "eps", "min_samples"
PRINTS, DRAWS = (DATA, CLUSTERING), (DATA, CLUSTERING, PICTURE)

COMMANDS = {
    "scenes": Command(
        "list the built-in scenes, or copy one out to edit",
        "[SCENE]",
        (
            word("name", "SCENE", "print this scene's file", "?"),
            flag("-o --output", "FILE", "write it to a new file instead"),
            flag("--lang", "en|zh", "copy this language's file, to translate"),
            switch("--wording", "add every line of wording, to reword"),
        ),
    ),
    "render": Command(
        "draw a run or a lesson as a film, slides, a page or a still",
        "SOURCE",
        (
            SOURCE,
            outputs(f"{FILMS} (default: outputs/NAME.gif; a lesson, .mp4)"),
            flag("--chapter", "N", "of a lesson, only this: 3, 3-5, or a title"),
        ),
        (*RADIUS, "columns", "duration", "theme", "lang"),
        DRAWS,
    ),
    "labels": Command(
        "print each point's label and role as CSV",
        "SOURCE",
        (SOURCE, flag("-o --output", "FILE", "your table with label and role (.csv, .tsv)")),
        (*RADIUS, "columns", "metric"),
        PRINTS,
    ),
    "events": Command(
        "print the events as JSON Lines", "SOURCE", (SOURCE,), (*RADIUS, "algorithm"), PRINTS
    ),
    "borders": Command(
        "say what depends on the visiting order",
        "SOURCE",
        (
            SOURCE,
            outputs("a map (.png, .svg), or a race between two orders (any film format)"),
            JSON,
            flag("--shuffles", "N", "try N orders; for any algorithm"),
        ),
        (*RADIUS, "columns"),
        DRAWS,
    ),
    "why": Command(
        "explain a point, or how two points are related",
        "SOURCE POINT [POINT]",
        (
            SOURCE,
            word("point", "POINT", "a name, or a row number from 0"),
            word("other", "POINT", "a second point", "?"),
            outputs("draw the explanation"),
            JSON,
        ),
        (*RADIUS, "names"),
        DRAWS,
    ),
    "check": Command(
        "judge another program's labels",
        "SOURCE [LABELS]",
        (
            SOURCE,
            word("labels", "LABELS", "one label a line, or a table with a label column", "?"),
            outputs("draw the witness, close up"),
            JSON,
            flag("--noise-label", "LABEL", "theirs (default: -1, noise, NULL or 0)"),
            flag("--label-column", "NAME", "the column of LABELS that holds them"),
        ),
        (*RADIUS, "columns", "metric"),
        DRAWS,
    ),
    "diff": Command(
        "say what changed between two runs, and why",
        "OLD [NEW]",
        (
            word("source", "OLD", _SOURCE_HELP),
            word("new", "NEW", "the later table (default: the same one)", "?"),
            flag("--key", "COLUMN", "the column that tells the rows apart (default: worked out)"),
            repeated("--vs", "KEY=VALUE[,KEY=VALUE]", "the options that differ in the new run"),
            outputs("the new labels under the old numbers (.csv, .tsv), a still, or a film"),
            flag("--label-column", "NAME", "the column of OLD that holds the numbers to keep"),
            JSON,
        ),
        (*RADIUS, "columns", "metric"),
        DRAWS,
    ),
    "tune": Command(
        "suggest eps from the k-distance curve",
        "SOURCE",
        (
            SOURCE,
            outputs("the k-distance plot (.png, .svg), or the eps sweep (any film format)"),
            JSON,
        ),
        ("min_samples", "columns", "scale"),
        DRAWS,
    ),
    "explain": Command(
        "draw one of DBSCAN's ideas, on your data or a scene",
        "TOPIC [SOURCE]",
        (
            word("topic", "TOPIC", ", ".join(EXPLAINERS)),
            word("source", "SOURCE", _SOURCE_HELP, "?"),
            outputs(f"{FILMS} (default: outputs/TOPIC.gif)"),
        ),
        (*RADIUS, "theme", "lang"),
        DRAWS,
    ),
    "compare": Command(
        "draw two to four runs side by side",
        "SOURCE",
        (
            SOURCE,
            outputs(f"{FILMS} (default: outputs/NAME-compare.gif)"),
            repeated(
                "--vs",
                "KEY=VALUE[,KEY=VALUE]",
                "another run, with these options changed; up to three",
            ),
        ),
        (*RADIUS, "theme", "lang"),
        DRAWS,
    ),
    "grade": Command(
        "mark students' DBSCAN programs, on inputs of our own",
        "FILE[:NAME]...",
        (
            word(
                "programs",
                "FILE[:NAME]",
                "a .py or .ipynb file, which may hold *; NAME picks its function or class",
                "+",
            ),
            outputs("a table of marks (.csv), or the film of one program's failure"),
            JSON,
            flag("--seed", "N", "of the random inputs (default: 0)", default=0),
            flag("--time-limit", "SECONDS", "of CPU time for each call (default: 3)"),
            flag("--call", "CODE", "how to call it, as in 'Mine(eps, min_samples).fit(X)'"),
        ),
        ("size", "theme", "lang"),
    ),
    "exercise": Command(
        "set a problem for pencil and paper, with its key",
        "[SOURCE]",
        (
            word("source", "SOURCE", "your own points (default: made up from --seed)", "?"),
            outputs(f"the sheet: {' '.join(DOCUMENTS)}"),
            repeated("--key", "FILE", "the worked answer"),
            repeated(
                "--with",
                "TWIST",
                "reclaimed, contested or tie (a distance of exactly eps)",
                dest="twists",
            ),
            flag("--variants", "N", "so many problems, from the seeds that follow", default=1),
            switch("--json", "print the problem and its answer"),
        ),
        ("seed", *RADIUS, "lang", "title", "theme", "metric", "order"),
        (DATA,),
    ),
}
