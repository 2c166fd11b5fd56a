"""What a docs kit says of the surfaces, held against what the code shows."""

from typing import Literal, NamedTuple

from stnl.evidence.docs.document import Doc
from stnl.evidence.project.records import APPS, Project
from stnl.evidence.records import SurfaceName
from stnl.facts.model import EvidenceRef, Surface
from stnl.facts.surface_set import LABELS, Surfaces, outermost, present, ref_to, take_from_code
from stnl.repo.paths import basename, parent, within
from stnl.repo.tree import Tree
from stnl.result import Finding, error, warning
from stnl.text.quoting import quotable

ProjectType = Literal["APP", "FE", "FS", "BE"]

_OF_TYPE: dict[ProjectType, tuple[SurfaceName, ...]] = {
    "BE": ("server",),
    "FE": ("web_ui",),
    "FS": ("server", "web_ui"),
    "APP": ("code",),
}


class Declaration(NamedTuple):
    name: SurfaceName
    present: bool
    paths: list[str]
    ref: EvidenceRef

    def surface(self, paths: list[str]) -> Surface:
        return present(f"{self.ref.path} declares {_phrase(self.name)}", paths or ["."], [self.ref])


def declared_type(docs: list[Doc]) -> tuple[ProjectType, str] | None:
    """The kit's project type, and the doc that gives it."""
    kits = ((doc["kit"], doc["path"]) for doc in docs if doc["kit"])
    return next(((kit["project_type"], path) for kit, path in kits if kit["project_type"]), None)


def declarations(docs: list[Doc], surfaces: Surfaces) -> list[Declaration]:
    """One for each surface that the kit speaks of. Naming a surface outweighs ruling it out.

    Where neither the kit nor the code shows any app, the project type stands for its surfaces.
    """
    found: dict[SurfaceName, Declaration] = {}
    for doc in docs:
        for each in doc["kit"]["surfaces"] if doc["kit"] else ():
            name, earlier = each["name"], found.get(each["name"])
            if earlier is None or (each["present"] and not earlier.present):
                found[name] = Declaration(name, each["present"], [], ref_to(doc["path"], each["line"]))
            if each["present"]:
                found[name].paths.extend(each["paths"])
    named = {name for name, each in found.items() if each.present}
    if (typed := declared_type(docs)) and not any(name in named or surfaces[name].present for name in APPS):
        for name in _OF_TYPE[typed[0]] if "code" not in named else ():
            found.setdefault(name, Declaration(name, True, [], ref_to(typed[1])))
    return list(found.values())


def reconcile(
    declaration: Declaration, surfaces: Surfaces, project: Project, tree: Tree, unowned: list[str]
) -> list[Finding]:
    """The kit may classify code that the manifests leave open. It may not deny code, or claim code that isn't there.

    `unowned` holds the paths of the code that no app was found in.
    """
    name, seen = declaration.name, surfaces[declaration.name]
    if not declaration.present:
        return [_conflict(declaration, "rules out", seen)] if seen.present else []
    live = [path for path in declaration.paths if path != "." and _is_there(path, tree)]
    dead = [path for path in declaration.paths if path != "." and path not in live]
    if seen.present:
        # A server's build usually spans the root, where a client's is narrowed by the kit's path.
        is_narrowed = live and seen.paths == ["."] and name != "server"
        seen.paths = outermost(live if is_narrowed else [*seen.paths, *live])
        seen.evidence_refs.append(declaration.ref)
        take_from_code(surfaces, live if name in APPS else [])
    elif name in APPS:
        homes = live or ([] if dead else unowned)
        if not homes or (name == "ios" and all(part["ecosystem"] != "swift" for part in project["parts"])):
            return [_conflict(declaration, "declares", seen)]
        surfaces[name] = declaration.surface(homes)
        take_from_code(surfaces, ["."] if unowned == ["."] else homes)
    elif name == "persistence":
        surfaces[name] = declaration.surface(live)
    # A kit calls a shared package `code` too, though the apps that use it already own it.
    elif own := [path for path in live if not any(within(path, each) for app in APPS for each in surfaces[app].paths)]:
        surfaces[name] = declaration.surface(own)
    return [_dead_path(path, declaration.ref) for path in dead]


def _is_there(path: str, tree: Tree) -> bool:
    """A pattern or a file is judged by its folder."""
    folder = path.partition("*")[0].rstrip("/")
    return folder in tree.folders or ("." in basename(folder) and ("/" not in folder or parent(folder) in tree.folders))


def _phrase(name: SurfaceName) -> str:
    return LABELS[name] if name in ("code", "tests") else f"a {LABELS[name]}"


def _conflict(declaration: Declaration, verb: str, seen: Surface) -> Finding:
    """A database makes no coder, so there the code simply wins."""
    name, ref = declaration.name, declaration.ref
    place = f"{ref.path}:{ref.line}"
    message = f"{place} {verb} {_phrase(name)}, but {seen.reason}."
    remedy = f"Correct {place}, or settle it in stnl.toml: under [surfaces], {name} = true or false."
    return (error if name in APPS else warning)("evidence-conflict", ref.path, message, remedy, ref.line)


def _dead_path(path: str, ref: EvidenceRef) -> Finding:
    message = f"The surface's path `{quotable(path)}` is not in the repository, so it was left out."
    return warning("dead-path", ref.path, message, f"Correct the path in {ref.path}.", ref.line)
