"""The docs stage: each shard of docs is extracted into one file, and the merge reads back only what it needs.

A shard's first line lists its docs without their statements; each doc's statements then take one line.
"""

from __future__ import annotations

import itertools
import json
import re
from typing import TYPE_CHECKING

from stnl.digest import digest
from stnl.graph.inputs import SHARDS, Inputs

if TYPE_CHECKING:
    from stnl.evidence.docs.document import Doc

# Every briefing together shows a few hundred statements. Ranking more than this would cost time and change nothing
# that matters, since the docs left out are those that rank last.
MAX_STATEMENTS = 5000
# A key cannot be mistaken for text, in which JSON escapes every quote.
_LINE_NUMBER = re.compile(rb'line": \d+')


def shard_stem(number: int) -> str:
    return f"docs-{number:02}"


def shard_file(number: int) -> str:
    return f"{shard_stem(number)}.jsonl"


def meaning_file(number: int) -> str:
    """A digest of the shard without its line numbers, which is what the fact model depends on."""
    return f"{shard_stem(number)}.meaning"


def was_extracted(inputs: Inputs, number: int) -> bool:
    return _extracted_from(inputs, number) is not None


def _extracted_from(inputs: Inputs, number: int) -> dict[str, str] | None:
    """The digests of the docs behind the shard's file, if that file is whole."""
    digests: dict[str, str] | None = inputs.cache.recall(
        shard_file(number), key=inputs.cache.digest(shard_file(number))
    )
    return digests


def extract(inputs: Inputs, number: int) -> None:
    """Extract the shard's changed docs, and take the others from its last output."""
    cache, name, digests = inputs.cache, shard_file(number), inputs.docs[number]
    extracted_from = _extracted_from(inputs, number) or {}
    known = {doc["path"]: (doc, count, line) for doc, count, line in _entries(inputs, number)} if extracted_from else {}
    entries = [
        known[path] if extracted_from.get(path) == current else _extract_doc(path, inputs.tree.read(path))
        for path, current in digests.items()
    ]
    header = json.dumps([entry[:2] for entry in entries]).encode()
    content = b"\n".join([header, *(entry[2] for entry in entries)])
    cache.write(name, content)
    cache.write(meaning_file(number), digest(_LINE_NUMBER.sub(b"", content)).encode())
    cache.keep(name, digests, key=cache.digest(name))


def load_docs(inputs: Inputs, limit: int | None = MAX_STATEMENTS) -> tuple[list[Doc], dict[str, int]]:
    """Every doc, with the statements of the best-ranked ones; and the number of statements left in each other doc."""
    entries = sorted((entry for n in range(SHARDS) for entry in _entries(inputs, n)), key=lambda e: e[0]["path"])
    left_out, total = {}, 0
    for doc, count, line in _best_first(entries):
        if limit is None or total < limit:
            doc["statements"] = json.loads(line)
            total += count
        elif count:
            left_out[doc["path"]] = count
    return [entry[0] for entry in entries], left_out


def _best_first(entries: list[tuple[Doc, int, bytes]]) -> list[tuple[Doc, int, bytes]]:
    """By rank and, within a rank, one doc from each folder in turn, so that no large folder crowds out the rest."""
    turns: dict[tuple[int, str], itertools.count[int]] = {}

    def place(entry: tuple[Doc, int, bytes]) -> tuple[int, int]:
        rank, folder = entry[0]["rank"], entry[0]["path"].rpartition("/")[0]
        return rank, next(turns.setdefault((rank, folder), itertools.count()))

    return sorted(entries, key=place)


def _entries(inputs: Inputs, number: int) -> list[tuple[Doc, int, bytes]]:
    header, *lines = (inputs.cache.read(shard_file(number)) or b"").split(b"\n")
    return [(doc, count, line) for (doc, count), line in zip(json.loads(header), lines, strict=True)]


def _extract_doc(path: str, data: bytes) -> tuple[Doc, int, bytes]:
    from stnl.evidence.docs.document import read_doc

    doc = read_doc(path, data)
    return {**doc, "statements": []}, len(doc["statements"]), json.dumps(doc["statements"]).encode()
