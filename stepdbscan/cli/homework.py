"""The commands that mark programs and set exercises."""

import csv
import io
import json
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from stepdbscan.cli.printing import OUTPUTS, print_report, save, say
from stepdbscan.export.outputs import checked
from stepdbscan.export.safely import check_target, draft_of
from stepdbscan.settings.errors import InputError, notice

if TYPE_CHECKING:
    from stepdbscan.homework.grade import GradeReport

COLUMNS = ("file", "verdict", "mark", "passed", "cases", "cause", "witness", "note", "calling")


def grade(arguments: Namespace) -> int:
    from stepdbscan.families import default_options
    from stepdbscan.homework.child import findings_of, references_of
    from stepdbscan.homework.grade import SECONDS, GradeReport, request_of
    from stepdbscan.programs.code_file import split_reference
    from stepdbscan.settings.progress import counting

    references = references_of(arguments.programs)
    files = [split_reference(reference)[0] for reference in references]
    tables = [Path(name).expanduser() for name in arguments.output if name.lower().endswith(".csv")]
    pictures = checked([name for name in arguments.output if not name.lower().endswith(".csv")], [])
    if pictures and len(files) > 1:
        raise InputError("A picture is of one program. For many, give -o marks.csv.")
    for table in tables:
        check_target(table, [])
    style = {name: value for name, value in arguments.options.items() if name != "call"}
    # A bad value is refused now, and not after the grading.
    default_options().update(style)
    seconds, grades = arguments.time_limit or SECONDS, []
    request = request_of(arguments.seed, seconds, arguments.call, record=bool(pictures))
    with counting("grade", " programs", len(files)) as count:
        for findings in findings_of(references, request):
            grades.append(GradeReport(findings))
            count()
    for table in tables:
        with draft_of(table) as draft:
            marks = _marks(files, grades)
            # Excel reads a CSV file as UTF-8 only if it starts with a byte order mark.
            draft.write_text(marks, "utf-8" if marks.isascii() else "utf-8-sig")
        notice(f"Wrote {table}")
    save(grades[0], [] if grades[0].reason else pictures, **style)
    if len(files) == 1:
        print_report(grades[0], arguments.json)
    elif arguments.json:
        found = [{"file": file, **each.to_dict()} for file, each in zip(files, grades, strict=True)]
        say(json.dumps(found, ensure_ascii=False))
    elif not tables:
        say(_marks(files, grades), end="")
    verdicts = Counter(each.verdict for each in grades)
    if len(files) > 1:
        notice(", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()) + ".")
    return 1 if "wrong" in verdicts else 2 if "not-run" in verdicts else 0


def _marks(files: Sequence[str], grades: Sequence["GradeReport"]) -> str:
    """The table of marks as CSV. No cell can act as a formula in a spreadsheet."""
    from stepdbscan.export.tables import inert
    from stepdbscan.homework.grade import TWO_COLUMNS
    from stepdbscan.render.fonts import printable

    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow(COLUMNS)
    for file, each in zip(files, grades, strict=True):
        mark = 100 * (each.passed or 0) // each.cases if each.cases else None
        note = TWO_COLUMNS if each.two_columns else each.reason
        row = [file, each.verdict, mark, each.passed, each.cases, each.cause, each.witness]
        row += [note, each.calling]
        writer.writerow(
            inert(printable(str(cell)).strip()) if cell is not None else "" for cell in row
        )
    return text.getvalue()


def exercise(arguments: Namespace) -> None:
    from stepdbscan.homework.exercise import exercise as set_exercise

    twists = ",".join(arguments.twists)
    made = set_exercise(arguments.source, arguments.variants, twists, **arguments.options)
    sheets, keys = arguments.output, arguments.key
    if not (sheets or keys or arguments.json):
        sheets, keys = [OUTPUTS / "sheet.pdf"], [OUTPUTS / "key.pdf"]
    if sheets or keys:
        made.save(*sheets, key=keys)
        notice(f"Wrote {', '.join(map(str, [*sheets, *keys]))}")
    if arguments.json:
        say(json.dumps(made.to_dict(), ensure_ascii=False))
