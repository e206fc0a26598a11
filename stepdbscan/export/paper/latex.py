"""LaTeX, with each plot as a PDF beside it. The first line names the engine that it needs."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from unicodedata import east_asian_width

from stepdbscan.export.paper.blocks import Block, Heading, Plot, Table, Tasks
from stepdbscan.export.paper.plots import paper_kit, plot_figure, plot_path
from stepdbscan.export.pdf import pdf_of
from stepdbscan.render.fonts import printable
from stepdbscan.settings.options import Options

ESCAPES = {
    **{char: f"\\{char}" for char in "#$%&_{}"},
    **{char: f"{{{char}}}" for char in "-[]*"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "`": r"\textasciigrave{}",
    "ε": r"$\varepsilon$",
    "…": r"\dots{}",
    "√": r"$\surd$",
}
PREAMBLES = {
    "[\u2e80-\u9fff]": "% !TeX program = xelatex\n\\documentclass{ctexart}",
    "[^\0-\u017f]": (
        "% !TeX program = xelatex\n\\documentclass{article}\n"
        "\\usepackage{fontspec}\n\\setmainfont{DejaVu Serif}"
    ),
    "": "% !TeX program = pdflatex\n\\documentclass{article}\n\\usepackage[T1]{fontenc}\n"
    "\\IfFileExists{lmodern.sty}{\\usepackage{lmodern}}{}",
}
"""The first whose pattern occurs in the text is used: Chinese, other non-Latin text, or any."""
SETTINGS = r"""
\usepackage[a4paper,margin=18mm]{geometry}
\usepackage{array,graphicx,longtable}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\setlength{\tabcolsep}{4pt}
\setcounter{LTchunksize}{500}
\pagestyle{empty}
\begin{document}
"""
LONG_CELL = 13
"""A column wraps if it has a cell of more characters than this."""
LETTER, PADDING = 0.014, 0.02
"""The width of a bold letter and of a column's padding, as shares of the line."""


def write(blocks: Sequence[Block], options: Options, path: Path) -> None:
    kit, parts, plots = paper_kit(options), [], 0
    for block in blocks:
        if isinstance(block, Plot):
            image, figure = plot_path(path, plots := plots + 1, ".pdf"), plot_figure(kit, block)
            image.write_bytes(pdf_of([figure], "", kit.fonts.has_postscript).getbuffer())
            parts.append(rf"\centerline{{\includegraphics[width=0.9\linewidth]{{{image.name}}}}}")
        else:
            parts.append("\n".join(_lines(block)))
    body = "\n\n".join(parts)
    preamble = next(text for pattern, text in PREAMBLES.items() if re.search(pattern, body))
    path.write_text(f"{preamble}{SETTINGS}{body}\n\\end{{document}}\n", "utf-8")


def _text(text: str) -> str:
    escaped = printable(text).translate(str.maketrans(ESCAPES))
    return re.sub(r"\$\\surd\$(\d+)", r"$\\sqrt{\1}$", escaped)


def _lines(block: str | Heading | Tasks | Table) -> Iterator[str]:
    if isinstance(block, Heading):
        kind = r"\clearpage\section*" if block.new_page else r"\subsection*"
        yield f"{kind}{{{_text(block.text)}}}"
    elif isinstance(block, Tasks):
        yield r"\begin{enumerate}"
        yield from (rf"\item {_text(item)}" for item in block.items)
        yield r"\end{enumerate}"
    elif isinstance(block, Table):
        yield from _table(block)
    else:
        yield _text(block)


def _width(text: str) -> int:
    return len(text) + sum(east_asian_width(char) in "WF" for char in text)


def _table(table: Table) -> Iterator[str]:
    """Columns of long cells share most of the width, and wrap."""
    widths = [max(map(_width, column)) for column in zip(table.header, *table.rows, strict=True)]
    long = [width > LONG_CELL for width in widths]
    spare = 1 - PADDING * len(widths) - LETTER * sum(w for w in widths if w <= LONG_CELL)
    share = max(spare, 0.3) / max(sum(long), 1)
    wrapping = rf">{{\raggedright\arraybackslash}}p{{{share:.2f}\linewidth}}"
    yield rf"\begin{{longtable}}[l]{{{''.join(wrapping if each else 'l' for each in long)}}}"
    yield " & ".join(rf"\textbf{{{_text(cell)}}}" for cell in table.header) + r" \\ \hline"
    for i, row in enumerate(table.rows):
        cells = (
            rf"\textbf{{{_text(c)}}}" if (i, j) in table.stressed else _text(c)
            for j, c in enumerate(row)
        )
        yield " & ".join(cells) + r" \\"
    yield r"\end{longtable}"
