"""Maven and Gradle, with Android and Kotlin Multiplatform. Build files are programs, so they are read as text."""

import re
from collections.abc import Iterator

from stnl.evidence.project.detection import ScannedPart, line_of, parts_for
from stnl.evidence.project.file_index import ECOSYSTEMS, FileIndex
from stnl.evidence.records import SurfaceName
from stnl.repo.paths import basename, join, parent, within
from stnl.text.wordlists import entries

# Comments, version tables, and dependencies that are for tests only or that a library leaves to its user.
_NOT_THE_PRODUCT = (
    r"(?s:<!--.*?(?:-->|\Z)|<dependencyManagement>.*?(?:</dependencyManagement>|\Z))"
    r"|<dependency>(?:(?!</dependency>)[\s\S]){0,600}?<(?:scope>test|optional>true)"
    r"|(?m:^[ \t]*+(?://|test[A-Z]|androidTest|compileOnly).*|^.{0,200}apply[ (]false.*)"
)


def scan(files: FileIndex) -> Iterator[ScannedPart]:
    for part in parts_for(files, "jvm"):
        build = files.text(part.manifest) + files.source(files.has(part.folder, "project/Dependencies.scala"))
        text = re.sub(_NOT_THE_PRODUCT, "", build).lower().replace("-", ".").replace(":", ".")
        if "multiplatform" in text:
            files.native_shells.add(join(parent(part.folder), "iosApp"))
        is_android = bool(_mentioned(part, "android", text) or files.has(part.folder, "src/main/AndroidManifest.xml"))
        suffixes = {path.rpartition(".")[2] for path in part.code.sources}
        languages = (name for suffix, name in part.pairs("languages").items() if suffix in suffixes)
        part.name = basename(part.folder) * (part.folder != ".")
        part.stack = [next(languages, "Java"), part.pairs("builds")[part.manifest.rpartition(".")[2]]]
        if is_android and part.code.sources:
            part.stack.append("Android")
            part.mobile = part.standalone = "application" in text
        elif part.code.sources:
            _detect_server(part, text)
        if part.code.sources:
            _add_named(part, "persistence", _mentioned(part, "persistence", text))
            part.detect_pages()
            part.detect_storage()
        part.implied = _implied(part)
        yield part


def _mentioned(part: ScannedPart, section: str, text: str) -> str:
    return next((entry for entry in part.listed(section) if entry in text), "")


def _add_named(part: ScannedPart, surface: SurfaceName, entry: str) -> None:
    if entry:
        text = part.files.text(part.manifest).lower().replace("-", ".").replace(":", ".")
        name = entry.replace(".", " ").replace("<packaging>", "packaging as ")
        part.add_surface(surface, f"{part.manifest} names {name}", part.manifest, line=line_of(text, entry))


def _detect_server(part: ScannedPart, text: str) -> None:
    """A library may build on a web framework too, so a server also needs an entry point or settings of its own."""
    part.add_surface_in_code("server")
    has_settings = part.files.has(part.folder, *part.listed("server_settings"))
    if has_settings or part.is_deployed() or part.find_in_code("launcher"):
        _add_named(part, "server", _mentioned(part, "server", text))


def _implied(part: ScannedPart) -> list[str]:
    """The commands of a build's top folder."""
    files, folder = part.files, part.folder
    if (
        folder != "."
        and files.above(parent(folder), *entries(ECOSYSTEMS, "jvm.manifests"))
        and not files.has(folder, "gradlew", "mvnw")
    ):
        return []
    if part.manifest.endswith(".sbt"):
        return ["sbt test", "sbt compile"]
    if part.manifest.endswith(".xml"):
        maven = "./mvnw" if files.has(folder, "mvnw") else "mvn"
        return [f"{maven} test", f"{maven} package"]
    gradle = "./gradlew" if files.has(folder, "gradlew") else "gradle"
    manifests = (path for path in files.named("AndroidManifest.xml") if within(path, folder))
    if any(files.zone(parent(path)) == "product" for path in manifests):
        return [f"{gradle} test", f"{gradle} lint", f"{gradle} assembleDebug"]
    return [f"{gradle} test", f"{gradle} build"]
