"""What a target asks for in a repository. The workspace, the gate and cleanup know a target by these alone."""

from typing import Literal, NamedTuple

# All of a file; all of it but its Local Notes; one marked block of it; or some keys in it.
Owning = Literal["file", "noted-file", "block", "keys"]
Kind = Literal["agent", "routing", "config", "rules", "guard"]


class Artifact(NamedTuple):
    """`owner` is the name in its marker. `role` is the id of the agent that it is, if it is one.

    `checksum` is filled in when it is staged.
    """

    path: str
    content: str
    owning: Owning
    owner: str
    kind: Kind
    role: str = ""
    checksum: str = ""


class Site(NamedTuple):
    """Where artifacts may stand, so that those no longer asked for can be found: a file or, with `suffix`, a folder.

    `keys` is the content that stnl adds to a file of which it owns keys.
    """

    path: str
    owning: Owning
    owner: str
    kind: Kind
    suffix: str = ""
    keys: str = ""

    def artifact(self, content: str, name: str = "", role: str = "") -> Artifact:
        path = f"{self.path}/{name}{self.suffix}" if self.suffix else self.path
        return Artifact(path, content, self.owning, self.owner, self.kind, role)
