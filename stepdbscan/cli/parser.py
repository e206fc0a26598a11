"""The commands and their help. The options come from `stepdbscan.settings.options`."""

import argparse
from collections.abc import Sequence
from functools import partial
from typing import Any, NoReturn

from stepdbscan.families import OPTIONS
from stepdbscan.settings.errors import InputError, unknown
from stepdbscan.settings.options import CLUSTERING, DATA, PICTURE, SHARED
from stepdbscan.settings.registry import DOCUMENTS, EXPLAINERS, FORMATS

SPECS = {**SHARED, **OPTIONS}
EXAMPLES = """examples:
  stepdbscan render full-lesson -o lesson.mp4 -o lesson.pdf
  stepdbscan render points.csv --eps 0.3 --min-samples 5 -o run.html
  stepdbscan grade homework.py:dbscan
  stepdbscan borders watermelon -o race.gif

`stepdbscan COMMAND --help` lists a command's options.
Exit status: 0 done, 1 check or grade found wrong labels, 2 an error that you can fix."""

SUMMARIES = {
    "render": "draw a run or a lesson as a film, slides, a page or a still",
    "labels": "print each point's label and role as CSV",
    "events": "print the events as JSON Lines",
    "borders": "say what depends on the visiting order",
    "why": "explain a point, or how two points are related",
    "check": "judge another program's labels",
    "tune": "suggest eps from the k-distance curve",
    "explain": "draw one of DBSCAN's ideas, on your data or a scene",
    "compare": "draw two to four runs side by side",
}
RADIUS = "eps", "min_samples"
EVERYDAY = {
    "render": (*RADIUS, "columns", "duration", "theme", "lang"),
    "labels": (*RADIUS, "columns", "metric"),
    "events": (*RADIUS, "algorithm"),
    "borders": (*RADIUS, "columns"),
    "why": (*RADIUS, "names"),
    "check": (*RADIUS, "columns", "metric"),
    "tune": ("min_samples", "columns", "scale"),
    "explain": (*RADIUS, "theme", "lang"),
    "compare": (*RADIUS, "theme", "lang"),
}
"""These join a command's own options at the top of its help."""
WORDS = {
    "why": "SOURCE POINT [POINT]",
    "check": "SOURCE [LABELS]",
    "explain": "TOPIC [SOURCE]",
    "grade": "FILE.py:NAME...",
    "exercise": "[SOURCE]",
    "scenes": "[SCENE]",
}
_FILES = f"{' '.join(FORMATS)} or NAME-%%03d.png; may be repeated"
PICTURES = {
    "render": f"{_FILES} (default: outputs/NAME.gif; a lesson, .mp4)",
    "borders": "a map (.png, .svg), or a race between two orders (any film format)",
    "why": "draw the explanation",
    "check": "draw the witness, close up",
    "tune": "the k-distance plot (.png, .svg), or the eps sweep (any film format)",
    "explain": f"{_FILES} (default: outputs/TOPIC.gif)",
    "compare": f"{_FILES} (default: outputs/NAME-compare.gif)",
}
OWN_FLAGS = (
    "--json",
    "--output",
    "--vs",
    "--noise-label",
    "--label-column",
    "--chapter",
    "--key",
    "--with",
    "--variants",
    "--time-limit",
)
REPORTS = ("borders", "why", "check", "tune")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


