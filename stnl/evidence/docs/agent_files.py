"""The files that maintainers write for agents: which they are, and where their headers say that they apply."""

import re
from typing import NamedTuple

from stnl.repo.paths import as_glob

# Each is found below the folder that it speaks for.
_ALWAYS = (
    r"(?:\.(?:claude|agents|gemini|codex|github)/)?(?:AGENTS?|CLAUDE|GEMINI)\.md|AGENTS\.override\.md"
    r"|\.(?:cursor|windsurf|cline)rules|\.github/copilot-instructions\.md|\.junie/guidelines\.md"
    r"|\.specify/memory/constitution\.md|openspec/project\.md|\.ruler/(?!agents/|skills/).+\.md"
    r"|\.(?:claude/rules|agents/rules|windsurf/rules|cline/rules|rulesync/rules|kiro/steering)/.+\.md"
    r"|\.clinerules/(?!workflows/|hooks/|skills/).+\.md"
)
# One of these that says nothing of its scope is read only when someone asks for it.
_ON_DEMAND = r"\.cursor/rules/.+\.mdc?|\.github/instructions/.+\.md"
# The hidden folders above. A new one goes here too, or a link to it is not followed.
CLIENT_FOLDER = (
    r"\.(?:claude|agents|gemini|codex|github|junie|specify|ruler|windsurf|cline(?:rules)?|rulesync|kiro|cursor)(?:/|$)"
)
_PATH = re.compile(
    rf"((?:\.github/(?=workflows/|actions/))?(?:[^./][^/]*/)*?)(?:{_ALWAYS}|(?P<on_demand>{_ON_DEMAND}))"
)
_EVERYTHING = frozenset({"*", "**", "**/*", "**/*.*", "**/**", "."})
_GLOB_KEYS = ("paths", "globs", "applyTo", "fileMatchPattern")


class Reach(NamedTuple):
    """`globs` start at the repository's root, and none means everywhere. `when` is the header's description."""

    globs: list[str]
    on_demand: bool
    when: str


def agent_home(path: str) -> str | None:
    """The folder that an agent file speaks for, where "" is the root. None for any other file."""
    match = _PATH.fullmatch(path)
    return match[1].rstrip("/") if match else None


def reach_of(path: str, header: str) -> Reach:
    """Clients accept headers that are not YAML, such as `globs: *.ts`, so this reads them as loosely."""
    match = _PATH.fullmatch(path)
    home = as_glob(match[1]) if match else ""
    mode = header_value(header, "trigger") or header_value(header, "inclusion")
    is_always = header_value(header, "alwaysApply").lower() == "true" or mode.startswith("always")
    globs = [] if is_always else [glob for key in _GLOB_KEYS for glob in _globs(header_value(header, key))]
    is_optional = bool(match and match["on_demand"]) or mode in ("manual", "model_decision", "auto")
    on_demand = is_optional and not (is_always or globs)
    if not globs or not _EVERYTHING.isdisjoint(globs):
        globs = ["**"] if home else []
    globs = ["!" * (glob[0] == "!") + home + from_home(glob.lstrip("!")) for glob in globs]
    return Reach(
        list(dict.fromkeys(globs)), on_demand, " ".join(header_value(header, "description").lstrip(">|-").split())
    )


def from_home(glob: str) -> str:
    """As in a .gitignore file, a name with no folder stands for that name in every folder."""
    return glob if "/" in glob or glob == "**" else f"**/{glob}"


def header_value(header: str, key: str) -> str:
    match = re.search(rf"(?m)^{key} *:(.*(?:\n(?:[ \t]+|-).*)*)", header) if key in header else None
    value = match[1].strip() if match else ""
    return value[1:-1] if re.fullmatch(r"""(["'])[^"'\n]*\1""", value) else value


def _globs(value: str) -> list[str]:
    """From a list in either of YAML's styles, or from one string with commas. A comma in braces divides nothing."""
    value = re.sub(r"(?m)(?:^|\s)#.*|^\s*- |\A\[(?=[\s\"'*\w.\]])|(?<=[\s\"'*\w}\[])\]\s*\Z", "\n", value)
    parts = (part.strip().removeprefix("./").lstrip("/") for part in re.findall(r"""(?:\{[^{}]*\}|[^,"'\n])+""", value))
    return [part + "**" * part.endswith("/") for part in parts if part and part not in ("null", "~", "]")]
