"""Cuts a client's logs down to a recording: no system prompt, tool schema or path of the machine, and nothing added."""

import json
import re
import sqlite3
from contextlib import closing

FILES = {
    "claude": (".claude/projects/*/*.jsonl", ".claude/projects/*/*/subagents/*"),
    "codex": (".codex/sessions/*/*/*/*.jsonl",),
    "vscode": (".copilot/session-state/*/events.jsonl",),
    "gemini": (".gemini/tmp/*/chats/**/*.jsonl",),
    "opencode": (".local/share/opencode/opencode.db",),
}
_TABLES = {
    "session": "id, parent_id, directory, agent, time_created",
    "message": "id, data",
    "part": "id, message_id, session_id, time_created, data",
}
_RECORD_TYPES = {
    *("user", "assistant", "agent-setting", "gemini", "session_meta", "item_completed", "task_started"),
    *("session.start", "user.message", "assistant.message", "tool.execution_start", "tool.execution_complete"),
    *("subagent.started", "subagent.selected", "subagent.completed", "text", "tool", "subtask"),
    *("skill.invoked", "system.notification", "task_complete", "queued_command"),
    *("function_call", "function_call_output", "custom_tool_call", "custom_tool_call_output"),
}
_WRAPPERS = ("event_msg", "response_item")
_KEYS = {
    *("type", "timestamp", "id", "role", "content", "text", "name", "status", "command", "message", "data", "cwd"),
    *("sessionId", "isSidechain", "isMeta", "origin", "kind", "input", "file_path", "tool_use_id", "is_error"),
    *("toolUseResult", "agentId", "agentType", "agentSetting", "subagent_type"),
    *("ordinal", "payload", "item", "parent_thread_id", "agent_role", "agent_nickname", "agent_thread_id", "tool"),
    *("receiver_thread_ids", "exit_code", "aggregated_output", "forked_from_id", "subagent_history_start_ordinal"),
    *("context", "agentName", "source", "toolCallId", "toolName", "arguments", "success", "shellExecution"),
    *("exitCode", "fileEdits", "path"),
    *("projectHash", "directories", "toolCalls", "args", "agent_name", "result", "functionResponse", "response"),
    *(
        "output",
        "state",
        "metadata",
        "exit",
        "filePath",
        "synthetic",
        "workdir",
        "dir_path",
        "agent",
        "shellId",
        "files",
    ),
    *("attachment", "commandMode", "prompt", "turnCompanion", "sourceToolUseID", "isFork", "isWholeTurn", "call_id"),
}
# The clients' own words to the model, inside records that are otherwise kept.
_CLIENT_PROSE = re.compile(
    r"\s*(<session_context>|<loaded_context>|<system-reminder>|<tools-used|\[Subagent hand-back\]"
    r"|Command [^.]*background[^.]*\.|Async agent launched|You have stopped"
    r"|<command with shellId: \d+ is still running)"
)
_CLIENT_NOTE = r"(?s)<(shell_metadata|note|output-file)>.*?</\1>| \(file state is current[^)]*\)"


def trim(target, home, work):
    lines = []
    for path in sorted(path for pattern in FILES[target] for path in home.glob(pattern)):
        records = _rows(path) if path.suffix == ".db" else _records(path)
        lines += [[path.relative_to(home).as_posix()], *records]
    text = "".join(f"{json.dumps(line, separators=(',', ':'))}\n" for line in lines)
    return text.replace(str(work), "/run").replace(re.sub(r"[^A-Za-z0-9]", "-", str(work)), "-run")


def _records(path):
    records = (json.loads(line) for line in path.read_text("utf-8").splitlines())
    return [kept for record in records if _is_kept(record) and (kept := _cut(record))]


def _is_kept(record):
    inner = record.get("attachment") or (record["payload"] if record.get("type") in _WRAPPERS else record)
    kind = inner.get("type")
    if record.get("type") == "response_item" and kind == "message":
        return inner["content"][0]["text"].startswith("<skill>")
    if inner.get("namespace") == "collaboration":
        return False
    is_scheduled = any(call["status"] == "scheduled" for call in record.get("toolCalls", ()))
    return (kind is None or kind in _RECORD_TYPES) and not is_scheduled


def _rows(path):
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        for table, columns in _TABLES.items():
            for row in map(dict, database.execute(f"select {columns} from {table} order by time_created, id")):
                data = json.loads(row.get("data", "{}"))
                if _is_kept(data):
                    yield {table: row | ({"data": _cut(data)} if data else {})}


def _cut(value):
    if isinstance(value, dict):
        paths = {"changes": {path: _cut(how) for path, how in value["changes"].items()}} if "changes" in value else {}
        return {key: _cut(item) for key, item in value.items() if key in _KEYS} | paths
    if isinstance(value, list):
        return list(map(_cut, value))
    if not isinstance(value, str):
        return value
    return opening[1] if (opening := _CLIENT_PROSE.match(value)) else re.sub(_CLIENT_NOTE, "", value)
