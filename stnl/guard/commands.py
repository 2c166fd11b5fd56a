"""Judges a shell command by what it plainly runs and writes."""

import os
from collections.abc import Iterator

from stnl.guard import WORDS, files, refusals
from stnl.guard.calls import Call, patched
from stnl.guard.decisions import Judge
from stnl.guard.leftovers import finds_leftovers, is_ignored
from stnl.guard.policy import CommandRule
from stnl.guard.refusals import Refusal
from stnl.repo.paths import parent, within
from stnl.shell.commands import TABLE, commands_in, folder_of, operands, program_name, subcommand
from stnl.shell.steps import Step, is_valid, located
from stnl.shell.writes import is_dry_run, is_reader, only_reads, rewrites_sources, written
from stnl.text.wordlists import load, words


def command_refusal(judge: Judge, call: Call) -> Refusal | None:
    steps = commands_in(call.text)
    programs = [step for step in steps if not (is_reader(step) or _is_editor(step))]
    if judge.agent and "execute" not in judge.agent["tools"]:
        is_plain = not programs and is_valid(call.text) if "edit" in judge.agent["tools"] else only_reads(call.text)
        if not is_plain:
            return refusals.not_a_reader(call.agent)
    # Once another program has run, what is written may be a generator's output.
    by_hand = not any(step.substituted for step in programs)
    is_tidying = False  # from a `find` of leftovers through the commands that it feeds
    for step in steps:
        is_tidying = finds_leftovers(step) or (is_tidying and not {"find", "xargs"}.isdisjoint(step.wrappers))
        by_hand = by_hand and not (programs and step is programs[0])
        for rule in judge.policy["commands"]:
            if forbids(rule, step) and _holds_there(rule, judge.root, call.folder, step):
                return refusals.command(rule)
        if judge.agent and subcommand(step)[:2] == ["stnl", "clean"] and not is_dry_run(step):
            return refusals.own(".stnl")
        if not is_tidying and (found := next(filter(None, _write_refusals(judge, call, step, by_hand)), None)):
            return found
    return None


def forbids(rule: CommandRule, step: Step) -> bool:
    """Whether the step runs the rule's program with its operands first, and with each of its options."""
    if program_name(step) not in rule["run"] or not step.words or is_dry_run(step) or _asks_for_help(step):
        return False
    banned = next(iter(commands_in(rule["run"])), None)
    reach = rule.get("reach", "any")
    return banned is not None and _is_a_case_of(_as_usually_spelled(step), _as_usually_spelled(banned), reach)


def _is_a_case_of(step: Step, banned: Step, reach: str) -> bool:
    runners = _runners(banned)
    if runners != _runners(step) and (runners or reach != "any"):
        return False
    if not {*banned.settings} <= {*step.settings} or ("sudo" in banned.wrappers and "sudo" not in step.wrappers):
        return False
    if reach == "exact":
        return subcommand(step) == subcommand(banned) and step.settings == banned.settings
    has_options = all(_has_option(step, word) for word in banned.words if word.startswith("-"))
    return _operands(step)[: len(_operands(banned))] == _operands(banned) and has_options


def _as_usually_spelled(step: Step) -> Step:
    spellings = load(WORDS)["spellings"]
    usual = spellings.get(" ".join(subcommand(step)[:2])) or spellings.get(program_name(step), {})
    return step._replace(words=[usual.get(word, word) for word in step.words])


def _asks_for_help(step: Step) -> bool:
    return "--help" in step.words or "--version" in step.words


def _has_option(step: Step, option: str) -> bool:
    return any(option in (word, word.partition("=")[0]) for word in step.words)


def _operands(step: Step) -> list[str]:
    name, *rest = operands(subcommand(step)) or [""]
    has_idle_verb = name in words(WORDS, "script_runners") and rest[:1] == ["run"]
    return [name, *(rest[1:] if has_idle_verb else rest)]


