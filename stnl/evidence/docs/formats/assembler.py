"""Gives each block its place: the headings above it, the items around it and the text that introduces it."""

from typing import Any

from stnl.evidence.docs.blocks import Block, Kind, Marker


class Assembler:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._levels: list[int] = []
        self._headings: tuple[str, ...] = ()
        self._lists: list[tuple[Marker, int]] = []  # Each open list's marker and lead-in.
        self._items: list[int] = []  # Each open item's block, or -1 before its first text.
        self._previous = -1  # The text just before, while it can still introduce something.
        self.marker: Marker = ""  # Of the item that is open.

    @property
    def in_item(self) -> bool:
        return bool(self._items)

    def heading(self, text: str, line: int, level: int) -> None:
        while self._levels and self._levels[-1] >= level:
            self._levels.pop()
        self._headings = self._headings[: len(self._levels)]
        self._add("heading", text, line, line, -1, level=level)
        self._levels.append(level)
        self._headings += (text,)
        self.divide()

    def text(self, text: str, line: int, end_line: int, bold: str, links: tuple[tuple[str, str], ...]) -> None:
        """An item's first text is the item; any later text in it is a paragraph under it."""
        if not text:
            return
        if self._items and self._items[-1] < 0:
            self._add("item", text, line, end_line, self._lists[-1][1], marker=self.marker, bold=bold, links=links)
            self._items[-1] = len(self.blocks) - 1
        else:
            self._add("paragraph", text, line, end_line, self._items[-1] if self._items else -1, bold=bold, links=links)
        self._previous = len(self.blocks) - 1

    def code(self, code: str, line: int, language: str) -> None:
        code = code.rstrip("\n")
        self._add("code", code, line, line + code.count("\n"), self._introduction(), language=language.lower())

    def row(self, cells: tuple[str, ...], columns: tuple[str, ...], line: int, **more: Any) -> None:
        text = " | ".join(cells) if any(cells) else ""
        self._add("row", text, line, line, self._introduction(), cells=cells, columns=columns, **more)

    def open_list(self, numbered: bool) -> None:
        self._lists.append(("number" if numbered else "bullet", self._introduction()))

    def open_item(self) -> None:
        self._items.append(-1)
        self.marker, self._previous = self._lists[-1][0], -1

    def close_item(self) -> None:
        self._items.pop()

    def close_list(self) -> None:
        self._lists.pop()
        self.divide()

    def divide(self) -> None:
        """What went before introduces nothing more."""
        self._previous = -1

    def _introduction(self) -> int:
        return self._previous if self._previous >= 0 or not self._items else self._items[-1]

    def _add(self, kind: Kind, text: str, line: int, end_line: int, parent: int, **more: Any) -> None:
        if text:
            lead_in = self.blocks[parent].text if parent >= 0 else ""
            depth = len(self._items) - (kind == "item")
            self.blocks.append(
                Block(kind, text, line, end_line, self._headings, lead_in, parent=parent, depth=depth, **more)
            )
