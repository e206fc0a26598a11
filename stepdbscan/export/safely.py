"""Writing a file so that it appears whole or not at all."""

import errno
import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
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


def explained(error: OSError, place: object) -> InputError:
    """An error from writing to `place`, with a remedy."""
    cause = os.strerror(error.errno) if error.errno else error
    remedy = _REMEDIES.get(error.errno or 0, "Write elsewhere.")
    return InputError(f"Cannot write {place}: {cause}. {remedy}")


def check_target(target: Path, inputs: Iterable[Path]) -> None:
    """Refuse a target that may not be replaced, or whose folder may not be written in."""
    check_file(target, inputs)
    folder = next(each for each in target.resolve().parents if each.exists())
    if not os.access(folder, os.W_OK | os.X_OK):
        raise explained(OSError(errno.EACCES, ""), target)


def check_file(target: Path, inputs: Iterable[Path]) -> None:
    """Refuse to replace a folder, a special file or one of the inputs."""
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


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """A name in a scratch folder, whose files move beside `target` if the block ends well.

    The scratch folder lies there too, so that each move is one atomic rename.
    """
    folder, name = (real := target.resolve()).parent, real.name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".stepdbscan-", dir=folder) as scratch:
            yield Path(scratch) / name
            for draft in sorted(Path(scratch).iterdir()):
                if (folder / draft.name).exists():
                    shutil.copymode(folder / draft.name, draft)
                draft.replace(folder / draft.name)
    except OSError as error:
        raise explained(error, target) from None
