"""From an output's name to its writer."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from stepdbscan.export.safely import check_file, check_target, draft_of
from stepdbscan.export.sequence import Sequence
from stepdbscan.settings import registry
from stepdbscan.settings.errors import InputError, notice
from stepdbscan.settings.options import Options

if TYPE_CHECKING:
    from stepdbscan.film.film import Film

STILLS = (".png", ".svg")


def is_still(target: Path) -> bool:
    return target.suffix.lower() in STILLS and not Sequence.of(target)


def checked(targets: Iterable[str | Path], inputs: Collection[Path]) -> list[Path]:
    """The outputs' paths without repeats, once each is known to be safe to write."""
    outputs: dict[Path, Path] = {}
    for path in (Path(target).expanduser() for target in targets):
        if path.suffix.lower() not in registry.FORMATS:
            raise InputError(
                f"Cannot tell a format from {path}. "
                f"End the name in one of: {' '.join(registry.FORMATS)}"
            )
        if "\0" in str(path):
            raise InputError("A file name cannot hold a NUL. Give another.")
        check_target(path, inputs)
        outputs.setdefault(path.parent.resolve() / path.name, path)
    writers: dict[Path, Path] = {}
    for real, path in outputs.items():
        for file in sequence.paths() if (sequence := Sequence.of(real)) else [real.resolve()]:
            check_file(file, inputs)
            if writers.setdefault(file, path) != path:
                raise InputError(f"{writers[file]} and {path} both name {file.name}. Change one.")
    return list(outputs.values())


def check_options(options: Options, targets: Iterable[Path]) -> None:
    """Refuse options that one of the targets' formats cannot meet."""
    for suffix in sorted({path.suffix.lower() for path in targets} & registry.CHECKS.keys()):
        registry.resolve(registry.CHECKS, suffix)(options)


def check_film(film: "Film", target: Path) -> None:
    """Refuse a film with too many pages for the target, before any other target is drawn."""
    if sequence := Sequence.of(target):
        sequence.leftovers(len(film.pages()))
    elif target.suffix.lower() in registry.PAGED:
        film.pages()


def check_voice(options: Options, targets: Iterable[Path]) -> None:
    """Find or fetch the voice before any file is written, or say that no target has sound."""
    if options.voice and any(path.suffix.lower() in registry.SOUNDED for path in targets):
        from stepdbscan.export.voice import Voice
        from stepdbscan.story.language import language_of

        Voice(options.voice, language_of(options.lang))
    elif options.voice:
        notice("Only an MP4 or a PPTX has a voice.")


def write(film: "Film", target: Path) -> None:
    """Write one output whole, and remove the numbered frames left from an earlier, longer run."""
    check_options(film.options, [target])
    sequence = Sequence.of(target)
    leftovers = sequence.leftovers(len(film.pages())) if sequence else []
    with draft_of(target, leftovers) as draft:
        registry.resolve(registry.FORMATS, target.suffix.lower())(film, draft)
