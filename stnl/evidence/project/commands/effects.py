"""Builds and combines effects."""

from collections.abc import Iterable
from functools import lru_cache

from stnl.evidence.programs.known import (
    ACTIVATE,
    ENVIRONMENTS,
    HAZARDS,
    KINDS,
    WORDS,
    listed,
    matching,
    packages_by_program,
    program_of,
)
from stnl.evidence.programs.task_names import as_kind, name_hazard, name_kind, name_words
from stnl.evidence.project.records import Effect
from stnl.shell.commands import TABLE
from stnl.shell.steps import Step
from stnl.shell.writes import rewrites_sources
from stnl.text.wordlists import load, words


def nothing(hazard: str = "", opaque: bool = False) -> Effect:
    return Effect(
        kinds=[], hazard=hazard, once="", fixes=False, opaque=opaque, stale=False, needs=[], tools=[], works_on=[]
    )


def by_name(name: str) -> Effect:
    """The best guess for a task whose steps cannot be read."""
    effect, kind = nothing(name_hazard(name), opaque=True), name_kind(name)
    effect["kinds"] = [as_kind(kind)] if kind in KINDS else []
    return effect


def of_tool(program: str, args: list[str], folder: str) -> Effect:
    effect = _of_tool(program, *args)
    return {**effect, "works_on": [[folder, ecosystem] for _, ecosystem in effect["works_on"]]}


@lru_cache(maxsize=4096)
def _of_tool(program: str, *given: str) -> Effect:
    """The packages of a monorepo repeat a few commands many times."""
    args = list(given)
    found = matching(program, args)
    roles = [phrase.role for phrase in found]
    rehearses = "deploys" in roles and "--dry-run" in args
    hazards = (role for role in roles if role in HAZARDS and not (role == "deploys" and rehearses))
    effect = nothing(next(hazards, ""), opaque=rehearses or not found)
    kinds = ["build" if role == "test" and "skips_tests" in roles else role for role in roles]
    if found and words(WORDS, "flag.idle").isdisjoint(args):
        effect["kinds"] = [as_kind(kind) for kind in KINDS if kind in kinds]
    if effect["kinds"]:
        effect["tools"] = [program]
        effect["works_on"] = [[".", found[0].ecosystem]] if found[0].ecosystem else []
    effect["fixes"] = rewrites_sources(Step([program, *args], [], []))
    effect["once"] = next((once[-1] for once in listed(program, "once") if args[: len(once) - 1] == once[:-1]), "")
    return with_arguments(effect, args)


def run_by(command: list[str], effect: Effect, is_contained: bool) -> Effect:
    """The effect with what its program needs installed, which is nothing if it is named by its path."""
    word = command[0]
    if word in (".", "source") and command[-1].endswith(ACTIVATE):
        return {**effect, "needs": command[-1:]}
    program, lists = word if word in packages_by_program() else program_of(word), load(ENVIRONMENTS)
    if is_contained or ("/" in word and not word.endswith(".py")):
        return {**effect, "needs": []}
    if program in lists["isolating"]:
        return {**effect, "needs": [program]}
    is_needed = program in packages_by_program() or program in lists["built_in"] or program in lists["managers"]
    return {**effect, "needs": [program, *effect["needs"]]} if is_needed else effect


def with_arguments(effect: Effect, args: list[str]) -> Effect:
    """The effect once flags such as `--watch`, `--fix` or `--run` are added."""
    changed = effect.copy()
    if not args:
        return changed
    if not words(WORDS, "flag.once").isdisjoint(args):
        changed["once"] = ""
    if not words(TABLE, "fix_flags").isdisjoint(args):
        changed["fixes"] = True
    if not words(WORDS, "flag.stale").isdisjoint(args):
        changed["stale"] = True
    if effect["kinds"] and not effect["hazard"]:
        flagged = (hazard for hazard in HAZARDS if not words(WORDS, f"flag.{hazard}").isdisjoint(args))
        changed["hazard"] = next(flagged, _test_hazard(effect["tools"], args) if "test" in effect["kinds"] else "")
    return changed


def _test_hazard(tools: list[str], args: list[str]) -> str:
    """A test must not be told to accept new results, or be given the address of a public host."""
    options = (word for arg in args if arg.startswith("-") and "=none" not in arg for word in name_words(arg))
    is_told = any(phrase.role == "snapshots" for tool in tools for phrase in matching(tool, args))
    if is_told or not words(WORDS, "option_snapshots").isdisjoint(options):
        return "snapshots"
    hosts = (arg.partition("://")[2].partition("/")[0].rpartition("@")[2].partition(":")[0] for arg in args)
    local = tuple(words(WORDS, "hosts_local"))
    return "production" if any("." in host and not host.endswith(local) for host in hosts) else ""


def combined(effects: Iterable[Effect]) -> Effect:
    """The effect of steps run together.

    Beside a sound check, it does no harm to build the docs or to run a linter that only advises.
    """
    steps = list(effects)
    if len(steps) == 1 and not steps[0]["hazard"]:
        return steps[0].copy()
    kinds = [as_kind(kind) for kind in KINDS if any(kind in step["kinds"] for step in steps if not step["hazard"])]
    hazards = {step["hazard"] for step in steps} - {"stub", "docs" if kinds else ""}
    hidden = {kind for step in steps if step["hazard"] == "hides" for kind in step["kinds"]}
    if "test" not in hidden and set(kinds) - {"format"}:
        hazards.discard("hides")
    return Effect(
        kinds=kinds or [as_kind(kind) for kind in KINDS if any(kind in step["kinds"] for step in steps)],
        hazard=next((hazard for hazard in HAZARDS if hazard in hazards), ""),
        once=next((step["once"] for step in steps if step["once"]), ""),
        fixes=any(step["fixes"] for step in steps),
        opaque=any(step["opaque"] for step in steps),
        stale=any(step["stale"] for step in steps) and "build" not in kinds,
        needs=sorted({program for step in steps for program in step["needs"]}),
        tools=sorted({tool for step in steps for tool in step["tools"]}),
        works_on=[list(pair) for pair in sorted({tuple(pair) for step in steps for pair in step["works_on"]})],
    )
