"""The marks by which stnl knows its own text in a user's repository."""

import re

FILE_MARKER = "Sentinel managed artifact: true"
MARKER_COMMENT = f"# {FILE_MARKER}"
FACTS_HEADING = "Project specialization"
_BLOCK_MARKER = r"(?m)^\ufeff?(<!-- stnl:(begin|end) (\S+) -->)[ \t]*(?=\r?$)"


def block_marker(side: str, owner: str) -> str:
    return f"<!-- stnl:{side} {owner} -->"


def block_markers(text: str, owner: str | None = None) -> list[re.Match[str]]:
    """Those of one owner, or of all. The groups are the marker, `begin` or `end`, and the owner."""
    markers = re.finditer(_BLOCK_MARKER, text) if "<!-- stnl:" in text else ()
    return [marker for marker in markers if owner in (None, marker[3])]


def without_blocks(text: str) -> str:
    """Blocks turn into blank lines, so that line numbers stay true."""
    kept, position, opened = [], 0, None
    for marker in block_markers(text):
        if marker[2] == "begin":
            opened = marker.start(1) if opened is None else opened
        elif opened is not None:
            kept += [text[position:opened], "\n" * text.count("\n", opened, marker.end())]
            position, opened = marker.end(), None
    return "".join([*kept, text[position:]])
