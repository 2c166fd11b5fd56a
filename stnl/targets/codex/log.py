"""Codex: sessions/YEAR/MONTH/DAY/rollout-*.jsonl, one file for each thread."""

import glob
import json
import re
from pathlib import Path
from urllib.parse import unquote

from stnl.guard.replies.events import REFUSED, UNFINISHED, Event
from stnl.targets.log_records import (
    Header,
    Record,
    Run,
    Thread,
    first_record,
    json_lines,
    missing_subagent,
    seconds,
    text_of,
)

# A command that stands whole in a call's JSON arguments, or in the script from which the model calls its tools.
_COMMAND = r"""\bcmd["']?\s*:\s*("(?:[^"\\]|\\.)*+"|'[^'\\]*+'|`[^`$\\]*+`)\s*[,}]"""
_REFUSAL = "exec_command failed|Command blocked by"


def headers(path: Path) -> list[Header]:
    if (first := first_record(path))["type"] != "session_meta":
        return []
    meta = first["payload"]
    parent = meta.get("parent_thread_id")
    return [Header(meta.get("session_id", parent) if parent else meta["id"], meta.get("cwd", ""), bool(parent))]


def read(path: Path, head: Header) -> Run:
    main = _Rollout(path)
    subagents, seen, children = [], {head.session}, main.children
    while children:
        if (child := children.pop(0)) not in seen:
            seen.add(child)
            rollout = _Rollout(_find(path, child))
            subagents.append(rollout.thread)
            children += rollout.children
    return Run("codex", head.session, head.folder, main.thread, subagents)


def subagent_events(path: Path, agent_id: str) -> list[Event]:
    """What a subagent has done, from its own log."""
    return _Rollout(path).events


def _find(path: Path, thread_id: str) -> Path:
    """A session that runs past midnight has threads in another day's folder."""
    name = f"rollout-*{glob.escape(thread_id)}.jsonl"
    for pattern in (name, f"../../../*/*/*/{name}") if path.parent.name.isdigit() else (name,):
        if found := next(path.parent.glob(pattern), None):
            return found
    raise missing_subagent(path, "the rollout files of its subagents")


class _Rollout:
    """One thread, and the ids of the threads that it started.

    Only a command that ends gets an item. One that was refused, or is still running, shows in the model's call alone.
    """

    def __init__(self, path: Path) -> None:
        records = json_lines(path)
        meta = next(records)[1]["payload"]
        self.events: list[Event] = []
        self.children: list[str] = []
        self._is_subagent = bool(meta.get("parent_thread_id"))
        self._calls: dict[str, tuple[Record, int]] = {}  # each with the number of events before it
        self._running: dict[str, Event] = {}
        self._is_idle = False
        for line, record in records:
            # A forked thread opens with a copy of its parent's history.
            if record.get("ordinal", 0) >= meta.get("subagent_history_start_ordinal", 0):
                self._record(seconds(record["timestamp"]), line, record["payload"])
        agent = meta.get("agent_role") or ("default" if self._is_subagent else None)
        self.thread = Thread(agent, path.name, self.events, self._is_subagent and "forked_from_id" in meta)

    def _record(self, at: float, line: int, payload: Record) -> None:
        kind = payload.get("type")
        if kind == "item_completed":
            self._item(at, line, payload["item"])
        elif kind in ("task_started", "task_complete"):
            self._is_idle = kind == "task_complete"
            if self._is_subagent and not self._is_idle:
                self.events.append(Event(at, line, "prompt"))
        elif kind in ("function_call", "custom_tool_call"):
            self._calls[payload["call_id"]] = payload, len(self.events)
        elif kind in ("function_call_output", "custom_tool_call_output") and payload["call_id"] in self._calls:
            self._output(at, line, *self._calls.pop(payload["call_id"]), text_of(payload["output"]))
        elif kind == "message" and payload["role"] == "user" and text_of(payload["content"]).startswith("<skill>"):
            self.events.append(Event(at, line, "instruction", text_of(payload["content"])))

    def _item(self, at: float, line: int, item: Record) -> None:
        code = item.get("exit_code") or (0 if item.get("status") == "completed" else REFUSED)
        if item["type"] == "UserMessage":
            self.events.append(Event(at, line, "prompt", text_of(item["content"])))
        elif item["type"] == "AgentMessage":
            self.events.append(Event(at, line, "say", text_of(item["content"])))
        elif item["type"] == "CommandExecution":
            self._command(at, line, item, UNFINISHED if item.get("exit_code") == -1 else code)
        elif item["type"] == "FileChange":
            for path, change in item["changes"].items():
                self.events.append(Event(at, line, "delete" if change.get("type") == "delete" else "write", path, code))
        elif item["type"] == "SubAgentActivity" and item["kind"] == "started":
            self.children.append(item["agent_thread_id"])
        elif item["type"] == "CollabAgentToolCall" and item["tool"] == "spawn_agent":
            self.children += item["receiver_thread_ids"]

    def _command(self, at: float, line: int, item: Record, code: int) -> None:
        text = item["command"][-1]  # after the shell and its flag
        folder = unquote(item["cwd"].removeprefix("file://")) if item["cwd"].startswith("file://") else item["cwd"]
        if started := self._running.pop(text, None):
            self.events.remove(started)
        if self._is_idle:  # it ended after the agent's reply, which therefore knew nothing of it
            self.events.insert(-1, Event(self.events[-1].at, line, "command", text, UNFINISHED, folder))
        else:
            self.events.append(Event(at, line, "command", text, code, folder, item.get("aggregated_output") or ""))

    def _output(self, at: float, line: int, call: Record, start: int, output: str) -> None:
        if call["name"] == "request_user_input" and "answers" in output:
            self.events.append(Event(at, line, "answer"))
        elif call["name"] in ("exec", "exec_command"):
            literals = re.findall(_COMMAND, call.get("input") or call["arguments"])
            ended = [event.text for event in self.events[start:] if event.kind == "command"]
            left = [text for text in map(_unquoted, literals) if text not in ended and "apply_patch" not in text[:12]]
            if re.search(_REFUSAL, output):  # which ends a script
                self.events += [Event(at, line, "command", text, REFUSED) for text in left[:1]]
            else:
                running = {text: Event(at, line, "command", text, UNFINISHED) for text in left}
                self.events += running.values()
                self._running |= running


def _unquoted(literal: str) -> str:
    """JavaScript lets a backslash stand before any character, and JSON only before some."""
    as_json = re.sub(r'(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\', r"\1", literal)
    return str(json.loads(as_json, strict=False)) if literal[0] == '"' else literal[1:-1]
