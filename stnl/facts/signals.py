"""What the docs, taken together, show that bears on the roster and the risk tracks."""

from typing import TYPE_CHECKING

from stnl.evidence.records import Ref
from stnl.text.quoting import quotable

if TYPE_CHECKING:
    from stnl.evidence.docs.document import Doc


def doc_signals(docs: "list[Doc]") -> dict[str, Ref]:
    """Each signal that is evidenced, with the best-ranked doc that shows it."""
    found: dict[str, Ref] = {}
    for doc in sorted(docs, key=lambda doc: (doc["rank"], doc["path"])):
        for name in doc["signals"]:
            if name not in found:
                found[name] = {"path": quotable(doc["path"]), "line": 1, "end_line": 1}
    shared, local = found.pop("shared_docs", None), found.pop("local_docs", None)
    if shared and local:
        found["shared_and_local_docs"] = local
    return dict(sorted(found.items()))
