"""Code that no manifest accounts for: other languages, loose scripts and plain web pages."""

import os
from collections.abc import Iterator

from stnl.evidence.project.detection import Draft
from stnl.evidence.project.file_index import Code, Survey
from stnl.repo.paths import parent
from stnl.text.wordlists import FOLDER, words


def scan(survey: Survey) -> Iterator[Draft]:
    lists = (name[:-4] for name in os.listdir(os.path.join(FOLDER, "ecosystems")) if name.endswith(".txt"))
    suffixes = {suffix for name in lists for suffix in words(f"ecosystems/{name}", "sources")}
    code = Code()
    for path in survey.ending(*suffixes):
        if path not in survey.claimed:
            survey.file_under(code, path, survey.source_zone(parent(path), "."), at_top="/" not in path)
    draft = Draft(survey, "other", ".", "".join([*code.sources, *code.tests][:1]), code)
    page = survey.has(".", *draft.listed("pages"))
    if page and not survey.claimed:
        draft.manifest = page
        draft.show("web_ui", f"{page} is a web page", page)
    for page in filter(survey.tree.file_set.__contains__, draft.listed("client_pages")):
        if any(path.startswith(f"{parent(page)}/") and path.endswith(".js") for path in code.sources):
            draft.show("web_ui", f"{page} is a web page", page, [parent(page)])
    if for_web := [path for path in code.sources if path.endswith(tuple(draft.listed("web_sources")))]:
        draft.show("web_ui", f"{for_web[0]} is code for a browser", for_web[0], {parent(min(for_web, key=len))})
    entry = survey.has(".", "index.php", "public/index.php")
    if entry and entry not in survey.claimed:
        draft.show("server", f"{entry} answers web requests", entry)
    if draft.manifest:
        yield draft