class _Version(argparse.Action):
    """Looking the version up takes longer than the rest of `--help`, so it waits to be asked."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        from importlib.metadata import version

        print(f"stepdbscan {version('stepdbscan')}")
        parser.exit()


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _add_option(section: Any, name: str) -> None:
    spec, flags = SPECS[name], [_flag(name), *(["--min-pts"] if name == "min_samples" else [])]
    usual = f" (default: {spec.default})" if spec.metavar and spec.default is not None else ""
    form: Any = {"metavar": spec.metavar} if spec.metavar else {"action": "store_true"}
    section.add_argument(*flags, help=spec.help + usual, default=argparse.SUPPRESS, **form)


def _add_options(
    parser: argparse.ArgumentParser, everyday: Sequence[str], groups: Sequence[str]
) -> None:
    for name in everyday:
        _add_option(parser, name)
    for group in groups:
        section = parser.add_argument_group(f"more {group} options")
        for name, spec in SPECS.items():
            if spec.group == group and name not in everyday:
                _add_option(section, name)


def _add_command(commands: Any, name: str) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(
        name, help=SUMMARIES[name], description=SUMMARIES[name]
    )
    source = "a built-in scene, a scene file, a data file, or - for standard input"
    if name == "explain":
        parser.add_argument("topic", metavar="TOPIC", help=", ".join(EXPLAINERS))
    parser.add_argument(
        "source", metavar="SOURCE", help=source, nargs="?" if name == "explain" else None
    )
    if name in PICTURES:
        parser.add_argument(
            "-o", "--output", action="append", default=[], metavar="FILE", help=PICTURES[name]
        )
    if name in REPORTS:
        parser.add_argument("--json", action="store_true", help="print everything, as JSON")
    groups = (DATA, CLUSTERING, PICTURE) if name in PICTURES else (DATA, CLUSTERING)
    _add_options(parser, EVERYDAY[name], groups)
    return parser


def _scenes(commands: Any) -> None:
    parser = commands.add_parser("scenes", help="list the built-in scenes, or copy one out to edit")
    parser.add_argument("name", nargs="?", metavar="SCENE", help="print this scene's file")
    parser.add_argument("-o", "--output", metavar="FILE", help="write it to a new file instead")
    parser.add_argument("--lang", metavar="en|zh", help="copy this language's file, to translate")
    parser.add_argument(
        "--wording", action="store_true", help="add every line of wording, to reword"
    )


def _grade(commands: Any) -> None:
    summary = "mark students' DBSCAN functions, on inputs of our own"
    add = commands.add_parser("grade", help=summary, description=summary).add_argument
    files = "each takes (X, eps, min_samples); NAME defaults to dbscan, and FILE may hold *"
    add("programs", nargs="+", metavar="FILE.py:NAME", help=files)
    outputs = "a table of marks (.csv), or the picture of one program's failure"
    add("-o", "--output", action="append", default=[], metavar="FILE", help=outputs)
    add("--json", action="store_true", help="print everything, as JSON")
    add("--seed", default=0, metavar="N", help="of the random inputs (default: 0)")
    add("--time-limit", metavar="SECONDS", help="for each call (default: 3)")


def _exercise(commands: Any) -> None:
    summary = "set a problem for pencil and paper, with its key"
    parser = commands.add_parser("exercise", help=summary, description=summary)
    add, files = parser.add_argument, {"action": "append", "default": [], "metavar": "FILE"}
    add(
        "source", nargs="?", metavar="SOURCE", help="your own points (default: made up from --seed)"
    )
    add("-o", "--output", **files, help=f"the sheet: {' '.join(DOCUMENTS)}")
    add("--key", **files, help="the worked answer")
    twists = "reclaimed, contested or tie (a distance of exactly eps)"
    add("--with", dest="twists", **files | {"metavar": "TWIST"}, help=twists)
    add("--variants", default=1, metavar="N", help="so many problems, from the seeds that follow")
    add("--json", action="store_true", help="print the problem and its answer")
    _add_options(parser, ("seed", *RADIUS, "lang", "title", "theme", "metric", "order"), [DATA])


def _build_parser() -> argparse.ArgumentParser:
    layout = partial(argparse.RawDescriptionHelpFormatter, max_help_position=30)
    kind = partial(_Parser, allow_abbrev=False, formatter_class=layout)
    parser = kind(prog="stepdbscan", description="See DBSCAN happen.", epilog=EXAMPLES)
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    subparser: Any = kind
    commands = parser.add_subparsers(
        dest="command", metavar="COMMAND", required=True, parser_class=subparser
    )
    _scenes(commands)
    add = {name: _add_command(commands, name).add_argument for name in SUMMARIES}
    _grade(commands)
    _exercise(commands)
    add["labels"](
        "-o", "--output", metavar="FILE", help="your table with label and role (.csv, .tsv)"
    )
    add["borders"]("--shuffles", metavar="N", help="try N orders; for any algorithm")
    add["why"]("point", metavar="POINT", help="a name, or a row number from 0")
    add["why"]("other", nargs="?", metavar="POINT", help="a second point")
    add["check"](
        "labels",
        nargs="?",
        metavar="LABELS",
        help="one label a line, or a table with a label column",
    )
    add["check"]("--noise-label", metavar="LABEL", help="theirs (default: -1, noise, NULL or 0)")
    add["check"]("--label-column", metavar="NAME", help="the column of LABELS that holds them")
    add["render"]("--chapter", metavar="N", help="of a lesson, only this: 3, 3-5, or a title")
    vs = "another run, with these options changed; up to three"
    add["compare"]("--vs", action="append", default=[], metavar="KEY=VALUE[,KEY=VALUE]", help=vs)
    for name, command in commands.choices.items():
        command.usage = f"%(prog)s {WORDS.get(name, 'SOURCE')} [options]"
    return parser


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    arguments, stray = _build_parser().parse_known_args(argv)
    # argparse fills an optional word only if it comes before the options.
    late = {"check": "labels", "why": "other", "explain": "source", "exercise": "source"}.get(
        arguments.command
    )
    if (
        late
        and len(stray) == 1
        and getattr(arguments, late) is None
        and not stray[0].startswith("--")
    ):
        setattr(arguments, late, stray.pop())
    for word in stray:
        flag, flags = word.partition("=")[0], [*map(_flag, SPECS), *OWN_FLAGS]
        if flag.startswith("--") and flag not in flags:
            raise unknown("option", flag, flags)
        raise InputError(
            f"{arguments.command} takes no {flag}. See `stepdbscan {arguments.command} --help`."
        )
    return arguments
