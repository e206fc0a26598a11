"""From a document's name to its writer."""

from collections.abc import Collection, Sequence
from pathlib import Path

from stepdbscan.export.paper.blocks import Block
from stepdbscan.export.safely import check_target, draft_of
from stepdbscan.settings import registry
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import Options


def checked(targets: Sequence[str | Path], inputs: Collection[Path]) -> list[Path]:
    paths = [Path(target).expanduser() for target in targets]
    if not paths:
        raise InputError('Give a file name, as in save("sheet.pdf", key="key.pdf").')
    for path in paths:
        if path.suffix.lower() not in registry.DOCUMENTS or "\0" in str(path):
            endings = " ".join(registry.DOCUMENTS)
            raise InputError(f"Cannot tell a format from {path}. End the name in one of: {endings}")
        check_target(path, inputs)
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("The sheet and the key have the same name. Change one.")
    return paths


def write(blocks: Sequence[Block], options: Options, target: Path) -> None:
    with draft_of(target) as draft:
        registry.resolve(registry.DOCUMENTS, target.suffix.lower())(blocks, options, draft)
