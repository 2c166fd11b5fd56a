"""Works out the effect of every task from its steps."""

import re
from collections.abc import Iterator
from itertools import islice

from stnl.evidence.programs.known import listed
from stnl.evidence.programs.written_steps import written_steps
from stnl.evidence.project.commands.calls import Call, Interpreter
from stnl.evidence.project.commands.effects import by_name, combined, nothing, with_arguments
from stnl.evidence.project.commands.repeats import Likeness, likeness, moved
from stnl.evidence.project.commands.suitability import is_narrow, kind_of
from stnl.evidence.project.detection import Recipe
from stnl.evidence.project.records import Effect, Task, task_id
from stnl.repo.paths import join
from stnl.repo.tree import Tree
from stnl.shell.commands import run_by_find
from stnl.shell.steps import Step

_CHECKS = ("test", "lint", "typecheck")
_MAX_DEPTH = 24
_MAX_STEPS = 1000
_MAX_SETTINGS = 20


class TaskReader(Interpreter):
    """An interpreter that reads a task's steps when it is first called. The steps themselves are never stored."""

    def __init__(self, tree: Tree, recipes: list[Recipe], packages: dict[str, str]) -> None:
        self.recipes = {(each.runner, each.folder, each.name): each for each in reversed(recipes)}
        self.tasks = [_task(each) for each in recipes if self.recipes[each.runner, each.folder, each.name] is each]
        self.depth = 0
        self._alike: dict[Likeness, Effect] = {}
        super().__init__(tree, self.tasks, packages)

    def effect_of(self, task: Task) -> Effect:
        """A task that is being read, as in a cycle, still has its first effect: unknown."""
        key = task["runner"], task["folder"], task["name"]
        if key in self.recipes and self.depth < _MAX_DEPTH:
            self.depth += 1
            task["effect"] = self._read_once(task, self.recipes.pop(key))
            self.depth -= 1
        return task["effect"]

    def _read_once(self, task: Task, recipe: Recipe) -> Effect:
        if (key := likeness(recipe)) is None:
            return self._read(task, recipe)
        if key not in self._alike:
            self._alike[key] = self._read(task, recipe)
        return {**self._alike[key], "works_on": moved(self._alike[key]["works_on"], recipe.cwd)}

    def _read(self, task: Task, recipe: Recipe) -> Effect:
        if recipe.hazard:
            return {**by_name(recipe.name), "hazard": recipe.hazard}
        steps = list(islice((step for text in recipe.body for step in _steps(text)), _MAX_STEPS))
        calls = [self.call(step.words, self._folder(recipe, step)) for step in steps]
        if called := [task_id(each) for call in calls if call.tasks and not is_narrow(call) for each in call.tasks]:
            task["calls"] = called
        if all(listed(call.program, "inert") for call in calls):
            return nothing("stub")
        settings = [word for step in steps for word in (*step.settings, *step.words[1:] * (step.words[0] == "export"))]
        settings = [word for word in dict.fromkeys(settings) if "://" in word or word.startswith("CI=")][:_MAX_SETTINGS]
        effects = [_in_task(step, call, recipe, settings) for step, call in zip(steps, calls, strict=True)]
        _mark_hidden_failures(steps, calls, effects, recipe)
        _drop_optional_fixes(steps, effects)
        effect = combined(effects)
        if effect["once"] and not _takes_flag(recipe, steps, calls, effects):
            effect["hazard"], effect["once"] = effect["hazard"] or "watches", ""
        return effect

    def _folder(self, recipe: Recipe, step: Step) -> str:
        """A script often changes to a folder that only running it would show."""
        folder = join(recipe.cwd, step.folder)
        return folder if self.tree.has(folder) else recipe.cwd


def _task(recipe: Recipe) -> Task:
    runner, folder, name, run, _, path, line, *_ = recipe
    return Task(runner=runner, folder=folder, name=name, run=run, path=path, line=line, effect=nothing(opaque=True))


def _steps(text: str) -> Iterator[Step]:
    """A text that looks at exit codes is trusted to pass a failure on."""
    is_careful = re.search(r"\$\?|PIPESTATUS|\bexit +[\"$1-9]", text)
    steps = (each for step in written_steps(text) for each in list(run_by_find(step)) or [step] if each.words)
    return (step._replace(masked=False) if is_careful else step for step in steps)


def _mark_hidden_failures(steps: list[Step], calls: list[Call], effects: list[Effect], recipe: Recipe) -> None:
    """An unknown program after a check may well be what judges its output."""
    for index, (step, call, effect) in enumerate(zip(steps, calls, effects, strict=True)):
        is_optional = step.background or (step.conditional and recipe.runner == "script")
        if step.masked and not is_optional and not effect["hazard"] and (kind := kind_of(call)) in _CHECKS:
            later = zip(steps[index + 1 :], calls[index + 1 :], strict=True)
            if not any(each.effect["opaque"] and not own.masked for own, each in later):
                effect["hazard"], effect["kinds"] = "hides", [kind]


def _drop_optional_fixes(steps: list[Step], effects: list[Effect]) -> None:
    """A script that runs a tool either to report or to fix is taken to report."""
    reporting = {tool for effect in effects if not effect["fixes"] for tool in effect["tools"]}
    for step, effect in zip(steps, effects, strict=True):
        if step.conditional and reporting.intersection(effect["tools"]):
            effect["fixes"] = False


def _in_task(step: Step, call: Call, recipe: Recipe, settings: list[str]) -> Effect:
    """A step that runs in the background, or only in one of a script's modes, does not hold the task up."""
    effect = with_arguments(call.effect, settings)
    is_optional = step.conditional and recipe.runner == "script"
    if (step.background or is_optional) and effect["hazard"] != "deploys":
        effect["hazard"], effect["once"] = "", ""
    return effect


def _takes_flag(recipe: Recipe, steps: list[Step], calls: list[Call], effects: list[Effect]) -> bool:
    """Whether a flag that is added to the task's command reaches the one step that watches."""
    is_swallowed = calls[-1].tasks and listed(calls[-1].program, "separator") and "--" not in steps[-1].words
    return recipe.forwards and not is_swallowed and not any(effect["once"] for effect in effects[:-1])
