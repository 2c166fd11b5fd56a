"""The commands that docs forbid or say will fail, and the tasks that call those."""

from functools import cached_property

from stnl.evidence.programs.known import WORDS, listed, program_of
from stnl.evidence.programs.task_names import name_words
from stnl.evidence.programs.written_steps import written_steps
from stnl.evidence.project.commands.calls import Call, Interpreter
from stnl.evidence.project.records import Candidate, Task, task_id
from stnl.repo.paths import upwards
from stnl.text.wordlists import words


class Bans:
    """Add them all before asking."""

    def __init__(self, interpreter: Interpreter, tasks: list[Task]) -> None:
        self.interpreter, self.tasks = interpreter, tasks
        self._spelled: set[tuple[str, tuple[str, ...]]] = set()
        self._tasks: list[str] = []
        self._suites: dict[tuple[str, str], set[str]] = {}

    def add(self, run: str, folder: str) -> None:
        """A ban on another runner's spelling, as on `npm test` where pnpm is used, is none on the task."""
        spelled = _plain_words(run)
        self._spelled.add((folder, spelled))
        for call in self._calls(run, folder):
            if not call.args:
                banned = [task for task in call.tasks if _plain_words(task["run"]) == spelled]
                self._tasks += [task_id(each) for task in banned for each in [task, *self._stand_ins(task)]]

    def add_whole_suite(self, folder: str, path: str, so_far: list[Candidate]) -> None:
        """A doc that forbids running all tests, and shows how to run some, overrules later sources on that tool."""
        standing = {each["path"] for each in so_far}
        tools = (tool for each in so_far if each["is_example"] and each["path"] == path for tool in each["tools"])
        self._suites |= {(folder, tool): standing for tool in tools}

    def _stand_ins(self, task: Task) -> list[Task]:
        """`coverage` and `test:ci` run the suite that a ban on `test` is about."""
        beside = self.interpreter.tables[task["runner"]][task["folder"]].values() if task["name"] == "test" else ()
        return [
            each
            for each in beside
            if each["name"] and words(WORDS, "name.whole_suite").issuperset(name_words(each["name"]))
        ]

    def forbid(self, candidate: Candidate) -> bool:
        """A ban on `make test` covers `make test V=1` and the tasks that call it, unless a doc gives those itself."""
        if self._is_overruled(candidate):
            return True
        if not self._spelled:
            return False
        spelled = _plain_words(candidate["run"])
        is_documented = candidate["source"] in ("kit", "guide", "doc")
        if self._starts_as_one(spelled, candidate["cwd"], shortest=len(spelled) if is_documented else 1):
            return True
        calls = self._calls(candidate["run"], candidate["cwd"]) if self._tasks and not is_documented else []
        return any(task_id(task) in self._leading_to_one for call in calls for task in call.tasks)

    def _is_overruled(self, candidate: Candidate) -> bool:
        standing = filter(None, (self._suites.get((candidate["folder"], tool)) for tool in candidate["tools"]))
        is_whole = candidate["kind"] == "test" and not candidate["is_example"] and candidate["source"] != "kit"
        return is_whole and any(candidate["path"] not in paths for paths in standing)

    def forbid_a_step(self, run: str, folder: str) -> bool:
        """Whether a step of a command that stnl made up starts as a forbidden one does."""
        steps = written_steps(run) if self._spelled else ()
        return any(self._starts_as_one(_plain_words(step.text), folder) for step in steps)

    def _starts_as_one(self, spelled: tuple[str, ...], folder: str, shortest: int = 1) -> bool:
        ends = range(shortest, len(spelled) + 1)
        return any((home, spelled[:end]) in self._spelled for end in ends for home in upwards(folder))

    def _calls(self, run: str, folder: str) -> list[Call]:
        return [self.interpreter.call(step.words, folder) for step in written_steps(run)]

    @cached_property
    def _leading_to_one(self) -> set[str]:
        callers: dict[str, list[str]] = {}
        for task in self.tasks:
            for called in task.get("calls", ()):
                callers.setdefault(called, []).append(task_id(task))
        found = list(self._tasks)
        for each in found:
            found += callers.pop(each, ())
        return set(found)


def _plain_words(run: str) -> tuple[str, ...]:
    """`npm run test -- --run` as npm, test."""
    step = next(iter(written_steps(run)), None)
    if step is None:
        return ()
    program, args = program_of(step.words[0]), step.words[1:]
    keeps_verb = program == "bun" or args[:1] not in listed(program, "verb")
    return (program, *(arg for arg in args[0 if keeps_verb else 1 :] if arg not in ("--", "--run")))
