""".NET projects and solutions."""

import re
from collections.abc import Iterator

from stnl.evidence.project.detection import Draft, drafts_for
from stnl.evidence.project.file_index import Survey
from stnl.repo.paths import basename, parent


def scan(survey: Survey) -> Iterator[Draft]:
    projects, solutions = survey.ending(".csproj", ".fsproj", ".vbproj"), survey.ending(".sln", ".slnx")
    for draft in drafts_for(survey, "dotnet", [*projects, *solutions]):
        text = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", survey.text(draft.manifest))
        included = re.findall(r'(?:Sdk|Reference\s+Include)="([^"]+)"', text)
        draft.needs = [basename(name.replace("\\", "/")).removesuffix(".csproj") for name in included]
        draft.name = basename(draft.manifest).rpartition(".")[0]
        draft.stack = [".NET"]
        draft.standalone = "Exe</OutputType>" in text
        draft.mobile = "<UseMaui>true" in text and draft.standalone
        if draft.uses("tests"):
            draft.code.tests += draft.code.sources
        if draft.uses("tests") or draft.uses("tooling"):
            draft.code.sources = []
        if draft.code.sources:
            _show_surfaces(draft)
        here = [path for path in solutions if parent(path) == draft.folder]
        if here or not solutions:
            # With several projects or solutions in its folder, dotnet must be told which one.
            is_ambiguous = len(here) + sum(parent(path) == draft.folder for path in projects) > 1
            target = f" {basename(min(here, key=len))}" if here and is_ambiguous else ""
            verbs = ("test", "build", "format") if here or draft.code.tests else ("build",)
            draft.implied = [f"dotnet {verb}{target}" for verb in verbs]
        yield draft


def _show_surfaces(draft: Draft) -> None:
    draft.show_dependency("server", draft.uses("server"))
    if "server" not in draft.signs:
        draft.show_dependency("web_ui", draft.uses("web"))
    draft.show_pages()
    draft.show_storage()
