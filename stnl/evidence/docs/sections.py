"""What the headings above a block say about it."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from stnl.evidence.docs.sources import Source, has_kit_path, home_of, name_words
from stnl.evidence.docs.vocabulary import tagged, vocabulary, words_of

Kind = Literal[
    "noise", "usage", "setup", "plain", "development", "design", "stack", "checklist", "rules", "forbidden",
    "examples", "manual", "open", "exceptions",
]  # fmt: skip

# The first that matches a heading wins.
_PRECEDENCE: tuple[Kind, ...] = (
    "exceptions", "open", "manual", "forbidden", "noise", "examples", "rules", "checklist", "setup", "stack", "design",
    "usage", "development",
)  # fmt: skip
_CONTAINERS = frozenset({"docs", "doc", "documentation", "readme", "adr", "github"})
_CLASSED = ("exceptions", "open", "manual", "forbidden", "rules", "checklist")
_OF_TITLES = ("development", "design", "rules", "forbidden", "manual", "open", "checklist")


class Section(NamedTuple):
    """`sure` is set where the text is known to be for contributors; `local`, where it speaks for a part only."""

    kind: Kind
    sure: bool
    local: bool
    title: str = ""
    subject: str = ""  # The nearest title that says more than what kind of text follows.
    anchor: str = ""
    areas: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    ban: str = ""  # The title that forbids what is listed, as "Don't" does.
    binding: bool = False  # Whether a kit declares these rules for the whole project.


class Outline:
    """The sections of one doc."""

    def __init__(self, path: str, source: Source, title: str) -> None:
        self.source, self.title, self.home = source, title, home_of(path)
        self.folder = path.rpartition("/")[0]
        self.is_kit = has_kit_path(path)
        self.is_readme = "readme" in path.lower().rpartition("/")[2]
        *folders, name = path.rpartition(".")[0].split("/")
        placed = {tag for folder in folders for tag in _name_tags(folder) if ":" in tag}
        tags = placed | _name_tags(name)
        self.is_checklist = source.genre == "template"
        kind: Kind = "open" if "open" in tags else "manual" if "manual" in tags else "plain"
        if source.genre == "manual":
            kind = "usage"
        elif self.is_checklist or "checklist" in tags:
            kind = "checklist"
        elif kind == "plain" and "design" in tags:
            kind = "design"
        areas = tagged("area:", tags)
        topics = ["process"] if self.is_checklist else tagged("topic:", tags)
        sure = source.genre not in ("readme", "page", "manual")
        local = source.local or bool(areas)
        top = Section(kind, sure, local, "", "", "", tuple(areas), tuple(topics))
        self._sections: dict[tuple[str, ...], Section] = {(): top}

    def section(self, headings: tuple[str, ...]) -> Section:
        if headings not in self._sections:
            self._sections[headings] = self._under(self.section(headings[:-1]), headings[-1], len(headings) == 1)
        return self._sections[headings]

    def labelled(self, outer: Section, label: str) -> Section:
        """The section that a short lead-in opens, as "Exceptions:" does. It has no anchor of its own."""
        inner = self._under(outer, label, False)
        is_aside = inner.kind in ("usage", "development", "design") or (inner.kind, outer.kind) == ("setup", "rules")
        kind = outer.kind if is_aside else inner.kind
        return inner._replace(kind=kind, sure=outer.sure, anchor=outer.anchor, subject=outer.subject)

    def _under(self, outer: Section, heading: str, outermost: bool) -> Section:
        title = plain_title(heading)
        words = words_of(title.replace("`", "") if self.is_kit else title.rstrip(":?"))
        tags = _tags(words)
        found = next((kind for kind in _PRECEDENCE if kind in tags), None)
        if title.endswith("?") and not outer.sure and found in (None, "design"):
            found = "usage"  # A question that a user of the product would ask.
        if self.is_checklist and found != "noise":
            found = None
        if self.source.genre == "decision" and "context" in tags:
            found = "noise"
        elif self.source.genre == "decision" and "consequences" in tags:
            found = "plain"
        if outermost and heading == self.title:
            # A title names a subject ("Exceptions", "Contributing to Vue") more often than a kind of text.
            if not self.source.local or self.is_readme:
                return outer._replace(anchor=anchor_of(heading))
            found = found if found in _OF_TITLES and outer.kind != "usage" else None
        if self.source.genre == "manual" and "conventions" in tags and outer.kind == "usage":
            outer = outer._replace(kind="plain")
        areas = tuple(tagged("area:", tags))
        return Section(
            _kind(outer, found),
            outer.sure or ("contributors" in tags and outer.kind not in ("usage", "noise")),
            outer.local or (bool(areas) and self.is_kit) or "layer" in tags or "`" in heading,
            title,
            outer.subject if found in (*_CLASSED, "examples") and len(words) <= 3 and not areas else title,
            anchor_of(heading),
            areas or outer.areas,
            (*outer.topics, *tagged("topic:", tags)),
            title if found == "forbidden" else outer.ban,
            self.source.genre == "kit" and "binding" in tags,
        )


def _kind(outer: Section, found: Kind | None) -> Kind:
    if outer.kind == "noise" or (outer.kind == "usage" and not outer.sure):
        return outer.kind
    if outer.kind in _CLASSED and found in (None, "development", "design", "stack"):
        return outer.kind
    if outer.kind in ("manual", "open", "exceptions") and found in ("checklist", "usage", "setup", "rules"):
        return outer.kind
    return found or outer.kind


def plain_title(heading: str) -> str:
    """A heading without its number and ornaments."""
    return re.sub(r"^[^\w`]*(?:\d+(?:\.\d+)*[.):]?\s+)?[^\w`]*|[^\w`)?]+$", "", heading[:200])


def is_a_name(heading: str) -> bool:
    """Whether a heading is more than a word or two, and names no kind of text."""
    words = words_of(heading)
    return len(words) > 2 and _tags(words).isdisjoint(_PRECEDENCE)


def anchor_of(heading: str) -> str:
    """The heading's anchor, as GitHub makes it. It is too plain to act as a template or a marker."""
    return re.sub(r"[^\w -]", "", heading[:80].lower()).replace(" ", "-")


@lru_cache(maxsize=1024)
def _name_tags(name: str) -> frozenset[str]:
    """What a file or folder name says, apart from the words that only say where docs are kept."""
    return frozenset(_tags([word for word in name_words(name) if word not in _CONTAINERS]))


def _tags(words: list[str]) -> set[str]:
    return vocabulary("headings", "topics").tags(words)
