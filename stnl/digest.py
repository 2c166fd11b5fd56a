"""Content hashes, for freshness and for checksums."""

import json
import marshal
from typing import Any

import xxhash


def digest(data: bytes | str) -> str:
    return xxhash.xxh3_64_hexdigest(data.encode("utf-8", "surrogatepass") if isinstance(data, str) else data)


def digest_of(*values: object) -> str:
    """The digest of values that JSON can hold."""
    return digest(json.dumps(values))


def packed(value: Any) -> bytes:
    """For `marshal.loads`, which is quicker than JSON with long texts, and holds bytes."""
    return marshal.dumps(value, 2)  # Later versions write equal values in more than one way.