def _runners(step: Step) -> list[str]:
    """The wrappers that choose the program's environment, such as `uv run`."""
    passive = {"eval", *words(TABLE, "passive_wrappers"), *words(TABLE, "shells")}
    return [word for word in operands([*step.wrappers]) if word.isalpha() and word not in passive]


def _holds_there(rule: CommandRule, root: str, start: str, step: Step) -> bool:
    if "folder" not in rule:
        return True
    return within(files.locate(root, os.path.join(start, folder_of(step))) or "", rule["folder"])


def _is_editor(step: Step) -> bool:
    name = program_name(step)
    return name in words(WORDS, "editors") or (
        name in words(TABLE, "in_place_editors") and bool(written(step._replace(outputs=[])))
    )


def _write_refusals(judge: Judge, call: Call, step: Step, by_hand: bool) -> Iterator[Refusal | None]:
    """What git ignores is nobody's. A generator's output may be removed, and written by any other program."""
    name = program_name(step)
    is_removal = name in words(WORDS, "removers") or subcommand(step)[:2] in (["git", "rm"], ["git", "mv"])
    is_coder = not judge.agent or judge.agent["role_class"] == "executor"
    for target in _targets(step, named_only=is_coder):
        for place in _expanded(call.folder, target):
            path = files.locate(judge.root, place, follow=not (is_removal or name == "ln"))
            if path is None:
                continue
            yield judge.own(path, is_removal)
            if is_coder and call.adrift and _may_be_elsewhere(judge, target, is_removal):
                continue
            is_shared = (name == "mkdir" or os.path.isdir(place)) and _is_shared_folder(judge, path)
            if not is_shared and (found := judge.role(path)) and not is_ignored(judge.root, path):
                yield refusals.if_here(found) if call.adrift and not os.path.isabs(target) else found
            yield judge.prohibited(path, by_hand)


def _targets(step: Step, named_only: bool) -> list[str]:
    """With `named_only`, without the folder that stands for files unknown, and what git only records."""
    if program_name(step) == "apply_patch":
        return [located(path, step.folder) for path in patched("\n".join([step.stdin, *step.words]))]
    if not named_only:
        return written(step)
    if _only_records(step):
        return []
    is_meant = rewrites_sources(step) or "." in step.words
    return [path for path in written(step) if is_meant or path != (folder_of(step) or ".")]


def _only_records(step: Step) -> bool:
    """Whether the paths that it names change only in git's index or history."""
    program, action, *rest = [*subcommand(step), ""]
    is_unstaging = action == "reset" or (action == "restore" and "--staged" in rest)
    return program == "git" and (action in ("add", "commit") or (is_unstaging and "--worktree" not in rest))


def _expanded(folder: str, target: str) -> list[str]:
    """Absolute paths. One that holds a variable may be anywhere."""
    target = os.path.expanduser(target.replace("$PWD/", "", 1))
    if "$" in target or "`" in target:
        return []
    if "*" not in target:
        return [os.path.join(folder, target)]
    import glob

    return glob.glob(os.path.join(glob.escape(folder), target))


def _may_be_elsewhere(judge: Judge, target: str, must_exist: bool) -> bool:
    """Whether a relative path makes as much sense from one of the coder's own folders as from where we took it."""
    if os.path.isabs(target):
        return False
    own = [folder for folder, owner in judge.policy["owners"].items() if owner == judge.name]
    needed = target if must_exist and "*" not in target else parent(target)
    return any(os.path.lexists(os.path.join(judge.root, folder, needed)) for folder in own if folder != ".")


def _is_shared_folder(judge: Judge, path: str) -> bool:
    """A folder that may hold, or come to hold, files that the caller may edit."""
    if not judge.agent or "edit" not in judge.agent["tools"]:
        return False
    owners = judge.policy["owners"]
    if judge.agent["role_class"] != "executor":
        return True
    holds_own = any(within(each, path) for each, owner in owners.items() if owner == judge.name)
    return holds_own or path == "." or not any(within(path, each) for each in owners if each != ".")
