"""Which kind of command a call is, and how well it would serve as the first of that kind."""

import re

from stnl.evidence.programs.known import KINDS, WORDS, listed, matching, operands
from stnl.evidence.programs.task_names import as_kind, name_has, name_kind, name_words, task_words
from stnl.evidence.project.commands.calls import Call
from stnl.evidence.records import CommandKind
from stnl.repo.paths import depth
from stnl.shell.steps import Step, is_setting
from stnl.text.wordlists import words

_USUAL_NAME, _PLAIN, _QUALIFIED = 20, 12, 6
_NARROW, _SLOW, _FIXES, _CONTAINED, _STALE = -24, -10, -9, -17, -24
_WATCHES, _ADJUSTED, _THOROUGH = -3, -7, 4
# A script that lies deeper checks its own corner of the repository.
_MAX_SCRIPT_DEPTH = 2
_LEFT_OUT = r"(?:\bnot|--ignore|--exclude)[ =]\S+"
_ONE_TEST = r"(?<!run)[._](?:test|spec)\.\w\w$|/test_\w+\.py$|^tests?/.+/test[-_]"


def kind_of(call: Call) -> CommandKind | None:
    """A task's name decides, unless all its steps are known and say otherwise."""
    done, name = call.effect["kinds"], _main_name(call)
    if not call.names:
        return done[0] if done else None
    named = name_kind(name)
    if name_has(name, "chore") or (not call.effect["tools"] and _is_about_coverage(name)):
        return None
    if named is None:
        is_default = name in ("", "all")
        return done[0] if done and (is_default or (len(done) == 1 and not call.effect["opaque"])) else None
    if named == "check" and call.effect["tools"] == ["tsc"]:
        return "typecheck"
    if named == "check":
        only_reports = done == ["format"] and not call.effect["fixes"]
        return "lint" if only_reports else next((each for each in done if each != "build"), None)
    if "test" in done and name_has(name, "test"):
        return "test"
    strange = _strange_words(name, named)
    is_odd_script = call.program == "script" and len(strange) > 1
    if is_odd_script and not call.effect["tools"]:
        return None
    is_clear = not is_odd_script if named == "test" else not (strange or name_has(name, "ambiguous"))
    is_believed = call.effect["opaque"] and is_clear
    if named in done or is_believed or (named != "test" and _is_usual(name) and (done or call.effect["opaque"])):
        return as_kind(named)
    return done[0] if done and (named != "lint" or done[0] not in ("test", "build")) else None


def suitability_of(call: Call, kind: CommandKind, step: Step) -> int:
    """Highest for the task with the usual name; lower for each thing that makes a command partial or surprising."""
    name = _main_name(call)
    suitability = _name_suitability(name, kind) if call.names else _PLAIN
    is_terse = name not in ("", "all") and len(name_words(name)) == 1 and name_kind(name) is None
    suitability = _QUALIFIED if is_terse and kind == "typecheck" else suitability
    # A script that cannot be read is often the very one that the usual task runs.
    suitability = min(suitability, _PLAIN) if call.program == "script" and not call.tasks else suitability
    suitability += _SLOW if kind not in call.effect["kinds"] and not _is_usual(name) else 0
    suitability += _SLOW if kind == "test" and suitability >= _PLAIN and is_suite(call) else 0
    suitability += _NARROW if is_narrow(call) or _sets(step, "settings_narrow") else _for_arguments(call)
    suitability += _WATCHES if call.effect["once"] else 0
    suitability += _FIXES if kind == "lint" and (call.effect["fixes"] or name_has(name, "fixes")) else 0
    suitability += _SLOW if any(arg.partition("=")[0] in words(WORDS, "flag.for_ci") for arg in call.args) else 0
    builds_nothing = not call.names and listed(call.program, "builds_nothing") and "&&" not in step.text
    suitability += _STALE if call.effect["stale"] or builds_nothing else 0
    suitability += _SLOW if is_variant(step) else -min(2 * len(step.settings), 4)
    return suitability + (_CONTAINED if call.contained else 0)


def _for_arguments(call: Call) -> int:
    """A task is meant to be called as it is, whatever CI adds to it. A tool is best told to check everything."""
    is_adjusted = call.tasks and not words(WORDS, "flag.once").issuperset(call.args)
    others = [arg for arg in call.args if arg not in words(WORDS, "flag.thorough")]
    return _ADJUSTED if is_adjusted else _THOROUGH * (others != call.args) - min(len(others), 4)


def is_variant(step: Step) -> bool:
    """Whether a variable, given before the command or through `env`, makes it an unusual run."""
    return _sets(step, "settings_variant")


