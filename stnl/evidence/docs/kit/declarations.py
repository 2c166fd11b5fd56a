"""The Sentinel docs kit: which docs belong to one, and the type and surfaces that they declare."""

import re
from collections.abc import Iterator
from typing import Literal

from stnl.evidence.docs.blocks import Block
from stnl.evidence.docs.headings import plain_title
from stnl.evidence.docs.sources import has_kit_path, name_words
from stnl.evidence.docs.vocabulary import vocabulary, words_of
from stnl.evidence.records import DeclaredSurface, Kit, SurfaceName

QUESTION_ID = r"`?(TBD-\d+)"

_SCOPE = r"\bSCOPE: ?`?(?:core|unit|feature)\b|\bUNIT CLASS:"
_TYPE = r"(?:^| )(?:Tipo|TIPO|Type|TYPE|Project type): ?`?(APP|FE|FS|BE)\b(?!`? ?[|/])"
_UNIT_CLASS = r"\bUNIT CLASS: ?`?(\w+)\b(?!`? ?\|)"
_TYPES: tuple[Literal["APP", "FE", "FS", "BE"], ...] = ("APP", "FE", "FS", "BE")
_SURFACES: tuple[SurfaceName, ...] = ("ios", "server", "web_ui", "code", "persistence")


def kit_tags(text: str) -> set[str]:
    return vocabulary("kit").tags(words_of(plain_title(text).replace("`", "")))


def is_kit_doc(path: str, blocks: list[Block]) -> bool:
    """A doc in the kit's place that has the kit's header lines or headings. The place alone is not enough."""
    if not path.lower().startswith("docs/"):
        return False
    headings = [block.text for block in blocks if block.kind == "heading"]
    if not has_kit_path(path):
        return "File Purpose Header" in headings
    header = " ".join(_header_lines(blocks))
    return bool(re.search(f"{_SCOPE}|{_TYPE}", header)) or any(map(_is_kit_heading, headings))


def is_header(block: Block) -> bool:
    return (
        block.kind != "code"
        and bool(re.match(r"[A-Z][A-Z ]{2,22}: |Tipo: |Type: ", block.text))
        and not (block.text.startswith(("TODO", "TBD", "NOTE", "IMPORTANT", "NEVER", "NUNCA")))
    )


def declarations(path: str, blocks: list[Block], resolved: list[str]) -> Kit:
    """What a kit doc declares. `blocks` holds no template text."""
    is_core = path.lower().startswith(("docs/core/", "docs/index"))
    declared = re.search(_TYPE, " ".join(_header_lines(blocks))) if is_core else None
    surfaces = list(_unit_class(path, blocks))
    for block in blocks if is_core else ():
        tags = kit_tags(block.headings[-1]) if block.headings else set()
        if "surfaces" in tags and block.kind in ("row", "item"):
            surfaces += _listed_surface(block)
        elif "out-of-scope" in tags and block.kind in ("item", "paragraph"):
            surfaces += _excluded_surfaces(block)
    return {
        "project_type": next((name for name in _TYPES if declared and declared[1] == name), None),
        "surfaces": surfaces,
        "resolved": resolved,
    }


def surface_named(text: str) -> SurfaceName | None:
    """The surface that a short name stands for, such as a subheading of TESTING.md."""
    return _surface("", text)


def _is_kit_heading(text: str) -> bool:
    return "kit-heading" in kit_tags(text) or bool(re.match(QUESTION_ID, text))


def _header_lines(blocks: list[Block]) -> list[str]:
    return [block.text for block in blocks if block.kind in ("paragraph", "item") and ":" in block.text]


def _unit_class(path: str, blocks: list[Block]) -> Iterator[DeclaredSurface]:
    for block in blocks:
        if block.kind != "code" and "UNIT CLASS:" in block.text and (match := re.search(_UNIT_CLASS, block.text)):
            about = [path, *(other.text for other in blocks if match[1] == "mobile")]
            if match[1] != "TBD" and (name := _surface(match[1], " ".join(about))):
                yield {"name": name, "present": True, "paths": [], "line": block.line}


def _listed_surface(block: Block) -> Iterator[DeclaredSurface]:
    def cell(tag: str) -> str:
        pairs = zip(block.columns, block.cells, strict=False)
        return next((text for column, text in pairs if f"column:{tag}" in kit_tags(column)), "")

    status = kit_tags(cell("status"))
    label = block.cells[0] if block.cells else re.split(r":| [-—–] ", block.text)[0]
    name = _surface(cell("type"), block.text) if cell("type") else _surface("", label) or _surface("", block.text)
    if name and "unknown" not in status:
        where = cell("path") if block.cells else " ".join(re.findall(r"`[^`]*/[^`]*`", block.text))
        paths = [path.removeprefix("./").rstrip("/*") or "." for path in re.findall(r"[^\s`,;]+", _quoted(where))]
        paths = [path for path in paths if path not in ("TBD", "none", "-", "—")]
        yield {"name": name, "present": "absent" not in status, "paths": paths, "line": block.line}


def _quoted(cell: str) -> str:
    return " ".join(re.findall("`([^`]+)`", cell)) if "`" in cell else cell.replace("\\", "/")


def _excluded_surfaces(block: Block) -> Iterator[DeclaredSurface]:
    """Only an item that names a surface and nothing else: "redesign of the frontend" doesn't deny that one exists."""
    words = words_of(re.split(r"[:;(.]| [-—–] ", block.text.replace("`", ""))[0])
    kit = vocabulary("kit")
    if kit.single_words().keys() >= set(words) - {";"}:
        tags = kit.tags(
            [word for word in words if word not in ("admin", "dashboard", "painel", "worker", "workers", "bff")]
        )
        for name in _SURFACES:
            if name != "code" and (f"surface:{name}" in tags or (name == "ios" and "mobile" in tags)):
                yield {"name": name, "present": False, "paths": [], "line": block.line}


def _surface(unit_class: str, description: str) -> SurfaceName | None:
    """`app` and `mobile` don't say which platform, so the description decides."""
    given = kit_tags(unit_class)
    said = vocabulary("kit").tags(name_words(description.replace("`", " ")))
    if "mobile" in given or ("app" in given and {"surface:ios", "cross-platform"} & said):
        return "ios" if "surface:ios" in said and "cross-platform" not in said else "code"
    if "app" in given and not any(tag.startswith("surface:") for tag in given):
        order: tuple[SurfaceName, ...] = ("web_ui", "server", "code")
        return next((name for name in order if f"surface:{name}" in said), "web_ui")
    tags = given if any(tag.startswith("surface:") for tag in given) else said
    if tags is said and {"surface:server", "surface:web_ui"} <= said and unit_class == "":
        return None if "ui" not in description.lower().split() else "web_ui"
    return next((name for name in _SURFACES if f"surface:{name}" in tags), None)
