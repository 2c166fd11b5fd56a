"""Names the docs and manifests that are left out only because git does not track them."""

import shlex

from stnl.evidence.docs.sources import select_docs
from stnl.repo.listing import Listing
from stnl.repo.patterns import spec_of
from stnl.result import Finding, warning
from stnl.text.quoting import quotable
from stnl.text.wordlists import entries

_MAX_NAMED = 20


def untracked_findings(listing: Listing, include: list[str], exclude: list[str]) -> list[Finding]:
    """Only names are judged: no untracked file is opened."""
    untracked = listing["untracked"]
    docs = set(select_docs(sorted(listing["files"] + untracked), include, exclude))
    is_manifest = spec_of(entries("evidence/untracked", "manifests")).match_file
    paths = [quotable(path) for path in untracked if path in docs or is_manifest(path)]
    findings = [_finding(path) for path in paths[:_MAX_NAMED]]
    if more := len(paths) - len(findings):
        message = f"Git does not track {more:,} more docs or manifests, so they are left out too."
        findings.append(warning("untracked-evidence", ".", message, "See `git status`, and `git add` what belongs."))
    return findings


def _finding(path: str) -> Finding:
    argument = shlex.quote(f"./{path}" if path.startswith(("-", ":")) else path)
    remedy = f"Run `git add {argument}`, or have git ignore the file."
    return warning("untracked-evidence", path, "Git does not track this file, so it is left out.", remedy)
