"""Gemini CLI: chats/session-*.jsonl, with each subagent's log in chats/<session id>/."""

import re
from collections.abc import Iterator
from pathlib import Path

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

Messages = list[tuple[int, Record]]

# Each of these still counts as a successful call.
_NOT_ENDED = r"\A(?:<\w+>\n)?Command (?:moved to background|is running in background|was (?:automatically )?cancelled)"
_ENDED = r"(?m)^(Exit Code|Signal): (\d+)$"


def headers(path: Path) -> list[Header]:
    if "projectHash" not in (first := first_record(path)):
        return []
    if first.get("kind") == "subagent":
        return [Header(path.parent.name, "", True)]
    note = path.parent.parent / ".project_root"
    return [Header(first["sessionId"], note.read_text("utf-8").strip() if note.is_file() else "")]


def read(path: Path, head: Header) -> Run:
    _, messages = _load(path)
    folder, subagents = head.folder, []
    for call in (call for _, message in messages for call in message.get("toolCalls", ())):
        if call["name"] == "invoke_agent" and "agentId" in call:
            log = path.parent / head.session / f"{call['agentId']}.jsonl"
            if not log.is_file():
                raise missing_subagent(path, "the folder named after its session id")
            own_header, own_messages = _load(log)
            folder = next(iter(own_header.get("directories", ())), folder)
            subagents.append(Thread(call["args"]["agent_name"], log.name, list(_events(own_messages))))
    return Run("gemini", head.session, folder, Thread(None, path.name, list(_events(messages))), subagents)


def _load(path: Path) -> tuple[Record, Messages]:
    """A message is written again each time it changes, and its last version counts."""
    records = json_lines(path)
    first = next(records)[1]
    return first, list({record["id"]: (line, record) for line, record in records if "id" in record}.values())


def _events(messages: Messages) -> Iterator[Event]:
    for line, message in messages:
        at, text = seconds(message["timestamp"]), text_of(message.get("content"))
        if text and message["type"] == "user" and not text.startswith("<session_context>"):
            yield Event(at, line, "prompt", text.partition("<hook_context>")[0])
        elif text and message["type"] == "gemini":
            yield Event(at, line, "say", text)
        for call in message.get("toolCalls", ()):
            yield from _tool_events(seconds(call["timestamp"]), line, call)


def _tool_events(at: float, line: int, call: Record) -> Iterator[Event]:
    code = 0 if call["status"] == "success" else REFUSED
    responses = (part.get("functionResponse", {}).get("response", {}) for part in call.get("result") or ())
    output = "\n".join(str(response.get("output", "")) for response in responses)
    if call["name"] == "run_shell_command":
        for kind, number in re.findall(_ENDED, output)[-1:]:
            code = int(number) + 128 * (kind == "Signal")
        code = UNFINISHED if re.match(_NOT_ENDED, output) else code
        command, folder = call["args"].get("command", ""), call["args"].get("dir_path", "")
        yield Event(at, line, "command", command, code, folder, output)
    elif call["name"] in ("write_file", "replace"):
        yield Event(at, line, "write", call["args"].get("file_path", ""), code)
    elif call["name"] == "complete_task" and not code:
        yield Event(at, line, "say", str(call["args"].get("result", "")))
    elif call["name"] == "activate_skill" and not code:
        yield Event(at, line, "instruction", output)
    elif call["name"] == "ask_user" and not code:
        yield Event(at, line, "answer")
