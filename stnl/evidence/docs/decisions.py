"""Whether a decision record still stands. Only its status field or section can say that it doesn't."""

import re
from typing import Literal

from stnl.evidence.docs.blocks import Block

_FIELD = r"(?im)(?:^\W*|(?<=\s)(?-i:(?=[SE])))(?:status|estado|situação)\W{0,3}[:|](.*)"
_ENDED = r"superseded|deprecated|rejected|obsolet|withdrawn|abandoned|parked|substituíd|rejeitad"
_PENDING = r"propos|draft|rascunho"
_ACCEPTED = r"accepted|approved|adopted|aceit|aprovad"


def standing(header: str, blocks: list[Block]) -> Literal["accepted", "proposed", "ended"]:
    """A status may list the record's history, as in "Proposed, accepted, superseded by 14"."""
    opening = [block for block in blocks[:12] if block.kind != "code"]
    under_heading = [block.text for block in opening if block.headings and block.headings[-1].lower() == "status"]
    fields = re.findall(_FIELD, "\n".join([header, *(block.text[:300] for block in opening)]))
    status = " ".join(under_heading or fields[:1]).lower()
    first = re.search(f"({_ENDED})|({_PENDING})|{_ACCEPTED}", status)
    if not first:
        return "accepted"
    if first[1] or re.search(r"(?<!partially )(?<!partly )superseded by|substituíd[ao] p", status):
        return "ended"
    return "proposed" if first[2] and not re.search(_ACCEPTED, status) else "accepted"
