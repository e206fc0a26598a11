"""One function for each command. Heavy modules are imported inside, to keep the start quick."""

import re
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stepdbscan.cli.parser import SPECS
from stepdbscan.cli.printing import OUTPUTS, print_report, results, save, say
from stepdbscan.export.outputs import check_options, checked
from stepdbscan.export.safely import check_target, draft_of
from stepdbscan.settings import catalogue
from stepdbscan.settings.advice import Advice
from stepdbscan.settings.errors import InputError, located, notice, unannounced
from stepdbscan.settings.notices import GivenNotices

if TYPE_CHECKING:
    from stepdbscan.api.run import Run
    from stepdbscan.film.setup import Setup


def scenes(arguments: Namespace) -> None:
    if not (arguments.name or arguments.wording or arguments.lang or arguments.output):
        lessons = catalogue.lessons()
        width = max(map(len, lessons))
        say("\n".join(f"{name:{width}}  {lesson}" for name, lesson in lessons.items()))
        return
    if not (text := _copied(arguments)):
        raise InputError("Name the scene to copy, as in: stepdbscan scenes smiley -o mine.toml")
    if not arguments.output:
        say(text, end="")
        return
    check_target(Path(arguments.output), [])
    if Path(arguments.output).exists():
        raise InputError(f"{arguments.output} exists and may hold your edits. Give a new name.")
    with draft_of(Path(arguments.output)) as draft:
        draft.write_text(text, "utf-8")


def _copied(arguments: Namespace) -> str:
    """The text of the scene, wording or language that was asked for. It is empty if none was."""
    if not (arguments.wording or arguments.lang):
        return catalogue.scene_path(arguments.name).read_text("utf-8") if arguments.name else ""
    from stepdbscan.api.languages import language_file, table_text
    from stepdbscan.families import all_wording

    if arguments.lang and arguments.name:
        raise InputError("Copy a scene or a language, not both. Give --lang when you render.")
    if arguments.lang:
        return language_file(SPECS["lang"].parse(arguments.lang))
    scene = catalogue.scene_path(arguments.name).read_text("utf-8") if arguments.name else ""
    return scene + table_text("wording", all_wording())


def _changes(arguments: Namespace) -> dict[str, Any]:
    """The options that were given. A bad output name is refused before anything heavy loads."""
    if isinstance(getattr(arguments, "output", None), list):
        checked(arguments.output, [Path(arguments.source)])
    return dict(arguments.options)


def _setup(arguments: Namespace) -> "Setup":
    """Open the source. If it will be drawn, refuse what cannot be before any clustering."""
    changes = _changes(arguments)
    from stepdbscan.api.sources import open_setup

    setup, outputs = open_setup(arguments.source, changes), getattr(arguments, "output", None)
    if arguments.command in ("render", "explain", "compare"):
        outputs = outputs or _default_output(setup, "any")
    if outputs and isinstance(outputs, list):
        _require_drawable(setup, outputs)
    return setup


def _require_drawable(setup: "Setup", outputs: list[Any]) -> None:
    from stepdbscan.film.runs import require_drawable

    require_drawable(setup)
    check_options(setup.options, map(Path, outputs))
    _ = setup.words  # A bad theme or language file is refused here.


def _run(setup: "Setup") -> "Run":
    from stepdbscan.api.run import Run

    return Run(setup)


def _advise(setup: "Setup") -> None:
    """Say what to change if the result is of no use. It clusters, so check the input first."""
    from stepdbscan.space.spreads import unlike_columns

    for advice in setup.algorithm.advice(setup.history.result):
        notice(advice)
    if unlike := unlike_columns(setup.space):
        with setup.notices.only_new():
            notice(unlike)


def _tell_score(setup: "Setup") -> None:
    if setup.points.classes:
        _tell(_run(setup).score()._summary())


def _tell(text: str) -> None:
    """A notice that holds users' names, in which nothing is to be taken for an option."""
    notice(Advice.worded(text, text, text))


def _default_output(setup: "Setup", name: str) -> list[Path]:
    """Where a film goes when no -o is given. A voice needs an MP4."""
    return [OUTPUTS / f"{name}.{'mp4' if setup.options.voice else 'gif'}"]


def render(arguments: Namespace) -> None:
    changes = _changes(arguments) | {"chapter": arguments.chapter}
    from stepdbscan.api.sources import open_lesson

    if lesson := open_lesson(arguments.source, changes):
        # One chapter must not replace the film of the whole lesson.
        name = "-".join([lesson.name, *re.findall(r"\w+", arguments.chapter or "")])
        save(lesson, arguments.output or [OUTPUTS / f"{name}.mp4"])
        return
    if arguments.chapter:
        raise InputError("--chapter picks from a lesson, and this is none. Leave it out.")
    setup = _setup(arguments)
    _advise(setup)
    _tell_score(setup)
    save(_run(setup), arguments.output or _default_output(setup, setup.source.name))


