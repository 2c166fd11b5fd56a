"""Closes a task with its evidence: the files that changed, and the result of its validation."""

import os
import re
from collections.abc import Iterator

from stnl.guard.replies.reply import FAILED_EXIT
from stnl.operate.board.approvals import governs_agents
from stnl.operate.board.board_file import COMPLETED, IN_PROGRESS, IN_REVIEW, Task, key_of
from stnl.operate.board.claims import Claims
from stnl.operate.board.limits import Halt, State, change_halts
from stnl.operate.board.outcome import outcome
from stnl.operate.board.selection import closed_by_operator
from stnl.operate.board.store import Board, opened
from stnl.operate.words import phrases
from stnl.result import Result, UsageError, error
from stnl.text.invisible import visible
from stnl.text.phrases import STOP, clause_words, words_of
from stnl.text.secrets import redact

# As in "failed: 0" and "errors=0".
_NONE_OF = re.compile(r"\b([^\W\d]+) ?[:=] ?0\b")


def close_task(
    root: str, path: str, state: State, task_id: str, claimer: str, validation: str, files: list[str]
) -> Result:
    with opened(root, path, to_change=True) as board:
        if board.conflict:
            return outcome(path, state, board.conflict)
        task, claims = _task_called(board, task_id), Claims(root, path)
        changed = claims.changed_for(task)
        if absent := [file for file in files if file not in changed and not os.path.lexists(os.path.join(root, file))]:
            message = f"{absent[0]} neither exists nor was deleted for this task."
            raise UsageError(error("usage", absent[0], message, "Give `--file` a path from the repository's root."))
        inventory = sorted(set(files)) or changed
        halts = [
            *_claim_halts(task, claims.holder(task), claimer),
            *_evidence_halts(validation, inventory),
            *change_halts(state._replace(changed_files=max(state.changed_files, len(inventory)))),
        ]
        if halts:
            return outcome(path, state, halts)
        evidence = {"files": list(map(visible, inventory)), "validation": redact(visible(validation.strip()))}
        governing = (f"it changed {file}" for file in (*inventory, *changed) if governs_agents(file))
        reason = closed_by_operator(task) or next(governing, None)
        board.update(task, {"status": IN_REVIEW if reason else COMPLETED, "evidence": [*task.evidence, evidence]})
    if reason:
        message = f"Task {task.id} is now {IN_REVIEW}, with its evidence, and only the operator closes it: {reason}."
        halts = [Halt("OPERATOR_CLOSES", message, f'Have the operator set "status" of {task.id} to {COMPLETED}.')]
    waiting = [{"task": task.id, "reason": reason}] if reason else []
    return outcome(
        path, state, halts, task, is_written=True, closed=not reason, evidence=evidence, needs_operator=waiting
    )


def _task_called(board: Board, task_id: str) -> Task:
    for task in board.tasks:
        if task.key == key_of(task_id):
            return task
    started = ", ".join(task.key for task in board.tasks if task.status == IN_PROGRESS) or "none"
    remedy = f"Give the id of a task in progress: {started}."
    raise UsageError(error("task-unknown", board.path, f"The board has no task {task_id}.", remedy))


def _claim_halts(task: Task, holder: str | None, claimer: str) -> Iterator[Halt]:
    if task.status != IN_PROGRESS:
        yield Halt("NOT_CLAIMED", f"Task {task.id} is {task.status}, not in progress.", "Run `stnl next --claim`.")
    elif holder not in (None, claimer):
        message = f"Task {task.id} is held by {holder or 'a claimer with no name'}."
        yield Halt("NOT_CLAIMED", message, "Close it with the same `--claimer` that claimed it.")


def _evidence_halts(validation: str, inventory: list[str]) -> Iterator[Halt]:
    if _tells_of_failure(validation):
        remedy = "Mend it and run the checks again, or report the failing check to the operator."
        yield Halt("VALIDATION_FAILED", "The validation's result says that it failed or did not run.", remedy)
    elif not _tells_of_success(validation):
        remedy = "Run the task's checks, and give their result, as in `--validation 'pytest: 41 passed'`."
        yield Halt("EVIDENCE_MISSING", "No task closes without a validation that says that it passed.", remedy)
    if not inventory:
        message = "No task closes without its files, and git shows no change since it was claimed."
        yield Halt("EVIDENCE_MISSING", message, "Name each file that the task changed with `--file PATH`.")


def _tells_of_success(validation: str) -> bool:
    words = words_of(re.sub("[✓✔✅]", " ok ", validation))
    return any(words[at - 1 : at] != ["0"] for at in phrases("board", "success").affirmed(words))


def _tells_of_failure(validation: str) -> bool:
    """A path or an option, such as `tests/test_errors.py` or `--fail-fast`, tells nothing."""
    prose = " ".join(term for term in validation.split() if not re.search(r"^-|[^\W\d][/_.-]\w", term))
    words, failure = clause_words(_NONE_OF.sub("", prose)), phrases("board", "failure")
    for index in failure.positions(words):
        rest = [*words[index:], STOP]
        is_denied = index and words[index - 1] in phrases("board", "none_of")
        if not is_denied and not phrases("board", "provoked").found_in(rest[: rest.index(STOP)]):
            return True
    return bool(FAILED_EXIT.search(validation))
