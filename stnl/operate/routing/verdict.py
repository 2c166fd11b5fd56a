"""Turns a plan into the result of `stnl route`: blocked, with a remedy, if an agent that it needs is not there."""

from collections.abc import Iterator

from stnl import targets
from stnl.operate import codes
from stnl.operate.project import Project
from stnl.operate.routing.delegation import find_delegation
from stnl.operate.routing.plan import Plan, make_plan
from stnl.operate.routing.strangers import nearest_role
from stnl.result import Finding, Result, Stop, did_you_mean, error, errors_in, result, warning
from stnl.text.secrets import redact


def route(project: Project, request: str, runtime: str | None) -> Result:
    try:
        asked = find_delegation(request, lambda: project.names)
        plan = make_plan(project, request, asked, runtime)
    except Stop as stop:
        if str(stop.result["blocked_reason"]).startswith("BLOCKED_REFERENCE_BUNDLE"):
            stop.result["reason_codes"] = [codes.CATALOG_UNAVAILABLE]
        raise
    findings = [_unknown(project, name) for name in asked.unknown] or list(_findings(project, plan))
    if errors_in(findings):
        return result(findings, "BLOCKED", "BLOCKED_AGENT_UNAVAILABLE", **plan)
    return result(findings, None, None, **plan)


def _unknown(project: Project, name: str) -> Finding:
    near, shown = nearest_role(name, project.names), redact(name)
    remedy = f"Did you mean `{near}`?" if near else f"Use one of: {', '.join(project.catalog['roles'])}."
    remedy += f" A role of your own goes under `[agents.{shown}]` in stnl.toml."
    return error(
        "role-unknown", "", f"`{shown}` is no role of the catalog, and no other agent stands in for it.", remedy
    )


def _findings(project: Project, plan: Plan) -> Iterator[Finding]:
    runtime = plan["runtime"]
    if runtime and runtime not in targets.NAMES:
        report = warning if plan["mode"] == "off" else error
        remedy = did_you_mean(runtime, [*targets.NAMES, *targets.ALIASES])
        yield report("runtime-unsupported", "", f"stnl builds no agents for `{runtime}`.", remedy)
    elif plan["unavailable"]:
        yield from (_unavailable(project, runtime, agent) for agent in plan["unavailable"])
    elif plan["mode"] != "off" and not plan["pipeline"]:
        message = f"No agent of the team takes a task of the kind {plan['kind']}, and none stands in for one."
        yield error("agent-unavailable", "", message, "Add the role to `include` under `[team]`, or drop `!agents`.")
    elif runtime:
        unsure = (agent for agent in plan["pipeline"] if project.availability(runtime, agent) == "unknown")
        yield from (_unsure(project, agent, project.profile(runtime, agent)) for agent in unsure)


def _unsure(project: Project, agent: str, path: str) -> Finding:
    if project.catalog["roles"][agent]["external"]:
        message = f"The repository has no file for the external agent `{agent}`."
        return warning("external-missing", path, message, f"Write {path}, unless the client finds the agent elsewhere.")
    message = f"stnl did not write this file, so it cannot tell that it is the catalog's `{agent}`."
    return warning("agent-unmanaged", path, message, "Set `prefix` under `[team]` and run `stnl specialize`.")


def _unavailable(project: Project, runtime: str | None, agent: str) -> Finding:
    path = project.profile(runtime, agent) if runtime else ""
    build = f"`stnl specialize --target {runtime}`" if runtime else "`stnl specialize`"
    where = f"installed for {targets.target(runtime).label}" if runtime else "in the team"
    if not project.builds_agents:
        remedy = f'Add "agents" to `outputs` in stnl.toml, then run {build}.'
    elif _is_left_out(project, agent):
        remedy = f'Add "{agent}" to `include` under `[team]` in stnl.toml, then run {build}.'
    else:
        remedy = f"Run {build}."
    return error("agent-unavailable", path, f"`{agent}` is not {where}, and no other agent stands in for it.", remedy)


def _is_left_out(project: Project, agent: str) -> bool:
    try:
        return agent in project.team.left_out
    except Stop:
        return False  # The build will say what stops it.
