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
    mixed = {folder for path in claimed for folder in upwards(parent(path))} | _holding(files, at_root) | {"."}
    found = []
    for path, counts in _languages(files, claimed, mixed).items():
        language = counts.most_common(1)[0][0]
        by_nature = _by_nature(files, path, counts, at_root)
        suits = [*by_nature, *(name for name, _ in sizes[language].most_common())]
        suits += ["web_ui"] * (language == "node")
        is_root_s_own = path in mixed or not suits or (language in at_root and not by_nature)
        if not (at_root and is_root_s_own):
            is_folder = path in files.tree.folders and path not in mixed
            is_product = is_folder and path not in sites and files.source_zone(path, ".") in ("product", "tests")
            # A server's pages are not written in its language.
            users = [name for name in sizes[language] if name != "web_ui" or language == "node"]
            is_sure = (
                (bool(by_nature) or (len(users) == 1 and users != ["web_ui"]))
                and files.zone(path) == "product"
                and not _tools_of(path)
            )
            found.append(Leftover(path=path, suits=[*dict.fromkeys(suits)], is_product=is_product, is_sure=is_sure))
    return found


def _holding(files: FileIndex, ecosystems: set[str]) -> set[str]:
    """The folders with a server's modules in or below them, which may hold more templates than code."""
    paths = files.ending(*(suffix for name in ecosystems - {"node", "other"} for suffix in sources_of(name)))
    return {each for folder in set(map(parent, paths)) if files.zone(folder) == "product" for each in upwards(folder)}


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


def _by_nature(files: FileIndex, path: str, counts: Counter[str], at_root: set[str]) -> list[SurfaceName]:
    language = counts.most_common(1)[0][0]
    if path in files.native_shells:
        return ["code", "web_ui"]
    # Among a server's code, markup may be a test's input or a mail.
    is_no_page = files.zone(path) == "tests" or not words(LAYOUT, "templates_not_pages").isdisjoint(name_words(path))
    if language == "browser" and at_root and "/" in path and is_no_page:
        return []
    has_markup = 4 * counts["browser"] > counts["node"] * ("node" in at_root)
    if language in ("browser", "node") and (has_markup or "browser" in _tools_of(path)):
        return ["web_ui"]
    return ["server"] if language == "backend" or "server" in _tools_of(path) else []


def _tools_of(path: str) -> list[str]:
    """The sides that it builds, tests or ships, by its name."""
    return [side for side in ("browser", "server") if words(LAYOUT, f"{side}_tools") & {*name_words(basename(path))}]
