"""One module per task runner. Each has `scan(survey, folders) -> Iterable[Recipe]`, for the folders worth a look."""

from collections.abc import Callable, Iterable

from stnl.evidence.drafts import Recipe
from stnl.evidence.runners import just, make, scripts, taskfile, tox
from stnl.evidence.survey import Survey

RUNNERS: tuple[Callable[[Survey, list[str]], Iterable[Recipe]], ...] = (
    make.scan,
    just.scan,
    taskfile.scan,
    tox.scan,
    scripts.scan,
)
