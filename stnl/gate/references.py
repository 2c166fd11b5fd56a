"""References: the team is whole, and no file names an agent or guardrail that is not there."""

import re
from collections.abc import Iterator, Mapping

from stnl import targets
from stnl.gate import rules
from stnl.gate.subjects import Agent, Basis, Instructions, Team
from stnl.gate.text import code_words, per_text, unstyled
from stnl.gate.wording import sentences, vocabulary
from stnl.result import Finding, warning
from stnl.targets.base import Target
from stnl.team.records import Member
from stnl.team.roster import absent_classes

_PRODUCT_CODE = {"server": "server", "web_ui": "web UI", "ios": "iOS", "code": "product"}
# The absence of any other class is reported as a missing file.
_ABSENCES = {
    "execution-package-design": (rules.PACKAGE_DESIGNER, "No agent designs this coder's work packages."),
    "proof-design": (rules.VALIDATION_PAIR, "No agent designs the validation."),
    "proof-execution": (rules.VALIDATION_PAIR, "No agent runs the validation."),
}


def check(agent: Agent) -> Iterator[Finding]:
    yield from _absent_names(agent)
    if agent.role_class != "router":
        return
    others = [name for name in agent.team.names if name != agent.spec["name"]]
    if not agent.target.lists_delegates:
        yield from _unlisted(agent, others)
        return
    listed = agent.access.delegates
    if "agent" in agent.tools and sorted(listed or ()) != sorted(others):
        faults = [f"lacks `{name}`" for name in others if name not in (listed or ())]
        faults += [f"has `{name}`, which it may not start" for name in listed or () if name not in others]
        problem = "is missing or open to any agent" if listed is None else "; it ".join(faults) or "repeats a name"
        line = agent.key_line("agents", "task", "tools", "permission")
        yield agent.finding(rules.ROSTER, f"The orchestrator's list {problem}.", line)


def check_block(block: Instructions) -> Iterator[Finding]:
    yield from _absent_names(block)
    yield from _unlisted(block, list(block.team.names))


def check_team(target: Target, files: Mapping[str, str], basis: Basis) -> Iterator[Finding]:
    """Whether the agents that exist for `target` can see a round through."""
    present = [spec for spec in basis["specs"].values() if target.path(spec["name"]) in files]
    if not present:
        return
    first = {spec["role"]["role_class"]: target.path(spec["name"]) for spec in reversed(present)}
    members = present[0]["team"]
    team = [members[spec["role"]["id"]] for spec in present] + [m for m in members.values() if m.get("external")]
    mend = "Run `stnl specialize`. If the role is still missing, restore it in `[team]` or in your bundle's catalog."
    for role_class in absent_classes(basis["catalog"]["round"], {member["role_class"] for member in team}):
        if role_class in _ABSENCES:
            rule, message = _ABSENCES[role_class]
            yield rule.at(first.get("executor") or target.path(present[0]["name"]), message, 1, mend)
    owned = {surface for member in team for surface in member["owns"]}
    for surface, kind in _PRODUCT_CODE.items():
        if basis["facts"]["surfaces"][surface]["present"] and surface not in owned:
            path = first.get("router") or target.path(present[0]["name"])
            yield rules.UNOWNED_CODE.at(path, f"No coder owns the project's {kind} code.", 1, mend)


def absent_externals(team: Mapping[str, Member], others: Mapping[str, Mapping[str, str]]) -> Iterator[Finding]:
    """`others` has each client's own agents. Only a warning, since a client also finds agents in the user's home."""
    for owner, named in others.items():
        client = targets.target(owner)
        for name in (member["name"] for member in team.values() if member.get("external")):
            if name not in named.values():
                message = f"The round calls the external agent `{name}`, but {client.label} has no file for it here."
                remedy = f"Write {client.path(name)}, or give `[agents.{name}]` a `prompt` in place of `external`."
                yield warning("external-missing", "stnl.toml", message, remedy)


def _unlisted(subject: Instructions, names: list[str]) -> Iterator[Finding]:
    named = {word for section in subject.template for word in code_words(section.text)}
    if unnamed := [f"`{name}`" for name in names if name not in named]:
        yield subject.finding(rules.ROSTER, f"The instructions never name {', '.join(unnamed)}.")


def _absent_names(subject: Instructions) -> Iterator[Finding]:
    for section in subject.prose:
        for rule, name, offset in _absent(section.text, subject.team, subject.in_notes(section.line)):
            state = "in this team" if rule is rules.ABSENT_AGENT else "an active guardrail"
            yield subject.finding(rule, f"`{name}` is not {state}.", section.line + offset)


@per_text
def _absent(text: str, team: Team, is_note: bool) -> list[tuple[rules.Rule, str, int]]:
    words = code_words(text)
    suspects = [(rules.ABSENT_AGENT, word) for word in sorted(words) if _is_absent_agent(word, team, is_note)]
    guardrails = {
        *re.findall(r"stnl_\w{1,60}_quality", text.replace("\\", "")),
        *words.intersection(team.guardrail_ids),
    }
    suspects += [(rules.ABSENT_GUARDRAIL, name) for name in sorted(guardrails.difference(team.guardrails))]
    found = []
    for rule, name in suspects:
        written = unstyled(name).lower()
        for sentence in sentences(text, (written,)):
            start = sentence.text.find(written)
            named = rule is rules.ABSENT_GUARDRAIL or name in code_words(sentence.source)
            if named and not sentence.forbids(start, start + len(written)):
                found.append((rule, name, sentence.offset))
                break
    return found


def _is_absent_agent(word: str, team: Team, is_note: bool) -> bool:
    """In a note, a name without the team's prefix may be one of the user's own agents."""
    folder, _, name = word.rpartition("/")
    if folder.endswith("/agents") or (not folder and name.endswith(".agent.md")):
        name = name.partition(".")[0]
    elif "/" in word:
        return False
    if name in team.names or (is_note and not name.startswith(team.prefix)):
        return False
    role = name.removeprefix(team.prefix)
    return role in team.role_ids or role in vocabulary("roles") or (not is_note and role.startswith("coder-"))
