"""Runs every family of rules over a set of final files. Drift, which needs today's build, is judged apart."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from xxhash import xxh3_128_hexdigest

from stnl import __version__, targets
from stnl.gate import fidelity, models, protocol, references, rule_files, rules, safety, shape, tools
from stnl.gate.subjects import Agent, Basis, Claim, Evidence, Instructions, Team
from stnl.result import Finding
from stnl.targets.base import ParseError, Target
from stnl.team.records import AgentSpec
from stnl.text.invisible import visible
from stnl.text.secrets import redact

__all__ = ["Basis", "judge"]

_Check = Callable[[], Iterable[Finding]]


def judge(files: dict[str, str], basis: Basis, memo: dict[str, list[Finding]]) -> list[Finding]:
    """The findings for `files`, which maps a path to its text, with LF line ends and no BOM.

    `memo` holds each file's findings under a digest of all that they depend on. Only the entries used are left in it.
    """
    known = dict(memo)
    memo.clear()
    found: list[Finding] = []
    for path, context, check in _checks(files, basis):
        key = _digest(__version__, path, context, files[path])
        memo[key] = known[key] if key in known else _tidy(check())
        found += memo[key]
    for name in basis["targets"]:
        found += references.check_team(targets.target(name), files, basis)
    return found


def _checks(files: dict[str, str], basis: Basis) -> Iterator[tuple[str, str, _Check]]:
    """For each file: its path, whatever else its findings depend on, and the check to run if they are not known."""
    team, evidence = _team(basis), _evidence(basis)
    contexts = {role: _digest(json.dumps([team, spec]), evidence[role].text) for role, spec in basis["specs"].items()}
    for artifact in basis["artifacts"]:
        path, role = artifact.path, artifact.role
        if path not in files:
            continue
        if artifact.kind == "agent":
            target, allowed = targets.target(artifact.owner), basis["allowed_models"].get(artifact.owner, [])
            check = partial(_agent, target, team, files[path], basis["specs"][role], evidence[role], allowed)
            yield path, f"{contexts[role]}{allowed}", check
        elif artifact.kind == "routing":
            target = targets.target(artifact.owner)
            yield path, f"{target.name}{team}", partial(_block, target, team, path, files[path])
        elif artifact.kind == "config":
            yield path, artifact.content, partial(shape.check_config, artifact, files[path])
        elif artifact.kind == "rules" and artifact.owning == "file":
            yield path, artifact.content, partial(rule_files.check, artifact, files[path])
        elif artifact.owning == "file":
            yield path, "", partial(safety.check_file, path, files[path])


def _agent(
    target: Target, team: Team, text: str, spec: AgentSpec, evidence: Evidence, allowed_models: list[str]
) -> Iterator[Finding]:
    try:
        agent = Agent(target, team, text, target.parse(text), spec, evidence)
    except ParseError as problem:
        path = target.path(spec["name"])
        remedy = f"Correct line {problem.line} of {path}."
        yield rules.UNPARSEABLE.at(path, f"{target.label} cannot read this agent: {problem}.", problem.line, remedy)
        return
    for family in (shape, tools, references, protocol):
        yield from family.check(agent)
    yield from models.check(agent, allowed_models)
    yield from fidelity.check(agent)
    yield from safety.check(agent)


def _block(target: Target, team: Team, path: str, text: str) -> Iterator[Finding]:
    """The rest of the file is the user's, and is not judged."""
    inside, found = shape.find_block(target, path, text)
    yield from found
    if inside:
        block = Instructions(target, team, path, *inside)
        for family in (references, protocol, safety):
            yield from family.check_block(block)


def _team(basis: Basis) -> Team:
    specs, catalog = basis["specs"], basis["catalog"]
    surfaces = basis["facts"]["surfaces"]
    active = {guardrail["id"] for spec in specs.values() for guardrail in spec["guardrails"]}
    active.update(name for name, rail in catalog["guardrails"].items() if surfaces[rail["surface"]]["present"])
    return Team(
        names=tuple(member["name"] for member in next((spec["team"] for spec in specs.values()), {}).values()),
        prefix=next((spec["name"].removesuffix(role) for role, spec in specs.items()), ""),
        role_ids=tuple(catalog["roles"]),
        guardrails=tuple(sorted(active)),
        guardrail_ids=tuple(catalog["guardrails"]),
    )


def _evidence(basis: Basis) -> dict[str, Evidence]:
    facts = basis["facts"]
    commands = [(command["kind"], command["run"], command["cwd"]) for command in facts["commands"]]
    claims: dict[str, list[Claim]] = {role: [] for role in basis["specs"]}
    lines = {role: [facts["base"], *map("\0".join, commands)] for role in claims}
    for claim in facts["claims"]:
        line = f"{claim['claim']}\0{claim['class']}\0{claim['source']}\0{claim['scope']}"
        for role in claim["affected_agents"]:
            # Of the claims in rule files, an agent's own file shows only those on how work is done.
            if role in claims and (not claim["rule_file"] or "workflow" in claim["topics"]):
                claims[role].append(claim)
                lines[role].append(line)
    return {role: Evidence(facts["base"], commands, claims[role], "\n".join(lines[role])) for role in claims}


def _digest(*parts: str) -> str:
    return xxh3_128_hexdigest("\0".join(parts).encode(errors="surrogatepass"))


def _tidy(findings: Iterable[Finding]) -> list[Finding]:
    """In line order, without repeats. A message may name a key or value from the file, so it is made safe to print."""
    unique = {(finding["rule"], finding["line"], finding["message"]): finding for finding in findings}
    ordered = sorted(unique.values(), key=lambda finding: finding["line"] or 0)
    return [{**finding, "message": " ".join(redact(visible(finding["message"])).split())} for finding in ordered]
