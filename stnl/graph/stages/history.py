"""The history stage: adds to the warnings the stale lines that only git's history shows."""

from functools import partial

from stnl.digest import digest, digest_of
from stnl.graph.evidence_tree import LISTING
from stnl.graph.stage import Files, Stage
from stnl.graph.stages.facts import ROSTER
from stnl.graph.stages.listing import HEAD, UNTRACKED
from stnl.graph.stages.sources import SHARDS, hashes_file
from stnl.repo.git import Git, git_at
from stnl.result import Finding

WARNINGS = "warnings.json"


def _warn(files: Files) -> None:
    findings, git = files.load(ROSTER)["findings"], git_at(files.root)
    if git and (proven := _outlived(files, git)):
        from stnl.facts.stale.findings import merged

        findings = list(merged(findings, proven))
    files.store(WARNINGS, findings)


def _outlived(files: Files, git: Git) -> list[Finding]:
    """A doc's findings are kept until it, HEAD, the listing or a manifest or ignore file that was read changes."""
    from stnl.facts.stale.manifests import manifest_endings
    from stnl.facts.stale.outlived import Outlived, docs_to_check
    from stnl.repo.history import History, read_log

    tree, hashes = files.tree, {path: now for n in range(SHARDS) for path, now in files.load(hashes_file(n)).items()}
    key = [digest(files.read(name)) for name in (HEAD, LISTING, UNTRACKED)] + [digest_of(*hashes)]
    memo = files.cache.recall("outlived", key)
    is_fresh = memo and all(digest(tree.read(path)) == then for path, then in memo["read"].items())
    known = memo["found"] if is_fresh else {}
    load_log = partial(files.cache.remember, "log", key[0], lambda: read_log(git, manifest_endings()))
    outlived = Outlived(tree, files.load(UNTRACKED), History(git, tree.file_set, load_log))
    found = {
        path: known[path] if known.get(path, [""])[0] == hashes[path] else (hashes[path], outlived.findings(path))
        for path in known or docs_to_check(hashes)
    }
    tree.contents = {path: data for path, data in tree.contents.items() if path not in hashes}
    files.cache.keep("outlived", {"read": files.evidence_read(), "found": found}, key)
    return [finding for _, findings in found.values() for finding in findings]


STAGE = Stage(
    "history",
    _warn,
    "Find the lines of the docs that cite what git has removed.",
    reads=[ROSTER, HEAD, LISTING, UNTRACKED, *map(hashes_file, range(SHARDS))],
    writes=[WARNINGS],
)
