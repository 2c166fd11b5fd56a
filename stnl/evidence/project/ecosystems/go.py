"""Go modules."""

import re
from collections.abc import Iterator

from stnl.evidence.project.detection import Draft, drafts_for
from stnl.evidence.project.file_index import Survey
from stnl.repo.paths import basename, parent, relative


def scan(survey: Survey) -> Iterator[Draft]:
    for draft in drafts_for(survey, "go", survey.named("go.mod")):
        text = survey.text(draft.manifest)
        direct = (line for line in text.split("\n") if "// indirect" not in line)
        draft.needs = [found[1] for line in direct if (found := re.match(r"\s*+(?:require )?(\S+) v\d", line))]
        draft.name = "".join(re.findall(r"(?m)^module (\S+)", text)[:1])
        draft.stack = ["Go"]
        draft.standalone = _has_program(draft)
        if draft.standalone:
            _show_server(draft)
        draft.show_pages()
        draft.show_storage()
        draft.implied = ["go test ./...", "go vet ./...", "go build ./..."]
        if survey.above(draft.folder, ".golangci.yml", ".golangci.yaml", ".golangci.toml"):
            draft.implied.insert(1, "golangci-lint run")
        yield draft


def _has_program(draft: Draft) -> bool:
    """A library may keep a generator under `internal/`, which is no program of the product."""
    inner = [relative(path, draft.folder) for path in draft.code.sources]
    if any(path.startswith("cmd/") or (basename(path) == "main.go" and "internal/" not in path) for path in inner):
        return True
    at_top = [path for path in draft.code.sources if parent(path) == draft.folder]
    return any("\npackage main\n" in "\n" + draft.survey.text(path) for path in at_top[:2])


def _show_server(draft: Draft) -> None:
    """A terminal program may listen just for a login or a preview, so it must also be deployed or keep a database."""
    is_terminal = bool(draft.uses("terminal"))
    if is_terminal and not draft.is_deployed() and not draft.uses("persistence"):
        return
    draft.show_dependency("server", draft.uses("server"))
    if "server" not in draft.signs and (found := draft.find_in_code("server")):
        draft.show("server", f"{found[0]} starts a server", found[0], line=found[1])