def labels(arguments: Namespace) -> None:
    from stepdbscan.engine.state import ROLES
    from stepdbscan.export.tables import save_table, write_labels

    setup = _setup(arguments)
    target = _table_target(arguments.output, setup) if arguments.output else None
    _advise(setup)
    found, codes = _run(setup).labels, setup.history.result.codes
    _tell_score(setup)
    if target:
        save_table(target, setup.source.table, found, codes, {})
        notice(f"Wrote {target}")
        return
    with results() as file:
        write_labels(file, setup.points, found.tolist(), [ROLES[code] for code in codes.tolist()])


def _table_target(name: str, setup: "Setup") -> Path:
    from stepdbscan.export.tables import TABLES, is_table

    check_target(target := Path(name).expanduser(), setup.source.paths)
    if not is_table(target):
        raise InputError(f"labels writes a text table. End the name in one of: {' '.join(TABLES)}")
    return target


def events(arguments: Namespace) -> None:
    from stepdbscan.export.tables import write_events

    stream = _setup(arguments).stream_events()
    with results() as file:
        write_events(file, stream)


def borders(arguments: Namespace) -> None:
    report = _run(setup := _setup(arguments)).borders(arguments.shuffles)
    _advise(setup)
    save(report, arguments.output)
    print_report(report, arguments.json)


def why(arguments: Namespace) -> None:
    report = _run(setup := _setup(arguments)).why(arguments.point, arguments.other)
    _advise(setup)
    save(report, arguments.output)
    print_report(report, arguments.json)


def check(arguments: Namespace) -> int:
    setup = _setup(arguments)
    from stepdbscan.api.dbscan import require_checkable

    require_checkable(setup)
    if setup.options.eps is None:
        raise InputError("check needs the eps that the other program used. Give --eps.")
    if arguments.labels is None and "algorithm" not in arguments:
        raise InputError("Give the LABELS to judge, or your program as --algorithm FILE[:NAME].")
    checked(arguments.output, [Path(arguments.labels or "")])
    report = _run(setup).check(arguments.labels, arguments.noise_label, arguments.label_column)
    _advise(setup)
    save(report, arguments.output)
    print_report(report, arguments.json)
    return int(report.verdict == "wrong")


def diff(arguments: Namespace) -> None:
    from stepdbscan.api.diff_report import diff_of, pictures_among
    from stepdbscan.api.sources import open_setup

    if not (arguments.new or arguments.vs):
        raise InputError("Give a second table, or other settings as in --vs eps=0.5.")
    changes = {name: value for each in arguments.vs for name, value in _variation(each).items()}
    sources = [Path(name) for name in (arguments.source, arguments.new) if name]
    pictures = checked(pictures_among(arguments.output), sources)
    if arguments.new:
        old, new = (_one_of_two(name, arguments) for name in (arguments.source, arguments.new))
    else:
        old = new = open_setup(arguments.source, arguments.options, arguments.key)
    if pictures:
        _require_drawable(old, pictures)
    report = diff_of(old, new, changes, arguments.key, arguments.label_column)
    save(report, arguments.output)
    print_report(report, arguments.json)


def _one_of_two(name: str, arguments: Namespace) -> "Setup":
    """Its errors and notices say which table they are about."""
    from stepdbscan.api.sources import open_setup

    notices = GivenNotices()
    with located(name), notices.about(name), notices.only_new():
        return open_setup(name, arguments.options, arguments.key)


def tune(arguments: Namespace) -> None:
    from stepdbscan.api.reports import TuningReport

    report = TuningReport(setup := _setup(arguments))
    save(report, arguments.output)
    print_report(report, arguments.json)
    if setup.points.classes:
        with unannounced():
            score = _run(setup.varied({"algorithm": None, "eps": report.eps})).score()
        _tell(f"That eps was chosen without the classes. {score._summary()}")


def explain(arguments: Namespace) -> None:
    from stepdbscan.api.explanation import topic_of
    from stepdbscan.api.run import Run

    topic: Any = topic_of(arguments.topic)
    arguments.source = arguments.source or catalogue.scene_for(topic)
    setup = _setup(arguments)
    save(Run(setup).explain(topic), arguments.output or _default_output(setup, topic))


def compare(arguments: Namespace) -> None:
    variations, setup = list(map(_variation, arguments.vs)), _setup(arguments)
    default = _default_output(setup, f"{setup.source.name}-compare")
    comparison = _run(setup).compare(*variations)
    _advise(setup)
    for line in comparison._ranking():
        _tell(line)
    save(comparison, arguments.output or default)


def _variation(text: str) -> dict[str, str]:
    """The options in one --vs, such as eps=0.5,min_samples=3."""
    # A comma that no KEY= follows belongs to a value, as in order=x8,x3.
    # So does one within the brackets of a call, as in call=mine(X, eps=eps).
    settings = [part.partition("=") for part in re.split(r",\s*(?=[\w-]+\s*=)(?![^(]*\))", text)]
    if not all(equals for _, equals, _ in settings):
        raise InputError(f"--vs takes KEY=VALUE, such as eps=0.5, not {text!r}.")
    return {key.strip(): value.strip() for key, _, value in settings}
