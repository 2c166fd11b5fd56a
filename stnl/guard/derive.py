"""Turns what the docs, .gitattributes and `[guard]` forbid into the policy's rules."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from stnl.facts.owners import is_translation
from stnl.guard import globs
from stnl.guard.policy import CommandRule, FileRule
from stnl.repo.paths import basename, join, parent, within
from stnl.text.wordlists import words

if TYPE_CHECKING:
    from stnl.evidence.docs.prohibitions import Prohibition

CONFIG_SOURCE = "stnl.toml#guard"
_GENERATED = r"(?m)^[ \t]*([^\s#\"!{][^\s{]*)[ \t](?:.*[ \t])?([-!]?)(?:linguist|gitlab)-generated(?:=(\w+))?(?!\S)"
_LAYOUT = "evidence/project/layout"
_REACHES = ("any", "direct", "exact")


class Stated(NamedTuple):
    """A prohibition, with the `source` that a refusal cites and the folder that its doc speaks for."""

    found: "Prohibition"
    source: str
    home: str


def command_rules(stated: Sequence[Stated], recommended: Sequence[str], config: Mapping[str, Any]) -> list[CommandRule]:
    """A rule from the docs is narrowed until it forbids neither its own remedy nor a command that stnl recommends."""
    from_config = [
        CommandRule(run=run, rule=why, source=CONFIG_SOURCE) for run, why in _denials(config, "deny_commands")
    ]
    derived: dict[tuple[str, str], CommandRule] = {}
    for found, source, home in stated:
        rule = CommandRule(run=found["subject"], rule=found["rule"], source=source, instead=found["instead"])
        if home != ".":
            rule["folder"] = home
        reaches = _REACHES[_REACHES.index(found["reach"]) :]
        forms: list[CommandRule] = [{**rule, "reach": reach} for reach in reaches]
        allowed = [*found["others"], *recommended]
        form = next((form for form in forms if not _forbids_any(form, allowed)), None)
        if form and not _forbids_any(forms[0], config.get("allow_commands", ())):
            derived.setdefault((form["run"], home), form)
    return [*from_config, *(derived[key] for key in sorted(derived))]


def file_rules(
    stated: Sequence[Stated], files: Sequence[str], read: Callable[[str], str], config: Mapping[str, Any]
) -> list[FileRule]:
    """The config's, the docs', then those of .gitattributes that no doc gives."""
    derived: dict[str, FileRule] = {}
    for found, source, home in stated:
        if pattern := _pattern(found, home, files):
            rule = FileRule(pattern=pattern, rule=found["rule"], source=source, instead=found["instead"])
            derived.setdefault(pattern, {**rule, "generated": True})
    from_config = [
        FileRule(pattern=each, rule=why, source=CONFIG_SOURCE) for each, why in _denials(config, "deny_edits")
    ]
    by_attribute = (rule for rule in _attribute_rules(files, read) if rule["pattern"] not in derived)
    return [*from_config, *(derived[key] for key in sorted(derived)), *by_attribute]


def _attribute_rules(files: Iterable[str], read: Callable[[str], str]) -> list[FileRule]:
    """A later line, and a deeper file, can take the attribute back. Git gives braces no meaning.

    Translations are marked only to fold them in a review, and people still write in them.
    """
    rules: list[FileRule] = []
    for path in sorted((path for path in files if path.endswith(".gitattributes")), key=lambda path: path.count("/")):
        is_ours = basename(path) == ".gitattributes" and words(_LAYOUT, "foreign").isdisjoint(path.split("/"))
        for line in re.finditer(_GENERATED, read(path) if is_ours else ""):
            pattern = globs.from_root(line[1], parent(path))
            if line[2] or line[3] not in (None, "true"):
                rules = [{**rule, "but": [*rule.get("but", ()), pattern]} for rule in rules]
            elif not is_translation(pattern):
                rules.append(FileRule(pattern=pattern, rule=" ".join(line[0].split()), source=path, generated=True))
    return [*{rule["pattern"]: rule for rule in rules}.values()]


def _denials(config: Mapping[str, Any], key: str) -> list[tuple[str, str]]:
    given = config.get(key, ())
    return [(each, given[each] if isinstance(given, dict) else f"{key} holds `{each}`.") for each in given]


def _forbids_any(rule: CommandRule, commands: Iterable[str]) -> bool:
    from stnl.guard.commands import forbids
    from stnl.shell.commands import commands_in

    return any(forbids(rule, step) for command in commands for step in commands_in(command))


def _pattern(found: "Prohibition", home: str, files: Sequence[str]) -> str | None:
    """A path starts at the doc's folder or at the root. Failing that, it must end the path of just one place."""
    subject = found["subject"].removeprefix("./").removesuffix("/**").removesuffix("/*").strip("/")
    if re.fullmatch(r"\.\w+", subject) and f"`{subject}` files" in found["rule"]:
        subject = f"*{subject}"
    if "*" in subject and "/" not in found["subject"]:
        return globs.from_root(subject, home)
    literal = max(subject.split("*"), key=len).strip("./")
    near = [path for path in files if literal in path]
    starts = [f"/{join(home, subject)}", f"/{subject}"]
    if subject.startswith("*/"):  # People write `*/api/*.cs` for any depth.
        starts.append(f"/{join(home, f'*{subject}')}")
    for start in starts:
        if any(globs.matches(start, path) for path in near):
            return start
    places = {path.partition(f"/{subject}")[0] for path in near if within(path, home) and f"/{subject}/" in f"{path}/"}
    if len(places) == 1:
        return f"/{globs.literal(places.pop())}/{subject}"
    # What git doesn't track, such as `dist/`, may still be on the disk.
    is_untracked = "/" in found["subject"] and not join(home, subject).startswith("..")
    return f"/{join(home, subject)}" if is_untracked else None
