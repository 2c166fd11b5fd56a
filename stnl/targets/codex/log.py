"""Codex: sessions/YEAR/MONTH/DAY/rollout-*.jsonl, one file for each thread."""

import glob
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

BUILT_IN_AGENTS = ("default", "explorer", "worker")


def header(path: Path, records: Iterator[Record]) -> Header | None:
    if (first := next(records)).get("type") != "session_meta":
        return None
    meta = first["payload"]
    parent = meta.get("parent_thread_id")
    return Header(meta.get("session_id", parent) if parent else meta["id"], meta.get("cwd", ""), bool(parent))


def read(path: Path, head: Header) -> Run:
    main, children = _thread(path)
    subagents, seen = [], {head.session}
    while children:
        if (child := children.pop(0)) not in seen:
            seen.add(child)
            thread, grandchildren = _thread(_find(path, child))
            subagents.append(thread)
            children += grandchildren
    return Run("codex", head.session, head.folder, main, subagents)


def _find(path: Path, thread_id: str) -> Path:
    """A session that runs past midnight has threads in another day's folder."""
    name = f"rollout-*{glob.escape(thread_id)}.jsonl"
    for pattern in (name, f"../../../*/*/*/{name}") if path.parent.name.isdigit() else (name,):
        if found := next(path.parent.glob(pattern), None):
            return found
    raise missing_subagent(path, "the rollout files of its subagents")


def _thread(path: Path) -> tuple[Thread, list[str]]:
    """The thread, and the ids of the threads that it started."""
    records = json_lines(path)
    meta = next(records)[1]["payload"]
    is_subagent = bool(meta.get("parent_thread_id"))
    events: list[Event] = []
    children: list[str] = []
    questions = set()
    for line, record in records:
        # A forked thread opens with a copy of its parent's history.
        if record.get("ordinal", 0) < meta.get("subagent_history_start_ordinal", 0):
            continue
        at, payload = seconds(record["timestamp"]), record["payload"]
        kind = payload.get("type")
        if kind == "item_completed":
            item = payload["item"]
            events += _item_events(at, line, item)
            if item["type"] == "SubAgentActivity" and item["kind"] == "started":
                children.append(item["agent_thread_id"])
            elif item["type"] == "CollabAgentToolCall" and item["tool"] == "spawn_agent":
                children += item["receiver_thread_ids"]
        elif kind == "task_started" and is_subagent:
            events.append(Event(at, line, "prompt"))
        elif kind == "function_call" and payload["name"] == "request_user_input":
            questions.add(payload["call_id"])
        elif kind == "function_call_output" and payload["call_id"] in questions and "answers" in str(payload["output"]):
            events.append(Event(at, line, "answer"))
    agent = meta.get("agent_role") or ("default" if is_subagent else None)
    return Thread(agent, path.name, events, is_subagent and "forked_from_id" in meta), children


def _item_events(at: float, line: int, item: Record) -> Iterator[Event]:
    code = item.get("exit_code") or (0 if item.get("status") == "completed" else REFUSED)
    if item["type"] == "UserMessage":
        yield Event(at, line, "prompt", text_of(item["content"]))
    elif item["type"] == "AgentMessage":
        yield Event(at, line, "say", text_of(item["content"]))
    elif item["type"] == "CommandExecution":
        yield Event(at, line, "command", item["command"][-1], code)  # after the shell and its flag
    elif item["type"] == "FileChange":
        yield from (Event(at, line, "write", path, code) for path in item["changes"])
