"""With an empty cache, other cores extract the later shards while the build starts on the first.

A helper only leaves in the cache what an earlier build would have. If it fails, the build does that work itself.
"""

import contextlib
import multiprocessing
import os
import sys
from multiprocessing.process import BaseProcess

from stnl.graph import shards
from stnl.graph.inputs import SHARDS, Inputs

# With fewer docs than this, a process costs about as much as it saves.
_DOCS_PER_PROCESS = 16


def start(inputs: Inputs) -> dict[int, BaseProcess]:
    """The helper for each shard that has one. Only Linux forks safely, and any other start costs too much."""
    if sys.platform != "linux" or shards.was_extracted(inputs, 0):
        return {}
    processes = min(len(os.sched_getaffinity(0)), SHARDS, sum(map(len, inputs.docs)) // _DOCS_PER_PROCESS)
    helpers: dict[int, BaseProcess] = {}
    for share in range(1, processes):
        numbers = range(SHARDS * share // processes, SHARDS * (share + 1) // processes)
        helper = multiprocessing.get_context("fork").Process(target=_extract, args=(inputs, numbers), daemon=True)
        with contextlib.suppress(OSError):
            helper.start()
            helpers |= dict.fromkeys(numbers, helper)
    return helpers


def _extract(inputs: Inputs, numbers: range) -> None:
    build = os.getppid()
    with contextlib.suppress(BaseException):  # The build meets the same fault, and reports it.
        for number in numbers:
            if os.getppid() == build:
                shards.extract(inputs, number)
    os._exit(0)  # A normal exit flushes the standard streams, whose locks a thread may have held at the fork.
