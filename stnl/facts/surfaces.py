"""Settles which surfaces the project has, from its code, its docs kit and the user's corrections."""

from collections import Counter
from typing import Literal, NamedTuple

from stnl.evidence.document import Doc
from stnl.evidence.inventory import Part, Project
from stnl.evidence.paths import basename, parent, upwards, within
from stnl.evidence.records import SurfaceName
from stnl.evidence.sanitize import quotable
from stnl.facts.model import EvidenceRef, Surface, Unit
from stnl.result import Blocked, Finding, error, warning

ProjectType = Literal["APP", "FE", "FS", "BE"]

LABELS: dict[SurfaceName, str] = {
    "server": "server",
    "web_ui": "web UI",
    "ios": "native iOS app",
    "code": "product code outside a server, web UI or iOS app",
    "persistence": "database",
    "tests": "tests",
}
APPS: tuple[SurfaceName, ...] = ("server", "web_ui", "ios")
PRODUCT: tuple[SurfaceName, ...] = (*APPS, "code")

_OF_TYPE: dict[ProjectType, tuple[SurfaceName, ...]] = {
    "BE": ("server",),
    "FE": ("web_ui",),
    "FS": ("server", "web_ui"),
    "APP": ("code",),
}
_MAX_REFS, _MAX_SIBLINGS = 5, 4


class Layout(NamedTuple):
    """`design_system` says why the manifests or the tree show one, or several frontends."""

    base: Literal["observed", "declared"]
    project_type: ProjectType | None
    surfaces: dict[SurfaceName, Surface]
    units: list[Unit]
    design_system: str | None
    findings: list[Finding]


class _Declaration(NamedTuple):
    present: bool
    paths: list[str]
    ref: EvidenceRef


def resolve_layout(project: Project, docs: list[Doc], overrides: dict[str, bool]) -> Layout:
    parts = [part for part in project["parts"] if part["signs"]]
    surfaces = {name: _observed(name, parts) for name in LABELS}
    has_code = any(surfaces[name].present for name in PRODUCT)
    kits = [(doc["path"], doc["kit"]) for doc in docs if doc["kit"]]
    typed = next(((path, kit["project_type"]) for path, kit in kits if kit["project_type"]), None)
    declared = _declarations(docs)
    if typed and not any(name in declared or surfaces[name].present for name in APPS) and "code" not in declared:
        declared |= {name: _Declaration(True, [], EvidenceRef(path=typed[0])) for name in _OF_TYPE[typed[1]]}

    findings: list[Finding] = []
    unowned = surfaces["code"].paths
    for name, declaration in declared.items():
        if name not in overrides and has_code:
            findings += _reconcile(name, declaration, surfaces, project, unowned)
        elif declaration.present:
            surfaces[name] = _declared(name, declaration, declaration.paths or ["."])
    if conflicts := [finding for finding in findings if finding["severity"] == "error"]:
        raise Blocked("BLOCKED_EVIDENCE_CONFLICT", *conflicts)
    _correct(surfaces, overrides)
    units = _units(parts, surfaces)
    _shorten(surfaces)
    return Layout(
        base="declared" if kits and not has_code else "observed",
        project_type=typed[1] if typed else _derived_type(surfaces, parts),
        surfaces=surfaces,
        units=units,
        design_system=project["design_system"] and quotable(project["design_system"]),
        findings=findings,
    )


def _observed(name: SurfaceName, parts: list[Part]) -> Surface:
    signs = [part["signs"][name] for part in sorted(parts, key=lambda part: part["shared"]) if name in part["signs"]]
    if not signs:
        return _absent(f"the manifests and the code show no {LABELS[name]}")
    refs = [
        EvidenceRef(path=quotable(sign["path"]), line=sign["line"], end_line=sign["line"]) for sign in signs[:_MAX_REFS]
    ]
    paths = _outermost([folder for sign in signs for folder in sign["folders"]])
    return Surface(present=True, reason=quotable(signs[0]["reason"]), paths=paths, evidence_refs=refs)


def _absent(reason: str) -> Surface:
    return Surface(present=False, reason=reason, paths=[], evidence_refs=[])


def _declared(name: SurfaceName, declaration: _Declaration, paths: list[str]) -> Surface:
    reason = f"{declaration.ref.path} declares {'' if name == 'code' else 'a '}{LABELS[name]}"
    return Surface(present=True, reason=reason, paths=_outermost(paths), evidence_refs=[declaration.ref])


def _outermost(folders: list[str]) -> list[str]:
    """A folder under another adds nothing, unless that other is the root, where other surfaces may lie between."""
    given = set(folders) - {"."}
    kept = [folder for folder in given if given.isdisjoint(list(upwards(folder))[1:])]
    return sorted(map(quotable, [*kept, *({"."} & set(folders))]))


def _declarations(docs: list[Doc]) -> dict[SurfaceName, _Declaration]:
    """What the kit says of each surface. Where it says both, naming the surface outweighs ruling it out."""
    found: dict[SurfaceName, _Declaration] = {}
    for doc in docs:
        for each in doc["kit"]["surfaces"] if doc["kit"] else ():
            ref = EvidenceRef(path=quotable(doc["path"]), line=each["line"], end_line=each["line"])
            earlier = found.get(each["name"])
            if earlier is None or (each["present"] and not earlier.present):
                found[each["name"]] = _Declaration(each["present"], list(each["paths"]), ref)
            elif each["present"]:
                earlier.paths.extend(each["paths"])
    return found


