"""Which modules of a Node package that is also a web client run on its server."""

import re
from collections import Counter

from stnl.evidence.project.detection import ScannedPart
from stnl.repo.paths import basename, depth, join, parent, relative, upwards
from stnl.text.wordlists import fits

_MAX_FILES_READ = 2000
_HEAD = 3000
_SERVER_LIBRARIES = ("server", "server_only", "persistence_driver")
_TYPE_IMPORT = r"""port (?:type [^'"]*+|\{(?:\s*+type \w++,?)++\s*+\} from )['"]"""
# A search is quick only if it starts at the quote.
_IMPORT = r"""['"](?:(?<=from .)|(?<=import .)|(?<=require\(.))"""
_OWN_SERVER_CODE = r"""[@~#$.][\w./-]*[/.](?:db|database|prisma|server)(?=['"])"""


def server_paths(part: ScannedPart) -> tuple[list[str], list[str]]:
    """In a package that is both: the folders that are named for the server, and the modules that run only there.

    The second list also has a folder with next to no client code if a fifth of it does, since helpers lie among those.
    """
    named = folders_of(part, "web_server_folders") + folders_of(part, "server_folders")
    inside = tuple(f"{folder}/" for folder in named)
    sources = [path for path in part.code.sources if not path.startswith(inside)]
    libraries = [name for name in part.needs if any(part.uses(each, [name]) for each in _SERVER_LIBRARIES)]
    heads = heads_of(part, sources)
    clients = {path for path, head in heads.items() if any(clue in head for clue in part.listed("client_code"))}
    clients.update(part.sources_ending("components"))
    views = set(part.listed("client_folders"))
    beside_views = (path for path in heads if not views.isdisjoint(relative(path, part.folder).split("/")))
    clients.update(path for path in beside_views if not _is_action(heads[path]) and "/server/" not in path)
    imports = import_of([*libraries, *part.listed("server_imports")], _OWN_SERVER_CODE)
    own = {path for path, head in heads.items() if _is_action(head) or imports.search(re.sub(_TYPE_IMPORT, "", head))}
    layers = {"server", *(part.listed("server_layers") if part.uses("persistence_driver") else ())}
    own.update(path for path in sources if not layers.isdisjoint(relative(path, part.folder).split("/")))
    own = (own - clients).union(path for path in handlers(part) if not path.startswith(inside))
    size, on_server, on_client = (
        Counter(folder for path in paths for folder in upwards(parent(path))) for paths in (sources, own, clients)
    )
    folders = {
        folder
        for folder, count in on_server.items()
        if (count > 1 or basename(folder) in layers)
        and 5 * count >= size[folder]
        and count > 8 * on_client[folder]
        and depth(folder) > depth(part.folder)
    }
    found = {min(folders.intersection(upwards(path)), key=len, default=path) for path in own}
    return named, sorted(found)


def folders_of(part: ScannedPart, section: str) -> list[str]:
    return [path for name in part.listed(section) if (path := join(part.folder, name)) in part.files.tree.folders]


def handlers(part: ScannedPart) -> list[str]:
    """Angular's `*.server.ts` only render its pages in advance."""
    patterns = part.listed("web_server_files") if "@angular/core" not in part.needs else []
    named = (path for path in part.code.sources if any(fits(basename(path), each) for each in patterns))
    return [path for path in named if not basename(path).startswith("route.") or "/app/" in f"/{path}"]


def heads_of(part: ScannedPart, among: list[str]) -> dict[str, str]:
    """The start of each of the shallowest modules, components aside."""
    skipped = (*part.listed("components"), ".d.ts")
    nearest = sorted((path for path in among if not path.endswith(skipped)), key=depth)[:_MAX_FILES_READ]
    return {path: part.files.source(path)[:_HEAD] for path in nearest}


def _is_action(head: str) -> bool:
    return any(f"\n{quote}use server{quote}" in f"\n{head}" for quote in "'\"")


def import_of(libraries: list[str], *patterns: str) -> re.Pattern[str]:
    return re.compile(rf"""{_IMPORT}(?:{"|".join([*map(re.escape, libraries), *patterns])})['"/]""")


def actions(part: ScannedPart) -> list[str]:
    return [path for path, head in heads_of(part, part.code.sources).items() if _is_action(head)]
