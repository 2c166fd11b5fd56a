"""Claude Code: <session>.jsonl, with a log and a meta file for each subagent in <session>/subagents/."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from stnl.targets.log_records import (
    REFUSED,
    Event,
    Header,
    Record,
    Run,
    Thread,
    json_lines,
    missing_subagent,
    seconds,
    text_of,
)

BUILT_IN_AGENTS = ("general-purpose", "claude", "Explore", "Plan", "fork", "statusline-setup", "claude-code-guide")

_EDITING_TOOLS = {"Write": "file_path", "Edit": "file_path", "MultiEdit": "file_path", "NotebookEdit": "notebook_path"}
_KEPT = ("user", "assistant", "attachment", "agent-setting")


def header(path: Path, records: Iterator[Record]) -> Header | None:
    """Any number of bookkeeping lines may come before the first message."""
    first = next((record for record in records if record.get("type") in _KEPT and "message" in record), {})
    if "sessionId" not in first:
        return None
    return Header(first["sessionId"], first.get("cwd", ""), bool(first.get("isSidechain")))


def read(path: Path, head: Header) -> Run:
    records = _records(path)
    folder = path.with_suffix("") / "subagents"
    results = (record.get("toolUseResult") for _, record in records)
    started = {f"agent-{result['agentId']}" for result in results if isinstance(result, dict) and "agentId" in result}
    names = sorted(started | {meta.name.removesuffix(".meta.json") for meta in folder.glob("agent-*.meta.json")})
    if not all((folder / f"{name}{suffix}").is_file() for name in names for suffix in (".jsonl", ".meta.json")):
        raise missing_subagent(path, "the folder of the same name")
    main_agent = next((record["agentSetting"] for _, record in records if "agentSetting" in record), None)
    main = Thread(main_agent, path.name, list(_events(records)))
    subagents = [_subagent(folder, name) for name in names]
    return Run("claude", head.session, head.folder, main, subagents)


def _records(path: Path) -> list[tuple[int, Record]]:
    return [(line, record) for line, record in json_lines(path) if record.get("type") in _KEPT]


def _subagent(folder: Path, name: str) -> Thread:
    meta = json.loads((folder / f"{name}.meta.json").read_bytes())
    return Thread(meta["agentType"], f"{name}.jsonl", list(_events(_records(folder / f"{name}.jsonl"))))


def _events(records: list[tuple[int, Record]]) -> Iterator[Event]:
    calls: dict[str, Record] = {}
    for line, record in records:
        attachment = record.get("attachment", {})
        if attachment.get("type") == "queued_command" and attachment.get("commandMode") == "prompt":
            yield Event(seconds(record["timestamp"]), line, "prompt", text_of(attachment["prompt"]))
        if "message" not in record:
            continue
        at, content = seconds(record["timestamp"]), record["message"]["content"]
        blocks = content if isinstance(content, list) else []
        calls |= {block["id"]: block for block in blocks if block["type"] == "tool_use"}
        results = [block for block in blocks if block["type"] == "tool_result"]
        for result in results:
            yield from _tool_events(at, line, calls.get(result["tool_use_id"], {}), result)
        text = text_of(content)
        if text and record["type"] == "assistant":
            yield Event(at, line, "say", text)
        elif text and not results and _is_prompt(record, text):
            yield Event(at, line, "prompt", text)


def _is_prompt(record: Record, text: str) -> bool:
    """The client also speaks as the user: reminders, summaries, and news from background tasks."""
    if record.get("origin", {}).get("kind") == "coordinator":
        return True
    return not (record.get("isMeta") or record.get("isCompactSummary") or text.startswith("<task-notification>"))


def _tool_events(at: float, line: int, call: Record, result: Record) -> Iterator[Event]:
    code = 0
    if result.get("is_error"):
        stated = re.match(r"Exit code (\d+)", text_of(result.get("content")))
        code = int(stated[1]) if stated else REFUSED
    name = call.get("name")
    if name in ("Bash", "PowerShell"):
        yield Event(at, line, "command", call["input"].get("command", ""), code)
    elif name in _EDITING_TOOLS:
        yield Event(at, line, "write", call["input"].get(_EDITING_TOOLS[name], ""), code)
    elif name == "AskUserQuestion" and not code:
        yield Event(at, line, "answer")
