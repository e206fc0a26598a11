"""Markdown, with each plot as a PNG beside it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from stepdbscan.export.paper.blocks import Block, Heading, Plot, Table, Tasks
from stepdbscan.export.paper.plots import paper_kit, plot_figure, plot_path
from stepdbscan.render.fonts import printable, quietly
from stepdbscan.settings.options import Options


def write(blocks: Sequence[Block], options: Options, path: Path) -> None:
    kit, parts, plots = paper_kit(options), [], 0
    for block in blocks:
        if isinstance(block, Plot):
            image = plot_path(path, plots := plots + 1, ".png")
            with quietly():
                plot_figure(kit, block).savefig(image, dpi=130)
            parts.append(f"![]({image.name})")
        else:
            parts.append("\n".join(_lines(block)))
    path.write_text("\n\n".join(parts) + "\n", "utf-8")


def _text(text: str) -> str:
    escaped = re.sub(r"[][\\`*_<>|#&$~!@]|^[-+=]|(?<=:)/|(?<=www)\.", r"\\\g<0>", printable(text))
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", escaped)


def _lines(block: str | Heading | Tasks | Table) -> Iterator[str]:
    if isinstance(block, Heading):
        yield f"{'#' if block.new_page else '##'} {_text(block.text)}"
    elif isinstance(block, Tasks):
        yield from (f"{number}. {_text(item)}" for number, item in enumerate(block.items, 1))
    elif isinstance(block, Table):
        yield f"| {' | '.join(map(_text, block.header))} |"
        yield "|---" * len(block.header) + "|"
        for i, row in enumerate(block.rows):
            cells = (
                f"**{_text(c)}**" if (i, j) in block.stressed else _text(c)
                for j, c in enumerate(row)
            )
            yield f"| {' | '.join(cells)} |"
    else:
        yield _text(block)
