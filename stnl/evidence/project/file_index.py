"""The file tree, indexed for the ecosystems: which files are the product's, and which manifest each belongs to."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

import rtoml

from stnl.evidence.programs.task_names import name_words
from stnl.repo.paths import basename, innermost, parent, relative, upwards
from stnl.repo.releases import is_named_as_release, licences
from stnl.repo.tree import Tree
from stnl.result import Finding, error, warning
from stnl.text.quoting import quotable
from stnl.text.wordlists import entries, fits, load, words

LAYOUT = "evidence/project/layout"
# The table of all ecosystems, and the folder of their word lists.
ECOSYSTEMS = "evidence/project/ecosystems"

Zone = Literal["product", "tests", "aside", "foreign"]

_TEST_NAME = re.compile(
    r"^tests?[._-]|[._-](?:tests?|spec|cy|e2e-spec)\.\w+$|\.(?:t|bats|t\.sol)$|[a-z\d](?:Tests?|Spec|IT)\.(?![jt]sx?$)\w+$"
)
_QUOTED = r""""(?:\\.|[^"\\\n])*+"|'[^'\n]*+'|#.*"""
_MAX_LENIENT_LENGTH = 50_000


@dataclass(eq=False, repr=False)
class Code:
    """The files of one manifest."""

    sources: list[str] = field(default_factory=list)
    tests: list[str] = field(default_factory=list)


class FileIndex:
    """Folders in `admitted` count as product whatever their names."""

    def __init__(self, tree: Tree, admitted: Iterable[str] = ()) -> None:
        self.tree, self.under = tree, tree.under
        self.findings: list[Finding] = []
        self.claimed: set[str] = set()
        self.native_shells: set[str] = set()
        self._admitted = frozenset(admitted)
        self._paths = tree.file_set | tree.folders
        self._parsed: dict[str, dict[str, Any]] = {}
        self._zones: dict[str, Zone] = {".": "product"}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self._by_suffix: dict[str, list[str]] = defaultdict(list)
        for path in tree.files:
            folder, _, name = path.rpartition("/")
            if self.zone(folder or ".") != "foreign":
                self._by_name[name].append(path)
                self._by_suffix[name[name.rfind(".") :]].append(path)

    def zone(self, folder: str) -> Zone:
        """What a manifest in this folder would be part of."""
        if folder not in self._zones:
            zone: Zone = "product"
            for each in reversed(list(upwards(folder))):
                if each not in self._zones:
                    is_admitted = each in self._admitted or self._is_layer(each)
                    own = "product" if is_admitted else _zone_of_name(basename(each), basename(parent(each)))
                    # The project's own modules are named for what they support, as `spark-3.5` is.
                    is_numbered = each[-1].isdigit() and basename(each).count(".") != 1
                    if is_numbered and is_named_as_release(basename(each)) and self.has(each, *licences()):
                        own = "foreign"
                    self._zones[each] = own if zone == "product" or own == "foreign" else zone
                zone = self._zones[each]
        return self._zones[folder]

    def _is_layer(self, folder: str) -> bool:
        """`infra` may be a layer of the product's code, and not what deploys it."""
        return folder[-5:].lower() == "infra" and any(
            path.endswith(tuple(entries(LAYOUT, "modules"))) for path in self.under(folder)
        )

    def named(self, *names: str) -> list[str]:
        return self._own(path for name in names for path in self._by_name.get(name, ()))

    def ending(self, *suffixes: str) -> list[str]:
        return self._own(path for suffix in suffixes for path in self._by_suffix.get(suffix, ()))

    def manifests(self, ecosystem: str) -> list[str]:
        """Those of the most telling name first."""
        names = entries(ECOSYSTEMS, f"{ecosystem}.manifests")
        return [path for name in names for path in (self.ending(name[1:]) if name[0] == "*" else self.named(name))]

    def _own(self, paths: Iterable[str]) -> list[str]:
        shells = self.native_shells
        return sorted(path for path in paths if not shells or shells.isdisjoint(upwards(parent(path))))

    def has(self, folder: str, *names: str) -> str:
        """The path of the first of these files or folders that is there, or ""."""
        start = "" if folder == "." else f"{folder}/"
        for name in names:
            if start + name in self._paths:
                return start + name
        return ""

    def above(self, folder: str, *names: str) -> str:
        """Like `has`, in this folder or the nearest above."""
        return next(filter(None, (self.has(each, *names) for each in upwards(folder))), "")

    def share_out(self, ecosystem: str, homes: Iterable[str]) -> dict[str, Code]:
        """Give each source file to the nearest of `homes`. Only the homes of the product and its tests come back."""
        shares = {home: Code() for home in sorted(set(homes))}
        owners: dict[str, tuple[str, Zone]] = {}
        for path in self.ending(*sources_of(ecosystem)):
            folder = path.rpartition("/")[0]
            if folder not in owners:
                home = innermost(folder or ".", shares)
                owners[folder] = home, self.source_zone(folder or ".", home or ".")
            home, zone = owners[folder]
            if home:
                self.claimed.add(path)
                self.file_under(shares[home], path, zone, at_top=(folder or ".") == home)
        return {home: code for home, code in shares.items() if self.zone(home) in ("product", "tests")}

    def file_under(self, code: Code, path: str, zone: Zone, at_top: bool) -> None:
        name = basename(path)
        if zone == "tests" or (zone == "product" and _TEST_NAME.search(name) and not name.endswith(("sh", ".ps1"))):
            if name.lower() not in words(LAYOUT, "tests_helpers"):
                code.tests.append(path)
        elif zone == "product" and not (at_top and any(fits(name.lower(), each) for each in words(LAYOUT, "tooling"))):
            code.sources.append(path)

    def source_zone(self, folder: str, home: str) -> Zone:
        """Deeper than the first level, a name such as `example` or `tools` is a package like any other."""
        zone = self.zone(folder)
        if zone != "aside" or self.zone(home) != "product":
            return zone
        first, *deeper = relative(folder, home).split("/")
        if self.zone(first if home == "." else f"{home}/{first}") == "aside":
            return "aside"
        return "tests" if any(_zone_of_name(name) == "tests" for name in deeper) else "product"

    def text(self, path: str) -> str:
        """A manifest, task file or workflow. One that cannot be read whole blocks the build, unless it is a sample."""
        return self.tree.text(path) if self.zone(parent(path)) in ("tests", "aside") else self.tree.manifest(path)

    def source(self, path: str) -> str:
        """Any other file, to search in."""
        return self.tree.text(path)

    def json(self, path: str) -> dict[str, Any]:
        return self.parsed(path, "JSON", _lenient_json)

    def toml(self, path: str) -> dict[str, Any]:
        return self.parsed(path, "TOML", rtoml.loads)

    def parsed(self, path: str, language: str, parse: Callable[[str], Any]) -> dict[str, Any]:
        """A manifest's top table, which is empty, with a finding, if the file is broken."""
        if path not in self._parsed:
            text = self.text(path)
            try:
                self._parsed[path] = table(parse(text)) if text.strip() else {}
            except (ValueError, RecursionError) as problem:
                line = re.search(r"\bline (\d+)", str(problem))
                self.unreadable(path, language, int(line[1]) if line else None)
                self._parsed[path] = {}
        return self._parsed[path]

    def unreadable(self, path: str, language: str, line: int | None) -> None:
        shown = quotable(path)
        message = f"{shown} is not valid {language}, so its dependencies and commands were not read."
        report = error if language in ("JSON", "TOML") and self._is_relied_on(path) else warning
        finding = report("manifest-unreadable", shown, message, f"Fix {shown}.", line)
        if finding not in self.findings:
            self.findings.append(finding)

    def _is_relied_on(self, manifest: str) -> bool:
        """Whether the team would be wrong without it. Healthy repositories hold broken samples and templates."""
        folder, text = parent(manifest), self.text(manifest)
        is_in_place = parent(folder) in (".", *words(LAYOUT, "packages")) or self.has(folder, *words(LAYOUT, "locks"))
        has_code = folder == "." or not self.claimed.isdisjoint(self.under(folder))
        # A link that was checked out as text, or a pointer to a large file, has no bracket.
        is_text_of_one = "{" in text or "[" in text
        is_template = "{{" in text or "<%" in text or re.search("[$%@<]", re.sub(_QUOTED, "", text))
        return bool(is_in_place and has_code and is_text_of_one and not is_template) and self.zone(folder) == "product"


