"""What one hook call leaves for the next. It stands among the temporary files, since the cache may be missing."""

import hashlib
import os
import tempfile


def place(*key: object) -> str:
    return os.path.join(tempfile.gettempdir(), f"stnl-guard-{hashlib.sha256(ascii(key).encode()).hexdigest()[:32]}")
