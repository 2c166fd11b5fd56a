"""Gitignore-style patterns, without the pathspec library, which takes longer to import than a hook may run."""

import re

_WILDCARD = r"(\*\*/|\*+|\?|\[[^]/\"\\[]+\]|\\.)"


def matches(pattern: str, path: str) -> bool:
    """Whether the pattern stands for this path or for a folder above it."""
    literals = re.split(_WILDCARD, pattern.strip("/"))[::2]
    # Most patterns fail the first test, which saves compiling them.
    return all(each in path for each in literals) and bool(re.match(f"{as_regex(pattern)}(/|$)", path))


def as_regex(pattern: str) -> str:
    """For the start of a path. It repeats no group and matches no quote, so that it also serves in a client's rule."""
    parts = re.split(_WILDCARD, from_root(pattern).lstrip("/"))
    return "".join(_wildcard(part) if index % 2 else escaped(part) for index, part in enumerate(parts))


def from_root(pattern: str, folder: str = ".") -> str:
    """A pattern of a file in `folder`, as the root's would write it."""
    pattern = pattern.rstrip("/")
    anchored = pattern.lstrip("/") if "/" in pattern else f"**/{pattern}"
    return f"/{anchored}" if folder == "." else f"/{literal(folder)}/{anchored}"


def literal(path: str) -> str:
    return re.sub(r"[*?[\\]", r"\\\g<0>", path)


def escaped(text: str) -> str:
    """Unlike `re.escape`, it leaves alone the hyphens and spaces that other engines refuse to see escaped."""
    return re.sub(r"[][\\.^$*+?(){}|]", r"\\\g<0>", text)


def _wildcard(part: str) -> str:
    if part[0] == "[":
        ranges = re.findall(r"(.)-(.)", part[1:-1])
        return part.replace("[!", "[^", 1) if all(low <= high for low, high in ranges) else escaped(part)
    if part[0] == "\\":
        return escaped(part[1])
    return {"**/": '(|[^"]*/)', "?": '[^/"]'}.get(part, '[^/"]*')
