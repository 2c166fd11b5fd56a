"""Reads the Markdown file that holds the mission of a user's own role."""

import os
import re
from collections.abc import Callable

from stnl.repo.filenames import to_system
from stnl.result import UsageError
from stnl.text.decoding import read_text

MAX_BYTES = 100_000

_HEADER = re.compile(r"\A---[ \t]*\n[\w-]+:.*?\n---[ \t]*$", re.DOTALL | re.MULTILINE)
_FENCE = re.compile(r"[ \t]*(`{3,}(?!.*`)|~{3,})")


def read_prompt(root: str, path: str, refuse: Callable[[str, str], UsageError]) -> str:
    """The text without any YAML header, and with its headings below the agent's own. `refuse` words a mistake."""
    location = os.path.realpath(to_system(root, path))
    if not location.startswith(os.path.join(os.path.realpath(root), "")) or not location.lower().endswith(".md"):
        raise refuse("must name a Markdown file in the repository.", "Put the text in a `.md` file there.")
    if not os.path.isfile(location):
        raise refuse(f"names {path}, which is not there.", "Create it; the path starts at the root.")
    if os.path.getsize(location) > MAX_BYTES:
        raise refuse(f"names a file of more than {MAX_BYTES:,} bytes.", f"Shorten {path}.")
    with open(location, "rb") as file:
        text = read_text(path, file.read(), "prompt")
    if not isinstance(text, str):
        raise UsageError(text)
    lines, fence = [], ""
    for line in _HEADER.sub("", text).strip().split("\n"):
        if fence:
            fence = "" if line.strip().startswith(fence) and not line.strip().strip(fence[0]) else fence
        elif opening := _FENCE.match(line):
            fence = opening[1]
        else:
            line = re.sub(r"^ {0,3}#{1,2}(?=\s)", "###", line)
        lines.append(line)
    if fence:
        raise refuse("names a file with a code block that never ends.", f"Close it with {fence} in {path}.")
    if not any(lines):
        raise refuse("names an empty file.", f"Write the role's mission in {path}.")
    return "\n".join(lines)
