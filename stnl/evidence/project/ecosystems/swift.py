"""Swift packages, and Xcode projects with or without XcodeGen or Tuist."""

from collections.abc import Iterator
from shlex import quote

from stnl.evidence.project.detection import Draft, line_of
from stnl.evidence.project.file_index import Survey
from stnl.repo.paths import basename, parent, within

_MAX_SETTINGS = 20


def scan(survey: Survey) -> Iterator[Draft]:
    homes = {parent(parent(path)): path for path in reversed(survey.named("project.pbxproj"))}
    if survey.ending(".swift"):
        # A source file may have a manifest's name.
        written = [path for path in survey.named("Package.swift", "Project.swift") if _is_manifest(survey.text(path))]
        homes = {parent(path): path for path in [*written, *survey.named("project.yml")]} | homes
    drafts = [
        Draft(survey, "swift", home, homes[home], code, stack=["Swift"])
        for home, code in survey.share_out("swift", homes).items()
    ]
    for draft in drafts:
        _show_surfaces(draft)
    has_app = any("ios" in draft.signs for draft in drafts)
    for draft in drafts:
        draft.implied = _implied(draft, has_app)
        yield draft


def _is_manifest(text: str) -> bool:
    return "import PackageDescription" in text or "import ProjectDescription" in text


def _show_surfaces(draft: Draft) -> None:
    survey = draft.survey
    project = survey.text(draft.manifest)
    declared = "".join(survey.text(survey.has(draft.folder, name)) for name in ("Package.swift", "Podfile")) + project
    draft.needs = [entry for entry in (*draft.listed("server"), *draft.listed("persistence")) if entry in declared]
    settings = [path for path in survey.ending(".xcconfig") if within(path, draft.folder)][:_MAX_SETTINGS]
    texts = [project, *map(survey.text, settings)]
    platform = next((clue for clue in draft.listed("ios") if any(clue in text for text in texts)), "")
    is_project = not draft.manifest.endswith("Package.swift")
    if entry := is_project and (draft.find_in_code("app", "uikit") or (platform and draft.find_in_code("app"))):
        reason = f"{draft.manifest} builds an iOS app, which starts in {entry[0]}"
        draft.show("ios", reason, draft.manifest, line=line_of(project, platform))
        draft.mobile = True
    elif ".executable" in declared or survey.has(draft.folder, "Sources/App", "Sources/Run"):
        draft.show_dependency("server", draft.uses("server"))
        draft.show_pages()
    draft.show_storage()
    models = (path for path in survey.under(draft.folder) if ".xcdatamodel" in path)
    if model := next((path for path in models if survey.zone(parent(path)) == "product"), ""):
        draft.show("persistence", f"{model.partition('.xcdatamodel')[0]} is a Core Data model", model)


def _implied(draft: Draft, has_app: bool) -> list[str]:
    """`swift test` builds for the host, so it cannot test the packages of an iOS app."""
    survey = draft.survey
    commands = ["swiftlint"] if survey.has(draft.folder, ".swiftlint.yml") else []
    package = survey.text(survey.has(draft.folder, "Package.swift"))
    if package and not has_app and (".iOS" not in package or ".macOS" in package):
        return [*commands, "swift test", "swift build"]
    if not draft.manifest.endswith(".pbxproj"):
        return commands
    project = parent(draft.manifest)
    name = basename(project).removesuffix(".xcodeproj")
    schemes = [basename(path)[:-9] for path in survey.under(project) if "/xcshareddata/xcschemes/" in path]
    scheme = name if name in schemes or not schemes else min(schemes, key=len)
    has_workspace = survey.has(draft.folder, f"{name}.xcworkspace")
    where = f"-workspace {quote(name + '.xcworkspace')}" if has_workspace else f"-project {quote(basename(project))}"
    return [*commands, *(f"xcodebuild {action} {where} -scheme {quote(scheme)}" for action in ("test", "build"))]
