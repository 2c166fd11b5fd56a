"""Dart packages and Flutter apps."""

from collections.abc import Iterator

from stnl.evidence.project.detection import Draft, drafts_for
from stnl.evidence.project.file_index import Survey
from stnl.evidence.project.yamlfile import read_leaves
from stnl.repo.paths import join

_SHELLS = ("ios", "android", "macos", "linux", "windows", "web", "darwin")


def scan(survey: Survey) -> Iterator[Draft]:
    for draft in drafts_for(survey, "dart", survey.named("pubspec.yaml")):
        leaves = read_leaves(survey, draft.manifest)
        draft.name = next((leaf.value for leaf in leaves if leaf.keys == ("name",)), "")
        draft.needs = [leaf.keys[1] for leaf in leaves if leaf.keys[1:] and leaf.keys[0] == "dependencies"]
        tool = "flutter" if "flutter" in draft.needs else "dart"
        draft.stack = [tool.title()]
        draft.standalone = True
        if tool == "flutter":
            survey.shells.update(join(draft.folder, name) for name in _SHELLS)
            draft.mobile = any(path.startswith(join(draft.folder, "lib/main")) for path in draft.code.sources)
        else:
            draft.show_dependency("server", draft.uses("server"))
        draft.show_storage()
        # The root of a workspace is left out, since these tools do not go into its members.
        if draft.code.sources and (tool == "flutter" or not any(leaf.keys[:1] == ("workspace",) for leaf in leaves)):
            draft.implied = [f"{tool} test", f"{tool} analyze", "dart format ."]
            yield draft
