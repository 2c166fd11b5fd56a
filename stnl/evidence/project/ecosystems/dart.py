"""Dart packages and Flutter apps."""

from collections.abc import Iterator

from stnl.evidence.project.detection import ScannedPart, parts_for
from stnl.evidence.project.file_index import FileIndex
from stnl.evidence.project.yamlfile import read_leaves
from stnl.repo.paths import join


def scan(files: FileIndex) -> Iterator[ScannedPart]:
    for part in parts_for(files, "dart"):
        leaves = read_leaves(files, part.manifest)
        part.name = next((leaf.value for leaf in leaves if leaf.keys == ("name",)), "")
        part.needs = [leaf.keys[1] for leaf in leaves if leaf.keys[1:] and leaf.keys[0] == "dependencies"]
        tool = "flutter" if "flutter" in part.needs else "dart"
        part.stack = [tool.title()]
        part.standalone = True
        if tool == "flutter":
            files.native_shells.update(join(part.folder, name) for name in part.listed("shell_folders"))
            part.mobile = any(path.startswith(join(part.folder, "lib/main")) for path in part.code.sources)
        else:
            part.add_surface_for("server", part.uses("server"))
        part.detect_storage()
        # The root of a workspace is left out, since these tools do not go into its members.
        if part.code.sources and (tool == "flutter" or not any(leaf.keys[:1] == ("workspace",) for leaf in leaves)):
            part.implied = [f"{tool} test", f"{tool} analyze", "dart format ."]
            yield part
