"""Maven and Gradle, with Android and Kotlin Multiplatform. Build files are programs, so they are read as text."""

import re
from collections.abc import Iterator

from stnl.evidence.project.detection import Draft, drafts_for, line_of
from stnl.evidence.project.file_index import Survey
from stnl.evidence.records import SurfaceName
from stnl.repo.paths import basename, join, parent, within

_MANIFESTS = ("pom.xml", "build.gradle.kts", "build.gradle", "settings.gradle.kts", "settings.gradle", "build.sbt")
# Comments, version tables, and dependencies that are for tests only or that a library leaves to its user.
_NOT_THE_PRODUCT = (
    r"(?s:<!--.*?(?:-->|\Z)|<dependencyManagement>.*?(?:</dependencyManagement>|\Z))"
    r"|<dependency>(?:(?!</dependency>)[\s\S]){0,600}?<(?:scope>test|optional>true)"
    r"|(?m:^[ \t]*+(?://|test[A-Z]|androidTest|compileOnly).*|^.{0,200}apply[ (]false.*)"
)


def scan(survey: Survey) -> Iterator[Draft]:
    for draft in drafts_for(survey, "jvm", [path for name in _MANIFESTS for path in survey.named(name)]):
        text = re.sub(_NOT_THE_PRODUCT, "", survey.text(draft.manifest)).lower().replace("-", ".").replace(":", ".")
        if "multiplatform" in text:
            survey.shells.add(join(parent(draft.folder), "iosApp"))
        is_android = bool(
            _mentioned(draft, "android", text) or survey.has(draft.folder, "src/main/AndroidManifest.xml")
        )
        is_kotlin = any(path.endswith(".kt") for path in draft.code.sources)
        draft.name = basename(draft.folder) * (draft.folder != ".")
        draft.stack = ["Kotlin" if is_kotlin else "Java", "Maven" if draft.manifest.endswith(".xml") else "Gradle"]
        if is_android and draft.code.sources:
            draft.stack.append("Android")
            draft.mobile = draft.standalone = "application" in text
        elif draft.code.sources:
            _show_server(draft, text)
        if draft.code.sources:
            _show(draft, "persistence", _mentioned(draft, "persistence", text))
            draft.show_pages()
            draft.show_storage()
        draft.implied = _implied(draft)
        yield draft


def _mentioned(draft: Draft, section: str, text: str) -> str:
    return next((entry for entry in draft.listed(section) if entry in text), "")


def _show(draft: Draft, surface: SurfaceName, entry: str) -> None:
    if entry:
        text = draft.survey.text(draft.manifest).lower().replace("-", ".").replace(":", ".")
        name = entry.replace(".", " ").replace("<packaging>", "packaging as ")
        draft.show(surface, f"{draft.manifest} names {name}", draft.manifest, line=line_of(text, entry))


def _show_server(draft: Draft, text: str) -> None:
    """A library may build on a web framework too, so a server also needs an entry point or settings of its own."""
    if found := draft.find_in_code("server"):
        draft.show("server", f"{found[0]} starts a server", found[0], line=found[1])
    elif draft.survey.has(draft.folder, *draft.listed("server.settings")) or draft.is_deployed():
        _show(draft, "server", _mentioned(draft, "server", text))


def _implied(draft: Draft) -> list[str]:
    """The commands of a build's top folder."""
    survey, folder = draft.survey, draft.folder
    if folder != "." and survey.above(parent(folder), *_MANIFESTS) and not survey.has(folder, "gradlew", "mvnw"):
        return []
    if draft.manifest.endswith(".sbt"):
        return ["sbt test", "sbt compile"]
    if draft.manifest.endswith(".xml"):
        maven = "./mvnw" if survey.has(folder, "mvnw") else "mvn"
        return [f"{maven} test", f"{maven} package"]
    gradle = "./gradlew" if survey.has(folder, "gradlew") else "gradle"
    manifests = (path for path in survey.named("AndroidManifest.xml") if within(path, folder))
    if any(survey.zone(parent(path)) == "product" for path in manifests):
        return [f"{gradle} test", f"{gradle} lint", f"{gradle} assembleDebug"]
    return [f"{gradle} test", f"{gradle} build"]
