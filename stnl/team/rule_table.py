"""The table that tells an agent which rule file to read for which paths, and the fixed words of those files."""

from itertools import accumulate

from stnl.team.records import Row, Table
from stnl.text.quoting import code_span

TABLE_HEADING = "Rules by path"
INDEX_HEADING = "Read when the work touches it"
CONDITION = "Each holds only for the work that its headings name."
LABELS = {
    "documented_exception": "Exception",
    "open_tbd": "Open question",
    "manual_check": "Check",
    "project_example": "Example",
}

_ROOM = 2000
# Every session of every client pays for a block in AGENTS.md.
BLOCK_ROOM = 700
# Where the client loads each file by itself, the table is only a precaution.
_REMINDER_ROOM = 700

_READ = "Before you plan, change or review a file, read each of these that matches it, once:"
_REMINDER = "These load when you read a matching file. Before you create a file without that, read its rules:"


def table_text(table: Table, room: int = _ROOM) -> str:
    lines = _lines(table, _REMINDER_ROOM if table["by_itself"] else room)
    return f"{_REMINDER if table['by_itself'] else _READ}\n\n{''.join(lines)}" if lines else ""


def _lines(table: Table, room: int) -> list[str]:
    lines = [row_line(row) for row in table["rows"] if row["globs"] or not table["by_itself"]]
    kept = [line for line, total in zip(lines, accumulate(map(len, lines)), strict=True) if total <= room]
    return [*kept, f"- Other paths: see {code_span(table['rest'])}\n"] if table["rest"] and kept != lines else kept


def row_line(row: Row) -> str:
    return f"- {', '.join(map(code_span, row['globs'])) or 'Every file'}: {code_span(row['path'])}\n"
