"""Mix projects."""

import re
from collections.abc import Iterator

from stnl.evidence.project.detection import Draft, drafts_for
from stnl.evidence.project.file_index import Survey


def scan(survey: Survey) -> Iterator[Draft]:
    for draft in drafts_for(survey, "elixir", survey.named("mix.exs")):
        draft.needs = re.findall(r"\{:(\w+),(?![^}]{0,200}(?:only|optional):)", survey.text(draft.manifest))
        draft.stack = ["Elixir"]
        if any(path.endswith(("/endpoint.ex", "/router.ex")) for path in draft.code.sources):
            draft.show_dependency("server", draft.uses("server"))
        draft.show_pages()
        draft.show_storage()
        draft.implied = ["mix test", "mix compile", "mix format"]
        yield draft
