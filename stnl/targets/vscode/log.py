"""Copilot CLI: session-state/<session>/events.jsonl. A subagent's events carry its `agentId`."""

import re
from pathlib import Path

from stnl.guard.replies.events import REFUSED, UNFINISHED, Event
from stnl.targets.log_records import Header, Record, Run, Thread, first_record, json_lines, seconds, settle


def headers(path: Path) -> list[Header]:
    if (first := first_record(path))["type"] != "session.start":
        return []
    return [Header(first["data"]["sessionId"], first["data"].get("context", {}).get("cwd", ""))]


def read(path: Path, head: Header) -> Run:
    threads = _Session(path).threads
    main = threads.pop(None)
    return Run("vscode", head.session, head.folder, main, [*threads.values()])


def subagent_events(path: Path, agent_id: str) -> list[Event]:
    """What a subagent has done, from its session's log."""
    return _Session(path).threads[agent_id].events


class _Session:
    def __init__(self, path: Path) -> None:
        self.threads: dict[str | None, Thread] = {None: Thread(None, path.name, [])}
        self._calls: dict[tuple[str | None, str], Record] = {}
        self._running: dict[tuple[str | None, str], Event] = {}
        for line, record in json_lines(path):
            kind, data, owner = record["type"], record.get("data", {}), record.get("agentId")
            if kind == "subagent.started":
                self.threads.setdefault(owner, Thread(data["agentName"], path.name, []))
            elif kind == "subagent.selected" and owner is None:
                self.threads[None] = self.threads[None]._replace(agent=data["agentName"])
            self._record(seconds(record["timestamp"]), line, kind, owner, data)

    def _record(self, at: float, line: int, kind: str, owner: str | None, data: Record) -> None:
        # A hook that sends a reply back speaks as the system, within the same turn.
        is_asked = data.get("source", "user") == "user" or (owner and data["source"] != "system")
        if kind == "subagent.started" or (kind == "user.message" and is_asked):
            self.threads[owner].events.append(Event(at, line, "prompt", data.get("content", "")))
        elif kind == "skill.invoked":
            self.threads[owner].events.append(Event(at, line, "instruction", data["content"]))
        elif kind == "assistant.message" and data.get("content"):
            self.threads[owner].events.append(Event(at, line, "say", data["content"]))
        elif kind == "tool.execution_start":
            self._calls[owner, data["toolCallId"]] = data
        elif kind == "tool.execution_complete":
            self._result(at, line, owner, self._calls.get((owner, data["toolCallId"]), {}), data)
        elif kind == "system.notification" and "exitCode" in data.get("kind", {}):
            self._ended(at, line, owner, data["kind"]["shellId"], data["kind"]["exitCode"])

    def _result(self, at: float, line: int, owner: str | None, call: Record, result: Record) -> None:
        """A command that exits with an error, or is left running, still counts as a successful call."""
        events, tool = self.threads[owner].events, call.get("toolName")
        output = result.get("result", {}).get("content", "")
        code = result.get("shellExecution", {}).get("exitCode", UNFINISHED if result["success"] else REFUSED)
        if tool in ("bash", "powershell"):
            events.append(Event(at, line, "command", call["arguments"].get("command", ""), code, output=output))
            if code == UNFINISHED and (shells := re.findall(r"shellId: ([^\s>]+)", output)):
                self._running[owner, shells[-1]] = events[-1]
        elif tool in ("read_bash", "read_powershell") and "shellExecution" in result:
            self._ended(at, line, owner, call["arguments"]["shellId"], code, output)
        elif tool == "ask_user" and result["success"]:
            events.append(Event(at, line, "answer"))
        for edit in result.get("fileEdits", ()):
            events.append(Event(at, line, "delete" if edit.get("kind") == "delete" else "write", edit["path"]))

    def _ended(self, at: float, line: int, owner: str | None, shell: str, code: int, output: str = "") -> None:
        if started := self._running.pop((owner, shell), None):
            settle(self.threads[owner].events, started, at, line, code, output)
