"""Characters that a reader does not see, but a model does."""

import re
import unicodedata

_INVISIBLE = (
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f"
    "\u2028-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb\ufffe\uffff"
    "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_ODD_SPACE = "[\x0b\x0c\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]"
_PLAIN = bytes(range(0x20, 0x7F)) + b"\t\n\r"


def find_invisible(text: str) -> int | None:
    """The offset of the first control, zero-width or bidi character. The joiners within an emoji don't count."""
    if _is_plain(text):
        return None
    return next((m.start() for m in re.finditer(_INVISIBLE, text) if not _shapes_emoji(text, m.start())), None)


def visible(text: str) -> str:
    """`text` as its reader sees it: composed accents, ordinary spaces and no invisible character."""
    if _is_plain(text):
        return text
    if "\x1b" in text:
        text = re.sub(r"\x1b\[[\d;]*m", "", text)  # Colours, in text that was pasted from a terminal.
    return unicodedata.normalize("NFC", re.sub(_INVISIBLE, "", re.sub(_ODD_SPACE, " ", text)))


def _is_plain(text: str) -> bool:
    return text.isascii() and not text.encode().translate(None, _PLAIN)


def _shapes_emoji(text: str, offset: int) -> bool:
    before, char, after = text[max(offset - 1, 0) : offset], text[offset], text[offset + 1 : offset + 2]
    if char in "\ufe0e\ufe0f":
        return after == "\u20e3" or _is_symbol(before)
    return char == "\u200d" and (before == "\ufe0f" or _is_symbol(before)) and _is_symbol(after)


def _is_symbol(char: str) -> bool:
    return not char.isascii() and (unicodedata.category(char)[0] in "SP" or char == "ℹ")
