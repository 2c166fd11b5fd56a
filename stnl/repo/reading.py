"""Reads a file in three system calls if it is small. `open` takes seven, and a build reads hundreds."""

import os

_FIRST_READ = 65_536
_READ_ONLY = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


def read_bytes(location: str, flags: int = 0, limit: int | None = None) -> bytes:
    descriptor = os.open(location, _READ_ONLY | flags)
    try:
        data = os.read(descriptor, min(limit or _FIRST_READ, _FIRST_READ))
        if len(data) < _FIRST_READ:
            return data
        with open(descriptor, "rb", closefd=False) as rest:
            return data + rest.read(limit and limit - _FIRST_READ)
    finally:
        os.close(descriptor)
