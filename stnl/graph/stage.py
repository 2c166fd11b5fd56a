"""A stage: a doit task that is skipped while the content of its inputs and outputs is what it was."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from stnl.digest import digest_of
from stnl.graph.cache import Cache, code_version


class Stage(NamedTuple):
    """`reads` and `writes` name files in the cache. `sources` are the paths of its inputs elsewhere.

    `key` gives the content of those sources, and any setting that matters. A stage with no key always runs.
    """

    name: str
    action: Callable[[], None]
    doc: str = ""
    after: Sequence[str] = ()
    key: Callable[[], object] | None = None
    reads: Sequence[str] = ()
    writes: Sequence[str] = ()
    sources: Sequence[str] = ()

    def fingerprint(self, cache: Cache) -> str | None:
        """A run reads each file once, so this is the content that the action saw, even if it has since changed."""
        if self.key is None:
            return None
        return digest_of(code_version(), self.key(), [cache.digest(name) for name in (*self.reads, *self.writes)])

    def is_fresh(self, cache: Cache, saved: Any) -> bool:
        return self.key is not None and saved == {"fingerprint": self.fingerprint(cache)}
