"""Swift packages, and Xcode projects with or without XcodeGen or Tuist."""

from collections.abc import Iterator
from shlex import quote

from stnl.evidence.project.detection import ScannedPart, line_of
from stnl.evidence.project.file_index import FileIndex
from stnl.repo.paths import basename, parent, within

_MAX_SETTINGS = 20


def scan(files: FileIndex) -> Iterator[ScannedPart]:
    homes = {parent(parent(path)): path for path in reversed(files.named("project.pbxproj"))}
    if files.ending(".swift"):
        # A source file may have a manifest's name.
        written = [path for path in files.named("Package.swift", "Project.swift") if _is_manifest(files.source(path))]
        homes = {parent(path): path for path in [*written, *files.named("project.yml")]} | homes
    parts = [
        ScannedPart(files, "swift", home, homes[home], code, stack=["Swift"])
        for home, code in files.share_out("swift", homes).items()
    ]
    for part in parts:
        _detect_surfaces(part)
    has_app = any("ios" in part.surfaces for part in parts)
    for part in parts:
        part.implied = _implied(part, has_app)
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
    is_project = not part.manifest.endswith("Package.swift")
    if entry := is_project and (part.find_in_code("app", "uikit") or (platform and part.find_in_code("app"))):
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


def _implied(part: ScannedPart, has_app: bool) -> list[str]:
    """`swift test` builds for the host, so it cannot test the packages of an iOS app."""
    files = part.files
    commands = ["swiftlint"] if files.has(part.folder, ".swiftlint.yml") else []
    package = files.source(files.has(part.folder, "Package.swift"))
    if package and not has_app and (".iOS" not in package or ".macOS" in package):
        return [*commands, "swift test", "swift build"]
    if not part.manifest.endswith(".pbxproj"):
        return commands
    project = parent(part.manifest)
    name = basename(project).removesuffix(".xcodeproj")
    schemes = [basename(path)[:-9] for path in files.under(project) if "/xcshareddata/xcschemes/" in path]
    scheme = name if name in schemes or not schemes else min(schemes, key=len)
    has_workspace = files.has(part.folder, f"{name}.xcworkspace")
    where = f"-workspace {quote(name + '.xcworkspace')}" if has_workspace else f"-project {quote(basename(project))}"
    return [*commands, *(f"xcodebuild {action} {where} -scheme {quote(scheme)}" for action in ("test", "build"))]
