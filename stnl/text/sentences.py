"""Cuts prose into sentences."""

import re


def sentences(text: str, also: str = "") -> list[str]:
    """Each keeps its closing mark. One ends with its line, or at a space after `.`, `!`, `?` or a mark of `also`."""
    return re.split(rf"\s(?:(?<=\n)|(?<=[.!?{also}].)(?<!\be\.g\..)(?<!\bi\.e\..)[^\S\n]*)", text)
