"""Content hashes, for freshness and for checksums."""

import json

import xxhash


def digest(data: bytes | str) -> str:
    return xxhash.xxh3_64_hexdigest(data.encode("utf-8", "surrogatepass") if isinstance(data, str) else data)


def digest_of(*values: object) -> str:
    """The digest of values that JSON can hold."""
    return digest(json.dumps(values))
