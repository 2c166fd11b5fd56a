"""Runs git on the work tree that holds a folder. The answer is the same in a hook as at a prompt."""

import os
import subprocess
import weakref
from collections.abc import Callable
from functools import partial

from stnl.repo.reading import read_bytes
from stnl.result import Blocked, error

# The file monitor is off because a repository's config can name any program as one.
_GIT = ("git", "-c", "core.fsmonitor=false")
# These choose a repository, an index or a way to match paths. Git sets several for its hooks.
_STEERING = (
    "GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX",
    "GIT_OBJECT_DIRECTORY", "GIT_CEILING_DIRECTORIES", "GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
)  # fmt: skip
# With no protocol allowed, a partial clone cannot fetch behind our back.
_FIXED = {"GIT_ALLOW_PROTOCOL": "none", "GIT_DISCOVERY_ACROSS_FILESYSTEM": "1", "LC_ALL": "C"}


class Git:
    """Git, as run in `root`. `top` is the top folder of the work tree."""

    def __init__(self, root: str, top: str, **variables: str) -> None:
        self.root, self.top = root, top
        self._environment = {k: v for k, v in os.environ.items() if k not in _STEERING} | _FIXED | variables
        self._reader: subprocess.Popen[bytes] | None = None

    def ask(self, *args: str, given: str = "", allowed: tuple[int, ...] = (0,)) -> str:
        """What git prints. An exit code that is not `allowed` blocks, because any guess could let a private file in."""
        return _answer(self._start(*args), given, allowed)

    def begin(self, *args: str) -> Callable[[], str]:
        """Set git to work now. The result waits for the answer, and dropping it stops git."""
        process = self._start(*args)
        answer = partial(_answer, process, "", (0,))
        weakref.finalize(answer, _stop, process)
        return answer

    def blob(self, name: str) -> bytes | None:
        """An object's content, or None if this clone lacks it. One process serves all calls."""
        if self._reader is None:
            self._reader = self._start("cat-file", "--batch")
            weakref.finalize(self, _stop, self._reader)
        requests, replies = self._reader.stdin, self._reader.stdout
        assert requests and replies
        os.write(requests.fileno(), f"{name}\n".encode("utf-8", "surrogateescape"))
        header = replies.readline().split()
        if header[-1:] == [b"missing"]:
            return None
        if len(header) == 3:
            return replies.read(int(header[2]) + 1)[:-1]
        self._reader = None
        return None

    def head_mark(self) -> list[str]:
        """Differs once HEAD moves or the clone is deepened. Every run asks, so git is not started for it."""
        own = self._own_folder()
        shared, head = os.path.join(own, _content(own, "commondir")), _content(own, "HEAD")
        lists = (f"{shared}/shallow", f"{shared}/packed-refs", f"{shared}/reftable", f"{own}/reftable")
        stamps = (str(os.stat(path).st_mtime_ns) for path in lists if os.path.exists(path))
        return [head, _content(shared, head.removeprefix("ref: ")), *stamps]

    def count_roughly(self, *endings: bytes) -> int:
        """How many of the work tree's files end so, without starting git: in its index, a NUL ends each path."""
        index = _bytes(self._own_folder(), "index")
        return sum(index.count(ending + b"\0") for ending in endings)

    def _own_folder(self) -> str:
        own = self._environment.get("GIT_DIR") or os.path.join(self.top, ".git")
        return os.path.join(self.top, _content(own).removeprefix("gitdir: ") or own)

    def _start(self, *args: str) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        try:
            return subprocess.Popen(
                (*_GIT, *args), cwd=self.root, env=self._environment, stdin=pipe, stdout=pipe, stderr=pipe
            )
        except OSError as failure:
            raise _blocked(f"Git cannot be started ({failure.strerror})", "Install git, or put it on PATH.") from None


def git_at(root: str) -> Git | None:
    """None outside a work tree. The variables count only for one that has no `.git` to be found."""
    real = folder = os.path.realpath(root)
    while not _is_top(folder):
        if folder == os.path.dirname(folder):
            return _named_by_variables(real)
        folder = os.path.dirname(folder)
    return Git(real, folder)


def _is_top(folder: str) -> bool:
    """Sandboxes leave empty `.git` entries behind, as mount points."""
    mark = os.path.join(folder, ".git")
    if os.path.isdir(mark):
        return not os.access(mark, os.R_OK) or bool(os.listdir(mark))
    return os.path.isfile(mark) and os.path.getsize(mark) > 0


def _named_by_variables(root: str) -> Git | None:
    if not (os.environ.get("GIT_DIR") and os.environ.get("GIT_WORK_TREE")):
        return None
    store, top = (os.path.realpath(os.environ[name]) for name in ("GIT_DIR", "GIT_WORK_TREE"))
    is_inside = os.path.join(root, "").startswith(os.path.join(top, ""))
    return Git(root, top, GIT_DIR=store, GIT_WORK_TREE=top) if is_inside else None


def _content(*path: str) -> str:
    return os.fsdecode(_bytes(*path).strip())


def _bytes(*path: str) -> bytes:
    try:
        return read_bytes(os.path.join(*path))
    except OSError:
        return b""


def _answer(process: subprocess.Popen[bytes], given: str, allowed: tuple[int, ...]) -> str:
    printed, complaint = process.communicate(given.encode("utf-8", "surrogateescape"))
    if process.returncode not in allowed:
        raise _failure(complaint.decode("utf-8", "replace"))
    return printed.decode("utf-8", "surrogateescape")


def _stop(process: subprocess.Popen[bytes]) -> None:
    with process:
        process.kill()


def _failure(complaint: str) -> Blocked:
    if "safe.directory" in complaint:
        remedy = 'If you trust it, run `git config --global --add safe.directory "$PWD"` in its top folder.'
        return _blocked("Git refuses this repository, which another user owns", remedy)
    cause = complaint.strip().rpartition("\n")[2] or "no message"
    return _blocked(f"Git failed ({cause})", "Run `git status`, and mend what it reports.")


def _blocked(cause: str, remedy: str) -> Blocked:
    return Blocked("BLOCKED_IO", error("io", ".", f"{cause}, so stnl cannot tell which files are tracked.", remedy))
