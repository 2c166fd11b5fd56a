"""A saved file's bytes as text, or the reason that a person must look at the file."""

import re

from stnl.result import Finding, error
from stnl.text.conflicts import conflict_line

MAX_BYTES = 5_000_000

_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_UNKNOWN = "\ufffd".encode()
_LFS_POINTER = "version https://git-lfs.github.com/spec/"
_SIGN = r"[^\0-\x7fÀ-ÿ]"
# Nearly any bytes are valid Windows-1252. Read so, UTF-8 gives `Ã©` and `â€™`, and another alphabet gives `Çàêàç`.
_NOT_WESTERN = rf"[ÂÃ]{_SIGN}|[Ä-ß](?![’\xa0]){_SIGN}\w|[à-ð](?![…”»’\xa0][”»“\xa0]){_SIGN}{{2}}|[À-ÿ]{{4}}"


def decode(data: bytes) -> str | None:
    """The text, with `\\n` line ends. None unless it is wholly in one of UTF-8, UTF-16, UTF-32 and Windows-1252."""
    text = _decode_utf8(data)
    text = _decode_other(data) if text is None else text
    if text and "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text and text.removeprefix("\ufeff")


def read_text(path: str, data: bytes, kind: str = "doc") -> str | Finding:
    """The text of a doc or manifest, or an error that must block the build."""
    if len(data) > MAX_BYTES:
        message = f"The {kind} is over the limit of {MAX_BYTES // 1_000_000} MB."
        return _problem(f"{kind}-too-large", path, message, "Split `{}`")
    text = decode(data)
    if text is None:
        message = f"The {kind} is not wholly in UTF-8, UTF-16 or Windows-1252, so stnl would have to guess its text."
        line = data.decode("utf-8", "replace").replace("\0", "\ufffd").partition("\ufffd")[0].count("\n") + 1
        return _problem(f"{kind}-encoding", path, message, "Save `{}` as UTF-8", line)
    if text.startswith(_LFS_POINTER):
        message = f"The {kind} is kept in Git LFS, and only its pointer is here."
        return _problem(f"{kind}-not-fetched", path, message, "Run `git lfs pull` to get `{}`")
    if opened := conflict_line(text):
        message = f"The {kind} has an unresolved merge conflict."
        return _problem(f"{kind}-conflict", path, message, "Resolve the conflict in `{}`", opened)
    return text


def _problem(rule: str, path: str, message: str, remedy: str, line: int | None = None) -> Finding:
    from stnl.text.quoting import quotable

    shown = quotable(path)
    way_out = ", or list it in `exclude` under [evidence] in stnl.toml." if rule.startswith("doc") else "."
    return error(rule, shown, message, remedy.format(shown) + way_out, line)


def _decode_utf8(data: bytes) -> str | None:
    """Markdown reads a stray NUL as U+FFFD. In UTF-16 they come close together."""
    try:
        return None if b"\0" in data and re.search(rb"(?s)\0.?\0", data) else data.replace(b"\0", _UNKNOWN).decode()
    except UnicodeDecodeError:
        return None


def _decode_other(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_ENCODINGS).best()
    is_misread = best is not None and best.encoding == "cp1252" and re.search(_NOT_WESTERN, str(best))
    return None if best is None or is_misread or "\0" in str(best) else str(best)
