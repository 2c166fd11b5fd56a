"""Finds the markers that git leaves where a merge did not resolve."""

import re

# Edit formats borrow the markers, with a word such as SEARCH where git has HEAD.
_TEACHES = r"(?i:confli[ct])|<{7} (?!HEAD)[A-Z]+\b"
# With the label that git gives it, one marker is enough: the others were deleted, or have another form.
_LABELLED = r"(?:<{7}|>{7}) (?:[\w/:.-]*\w(?: \(.*\))?|Updated upstream|Stashed changes|[Cc]onflict \d+ of \d+)"


def conflict_line(text: str) -> int | None:
    """The line of the first conflict. One in a code block is a sample if the text speaks of conflicts."""
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return None
    teaches, fence = bool(re.search(_TEACHES, text)), ""
    opened, divided = 0, False
    for number, line in enumerate(text.split("\n"), 1):
        if not fence and re.fullmatch(_LABELLED, line):
            return opened or number
        if re.match(r"<{7,}(?: |$)", line) and not (fence and teaches):
            opened, divided = number, False
        elif opened and re.fullmatch(r"={7,}\s*", line):
            divided = True
        elif divided and re.match(r">{7,}(?: |$)", line):
            return opened
        elif mark := re.match(r"\s*(```+|~~~+)", line):
            fence = "" if fence and mark[1].startswith(fence) else fence or mark[1]
    return None