def sources_of(ecosystem: str) -> tuple[str, ...]:
    return tuple(entries(ECOSYSTEMS, f"{ecosystem}.sources"))


def languages() -> dict[str, str]:
    """The ecosystem of each suffix of a source file."""
    return {suffix: name for name in load(ECOSYSTEMS) for suffix in sources_of(name)}


def table(value: Any, *keys: str) -> dict[str, Any]:
    """The table at these keys of a parsed manifest; empty if something else is there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def strings(value: Any) -> list[str]:
    """A string, or the strings of a list."""
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


def _lenient_json(text: str) -> Any:
    """Deno and Bun take comments and trailing commas. The parser that knows them is slow."""
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as problem:
        import json5

        try:
            return json5.loads(text[:_MAX_LENIENT_LENGTH])
        except ValueError:
            raise problem from None


def _zone_of_name(name: str, above: str = "") -> Zone:
    lower = name.lower()
    if lower in words(LAYOUT, "foreign") or lower.startswith((".", "{{")):
        return "foreign"
    parts = name_words(name)
    if lower in words(LAYOUT, "tests") or name.endswith("Tests") or words(LAYOUT, "tests_endings") & {*parts[-1:]}:
        return "tests"
    before, last = ["", "", above.lower(), *parts][-2:]
    if last in words(LAYOUT, "test_apps") and before in {"integration", *words(LAYOUT, "tests_endings")}:
        return "tests"
    if lower.strip("_") in words(LAYOUT, "aside") or not words(LAYOUT, "aside_words").isdisjoint(parts):
        return "aside"
    return "product"
