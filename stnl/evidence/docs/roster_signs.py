"""The signs in one doc that bear on the roster and the risk tracks."""

from collections.abc import Iterator

from stnl.evidence.docs.blocks import Block
from stnl.evidence.docs.vocabulary import words_of
from stnl.evidence.records import QUOTED, RISK_TRACKS, Statement

_SIGN_OF_TOPIC = {
    "boundary": "boundaries",
    "contract": "boundaries",
    "design-system": "design_system",
    **{topic: f"risk:{track}" for topic, track in RISK_TRACKS.items()},
}
_UI = frozenset({"ui", "interface", "frontend", "front", "screens", "telas"})


def find_signs(path: str, statements: list[Statement], blocks: list[Block]) -> list[str]:
    """The signs' names, sorted. `blocks` holds no template text."""
    signs = {sign for statement in statements for sign in _signs(statement)}
    if any(statement["score"] >= QUOTED for statement in statements) and (level := _level(path.lower())):
        signs.add(level)
    if any(block.kind != "code" and "utilit" in block.text and _calls_ui_utilitarian(block.text) for block in blocks):
        signs.add("utilitarian_ui")
    return sorted(signs)


def _level(path: str) -> str:
    is_central = path.startswith(("docs/", "doc/"))
    if is_central and not any(folder in path for folder in ("/units/", "/features/", "/funcionalidades/")):
        return "shared_docs"
    return "local_docs" if is_central or "/docs/" in path else ""


def _signs(statement: Statement) -> Iterator[str]:
    topics = statement["topics"]
    if statement["claim_class"] == "open_tbd" or statement["score"] < QUOTED or "non-goal" in topics:
        return
    yield from (_SIGN_OF_TOPIC[topic] for topic in topics if topic in _SIGN_OF_TOPIC)


def _calls_ui_utilitarian(text: str) -> bool:
    words = words_of(text)
    at = next((at for at, word in enumerate(words) if word in ("utilitarian", "utilitaria")), None)
    if at is None or {"not", "nao", "never"} & set(words[max(at - 3, 0) : at]):
        return False
    return not _UI.isdisjoint(words[max(at - 7, 0) : at + 3])
