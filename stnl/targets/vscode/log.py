"""Copilot CLI: session-state/<session>/events.jsonl. A subagent's events carry its `agentId`."""

from collections.abc import Iterator
from pathlib import Path

from stnl.targets.log_records import REFUSED, Event, Header, Record, Run, Thread, json_lines, seconds

BUILT_IN_AGENTS = ("explore", "task", "general-purpose", "rubber-duck", "code-review", "research", "security-review")


def header(path: Path, records: Iterator[Record]) -> Header | None:
    if (first := next(records)).get("type") != "session.start":
        return None
    return Header(first["data"]["sessionId"], first["data"].get("context", {}).get("cwd", ""))


def read(path: Path, head: Header) -> Run:
    threads: dict[str | None, Thread] = {None: Thread(None, path.name, [])}
    calls: dict[tuple[str | None, str], Record] = {}
    for line, record in json_lines(path):
        kind, data, owner = record["type"], record.get("data", {}), record.get("agentId")
        at = seconds(record["timestamp"])
        if kind == "subagent.started":
            thread = threads.setdefault(owner, Thread(data["agentName"], path.name, []))
            thread.events.append(Event(at, line, "prompt"))
        elif kind == "subagent.selected" and owner is None:
            threads[None] = threads[None]._replace(agent=data["agentName"])
        elif kind == "user.message" and (owner or data.get("source", "user") == "user"):
            threads[owner].events.append(Event(at, line, "prompt", data["content"]))
        elif kind == "assistant.message" and data.get("content"):
            threads[owner].events.append(Event(at, line, "say", data["content"]))
        elif kind == "tool.execution_start":
            calls[owner, data["toolCallId"]] = data
        elif kind == "tool.execution_complete":
            threads[owner].events.extend(_tool_events(at, line, calls.get((owner, data["toolCallId"]), {}), data))
    main = threads.pop(None)
    return Run("vscode", head.session, head.folder, main, [*threads.values()])


def _tool_events(at: float, line: int, call: Record, result: Record) -> Iterator[Event]:
    # A command that exits with an error still counts as a successful call.
    code = result.get("shellExecution", {}).get("exitCode") or (0 if result["success"] else REFUSED)
    if call.get("toolName") in ("bash", "powershell"):
        yield Event(at, line, "command", call["arguments"].get("command", ""), code)
    elif call.get("toolName") == "ask_user" and not code:
        yield Event(at, line, "answer")
    yield from (Event(at, line, "write", edit["path"]) for edit in result.get("fileEdits", ()))
