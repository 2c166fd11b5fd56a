"""The docs stage: each shard of docs is extracted into one file, and the merge reads back only what it needs.

A shard's first line lists its docs without their statements; each doc's statements then take one line.
"""

from __future__ import annotations

import itertools
import json
import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from stnl.digest import digest
from stnl.evidence.records import MINOR_RANK
from stnl.graph.evidence_tree import LISTING
from stnl.graph.stage import Files, Stage
from stnl.graph.stages.sources import SHARDS, hashes_file

if TYPE_CHECKING:
    from stnl.evidence.docs.document import Doc

# All rule files together quote a few hundred statements. Ranking more than this would cost time and change
# nothing that matters, since the docs left out are those that rank last.
MAX_STATEMENTS = 5000
_MAX_MINOR_STATEMENTS = 500
# A key cannot be mistaken for text, in which JSON escapes every quote.
_LINE_NUMBER = re.compile(rb'line": \d+')


def stages() -> Iterator[Stage]:
    for number in range(SHARDS):
        writes = [shard_file(number), meaning_file(number)]
        yield Stage(f"docs:{number:02}", partial(_extract, number), "", [hashes_file(number)], writes, [LISTING])


def shard_file(number: int) -> str:
    return f"docs-{number:02}.jsonl"


def meaning_file(number: int) -> str:
    """A digest of the shard without its line numbers, which is what the fact model depends on."""
    return f"docs-{number:02}.meaning"


def _extract(number: int, files: Files) -> None:
    """Extract the shard's changed docs, and take the others from its last output."""
    name, digests, tree = shard_file(number), files.load(hashes_file(number)), files.tree
    last = files.cache.read(name) or b""
    extracted_from = files.cache.recall(name, key=digest(last)) or {}
    known = {doc["path"]: (doc, count, line) for doc, count, line in _entries(last)} if extracted_from else {}
    entries = [
        known[path] if extracted_from.get(path) == current else _extract_doc(path, tree.read(path))
        for path, current in digests.items()
    ]
    # The list of hashes stands for the docs. Only one that was saved again since then need be watched by itself.
    saved_again = {path: now for path, now in files.evidence_read().items() if digests.get(path, now) != now}
    tree.contents = {path: tree.contents[path] for path in saved_again}
    header = json.dumps([entry[:2] for entry in entries]).encode()
    content = b"\n".join([header, *(entry[2] for entry in entries)])
    files.write(name, content)
    files.write(meaning_file(number), digest(_LINE_NUMBER.sub(b"", content)).encode())
    files.cache.keep(name, digests | saved_again, key=digest(content))


def load_docs(files: Files, limit: int = MAX_STATEMENTS) -> list[Doc]:
    """Every doc, with the statements and near misses of the best-ranked ones."""
    shards = (_entries(files.read(shard_file(number))) for number in range(SHARDS))
    entries = sorted(itertools.chain(*shards), key=lambda entry: entry[0]["path"])
    minor_limit = _MAX_MINOR_STATEMENTS
    for doc, count, line in _best_first(entries) if limit else ():
        is_minor = doc["rank"] >= MINOR_RANK and not doc["kit"]
        if limit > 0 and (minor_limit > 0 or not is_minor):
            doc["statements"], doc["near_misses"] = json.loads(line)
            limit, minor_limit = limit - count, minor_limit - count * is_minor
    return [entry[0] for entry in entries]


def _best_first(entries: list[tuple[Doc, int, bytes]]) -> list[tuple[Doc, int, bytes]]:
    """By rank and, within a rank, one doc from each folder in turn, so that no large folder crowds out the rest."""
    turns: dict[tuple[int, str], itertools.count[int]] = {}

    def place(entry: tuple[Doc, int, bytes]) -> tuple[int, int]:
        rank, folder = entry[0]["rank"], entry[0]["path"].rpartition("/")[0]
        return rank, next(turns.setdefault((rank, folder), itertools.count()))

    return sorted(entries, key=place)


def _entries(shard: bytes) -> list[tuple[Doc, int, bytes]]:
    header, *lines = shard.split(b"\n")
    return [(doc, count, line) for (doc, count), line in zip(json.loads(header), lines, strict=True)]


def _extract_doc(path: str, data: bytes) -> tuple[Doc, int, bytes]:
    from stnl.evidence.docs.document import read_doc

    doc = read_doc(path, data)
    statements, near_misses = doc["statements"], doc["near_misses"]
    line = json.dumps([statements, near_misses]).encode()
    return {**doc, "statements": [], "near_misses": []}, len(statements) + len(near_misses), line
