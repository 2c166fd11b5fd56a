"""Chooses the docs among the files, and hashes them: one list of paths and hashes for each shard."""

import zlib

from stnl.config.options import CONFIG_FILE
from stnl.digest import digest
from stnl.graph.evidence_tree import LISTING
from stnl.graph.stage import Files, Stage
from stnl.graph.stages.listing import UNTRACKED
from stnl.graph.stages.settings import PATTERNS
from stnl.result import Blocked, error
from stnl.workspace.inventory import exact_bytes

SHARDS = 8
MAX_DOCS = 100_000
SELECTED = "selected.json"
DOCS = "docs.json"
LEFT_OUT = "left-out.json"


def hashes_file(number: int) -> str:
    return f"docs-{number:02}.hashes.json"


def _select(files: Files) -> None:
    from stnl.evidence.docs.links import entry_docs
    from stnl.evidence.docs.sources import select_docs

    paths = select_docs(files.tree.files, *files.load(PATTERNS))
    files.store(SELECTED, (paths, entry_docs(paths)))


def _follow_links(files: Files) -> None:
    """A doc's shard depends on its path alone."""
    from stnl.evidence.docs.links import linked_docs

    paths, entries = files.load(SELECTED)
    paths += linked_docs(files.tree, entries, set(paths), files.load(PATTERNS)[1])
    if len(paths) > MAX_DOCS:
        message = f"There are {len(paths):,} docs, and the limit is {MAX_DOCS:,}."
        remedy = f"List the folders that agents don't need in `exclude` under [evidence] in {CONFIG_FILE}."
        raise Blocked("BLOCKED_UNREADABLE_EVIDENCE", error("too-many-docs", ".", message, remedy))
    shards: list[list[str]] = [[] for _ in range(SHARDS)]
    for path in paths:
        shards[zlib.crc32(exact_bytes(path)) % SHARDS].append(path)
    files.store(DOCS, shards)


def _hash(files: Files) -> None:
    """A blank file is no doc."""
    read = files.tree.read
    for number, shard in enumerate(files.load(DOCS)):
        files.store(
            hashes_file(number), {path: digest(data) for path in shard if (data := read(path)) and not data.isspace()}
        )


def _name_left_out(files: Files) -> None:
    from stnl.evidence.docs.sources import unread_guides

    include, exclude = files.load(PATTERNS)
    findings = unread_guides(files.tree.files, exclude)
    if include or exclude:
        from stnl.evidence.config_patterns import check_patterns

        findings += check_patterns(files.tree.files, include, exclude)
    if untracked := files.load(UNTRACKED):
        from stnl.evidence.untracked import untracked_findings

        listing, _ = files.load(LISTING)
        findings += untracked_findings(listing | {"untracked": untracked}, include, exclude)
    files.store(LEFT_OUT, findings)


STAGES = (
    Stage("sources", _select, "Choose the docs by their paths.", reads=[LISTING, PATTERNS], writes=[SELECTED]),
    Stage("links", _follow_links, "Add the docs that those link to.", [LISTING, PATTERNS, SELECTED], [DOCS]),
    Stage("hashes", _hash, "Hash the docs.", [LISTING, DOCS], [*map(hashes_file, range(SHARDS))], always=True),
    Stage("untracked", _name_left_out, "Name the docs that are not read.", [LISTING, UNTRACKED, PATTERNS], [LEFT_OUT]),
)
