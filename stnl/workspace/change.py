"""What is to happen to one file."""

from typing import Literal, NamedTuple

Action = Literal["created", "updated", "unchanged", "deleted", "kept"]
Obstacle = Literal[
    "unmanaged", "edited", "merge", "stale-edited", "markers", "encoding", "syntax", "json", "no-place", "link"
]


class Change(NamedTuple):
    """With an obstacle, `after` is what stnl would have written."""

    path: str
    before: bytes | None
    after: bytes | None
    obstacle: Obstacle | None = None
    line: int | None = None
    save_copy: bool = False
    has_user_text: bool = False

    @property
    def action(self) -> Action:
        if self.obstacle:
            return "kept"
        if self.before == self.after:
            return "unchanged"
        return "created" if self.before is None else "deleted" if self.after is None else "updated"