def _sets(step: Step, section: str) -> bool:
    settings = [*step.settings, *filter(is_setting, step.words * (step.words[0] == "env"))]
    names = (each.partition("=")[0] for each in settings if not each.endswith("=./..."))  # All of Go's packages.
    return any(words(WORDS, section).intersection(name_words(name)) for name in names)


def is_suite(call: Call) -> bool:
    """Whether its tests need a browser, a device or other services. The usual task must run no other kind."""
    name, tools = _main_name(call), call.effect["tools"]
    given = name_words(re.sub(_LEFT_OUT, "", " ".join([name, *call.args])))
    own = [tool in words(WORDS, "programs_suites") for tool in tools if listed(tool, "test")]
    by_tool = any(own) and (all(own) or not _is_usual(name))
    return by_tool or not words(WORDS, "name.suite").isdisjoint(given)


def measures(call: Call) -> bool:
    return any(words(WORDS, "measuring").intersection(name_words(arg)) for arg in call.args if arg[:1] != "-")


def is_narrow(call: Call) -> bool:
    """Whether the call picks out some files, tests or packages."""
    if any(arg.partition("=")[0] in words(WORDS, "flag.narrows") for arg in call.args):
        return True
    if measures(call):
        return True
    if call.program == "script" and call.names[0].count("/") - depth(call.folder) > _MAX_SCRIPT_DEPTH:
        return True
    if call.names:
        return any(arg[:1] != "-" and arg not in words(WORDS, "flag.once") for arg in call.args)
    if any(phrase.role == "narrows" for phrase in matching(call.program, call.args)):
        return True
    return any(path.strip("./").count("/") >= 1 for path in paths_given(call))


def picks_one_file(call: Call) -> bool:
    """Such a command runs one file or one folder; it is not a check of the project."""
    if operands(call.program, call.args) in listed(call.program, "needs_operand"):
        return True
    script = "".join(call.names) if call.program == "script" else ""
    if script and re.search(_ONE_TEST, script):
        return not call.tasks
    endings = tuple(words(WORDS, "files_one_test"))
    given = [arg.rstrip(":0123456789") for arg in [*call.args, *call.names[1:]]]
    return any("::" in arg or (arg.endswith(endings) and "*" not in arg and "conf" not in arg) for arg in given)


def paths_given(call: Call) -> list[str]:
    """The operands that are surely paths. One after a long option may be a file that is yet to be written."""
    free, only_paths = operands(call.program, call.args), listed(call.program, "takes_paths")
    return [
        arg.removesuffix("...")
        for before, arg in zip(["", *call.args], call.args, strict=False)
        if arg in free and ("/" in arg or (only_paths and before[:1] != "-")) and set(arg).isdisjoint("*{=:@,")
        if not before.startswith("--") or before in words(WORDS, "flag.bare")
    ]


def _main_name(call: Call) -> str:
    """Of several tasks called at once, the one whose kind comes first."""
    order = [*KINDS, "check", None]
    return min(call.names, key=lambda name: order.index(name_kind(name)), default="")


def _is_about_coverage(name: str) -> bool:
    """`check-coverage` and `coverage:pr` judge the report of an earlier run."""
    found = set(task_words(name))
    return len(found) > 1 and found & words(WORDS, "name.test") == {"coverage"}


def _is_usual(name: str) -> bool:
    return " ".join(task_words(name)) in words(WORDS, "name.usual")


def _strange_words(name: str, kind: str) -> list[str]:
    """The words of a name that say neither its kind nor which part of the repository it covers."""
    plain = words(WORDS, f"name.{kind}") | words(WORDS, "name.scope") | words(WORDS, "name.check")
    return [word for word in task_words(name) if word not in plain]


def _name_suitability(name: str, kind: CommandKind) -> int:
    if name_kind(name) is None:
        return -_QUALIFIED - 4 * max(len(task_words(name)) - 1, 0)
    if _is_usual(name) and name_kind(name) == kind:
        # Beside `test`, a target `tests` often only builds them.
        return _USUAL_NAME - (name == "tests")
    extra = _strange_words(name, kind)
    if name_has(name, "slow") or (kind == "test" and name_has(name, "suite")):
        return _PLAIN + _SLOW - 2 * len(extra)
    if name_kind(name) == "check" and kind == "test":
        return -4 * len(extra)
    return _QUALIFIED - 4 * len(extra) if extra else _PLAIN + 2 - len(task_words(name)) - 2 * ("ci" in task_words(name))
