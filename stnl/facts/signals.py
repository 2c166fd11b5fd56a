"""What the docs, taken together, show that bears on the roster and the risk tracks."""

from typing import TYPE_CHECKING

from stnl.evidence.records import Ref
from stnl.evidence.sanitize import quotable

if TYPE_CHECKING:
    from stnl.evidence.document import Doc


def doc_signals(docs: "list[Doc]") -> dict[str, Ref]:
    """Each signal that is evidenced, with its place in the best-ranked doc that shows it."""
    found: dict[str, Ref] = {}
    for doc in sorted(docs, key=lambda doc: (doc["rank"], doc["path"])):
        for name, line in doc["signals"].items():
            if name not in found:
                found[name] = {"path": quotable(doc["path"]), "line": line, "end_line": line}
    shared, local = found.pop("shared_docs", None), found.pop("local_docs", None)
    if shared and local:
        found["shared_and_local_docs"] = local
    return dict(sorted(found.items()))
