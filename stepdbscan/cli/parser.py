"""The commands and their help. The options come from `stepdbscan.options`."""

import argparse
import re
from functools import partial
from typing import Any, NoReturn

from stepdbscan.errors import InputError, unknown
from stepdbscan.options import CLUSTERING, DATA, PICTURE, SPECS, Options
from stepdbscan.registry import FORMATS

EXAMPLES = """examples:
  stepdbscan render smiley -o smiley.mp4 -o smiley.pdf
  stepdbscan labels points.csv --eps 0.3 --min-samples 5
  stepdbscan borders watermelon -o race.gif
  stepdbscan compare smiley --vs algorithm=kmeans,k=4

`stepdbscan COMMAND --help` lists a command's options.
Exit status: 0 done, 1 check found wrong labels, 2 an error that you can fix."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if stray := re.match(r"unrecognized arguments: (--[\w-]+)", message):
            flags = [_flag(name) for name in SPECS] + [
                "--json",
                "--output",
                "--vs",
                "--noise-label",
            ]
            if stray[1] not in flags:
                raise unknown("option", stray[1], flags)
        raise InputError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _add_options(parser: argparse.ArgumentParser, group: str) -> None:
    section = parser.add_argument_group(f"{group} options")
    for name, spec in SPECS.items():
        if spec.group == group:
            flags = [_flag(name), *(["--min-pts"] if name == "min_samples" else [])]
            default = getattr(Options, name)
            summary = spec.help if default is None else f"{spec.help} (default: {default})"
            section.add_argument(
                *flags, metavar=spec.metavar, help=summary, default=argparse.SUPPRESS
            )


def _command(
    commands: Any, name: str, summary: str, picture: str | None = None, json: bool = False
) -> argparse.ArgumentParser:
    """`picture` is what -o writes, for a command that draws."""
    parser: argparse.ArgumentParser = commands.add_parser(name, help=summary, description=summary)
    parser.add_argument(
        "source",
        metavar="SOURCE",
        help="a built-in scene, a scene file, a data file, or - for standard input",
    )
    if picture:
        parser.add_argument(
            "-o", "--output", action="append", default=[], metavar="FILE", help=picture
        )
    if json:
        parser.add_argument("--json", action="store_true", help="print everything, as JSON")
    for group in (DATA, CLUSTERING, PICTURE) if picture else (DATA, CLUSTERING):
        _add_options(parser, group)
    return parser


def _scenes(commands: Any) -> None:
    parser = commands.add_parser("scenes", help="list the built-in scenes, or copy one out to edit")
    parser.add_argument("name", nargs="?", metavar="SCENE", help="print this scene's file")
    parser.add_argument("-o", "--output", metavar="FILE", help="write it to a new file instead")
    parser.add_argument(
        "--wording", action="store_true", help="add every line of wording, to translate"
    )


def build_parser() -> argparse.ArgumentParser:
    layout = partial(argparse.RawDescriptionHelpFormatter, max_help_position=30)
    kind = partial(_Parser, allow_abbrev=False, formatter_class=layout)
    parser = kind(prog="stepdbscan", description="See DBSCAN happen.", epilog=EXAMPLES)
    commands = parser.add_subparsers(
        dest="command", metavar="COMMAND", required=True, parser_class=kind
    )  # type: ignore[call-overload]
    add = partial(_command, commands)
    files = f"{' '.join(FORMATS)} or NAME-%%03d.png; may be repeated"
    _scenes(commands)
    add(
        "render",
        "draw a run as a film, slides, a page or a still",
        f"{files} (default: outputs/NAME.gif)",
    )
    labels = add("labels", "print each point's label and role as CSV")
    labels.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="write your table with label and role added (.csv, .tsv)",
    )
    add("events", "print the events as JSON Lines")
    add(
        "borders",
        "say what depends on the visiting order",
        "a map (.png, .svg), or a race between two orders (any film format)",
        json=True,
    )
    why = add(
        "why", "explain a point, or how two points are related", "draw the explanation", json=True
    )
    why.add_argument("point", metavar="POINT", help="a name, or a row number from 0")
    why.add_argument("other", nargs="?", metavar="POINT", help="a second point")
    check = add("check", "judge another program's labels", json=True)
    check.add_argument(
        "labels", metavar="LABELS", help="one label a line, or a table with a label column"
    )
    check.add_argument(
        "--noise-label", default="-1", metavar="LABEL", help="their label for noise (default: -1)"
    )
    add(
        "tune",
        "suggest eps from the k-distance curve",
        "the k-distance plot (.png, .svg), or the eps sweep (any film format)",
        json=True,
    )
    compare = add(
        "compare",
        "draw two to four runs side by side",
        f"{files} (default: outputs/NAME-compare.gif)",
    )
    compare.add_argument(
        "--vs",
        action="append",
        default=[],
        metavar="KEY=VALUE[,KEY=VALUE]",
        help="another run, with these options changed; up to three",
    )
    return parser
