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
_NO_ROOM = "A folder's rules load when you read a file in it. Before you create a file, read one beside it.\n"


def table_text(table: Table, room: int = _ROOM) -> str:
    """Some of the rows by path would read as if they were all, so it shows all of them or none."""
    lines = "".join(row_line(row) for row in table["rows"] if row["globs"] or not table["by_itself"])
    if table["by_itself"]:
        return lines and (f"{_REMINDER}\n\n{lines}" if len(lines) <= _REMINDER_ROOM else _NO_ROOM)
    if len(lines) > room:
        shown = [row_line(row) for row in table["rows"] if not (row["globs"] and table["rest"])]
        lines = "".join(line for line, total in zip(shown, accumulate(map(len, shown)), strict=True) if total <= room)
        lines += f"- Any path: also those that {code_span(table['rest'])} lists for it\n" * bool(table["rest"])
    return lines and f"{_READ}\n\n{lines}"


def row_line(row: Row) -> str:
    return f"- {', '.join(map(code_span, row['globs'])) or 'Every file'}: {code_span(row['path'])}\n"
