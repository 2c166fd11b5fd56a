"""The rules and commands that a plan adds and takes away: each once, however many clients and agents hold it.

They are read from the files themselves, so a fresh clone gives the same answer.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TypedDict

from stnl import targets
from stnl.team.rule_table import CONDITION, INDEX_HEADING, LABELS, TABLE_HEADING
from stnl.text.markers import FACTS_HEADING
from stnl.workspace.change import Change
from stnl.workspace.inventory import plain_text

# These sections say where to look, and state no rule.
_POINTING = ("Owned paths", "Other coders' paths", "Not shown", TABLE_HEADING, INDEX_HEADING)
_STAYING = ("unchanged", "kept")
_BLOCK_START = re.compile(r"\n(?=[-*+] |\d+[.)] |#+ |\||<!-- )|\n\n+(?! )")
CITED = re.compile(r" \(`([^`]+)`\)(?: For (.+)\.)?$")
_ONLY_SOURCE = re.compile(r"## `[^`]+\.\w+(?:#[^`]*)?`")
_OPENING = re.compile(r"# Rules for (.+)|From (`[^`]+`)(?:, for (.+))?:")
_UNKEYED = rf"^(?:{'|'.join(LABELS.values())}): |[\s\\{{}}`]|:-"
# A statement and its scope.
_Key = tuple[str, str]


class Review(TypedDict):
    gained: list[str]
    lost: list[str]


def review(changes: Sequence[Change]) -> Review:
    changed = [change for change in changes if change.action not in _STAYING]
    before = _statements((change.path, change.before) for change in changed)
    after = _statements((change.path, change.after) for change in changed)
    if before.keys() != after.keys():
        still = _statements((change.path, change.before) for change in changes if change.action in _STAYING)
        before, after = before | still, after | still
    new_scopes = dict(sorted(after.keys() - before.keys()))
    at_risk = {key: text for key, text in before.items() if not _is_widened(key[1], new_scopes.get(key[0]))}
    return {"gained": _shown(after, before), "lost": _shown(at_risk, after)}


def _is_widened(old: str, new: str | None) -> bool:
    """A rule that keeps all of its paths is only gained, at the new ones."""
    return new == "" or bool(old and new and set(old.split(", ")) <= set(new.split(", ")))


def sources_changed(change: Change) -> list[str]:
    """The docs whose statements differ in this file."""
    before, after = (set(_in_part(_quoting_part(change.path, data or b""))) for data in (change.before, change.after))
    return sorted({source.strip("`").partition("#")[0] for _, _, source in before ^ after} - {""})


def _shown(these: dict[_Key, str], those: dict[_Key, str]) -> list[str]:
    """An earlier build may hold a secret that today's does not."""
    if not (only := [text for key, text in these.items() if key not in those]):
        return []
    from stnl.text.secrets import redact

    return [*map(redact, only)]


def _statements(files: Iterable[tuple[str, bytes | None]]) -> dict[_Key, str]:
    """By a key that a client's own escapes and rewrites, and a rule file's labels, leave alone."""
    parts = dict.fromkeys(_quoting_part(path, data) for path, data in files if data)
    found: dict[_Key, str] = {}
    for text, scope, source in (statement for part in parts for statement in _in_part(part)):
        key = re.sub(_UNKEYED, "", text), scope
        about = ", ".join(filter(None, [source, scope and f"for {scope}"]))
        found.setdefault(key, f"{text} ({about})" if about else text)
    return found


def _quoting_part(path: str, data: bytes) -> str:
    kind, text = targets.kind_of(path), plain_text(data, "replace")
    if kind != "agent":
        return (
            text.partition("\n---\n")[2]
            if kind == "rules" and text.startswith("---") and "/table-for-" not in path
            else ""
        )
    facts = text.partition(f"\n## {FACTS_HEADING}\n")[2].partition("\n## Local Notes")[0]
    facts = facts[facts.find("\n### ") :] if "\n### " in facts else ""
    return facts.replace("\\\\", "\\") if path.endswith(".toml") else facts


@lru_cache(maxsize=256)
def _in_part(part: str) -> tuple[tuple[str, str, str], ...]:
    return tuple(_parsed(part))


def _parsed(part: str) -> Iterator[tuple[str, str, str]]:
    """The text, scope and source of each list item, table row and paragraph."""
    from stnl.gate.wording import is_ban

    scope, source, ban, is_pointing, is_copy = "", "", "", False, False
    for block in (" ".join(block.split()) for block in _BLOCK_START.split(part)):
        # Where the file or the heading gives the source, what looks like one is the user's own text.
        cited = None if is_copy or (source and not block.startswith("## ")) else CITED.search(block)
        if opening := _OPENING.fullmatch(block):
            scope, source = opening[1] or opening[3] or "", opening[2] or ""
            is_copy = bool(source)
        elif block.startswith("#"):
            is_pointing = block.lstrip("# ") in _POINTING
            source = f"`{cited[1]}`" if cited else block[3:] if _ONLY_SOURCE.fullmatch(block) else source
            title = (block[: cited.start()] if cited else block).lstrip("# ").rpartition(" › ")[2].strip(":*")
            ban = f"{title}: " * is_ban(title)  # Without it, an item under "Never" would read as its opposite.
        elif re.search(r"\w", block) and not is_pointing and block != CONDITION and not block.startswith("<!-- "):
            text = ban + re.sub(r"^[-*+] ", "", block[: cited.start()] if cited else block)
            yield (text, cited[2] or "", f"`{cited[1]}`") if cited else (text, scope, source)
