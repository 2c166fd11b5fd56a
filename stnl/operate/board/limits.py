"""The limits of unattended work: when it stops, and how much delegation the run's state allows."""

from collections.abc import Iterator
from typing import NamedTuple

from stnl.operate.board.selection import Selection

MAX_FILES = 5
MAX_FAILED_VALIDATIONS = 2


class State(NamedTuple):
    """What the caller knows about the run, and the board does not."""

    budget: str = "ok"
    failed_validations: int = 0
    changed_files: int = 0
    max_files: int = MAX_FILES
    context_at_risk: bool = False
    subagents_ready: bool = False
    preflight_ok: bool = False
    max_cost: float | None = None


class Halt(NamedTuple):
    code: str
    message: str
    remedy: str
    line: int | None = None


def run_halts(state: State) -> Iterator[Halt]:
    if state.budget != "ok":
        remedy = "Ask the operator to restore the budget or to switch provider."
        yield Halt(f"BUDGET_{state.budget.upper()}", f"The budget state is {state.budget}.", remedy)
    yield from change_halts(state)
    if state.context_at_risk:
        remedy = "Write a short handoff with the next three steps, then resume with a smaller batch."
        yield Halt("CONTEXT_AT_RISK", "Planning is growing without reaching a decision.", remedy)


def change_halts(state: State) -> Iterator[Halt]:
    """Those that also keep the change under way from being closed."""
    if state.failed_validations >= MAX_FAILED_VALIDATIONS:
        message = f"Validation has failed {state.failed_validations} times."
        yield Halt("VALIDATION_FAILED_TWICE", message, "Report the failing check to the operator; try no more fixes.")
    if state.changed_files > state.max_files:
        yield _too_wide("The current change touches", state.changed_files, state)


def board_halts(selection: Selection, state: State) -> Iterator[Halt]:
    if selection.cycle:
        message = f"Open tasks depend on each other: {' -> '.join(selection.cycle)}."
        remedy = f'Break the cycle, for example by removing {selection.cycle[1]} from "depends_on" of '
        yield Halt("DEPENDENCY_CYCLE", message, f"{remedy}{selection.cycle[0]}.")
    if selection.stuck_p0:
        message = f"Every open P0 task is blocked: {', '.join(task.key for task in selection.stuck_p0)}."
        yield Halt("ALL_P0_BLOCKED", message, f"Unblock {selection.stuck_p0[0].id} or lower its priority.")
    for task in selection.eligible[:1]:
        if len(task.files) > state.max_files:
            yield _too_wide(f"The next task, {task.id}, lists", len(task.files), state)


def _too_wide(subject: str, count: int, state: State) -> Halt:
    return Halt(
        "TOO_MANY_FILES",
        f"{subject} {count} files; the limit is {state.max_files}.",
        f"Split the task, or have the operator confirm its scope and pass `--max-files {count}`.",
    )


def lane(state: State, halts: list[Halt]) -> str:
    if halts or not state.subagents_ready:
        return "L1"
    return "L3" if state.preflight_ok and state.max_cost else "L2"
