"""The result of `stnl next`, which has the same keys whether it picks, claims or closes."""

from collections.abc import Iterable
from typing import Any

from stnl.operate.board.board_file import Task
from stnl.operate.board.limits import Halt, State, lane
from stnl.result import Finding, Result, error, result
from stnl.text.secrets import redact


def outcome(
    path: str,
    state: State,
    halts: list[Halt],
    task: Task | None = None,
    is_written: bool = False,
    warnings: Iterable[Finding] = (),
    **extra: Any,
) -> Result:
    errors = [error(halt.code.lower().replace("_", "-"), path, halt.message, halt.remedy, halt.line) for halt in halts]
    fields = {
        "files": [{"path": path, "action": "updated"}] if is_written else [],
        "task": task.id if task else None,
        "description": redact(task.description) if task else None,
        "priority": f"P{task.priority}" if task and task.priority is not None else None,
        "claimed": False,
        "closed": False,
        "evidence": None,
        "needs_operator": [],
        "skipped": [],
        "stop": list(dict.fromkeys(halt.code for halt in halts)),
        "lane": lane(state, halts),
    }
    reason = f"BLOCKED_{halts[0].code}" if halts else None
    return result([*errors, *warnings], "BLOCKED" if halts else None, reason, **fields | extra)
