"""One module per ecosystem. Each has `scan(survey) -> Iterable[Draft]` and a word list of the same name beside it."""

from collections.abc import Callable, Iterable

from stnl.evidence.project.detection import Draft
from stnl.evidence.project.ecosystems import dart, dotnet, elixir, go, jvm, node, other, php, python, ruby, rust, swift
from stnl.evidence.project.file_index import Survey

# Cross-platform ecosystems come first, to set their native shells aside; `other` takes what is left.
ECOSYSTEMS: tuple[Callable[[Survey], Iterable[Draft]], ...] = (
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
