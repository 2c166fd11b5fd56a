"""AsciiDoc, turned into Markdown line for line. No Python library gives its blocks with their lines."""

import re
from collections.abc import Iterator

from stnl.evidence.docs.blocks import Block
from stnl.evidence.docs.formats import markdown

_DELIMITER = r"-{4,}|\.{4,}|/{4,}|\+{4,}|```\w*|\|={3,}"
# Comments, attributes, macros, conditions, and the edges of blocks that only frame their content.
_UNSEEN = r"//.*|:!?[\w-]+!?:(?: .*)?|\[.*\]|\w+::\S*\[.*\]|={4,}|\*{4,}|_{4,}|--|<<<|'''"
_CONDITION = r"(ifdef|ifndef|ifeval|endif)::([^\s\[]*)\[(.*)\]\s*"
# A longer line is never quoted, and its markup would take long to search.
_MAX_LINE = 2000
_INLINE = (
    (r"\[\.?line-through\]#+[^#]*#+|image:\S+\[[^\]]*\]|\[\[[\w-]+\]\]|\[\.[\w-]+\]| \+$", ""),
    (r"`\+([^`]+)\+`", r"`\1`"),
    (r"(?:link:|xref:|(?=https?://))([^\s\[]+)\[([^\]]+?)\^?\]", r"[\2](\1)"),
    (r"(?:link:|xref:)([^\s\[]+)\[\]", r"[\1](\1)"),
    (r"<<(?:[^<>,]+, ?)?([^<>]+)>>", r"\1"),
)


def parse_blocks(text: str) -> list[Block]:
    attributes: dict[str, str] = {}
    lines = list(_included(text.split("\n"), attributes))
    return markdown.parse_blocks("\n".join(_Translation(attributes).lines(lines)))


def _included(lines: list[str], attributes: dict[str, str]) -> Iterator[str]:
    """Blanks what `ifdef` and `ifndef` leave out, and fills in `attributes`. Only the doc's own count as set."""
    shown = [True]
    for line in lines:
        condition = re.fullmatch(_CONDITION, line)
        kind, names, alone = condition.groups() if condition else ("", "", line)
        holds = shown[-1]
        if kind in ("ifdef", "ifndef"):
            are_set = [name in attributes for name in re.split("[,+]", names)]
            holds &= (all(are_set) if "+" in names else any(are_set)) == (kind == "ifdef")
        if kind == "endif":
            shown = shown[:-1] or shown
        elif kind == "ifeval" or (kind and not alone):
            shown.append(holds)
        text = alone if holds and kind != "ifeval" else ""
        if entry := re.fullmatch(r":(!?[\w-]+!?):(?: +(.{0,200}))?", text):
            attributes.pop(entry[1].strip("!"), None)
            attributes.update({} if "!" in entry[1] else {entry[1]: entry[2] or ""})
        yield text


class _Translation:
    def __init__(self, attributes: dict[str, str]) -> None:
        self.attributes = attributes
        self.markers: list[str] = []  # Of the lists that are open, outermost first.
        self.attached = False  # Whether the next line still belongs to the last item.
        self.language = ""

    def lines(self, lines: list[str]) -> Iterator[str]:
        rest = iter(line.rstrip() for line in lines)
        for line in rest:
            if re.fullmatch(_DELIMITER, line):
                yield from self._delimited(line, rest)
            elif not line or line == "+":
                self.attached = bool(line)
                yield ""
            elif re.fullmatch(_UNSEEN, line):
                self.language = "".join(re.findall(r"^\[(?:source)?, ?([\w+#-]+)", line)) or self.language
                yield ""
            else:
                yield self._line(line)

    def _indent(self) -> str:
        if not self.attached:
            self.markers = []
        return "    " * len(self.markers)

    def _delimited(self, opening: str, rest: Iterator[str]) -> Iterator[str]:
        inside = []
        for line in rest:
            if line == opening or (opening[0] == "`" and line == "```"):
                break
            inside.append(line)
        if opening[0] in "/+":
            yield from [""] * (len(inside) + 2)
        elif opening[0] == "|":
            yield from ["", *self._rows(inside), ""]
        else:
            indent, fence = self._indent(), "~" * 12
            language = opening[3:] if opening[0] == "`" else self.language
            yield from (indent + line for line in [fence + language, *inside, fence])
        self.language = ""

    def _rows(self, lines: list[str]) -> Iterator[str]:
        """Each row becomes an item. Its cells may stand on one line or on several, between blank lines."""
        for before, line in zip(["", *lines], lines, strict=False):
            cells = [cell.strip() for cell in self._inline(line).split("|") if cell.strip()]
            opens = line.startswith("|") and (not before or line.count("|") > 1)
            yield ("- " if opens else "  — " if line.startswith("|") else "  ") + " — ".join(cells)

    def _line(self, line: str) -> str:
        if heading := re.match(r"(={1,6}|#{1,6}) +(.*)", line):
            self.markers, self.attached = [], False
            return f"{'#' * len(heading[1])} {self._inline(heading[2])}"
        if item := re.match(r" *(?:(\*{1,5}|-|\.{1,5}|\d+\.) +(.*)|(\S.*?)::(?: +(.*))?$)", line):
            marker = re.sub(r"\d+", "", item[1] or "::")
            self.markers = [*self.markers[: [*self.markers, marker].index(marker)], marker]
            self.attached = True
            bullet = "1.  " if marker[0] == "." else "-   "
            return self._indent()[4:] + bullet + self._inline(item[2] if item[1] else f"{item[3]}: {item[4] or ''}")
        if line[0] == " " and not self.attached:
            return f"    {line.strip()}"
        is_title = bool(re.match(r"\.\w", line))
        return self._indent() + (f"**{self._inline(line[1:])}**" if is_title else self._inline(line.strip()))

    def _inline(self, text: str) -> str:
        if len(text) > _MAX_LINE:
            return text
        for _ in range(2 * ("{" in text)):  # An attribute's value may name another.
            text = re.sub(r"\{([\w-]+)\}", lambda name: self.attributes.get(name[1], name[0]), text)
        for pattern, replacement in _INLINE:
            text = re.sub(pattern, replacement, text)
        return text
