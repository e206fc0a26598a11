"""Reads the command line: the commands of `table.py`, and a flag for each option of a run."""

import argparse
import re
import sys
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NoReturn

from stepdbscan import families
from stepdbscan.cli.table import COMMANDS, Command
from stepdbscan.settings.errors import InputError, unknown
from stepdbscan.settings.options import CLUSTERING, SHARED, Spec

SPECS = {name: spec for name, spec in {**SHARED, **families.OPTIONS}.items() if name != "cue"}
"""The built-in options, but for cues, which are tables. A user's family may add its own."""
EXAMPLES = """examples:
  stepdbscan render full-lesson -o lesson.mp4 -o lesson.pdf
  stepdbscan render points.csv --eps 0.3 --min-samples 5 -o run.html
  stepdbscan grade homework.py:dbscan
  stepdbscan borders watermelon -o race.gif

`stepdbscan COMMAND --help` lists a command's options.
Exit status: 0 done, 1 check or grade found wrong labels, 2 an error that you can fix."""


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


def _add_option(section: Any, name: str, spec: Spec) -> None:
    flags = [_flag(name), *(["--min-pts"] if name == "min_samples" else [])]
    usual = f" (default: {spec.default})" if spec.metavar and spec.default is not None else ""
    form: Any = {"metavar": spec.metavar} if spec.metavar else {"action": "store_true"}
    text = (spec.help + usual).replace("%", "%%")
    section.add_argument(*flags, help=text, default=argparse.SUPPRESS, **form)


def _fill(parser: argparse.ArgumentParser, command: Command, specs: Mapping[str, Spec]) -> None:
    parser.usage = f"%(prog)s {command.usage} [options]"
    for argument in command.arguments:
        parser.add_argument(*argument.names, **argument.keywords)
    for name in command.everyday:
        _add_option(parser, name, specs[name])
    for group in command.groups:
        section = parser.add_argument_group(f"more {group} options")
        for name, spec in specs.items():
            if spec.group == group and name not in command.everyday:
                _add_option(section, name, spec)


def _build_parser(chosen: str | None, specs: Mapping[str, Spec]) -> argparse.ArgumentParser:
    """Only the `chosen` command gets its flags, since no other's will be read."""
    layout = partial(argparse.RawDescriptionHelpFormatter, max_help_position=30)
    kind: Any = partial(_Parser, allow_abbrev=False, formatter_class=layout)
    parser: _Parser = kind(prog="stepdbscan", description="See DBSCAN happen.", epilog=EXAMPLES)
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    commands = parser.add_subparsers(
        dest="command", metavar="COMMAND", required=True, parser_class=kind
    )
    for name, command in COMMANDS.items():
        own = commands.add_parser(name, help=command.summary, description=command.summary)
        if name == chosen:
            _fill(own, command, specs)
    return parser


def _users_family(chosen: str | None, words: Sequence[str]) -> Any:
    """The family that --algorithm names in a file. It is loaded first, as it may add flags."""
    if chosen not in COMMANDS or CLUSTERING not in COMMANDS[chosen].groups:
        return None
    peek = _Parser(prog=f"stepdbscan {chosen}", add_help=False, allow_abbrev=False)
    peek.add_argument("--algorithm", default="")
    reference = peek.parse_known_args(words)[0].algorithm
    return families.find(reference) if families.names_a_file(reference) else None


def _with_lists_joined(words: Sequence[str]) -> list[str]:
    """argparse takes -1,1,0,2 for a flag, unless an = joins it to the flag before it."""
    joined: list[str] = []
    for word in words:
        if joined and re.fullmatch(r"--[\w-]+", joined[-1]) and re.match(r"-[\d.][^,]*,", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    """The command's own arguments and, under `options`, the options of a run that were given."""
    words = _with_lists_joined(sys.argv[1:] if argv is None else argv)
    chosen = next((word for word in words if not word.startswith("-")), None)
    family = _users_family(chosen, words)
    specs = SPECS | dict(family.options if family else {})
    try:
        arguments, stray = _build_parser(chosen, specs).parse_known_args(words)
    except argparse.ArgumentError as clash:
        raise InputError(
            f"{family.name} has an option that is taken ({clash}). Rename it."
        ) from None
    _place_stray(arguments, stray, specs)
    if family:
        arguments.algorithm = family
    arguments.options = {name: value for name, value in vars(arguments).items() if name in specs}
    return arguments


def _place_stray(
    arguments: argparse.Namespace, stray: list[str], specs: Mapping[str, Spec]
) -> None:
    """argparse fills an optional word only if it comes before the flags. All else is an error."""
    own = COMMANDS[arguments.command].arguments
    optional = [each.names[0] for each in own if each.keywords.get("nargs") == "?"]
    for name in optional:
        if len(stray) == 1 and getattr(arguments, name) is None and not stray[0].startswith("--"):
            setattr(arguments, name, stray.pop())
    every = (each for command in COMMANDS.values() for each in command.arguments)
    flags = [*map(_flag, specs), *(each.names[-1] for each in every if each.names[0][0] == "-")]
    for word in stray:
        flag = word.partition("=")[0]
        if flag.startswith("--") and flag not in flags:
            raise unknown("option", flag, dict.fromkeys(flags))
        raise InputError(
            f"{arguments.command} takes no {flag}. See `stepdbscan {arguments.command} --help`."
        )
