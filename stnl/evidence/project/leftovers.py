"""The sources that no part accounts for, such as scripts, SQL and examples, and the surfaces that they suit."""

from collections import Counter, defaultdict

from stnl.evidence.programs.task_names import name_words
from stnl.evidence.project.file_index import ECOSYSTEM_LISTS, LAYOUT, FileIndex
from stnl.evidence.project.records import PRODUCT, Leftover, Part
from stnl.evidence.records import SurfaceName
from stnl.repo.paths import basename, parent, upwards
from stnl.text.wordlists import names_in, words


def find_leftovers(files: FileIndex, parts: list[Part]) -> list[Leftover]:
    """A part at the root accounts for every folder but those in a language that suits another surface."""
    owning = [(part, name) for part in parts for name in PRODUCT if name in part["surfaces"]]
    claimed = {folder for part, name in owning for folder in part["surfaces"][name]["folders"]}
    at_root = {part["ecosystem"] for part, name in owning if "." in part["surfaces"][name]["folders"]}
    sizes: dict[str, Counter[SurfaceName]] = defaultdict(Counter)
    for part, name in owning:
        sizes[part["ecosystem"]][name] += part["size"]
    mixed = {folder for path in claimed for folder in upwards(parent(path))} | {"."}
    found = []
    for path, languages in _languages(files, claimed, mixed).items():
        language = languages.most_common(1)[0][0]
        suits = [*_by_nature(path, languages), *(name for name, _ in sizes[language].most_common())]
        suits += ["web_ui"] * (language == "node")
        is_root_s_own = path in mixed or not suits or (language in at_root and not _by_nature(path, languages))
        if not (at_root and is_root_s_own):
            is_folder = path in files.tree.folders and path not in mixed
            is_product = is_folder and files.source_zone(path, ".") in ("product", "tests")
            found.append(Leftover(path=path, suits=list(dict.fromkeys(suits)), is_product=is_product))
    return found


def _languages(files: FileIndex, claimed: set[str], mixed: set[str]) -> dict[str, Counter[str]]:
    """The languages of each outermost folder that holds nothing claimed, and of each file at the root."""
    language_of = {suffix: basename(name) for name in names_in(ECOSYSTEM_LISTS) for suffix in words(name, "sources")}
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
