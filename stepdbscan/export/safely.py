"""Writing a file so that it appears whole or not at all.

Windows does not let a file be replaced while another program has it open. That is looked for
before any work is done. If it happens later all the same, the new file is kept under another name.
"""

import errno
import os
import re
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from stepdbscan.settings.errors import InputError

_REMEDIES = {
    errno.ENOSPC: "Free some space or write elsewhere.",
    errno.EDQUOT: "Free some space or write elsewhere.",
    errno.EFBIG: "Write where there is space for a larger file.",
    errno.ENAMETOOLONG: "Give a shorter name.",
    errno.ENOTDIR: "A part of the path is a file; give another folder.",
    errno.EACCES: "Write in a folder of your own.",
}
WINDOWS = os.name == "nt"
SHARING_VIOLATION = 32
"""Windows's number for the error that another program has the file open."""


def explained(error: OSError, place: object) -> InputError:
    """An error from writing to `place`, with a remedy."""
    cause = os.strerror(error.errno) if error.errno else error
    remedy = _REMEDIES.get(error.errno or 0, "Write elsewhere.")
    return InputError(f"Cannot write {place}: {cause}. {remedy}")


def is_closed_pipe(error: OSError) -> bool:
    """Whether a write failed because its reader has left. Windows says "Invalid argument"."""
    return isinstance(error, BrokenPipeError) or (WINDOWS and error.errno == errno.EINVAL)


def check_target(target: Path, inputs: Iterable[Path]) -> None:
    """Refuse a target that may not be replaced, or whose folder may not be written in."""
    # Windows takes a name with a colon for a hidden part of another file, and gives no error.
    if WINDOWS and (sign := re.search('[<>:"|?*]', str(target).removeprefix(target.drive))):
        raise InputError(f"Cannot write {target}: Windows allows no {sign[0]} there. Leave it out.")
    check_file(target, inputs)
    folder = next((each for each in target.resolve().parents if each.exists()), None)
    if folder is None:
        raise InputError(f"Cannot write {target}: there is no such drive. Write elsewhere.")
    if not folder.is_dir():
        raise explained(OSError(errno.ENOTDIR, ""), target)
    if not os.access(folder, os.W_OK | os.X_OK):
        raise explained(OSError(errno.EACCES, ""), target)


def check_file(target: Path, inputs: Iterable[Path]) -> None:
    """Refuse to replace a folder, a special file, one of the inputs or a file that is in use."""
    try:
        mode = target.stat().st_mode
    except FileNotFoundError:
        return
    except OSError as error:
        raise explained(error, target) from None
    if stat.S_ISDIR(mode):
        raise InputError(f"{target} is a folder. Give a file name.")
    if not stat.S_ISREG(mode):
        raise InputError(f"{target} is not an ordinary file. Give another name.")
    for source in inputs:
        if os.path.exists(source) and target.samefile(source):  # noqa: PTH110
            raise InputError(f"{target} is an input, and would be lost. Give another output name.")
    if _is_open(target):
        raise InputError(f"{target} is open in another program. Close it, or give another name.")


def _is_open(path: Path) -> bool:
    """Giving a file its own name changes nothing, and Windows refuses it if the file is open."""
    try:
        (real := path.resolve()).rename(real)
    except OSError as error:
        return getattr(error, "winerror", None) == SHARING_VIOLATION
    return False


@contextmanager
def draft_of(target: Path, outdated: Sequence[Path] = ()) -> Iterator[Path]:
    """A name in a scratch folder, whose files move beside `target` if the block ends well.

    The scratch folder lies there too, so that each move is one atomic rename. The `outdated` files
    are removed once the new ones are in place.
    """
    real = target.resolve()
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        with _scratch_folder(real.parent) as scratch:
            yield scratch / real.name
            _put_in_place(sorted(scratch.iterdir()), real, outdated)
    except OSError as error:
        raise explained(error, target) from None


@contextmanager
def _scratch_folder(parent: Path) -> Iterator[Path]:
    """On Windows a file keeps the permissions of the folder that it was made in.

    So this folder is not private there, as one of `tempfile`'s is, or the outputs would be too.
    """
    scratch = parent / f".stepdbscan-{secrets.token_hex(4)}"
    scratch.mkdir(0o777 if WINDOWS else 0o700)
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _put_in_place(drafts: list[Path], target: Path, outdated: Sequence[Path]) -> None:
    """No file moves if one is seen to be open, so that old and new are not mixed."""
    places = [target.with_name(draft.name) for draft in drafts]
    for place in filter(_is_open, [*places, *outdated]):
        raise _kept(drafts, target, place, "is open in another program")
    try:
        for draft, place in zip(drafts, places, strict=True):
            if place.exists():
                shutil.copymode(place, draft)
            draft.replace(place)
        for place in outdated:
            place.unlink(missing_ok=True)
    except PermissionError:
        raise _kept(drafts, target, place, "is open in another program, or protected") from None


def _kept(drafts: list[Path], target: Path, obstacle: Path, cause: str) -> InputError:
    """Keep the drafts under a new name, and return the error that gives that name."""
    if len(drafts) == 1 and (draft := drafts[0]).exists():
        kept = draft.rename(_unused(target.parent, draft.stem, draft.suffix))
        return InputError(
            f"{obstacle} {cause}, so the new file is kept as {kept}. "
            "Close the old one, and put the new one in its place."
        )
    # Files that belong together find each other by name, so they go whole into a new folder.
    (kept := _unused(target.parent, re.sub(r"%\d*d", "frames", target.stem), "")).mkdir()
    for draft in drafts:
        if draft.exists():
            draft.rename(kept / draft.name)
        else:
            shutil.copyfile(target.with_name(draft.name), kept / draft.name)
    return InputError(
        f"{obstacle} {cause}, so the new files are kept in the folder {kept}. "
        "Close it, and put the new files in place of the old ones."
    )


def _unused(folder: Path, stem: str, suffix: str) -> Path:
    paths = (folder / f"{stem}-new{n if n > 1 else ''}{suffix}" for n in count(1))
    return next(path for path in paths if not os.path.lexists(path))
