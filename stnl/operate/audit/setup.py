"""The audit of a repository's agent setup."""

from collections.abc import Iterator
from typing import TypedDict

from stnl import targets
from stnl.gate.rules import DRIFT_EDITED, DRIFT_OUTDATED
from stnl.graph import api
from stnl.operate import codes, guard_status
from stnl.operate.audit.references import scan
from stnl.operate.project import Availability, Project
from stnl.repo.paths import basename
from stnl.result import Finding, Result, error, errors_in, result

_NOT_MENDED_BY_A_BUILD = ("parity-unusable", DRIFT_EDITED.id)


class Parity(TypedDict):
    runtime: str
    agent: str
    in_catalog: bool
    generated: bool
    installed: bool
    availability: Availability
    model_policy: str | None


def audit_setup(project: Project) -> Result:
    parity = [row for runtime in _runtimes(project) for row in _parity(project, runtime)]
    drift = [finding for row in parity if (finding := _drift(project, row))]
    is_installed = any(row["installed"] for row in parity)
    if is_installed or not project.builds_agents:
        drift += _content_drift(project)
    scanned = list(scan(project))
    others = [finding for _, finding in scanned if finding]
    counts = {
        "catalog_drift_count": len(drift),
        "noncanonical_spawn_reference_count": sum(f["rule"] == "spawn-outside-catalog" for f in errors_in(others)),
        "model_pin_count_live_config": sum(f["rule"] == "model-pinned" for f in errors_in(others)),
    }
    others += [finding for finding in drift if finding["rule"] in _NOT_MENDED_BY_A_BUILD]
    if is_installed and "guard" in project.settings.outputs:
        others += guard_status.findings(project.root, project.settings.targets)
    findings = [*others, *(finding for finding in drift if finding["rule"] not in _NOT_MENDED_BY_A_BUILD)]
    details = {"parity": parity, "references": [reference for reference, _ in scanned], "counts": counts}
    if errors_in(others):
        return result(findings, "BLOCKED", "BLOCKED_SETUP_AUDIT", **details)
    return result(findings, "NEEDS_FIX" if drift else None, None, **details)


def _runtimes(project: Project) -> list[str]:
    """The configured targets and, unless `--target` narrows them, any other that still has managed files."""
    settings = project.settings
    left_over = [name for name in settings.retired if project.inventory.managed(targets.target(name).agent_site)]
    return [*settings.targets, *left_over]


def _parity(project: Project, runtime: str) -> Iterator[Parity]:
    client = targets.target(runtime)
    is_built = project.builds_agents and runtime in project.settings.targets
    managed = project.inventory.managed(client.agent_site)
    profiles = {project.profile(runtime, role): role for role in project.catalog["roles"]}
    for path, role in profiles.items():
        is_external = project.catalog["roles"][role]["external"]
        policy = "explicit" if project.pins_model(runtime, role) else "inherit"
        yield {
            "runtime": runtime,
            "agent": role,
            "in_catalog": True,
            "generated": is_built and role in project.team.members and not is_external,
            "installed": path in managed,
            "availability": project.availability(runtime, role),
            "model_policy": policy if path in managed else None,
        }
    for path in managed:
        if path not in profiles:
            yield {
                "runtime": runtime,
                "agent": basename(path).removesuffix(client.suffix),
                "in_catalog": False,
                "generated": False,
                "installed": True,
                "availability": "unknown",
                "model_policy": None,
            }


def _content_drift(project: Project) -> list[Finding]:
    """The installed files that are not what a build gives today. The gate decides that."""
    verdict = api.gate(project.options)
    return [finding for finding in verdict["findings"] if finding["rule"] in (DRIFT_OUTDATED.id, DRIFT_EDITED.id)]


def _drift(project: Project, row: Parity) -> Finding | None:
    client, agent = targets.target(row["runtime"]), f"`{row['agent']}`"
    path = project.profile(client.name, row["agent"]) if row["in_catalog"] else client.path(row["agent"])
    rebuild = "Run `stnl specialize`."
    if row["installed"] and not row["generated"]:
        absent_from = f"the team for {client.label}" if row["in_catalog"] else "the catalog"
        return error("parity-stale", path, f"{agent} is installed, but is not in {absent_from}.", rebuild)
    if not row["generated"] or row["availability"] == "configured":
        return None
    if project.inventory.is_inside(path) and project.inventory.read(path) is None:
        message = f"{agent} is in the team, but not installed for {client.label} ({codes.PROFILE_MISSING})."
        return error("parity-missing", path, message, rebuild)
    message = f"The file for {agent} is broken, or is not the one that stnl builds."
    return error("parity-unusable", path, message, "Run `stnl gate` to see why.")
