"""The logs that the real clients wrote, trimmed. Each recording holds all the files of one session."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

RECORDINGS = Path(__file__).with_name("recordings")
LOGS = {
    "claude": ".claude/projects/*/*.jsonl",
    "codex": ".codex/sessions/*/*/*/rollout-*.jsonl",
    "vscode": ".copilot/session-state/*/events.jsonl",
    "gemini": ".gemini/tmp/*/chats/session-*.jsonl",
    "opencode": ".local/share/opencode/opencode.db",
}


def main_log(home, target):
    """The session's log. Codex keeps its subagents' beside it, and their names sort after it."""
    return min(home.glob(LOGS[target]))


def recording(target, name):
    return RECORDINGS / target / f"{name}.jsonl"


def restore(text, home):
    """Write a recording out as the client's files. A line `["path"]` opens a file; in a database, rows follow."""
    files = {}
    for record in map(json.loads, text.splitlines()):
        if isinstance(record, list):
            records = files[home / record[0]] = []
        else:
            records.append(record)
    for path, records in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".db":
            _fill_database(path, records)
        else:
            path.write_text("".join(f"{json.dumps(record)}\n" for record in records), "utf-8")
    return home


def _fill_database(path, records):
    with closing(sqlite3.connect(path)) as database, database:
        for record in records:
            ((table, row),) = record.items()
            values = [json.dumps(value) if isinstance(value, dict) else value for value in row.values()]
            database.execute(f"create table if not exists {table} ({', '.join(row)})")
            database.execute(f"insert into {table} values ({', '.join('?' * len(row))})", values)
