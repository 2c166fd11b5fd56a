"""The sources that no part accounts for, such as scripts, SQL and examples, and the surfaces that they suit."""

from collections import Counter, defaultdict

from stnl.evidence.programs.task_names import name_words
from stnl.evidence.project.file_index import LAYOUT, FileIndex, languages, sources_of
from stnl.evidence.project.records import PRODUCT, Leftover, Part
from stnl.evidence.records import SurfaceName
from stnl.repo.paths import basename, parent, upwards
from stnl.text.wordlists import words


def find_leftovers(files: FileIndex, parts: list[Part], sites: list[str]) -> list[Leftover]:
    """A part at the root accounts for every folder but those in a language that suits another surface."""
    owning = [(part, name) for part in parts for name in PRODUCT if name in part["surfaces"]]
    claimed = {folder for part, name in owning for folder in part["surfaces"][name]["folders"]}
    at_root = {part["ecosystem"] for part, name in owning if "." in part["surfaces"][name]["folders"]}
    sizes: dict[str, Counter[SurfaceName]] = defaultdict(Counter)
    for part, name in owning:
        sizes[part["ecosystem"]][name] += part["size"]
    mixed = {folder for path in claimed for folder in upwards(parent(path))} | {"."}
    # A server's module may hold more templates than code.
    own_code = files.ending(*(suffix for name in at_root - {"node", "other"} for suffix in sources_of(name)))
    own_folders = {folder for folder in map(parent, own_code) if files.zone(folder) == "product"}
    mixed |= {each for folder in own_folders for each in upwards(folder)}
    found = []
    for path, counts in _languages(files, claimed, mixed).items():
        language = counts.most_common(1)[0][0]
        suits = [*_by_nature(path, counts), *(name for name, _ in sizes[language].most_common())]
        suits += ["web_ui"] * (language == "node")
        if path in files.native_shells:
            suits = ["code", "web_ui"]
        is_root_s_own = path in mixed or not suits or (language in at_root and not _by_nature(path, counts))
        is_root_s_own |= "/" in path and counts.keys() == {"browser"} and not _may_hold_pages(files, path)
        if not (at_root and is_root_s_own):
            is_folder = path in files.tree.folders and path not in mixed
            is_product = is_folder and path not in sites and files.source_zone(path, ".") in ("product", "tests")
            found.append(Leftover(path=path, suits=list(dict.fromkeys(suits)), is_product=is_product))
    return found


def _may_hold_pages(files: FileIndex, folder: str) -> bool:
    """Among a server's code, markup may also be a test's input or a mail."""
    return files.zone(folder) != "tests" and words(LAYOUT, "templates_not_pages").isdisjoint(name_words(folder))


def _languages(files: FileIndex, claimed: set[str], mixed: set[str]) -> dict[str, Counter[str]]:
    """The languages of each outermost folder that holds nothing claimed, and of each file at the root."""
    language_of = languages()
    language_of |= {suffix: name for name in ("browser", "backend") for suffix in words(LAYOUT, f"{name}_sources")}
    found: dict[str, Counter[str]] = defaultdict(Counter)
    homes: dict[str, str] = {}
    for path in files.tree.files:
        if (language := language_of.get(path[path.rfind(".") :])) and path not in claimed:
            folder = parent(path)
            if folder not in homes:
                above = list(upwards(folder))[:-1]
                free = next((each for each in reversed(above) if each not in mixed), folder)
                homes[folder] = free if claimed.isdisjoint(above) else ""
            if home := homes[folder]:
                found[path if home == "." else home][language] += 1
    return found


def _by_nature(path: str, languages: Counter[str]) -> list[SurfaceName]:
    language = languages.most_common(1)[0][0]
    is_for_browser = "browser" in languages or not words(LAYOUT, "browser_tools").isdisjoint(name_words(basename(path)))
    if language in ("browser", "node") and is_for_browser:
        return ["web_ui"]
    is_for_server = not words(LAYOUT, "server_tools").isdisjoint(name_words(basename(path)))
    return ["server"] if language == "backend" or is_for_server else []
