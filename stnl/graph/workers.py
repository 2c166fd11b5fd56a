"""How many of doit's worker processes a build should start by itself."""

import os
import sys

from stnl.graph.state import state_file
from stnl.repo.git import git_at

# With fewer docs than this, a process costs more than it saves.
_DOCS_PER_WORKER = 100
_MAX_WORKERS = 8


def workers(root: str) -> int:
    """None, unless many docs must all be read. Only Linux forks safely, and any other start costs too much."""
    if sys.platform != "linux" or os.path.exists(state_file(root)) or not (git := git_at(root)):
        return 0
    docs = git.count_roughly(b".md", b".rst")
    count = min(len(os.sched_getaffinity(0)), docs // _DOCS_PER_WORKER, _MAX_WORKERS)
    return count if count > 1 else 0
