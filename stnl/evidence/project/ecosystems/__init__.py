"""One module per ecosystem. Each has `scan(files) -> Iterable[ScannedPart]` and a word list of its name.

In the list, `sources` holds suffixes, and `server`, `web` and `persistence` hold dependencies for `part.uses`.
`X_entries` and `X_code` hold the files to open and the text to find for `part.find_in_code("X")`.
"""

from collections.abc import Callable, Iterable

from stnl.evidence.project.detection import ScannedPart
from stnl.evidence.project.ecosystems import dart, dotnet, elixir, go, jvm, node, other, php, python, ruby, rust, swift
from stnl.evidence.project.file_index import FileIndex

# Cross-platform ecosystems come first, to set their native shells aside; `other` takes what is left.
ECOSYSTEMS: tuple[Callable[[FileIndex], Iterable[ScannedPart]], ...] = (
    node.scan,
    dart.scan,
    jvm.scan,
    python.scan,
    go.scan,
    rust.scan,
    dotnet.scan,
    ruby.scan,
    php.scan,
    elixir.scan,
    swift.scan,
    other.scan,
)
