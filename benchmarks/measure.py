"""Times whole processes, and watchers from a save to their last output."""

import contextlib
import os
import signal
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

Timer = Callable[[], float]


class Run(NamedTuple):
    seconds: float
    peak_mib: float


class Comparison(NamedTuple):
    ours: float
    theirs: float
    ratio: float


def run(command: Sequence[str], cwd: Path) -> Run:
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode and command[1] != "audit":  # It may rightly fail a repository.
        raise SystemExit(f"`{' '.join(command)}` failed in {cwd}")
    return Run(seconds, usage.ru_maxrss / 1024)


def seconds(command: Sequence[str], cwd: Path, given: str) -> float:
    started = time.perf_counter()
    subprocess.run(command, cwd=cwd, input=given.encode(), stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def compare(ours: Timer, theirs: Timer, pairs: int) -> Comparison:
    """Medians over alternating runs, after one pair to warm up. The ratio is the median of the pairs' ratios."""
    times = [(ours(), theirs()) for _ in range(pairs + 1)][1:]
    median = statistics.median
    return Comparison(median(a for a, _ in times), median(b for _, b in times), median(a / b for a, b in times))


@contextlib.contextmanager
def watching(command: Sequence[str], cwd: Path, warm_up: float = 4) -> Iterator[subprocess.Popen[bytes]]:
    process = subprocess.Popen(
        command,
        cwd=cwd,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    try:
        time.sleep(warm_up)
        yield process
    finally:
        process.send_signal(signal.SIGINT)
        process.wait(30)


def save_to_output(save: Callable[[], str], outputs: Sequence[Path], rest: float = 0.6) -> float:
    """Seconds until every output holds the text that `save` wrote."""
    time.sleep(rest)
    started = time.perf_counter()
    token = save().encode()
    for output in outputs:
        while token not in output.read_bytes():
            if time.perf_counter() - started > 30:
                raise SystemExit(f"{output} never got the saved text")
            time.sleep(0.002)
    return time.perf_counter() - started


def resident_mib(process: subprocess.Popen[bytes]) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process.pid)])) / 1024
