"""Claude Code: <session>.jsonl, with a log and a meta file for each subagent in <session>/subagents/."""

import json
import re
from pathlib import Path

from stnl.guard.replies.events import REFUSED, UNFINISHED, Event
from stnl.targets.log_records import Header, Record, Run, Thread, json_lines, missing_subagent, seconds, settle, text_of

_EDITING_TOOLS = {"Write": "file_path", "Edit": "file_path", "MultiEdit": "file_path", "NotebookEdit": "notebook_path"}
_KEPT = ("user", "assistant", "attachment", "agent-setting")
_LOCAL_COMMAND = ("<command-", "<local-command-")  # such as /model, which no model sees
_IN_BACKGROUND = r"(?m)^Command [^\n]{0,60}background[^\n]{0,20}\bID: (\w+)"
_ENDED = r"(?s)<task-id>(\w+)</task-id>.*?<summary>[^\n]*exit code (\d+)\)?</summary>"


def headers(path: Path) -> list[Header]:
    """Any number of bookkeeping lines may come before the first message."""
    first = next(record for _, record in json_lines(path) if record["type"] in _KEPT and "message" in record)
    return [Header(first["sessionId"], first.get("cwd", ""), bool(first.get("isSidechain")))]


def read(path: Path, head: Header) -> Run:
    records = _records(path)
    folder = path.with_suffix("") / "subagents"
    results = (record.get("toolUseResult") for _, record in records)
    started = {f"agent-{result['agentId']}" for result in results if isinstance(result, dict) and "agentId" in result}
    names = sorted(started | {meta.name.removesuffix(".meta.json") for meta in folder.glob("agent-*.meta.json")})
    if not all((folder / f"{name}{suffix}").is_file() for name in names for suffix in (".jsonl", ".meta.json")):
        raise missing_subagent(path, "the folder of the same name")
    main_agent = next((record["agentSetting"] for _, record in records if "agentSetting" in record), None)
    main = Thread(main_agent, path.name, _Transcript(records).events)
    subagents = [_subagent(folder, name) for name in names]
    return Run("claude", head.session, head.folder, main, subagents)


def subagent_events(path: Path, agent_id: str) -> list[Event]:
    """What a subagent has done, from its own log."""
    return _Transcript(_records(path)).events


def _records(path: Path) -> list[tuple[int, Record]]:
    return [(line, record) for line, record in json_lines(path) if record.get("type") in _KEPT]


def _subagent(folder: Path, name: str) -> Thread:
    meta = json.loads((folder / f"{name}.meta.json").read_bytes())
    events = subagent_events(folder / f"{name}.jsonl", name)
    return Thread(meta["agentType"], f"{name}.jsonl", events, bool(meta.get("isFork")), bool(meta.get("isWholeTurn")))


class _Transcript:
    def __init__(self, records: list[tuple[int, Record]]) -> None:
        self.events: list[Event] = []
        self._calls: dict[str, tuple[Record, str]] = {}  # each with the folder that it was made in
        self._running: dict[str, Event] = {}
        self._handed_back: Event | None = None
        for line, record in records:
            if record.get("attachment", {}).get("type") == "queued_command":
                queued = record["attachment"]
                if queued.get("commandMode") in ("prompt", "task-notification"):
                    self._told(seconds(record["timestamp"]), line, queued, text_of(queued["prompt"]))
            elif "message" in record:
                self._message(seconds(record["timestamp"]), line, record)

    def _message(self, at: float, line: int, record: Record) -> None:
        content = record["message"]["content"]
        blocks = content if isinstance(content, list) else []
        self._calls |= {block["id"]: (block, record.get("cwd", "")) for block in blocks if block["type"] == "tool_use"}
        results = [block for block in blocks if block["type"] == "tool_result"]
        for result in results:
            self._result(at, line, result)
        if results or not (text := text_of(content)):
            return
        if record["type"] == "user":
            self._told(at, line, record, text)
        elif self.events[-1:] != [self._handed_back]:  # what follows a hand-back reaches nobody
            self.events.append(Event(at, line, "say", text))

    def _told(self, at: float, line: int, record: Record, text: str) -> None:
        """The client also speaks as the user: reminders, summaries, skills and news from background tasks."""
        origin = record.get("origin", {}).get("kind", "human")
        is_aside = record.get("isMeta") or record.get("isCompactSummary") or text.startswith(_LOCAL_COMMAND)
        if text.startswith("<task-notification>"):
            for task, code in re.findall(_ENDED, text):
                if task in self._running:
                    settle(self.events, self._running.pop(task), at, line, int(code))
        elif record.get("turnCompanion") or "sourceToolUseID" in record:
            self.events.append(Event(at, line, "instruction", text))
        elif command := re.match(r"(?s)<command-message>.*<command-name>(.*)</command-name>(.*)", text):
            self.events.append(Event(at, line, "prompt", f"{command[1]} {re.sub('</?command-args>', '', command[2])}"))
        elif origin == "coordinator" or (origin == "human" and not is_aside):
            self.events.append(Event(at, line, "prompt", text))

    def _result(self, at: float, line: int, result: Record) -> None:
        call, folder = self._calls.get(result["tool_use_id"], ({}, ""))
        name, output, code = call.get("name"), text_of(result.get("content")), 0
        if result.get("is_error"):
            stated = re.match(r"Exit code (\d+)", output)
            code = int(stated[1]) if stated else REFUSED
        if name in ("Bash", "PowerShell"):
            task = re.search(_IN_BACKGROUND, output)
            command = call["input"].get("command", "")
            self.events.append(Event(at, line, "command", command, UNFINISHED if task else code, folder, output))
            self._running |= {task[1]: self.events[-1]} if task else {}
        elif name in _EDITING_TOOLS:
            self.events.append(Event(at, line, "write", call["input"].get(_EDITING_TOOLS[name], ""), code, folder))
        elif name == "SubagentHandback" and not code:
            self._handed_back = Event(at, line, "say", call["input"]["message"])
            self.events.append(self._handed_back)
        elif name == "AskUserQuestion" and not code:
            self.events.append(Event(at, line, "answer"))
