"""One module per task runner. Each has `scan(files, folders) -> Iterable[Recipe]`, for the folders worth a look."""

from collections.abc import Callable, Iterable

from stnl.evidence.project.detection import Recipe
from stnl.evidence.project.file_index import FileIndex
from stnl.evidence.project.runners import just, make, mise, scripts, taskfile, tox

RUNNERS: tuple[Callable[[FileIndex, list[str]], Iterable[Recipe]], ...] = (
    make.scan,
    just.scan,
    taskfile.scan,
    mise.scan,
    tox.scan,
    scripts.scan,
)
