"""What the docs, taken together, show that bears on the roster and the risk tracks."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from stnl.evidence.docs.sources import source_of
from stnl.evidence.records import Ref
from stnl.repo.paths import within
from stnl.text.quoting import quotable

if TYPE_CHECKING:
    from stnl.evidence.docs.document import Doc


def doc_signals(docs: "list[Doc]", aside: Collection[str] = ()) -> dict[str, Ref]:
    """Each signal that is evidenced, with the best-ranked doc that shows it.

    The docs of a tool or an example, in one of the folders `aside`, are no unit's or feature's.
    """
    found: dict[str, Ref] = {}
    for doc in sorted(docs, key=lambda doc: (doc["rank"], doc["path"])):
        for name in doc["signals"]:
            if name not in found and not (name == "local_docs" and _is_aside(doc["path"], aside)):
                found[name] = {"path": quotable(doc["path"]), "line": 1, "end_line": 1}
    shared, local = found.pop("shared_docs", None), found.pop("local_docs", None)
    if shared and local:
        found["shared_and_local_docs"] = local
    return dict(sorted(found.items()))


def _is_aside(path: str, aside: Collection[str]) -> bool:
    return any(within(source_of(path).home, folder) for folder in aside)
