"""Settles which surfaces the project has, from its code, its docs kit and the user's corrections."""

from typing import Literal, NamedTuple

from stnl.evidence.docs.document import Doc
from stnl.evidence.project.records import APPS, PRODUCT, Part, Project
from stnl.evidence.records import SurfaceName
from stnl.facts.declared import ProjectType, declarations, declared_type, reconcile
from stnl.facts.model import Surface, Unit
from stnl.facts.surface_paths import divide_paths
from stnl.facts.surface_set import LABELS, Surfaces, absent, outermost, present, ref_to, take_from_code
from stnl.repo.paths import basename, within
from stnl.repo.tree import Tree
from stnl.result import Blocked, Finding, errors_in
from stnl.text.quoting import quotable

_MAX_REFS = 5


class Layout(NamedTuple):
    """`design_system` says why the manifests or the tree show one, or several frontends."""

    base: Literal["observed", "declared"]
    project_type: ProjectType | None
    surfaces: dict[SurfaceName, Surface]
    units: list[Unit]
    design_system: str | None
    findings: list[Finding]


def resolve_layout(project: Project, docs: list[Doc], overrides: dict[str, bool], tree: Tree) -> Layout:
    has_kit = any(doc["kit"] for doc in docs)
    # A setup script beside a kit is not yet the code that the kit describes.
    parts = [part for part in project["parts"] if part["surfaces"] and not (has_kit and part["only_scripts"])]
    surfaces = {name: _observed(name, parts) for name in LABELS}
    has_code = any(surfaces[name].present for name in PRODUCT)
    unowned = surfaces["code"].paths
    findings: list[Finding] = []
    for declaration in declarations(docs, surfaces):
        if has_code and declaration.name not in overrides:
            findings += reconcile(declaration, surfaces, project, tree, unowned)
        elif declaration.present and not surfaces[declaration.name].present:
            surfaces[declaration.name] = declaration.surface(declaration.paths)
    if conflicts := errors_in(findings):
        raise Blocked("BLOCKED_EVIDENCE_CONFLICT", *conflicts)
    _correct(surfaces, overrides)
    units = _units(parts, surfaces)
    for name in ("persistence", "tests"):
        surfaces[name].paths = ["."] if "." in surfaces[name].paths else outermost(surfaces[name].paths)
    divide_paths(surfaces, project)
    typed = declared_type(docs)
    return Layout(
        base="declared" if has_kit and not has_code else "observed",
        project_type=typed[0] if typed else _derived_type(surfaces, parts),
        surfaces=surfaces,
        units=units,
        design_system=project["design_system"] and quotable(project["design_system"]),
        findings=findings,
    )


def _observed(name: SurfaceName, parts: list[Part]) -> Surface:
    # An app that is there for this surface alone is better evidence than a server's pages or a shared package.
    ordered = sorted(parts, key=lambda part: (part["shared"], name == "web_ui" and "server" in part["surfaces"]))
    evidence = [part["surfaces"][name] for part in ordered if name in part["surfaces"]]
    if not evidence:
        return absent(f"the manifests and the code show no {LABELS[name]}")
    refs = [ref_to(each["path"], each["line"]) for each in evidence[:_MAX_REFS]]
    return present(evidence[0]["reason"], [folder for each in evidence for folder in each["folders"]], refs)


def _correct(surfaces: Surfaces, overrides: dict[str, bool]) -> None:
    """Apply [surfaces]. If that reclassifies the only product there is, its paths go with it."""
    before = [path for name in PRODUCT for path in surfaces[name].paths]
    had_app = any(surfaces[name].present for name in APPS)
    for name in LABELS:
        if name in overrides and overrides[name] != surfaces[name].present:
            reason = f"stnl.toml sets {name} = {str(overrides[name]).lower()} under [surfaces]"
            surfaces[name] = present(reason, ["."], [ref_to("stnl.toml")]) if overrides[name] else absent(reason)
    if "code" in overrides:
        return
    if not had_app and (overrides.get("server") or overrides.get("ios")):
        take_from_code(surfaces, ["."])
    elif before and not any(surfaces[name].present for name in PRODUCT):
        reason = "after the corrections under [surfaces] in stnl.toml, no other coder owns the product's code"
        surfaces["code"] = present(reason, before, [ref_to("stnl.toml")])


def _derived_type(surfaces: Surfaces, parts: list[Part]) -> ProjectType | None:
    server, web_ui, ios, code = (surfaces[name].present for name in PRODUCT)
    if ios or (code and any(part["mobile"] and "code" in part["surfaces"] for part in parts)):
        return "APP"
    return ("FS" if server else "FE") if web_ui else "BE" if server else None


def _units(parts: list[Part], surfaces: Surfaces) -> list[Unit]:
    """One unit for each folder with a manifest of the product, and for each other path that the kit declares."""
    units: dict[str, Unit] = {}
    for part in parts:
        names = surfaces_of(part, surfaces)
        if any(name in PRODUCT for name in names):
            path = quotable(part["folder"])
            name = quotable(part["name"] or basename(part["folder"]))
            unit = units.setdefault(path, Unit(path=path, name=name, stack=[], surfaces=[]))
            unit.stack += [quotable(each) for each in part["stack"] if each not in unit.stack]
            unit.surfaces = [name for name in LABELS if name in names or name in unit.surfaces]
    for name in PRODUCT:
        for path in surfaces[name].paths if not any(name in unit.surfaces for unit in units.values()) else ():
            units.setdefault(path, Unit(path=path, name=basename(path), stack=[], surfaces=[])).surfaces.append(name)
    return [units[path] for path in sorted(units)]


def surfaces_of(part: Part, surfaces: Surfaces) -> list[SurfaceName]:
    """A part's surfaces once the kit and the config have had their say."""
    names = [name for name in LABELS if name in part["surfaces"] and surfaces[name].present]
    if any(name in part["surfaces"] for name in PRODUCT) and not any(name in names for name in PRODUCT):
        return [name for name in PRODUCT if any(within(part["folder"], p) for p in surfaces[name].paths)] + names
    return names
