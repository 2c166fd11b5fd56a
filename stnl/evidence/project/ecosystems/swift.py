"""Swift packages, and Xcode projects with or without XcodeGen or Tuist."""

from collections.abc import Iterator
from shlex import quote

from stnl.evidence.project.detection import ScannedPart, line_of
from stnl.evidence.project.file_index import FileIndex
from stnl.evidence.project.yamlfile import read_leaves
from stnl.repo.paths import basename, join, parent, within

_MAX_SETTINGS = 20
_SPECS = ("project.yml", "project.yaml")


def scan(files: FileIndex) -> Iterator[ScannedPart]:
    homes = {parent(parent(path)): path for path in reversed(files.named("project.pbxproj"))}
    if files.ending(".swift"):
        # A source file may have a manifest's name.
        written = [path for path in files.named("Package.swift", "Project.swift") if _is_manifest(files.source(path))]
        homes = {parent(path): path for path in [*written, *files.named(*_SPECS)]} | homes
    parts = [
        ScannedPart(files, "swift", home, homes[home], code, stack=["Swift"])
        for home, code in files.share_out("swift", homes).items()
    ]
    for part in parts:
        _detect_surfaces(part)
    has_app = any("ios" in part.surfaces for part in parts)
    for part in parts:
        part.implied = _implied(part, has_app) if part.code.sources else []
        yield part


def _is_manifest(text: str) -> bool:
    return "import PackageDescription" in text or "import ProjectDescription" in text


def _detect_surfaces(part: ScannedPart) -> None:
    files = part.files
    project = files.source(part.manifest)
    declared = "".join(files.source(files.has(part.folder, name)) for name in ("Package.swift", "Podfile")) + project
    part.needs = [entry for entry in (*part.listed("server"), *part.listed("persistence")) if entry in declared]
    settings = [path for path in files.ending(".xcconfig") if within(path, part.folder)][:_MAX_SETTINGS]
    texts = [project, *map(files.source, settings)]
    platform = next((clue for clue in part.listed("ios") if any(clue in text for text in texts)), "")
    entry = None
    if not part.manifest.endswith("Package.swift"):
        entry = part.find_in_code("app", "uikit") or (part.find_in_code("app") if platform else None)
    elif platform and ".macOS" not in project:  # A package's `@main` may be a tool's.
        entry = part.find_in_code("app", "swiftui")
    if target := _generated_app(part)[1]:
        reason = f"{part.manifest} generates the iOS app {target}"
        part.add_surface("ios", reason, part.manifest, line=line_of(project, f" {target}:"))
        part.mobile = True
    elif entry:
        reason = f"{part.manifest} builds an iOS app, which starts in {entry[0]}"
        part.add_surface("ios", reason, part.manifest, line=line_of(project, platform))
        part.mobile = True
    elif ".executable" in declared or files.has(part.folder, "Sources/App", "Sources/Run"):
        part.add_surface_for("server", part.uses("server"))
        part.detect_pages()
    part.detect_storage()
    models = (path for path in files.under(part.folder) if ".xcdatamodel" in path)
    if model := next((path for path in models if files.zone(parent(path)) == "product"), ""):
        part.add_surface("persistence", f"{model.partition('.xcdatamodel')[0]} is a Core Data model", model)


def _generated_app(part: ScannedPart) -> tuple[str, str]:
    """The name of an XcodeGen project, and its first target that is an iOS app of the product, or ""."""
    if basename(part.manifest) not in _SPECS:
        return "", ""
    leaves = read_leaves(part.files, part.manifest)
    included = (join(part.folder, leaf.value) for leaf in leaves if leaf.keys[:1] == ("include",))
    leaves += [leaf for path in list(included)[:_MAX_SETTINGS] for leaf in read_leaves(part.files, path)]
    settings: dict[tuple[str, ...], set[tuple[str, str]]] = {}
    for keys, value, _ in leaves:
        if keys[2:]:
            settings.setdefault(keys[:2], set()).add((keys[2], "iOS" if keys[3:] == ("iOS",) else value))
    project = next((leaf.value for leaf in leaves if leaf.keys == ("name",)), "")
    for (section, target), own in settings.items():
        given = own.union(*(settings.get(("targetTemplates", name), ()) for key, name in own if key == "templates"))
        is_for_ios = any((key, "iOS") in given for key in ("platform", "supportedDestinations", "deploymentTarget"))
        folders = [join(part.folder, value) for key, value in own if key == "sources"]
        folders = [folder for folder in folders if folder in part.files.tree.folders] or [join(part.folder, target)]
        is_product = any(part.files.zone(folder) == "product" for folder in folders)
        if section == "targets" and ("type", "application") in given and is_for_ios and is_product:
            return project, target
    return project, ""


def _implied(part: ScannedPart, has_app: bool) -> list[str]:
    """`swift test` builds for the host, so it cannot test the packages of an iOS app."""
    files = part.files
    commands = ["swiftlint"] if files.has(part.folder, ".swiftlint.yml") else []
    package = files.source(files.has(part.folder, "Package.swift"))
    if package and not has_app and (".iOS" not in package or ".macOS" in package):
        return [*commands, "swift test", "swift build"]
    name, target = _generated_app(part)
    if name and target:
        where = f"-project {quote(name + '.xcodeproj')} -scheme {quote(target)}"
        return [*commands, *(f"xcodegen generate && xcodebuild {action} {where}" for action in ("test", "build"))]
    if not part.manifest.endswith(".pbxproj"):
        return commands
    project = parent(part.manifest)
    name = basename(project).removesuffix(".xcodeproj")
    schemes = [basename(path)[:-9] for path in files.under(project) if "/xcshareddata/xcschemes/" in path]
    scheme = name if name in schemes or not schemes else min(schemes, key=len)
    has_workspace = files.has(part.folder, f"{name}.xcworkspace")
    where = f"-workspace {quote(name + '.xcworkspace')}" if has_workspace else f"-project {quote(basename(project))}"
    return [*commands, *(f"xcodebuild {action} {where} -scheme {quote(scheme)}" for action in ("test", "build"))]