def _reconcile(
    name: SurfaceName,
    declaration: _Declaration,
    surfaces: dict[SurfaceName, Surface],
    project: Project,
    unowned: list[str],
) -> list[Finding]:
    """The kit may classify code that the manifests leave open. It may not deny code, or claim code that isn't there."""
    seen, ref = surfaces[name], declaration.ref
    if not declaration.present:
        return [_conflict(name, ref, f"rules out a {LABELS[name]}, but {seen.reason}")] if seen.present else []
    live = [path for path in declaration.paths if path != "." and _is_there(path, project)]
    dead = [path for path in declaration.paths if path != "." and path not in live]
    homes = live or (unowned if not dead else [])
    is_possible = name != "ios" or any(part["ecosystem"] == "swift" for part in project["parts"])
    if name == "code" and not seen.present:
        # The kit's word for a shared package, which the apps that use it already own.
        homes = [path for path in live if not any(within(path, p) for app in APPS for p in surfaces[app].paths)]
    elif not seen.present and name in APPS and not (homes and is_possible):
        return [_conflict(name, ref, f"declares a {LABELS[name]}, but {seen.reason}")]
    if seen.present:
        seen.paths = _outermost(live if seen.paths == ["."] and live and name != "server" else [*seen.paths, *live])
        seen.evidence_refs.append(ref)
    elif homes or name == "persistence":
        surfaces[name] = _declared(name, declaration, homes or ["."])
    if name in APPS and (live or not seen.present):
        _take_from_code(surfaces, homes, whole=not seen.present and unowned == ["."])
    message = f"The path `{{}}` of the {LABELS[name]} is not in the repository, so it was left out."
    return [
        warning("dead-path", ref.path, message.format(quotable(path)), f"Correct the path in {ref.path}.", ref.line)
        for path in dead
    ]


def _is_there(path: str, project: Project) -> bool:
    """A pattern or a file is judged by its folder."""
    folder = path.partition("*")[0].rstrip("/")
    return folder in project["folders"] or ("." in basename(folder) and parent(folder) in (".", *project["folders"]))


def _take_from_code(surfaces: dict[SurfaceName, Surface], paths: list[str], whole: bool) -> None:
    code = surfaces["code"]
    code.paths = [] if whole else [each for each in code.paths if not any(within(each, path) for path in paths)]
    if code.present and not code.paths:
        surfaces["code"] = _absent("all product code belongs to a server, web UI or iOS app")


def _conflict(name: SurfaceName, ref: EvidenceRef, what: str) -> Finding:
    """A database makes no coder, so there the code simply wins."""
    remedy = f"Correct {ref.path}:{ref.line}, or settle it in stnl.toml: under [surfaces], {name} = true or false."
    report = error if name in APPS else warning
    return report("evidence-conflict", ref.path, f"{ref.path}:{ref.line} {what}.", remedy, ref.line)


def _correct(surfaces: dict[SurfaceName, Surface], overrides: dict[str, bool]) -> None:
    """Apply [surfaces]. If that reclassifies the only product there is, its paths go with it."""
    if not overrides:
        return
    before = _outermost([path for name in PRODUCT for path in surfaces[name].paths])
    only_code = not any(surfaces[name].present for name in APPS)
    for name in LABELS:
        reason = f"stnl.toml sets {name} = {str(overrides.get(name)).lower()} under [surfaces]"
        if overrides.get(name) is False:
            surfaces[name] = _absent(reason)
        elif overrides.get(name) and not surfaces[name].present:
            surfaces[name] = Surface(
                present=True, reason=reason, paths=["."], evidence_refs=[EvidenceRef(path="stnl.toml")]
            )
    if "code" in overrides:
        return
    if only_code and (overrides.get("server") or overrides.get("ios")):
        _take_from_code(surfaces, [], whole=True)
    elif before and not any(surfaces[name].present for name in PRODUCT):
        reason = "after the corrections under [surfaces] in stnl.toml, no other coder owns the product's code"
        surfaces["code"] = Surface(
            present=True, reason=reason, paths=before, evidence_refs=[EvidenceRef(path="stnl.toml")]
        )


def _shorten(surfaces: dict[SurfaceName, Surface]) -> None:
    """A coder who owns the root alone needs no other path, and many folders side by side give way to their parent."""
    for name, surface in surfaces.items():
        others = {path for other in PRODUCT if other != name and name in PRODUCT for path in surfaces[other].paths}
        mixed = {folder for path in others for folder in upwards(path)} | {"."}
        if "." in surface.paths and not others:
            surface.paths = ["."]
        while (
            crowded := {
                folder for folder, count in Counter(map(parent, surface.paths)).items() if count > _MAX_SIBLINGS
            }
            - mixed
        ):
            surface.paths = _outermost([*surface.paths, *crowded])


def _derived_type(surfaces: dict[SurfaceName, Surface], parts: list[Part]) -> ProjectType | None:
    server, web_ui, ios, code = (surfaces[name].present for name in PRODUCT)
    if ios or (code and any(part["mobile"] and "code" in part["signs"] for part in parts)):
        return "APP"
    return ("FS" if server else "FE") if web_ui else "BE" if server else None


def _units(parts: list[Part], surfaces: dict[SurfaceName, Surface]) -> list[Unit]:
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


def surfaces_of(part: Part, surfaces: dict[SurfaceName, Surface]) -> list[SurfaceName]:
    """A part's surfaces once the kit and the config have had their say."""
    names = [name for name in LABELS if name in part["signs"] and surfaces[name].present]
    if any(name in part["signs"] for name in PRODUCT) and not any(name in names for name in PRODUCT):
        return [name for name in PRODUCT if any(within(part["folder"], p) for p in surfaces[name].paths)] + names
    return names
