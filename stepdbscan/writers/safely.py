"""Writing a file so that it appears whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from stepdbscan.errors import InputError


def check_target(target: Path, inputs: Iterable[Path]) -> None:
    if target.is_dir():
        raise InputError(f"{target} is a folder. Give a file name.")
    if target.exists() and not target.is_file():
        raise InputError(f"{target} is not an ordinary file. Give another name.")
    for source in inputs:
        if target.exists() and source.exists() and target.samefile(source):
            raise InputError(f"{target} is an input, and would be lost. Give another output name.")


@contextmanager
def drafts(folder: Path) -> Iterator[Path]:
    """A scratch folder whose files move into `folder` if the block ends well.

    It lies inside `folder`, so that each move is one atomic rename.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".stepdbscan-", dir=folder) as scratch:
            yield Path(scratch)
            for draft in sorted(Path(scratch).iterdir()):
                if (folder / draft.name).exists():
                    shutil.copymode(folder / draft.name, draft)
                draft.replace(folder / draft.name)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise InputError(
            f"Cannot write in {folder}: {cause}. Free some space or write elsewhere."
        ) from None


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    real = target.resolve()
    with drafts(real.parent) as scratch:
        yield scratch / real.name
