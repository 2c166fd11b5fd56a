"""Cuts blocks into passages that make sense alone: each with the sentence, lead-in or heading that it depends on."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from stnl.evidence.docs.classify import Setting, Verdict, is_talk, judge
from stnl.evidence.docs.markdown import Block
from stnl.evidence.docs.sections import Outline, Section
from stnl.evidence.docs.sentence_groups import item_thoughts, last_thought, prose_thoughts
from stnl.evidence.docs.sentences import Sentence, is_dependent, sentence, split
from stnl.evidence.docs.vocabulary import word_set
from stnl.evidence.records import ClaimClass
from stnl.text.sanitize import code_span, quotable, redact

MAX_PASSAGE = 600
_MAX_LEAD = 200
_MAX_BLOCK = 20_000
_RULES = ("confirmed_fact", "scoped_pattern")
_LISTS_OF: dict[str, ClaimClass] = {"exceptions": "documented_exception", "examples": "project_example"}
_ORDERS = frozenset({"strong", "directive", "norm", "act"})
_TIED = frozenset({"strong", "timing"})
_IDENTIFIER = re.compile(r"`[^`]+`|[A-Z][a-z]+(?:[A-Z][a-z]+){2,}")
_ORNAMENT = re.compile(
    r"^(?:\[![A-Z]+\]|!!! \w+|:::\w*|(?i:note|nota|important|importante|tip):|[^\w`\"'(\[$@.<{/~*\\❌🚫])+"
)


class Passage(NamedTuple):
    """`own` is the author's sentence, and `text` the same with its context."""

    text: str
    own: str
    cues: set[str]
    verdict: Verdict
    section: Section
    first: Block
    last: Block


class Cutter:
    def __init__(self, blocks: list[Block], outline: Outline, skipped: set[int]) -> None:
        self.blocks, self.outline, self.skipped = blocks, outline, skipped
        self.children: dict[int, list[int]] = {}
        for index, block in enumerate(blocks):
            if block.parent >= 0 and index not in skipped:
                self.children.setdefault(block.parent, []).append(index)
        self.leads: dict[int, Sentence] = {}  # What a block's children depend on.
        self.sections: dict[int, Section] = {}  # The section that a block's children stand in.
        self.merged: set[int] = set()

    def passages(self) -> Iterator[Passage]:
        for index, block in enumerate(self.blocks):
            if block.kind in ("heading", "code") or index in self.skipped or index in self.merged:
                continue
            section = self.sections.get(block.parent) or self.outline.section(block.headings)
            if section.kind == "noise" or (section.kind == "usage" and not section.sure):
                self.sections[index] = section
            elif len(block.text) <= _MAX_BLOCK:
                setting = Setting(self.outline.source.genre, section, block.marker, block.kind == "row")
                yield from (found for found in self._cut(index, block, setting) if len(found.text) <= MAX_PASSAGE)

    def _cut(self, index: int, block: Block, setting: Setting) -> Iterator[Passage]:
        text = _ORNAMENT.sub("", _row_text(block) if block.kind == "row" else _with_links(block, self.outline.folder))
        if not text or (block.links and block.links[0][0] == block.text):
            return
        if block.text[0] in "✅✓✔" and setting.section.kind == "open":
            return
        if setting.section.kind == "manual" and block.marker == "number" and block.parent not in self.leads:
            yield from self._steps(index, setting)
            if index in self.merged:
                return
        sentences = [sentence(part) for part in ([text] if block.kind == "row" else split(text))]
        if block.text[0] in "✅✓✔":
            sentences[0].cues.add("ticked")
        is_label = block.bold == block.text and not text.endswith((".", "?", "!")) and len(sentences[0].words) <= 6
        introduces = text.endswith(":") or is_label
        if index in self.children:
            self._remember(index, block, last_thought(sentences) if introduces else sentences[0], setting, introduces)
        lead = sentences.pop() if introduces else None
        for own, cues, verdict in (item_thoughts if setting.listed else prose_thoughts)(sentences, setting):
            if shown := self._in_context(own, cues, verdict, block, setting):
                yield Passage(shown, own, cues, verdict, setting.section, block, block)
        if lead:
            yield from self._introduced(index, lead, sentences, setting)

    def _remember(self, index: int, block: Block, lead: Sentence, setting: Setting, introduces: bool) -> None:
        section = setting.section
        if introduces and "reasons" in lead.cues:
            section = section._replace(kind="noise")
        elif introduces and len(lead.words) <= 6:
            section = self.outline.labelled(section, lead.text)
        elif introduces and not {"chatter", "walkthrough"}.isdisjoint(lead.cues) and is_talk(lead, setting):
            section = section._replace(kind="setup") if not setting.ruled else section
        self.sections[index] = section
        if introduces or block.kind == "item":
            self.leads[index] = lead

    def _introduced(self, index: int, lead: Sentence, before: list[Sentence], setting: Setting) -> Iterator[Passage]:
        """A lead-in that binds, together with the fragments or the one command that complete it."""
        block, section = self.blocks[index], self.sections.get(index, setting.section)
        children = self.children.get(index, [])
        items = [child for child in children if self.blocks[child].kind == "item"]
        text, cues = lead.text.rstrip(":"), lead.cues - {"pointing"}
        verdict = judge(lead, setting._replace(marker=""))
        if section.kind in _LISTS_OF and len(items) > 3 and all(self.blocks[item].text[0] == "`" for item in items):
            verdict = Verdict(_LISTS_OF[section.kind], 2)
            cues -= {"dangles"}
        if before and is_dependent(lead):
            text, cues = f"{before[-1].text} {text}", cues - {"dangles"}
        if not verdict or not (text := self._in_context(text, cues, verdict, block, setting)):
            return
        whole = Passage(text, lead.text, lead.cues, verdict, setting.section, block, block)
        if text.endswith((" because", " porque")):
            self.merged.update(items)
            yield whole._replace(text=re.sub(r",? (?:because|porque)$", "", text) + ".")
        elif verdict.weight < 2 and "/" in lead.text and _stands_alone(lead, verdict):
            yield whole._replace(text=f"{text}.")
        elif items and "reasons" not in cues:
            yield from self._listed(whole, items, Setting(setting.genre, section, self.blocks[items[0]].marker))
        elif children and not items and _is_one_command(code := self.blocks[children[0]]) and _TIED & cues:
            command = code_span(" ".join(code.text.removeprefix("$ ").split()))
            yield whole._replace(text=f"{text}: {command}", last=code)
        elif _stands_alone(lead, verdict):
            yield whole._replace(text=f"{text}.")

    def _listed(self, lead: Passage, items: list[int], inner: Setting) -> Iterator[Passage]:
        """Where most items are fragments, the list is one statement. A part of it would mislead."""
        is_listing = inner.section.kind in _LISTS_OF and len(items) > 3
        fragments = [item for item in items if is_listing or not judge(sentence(self.blocks[item].text), inner)]
        is_flat = not any(item in self.children or self.blocks[item].text.endswith(":") for item in items)
        if lead.verdict.weight > 1 and is_flat and len(fragments) * 2 > len(items):
            yield from self._joined(lead, items)
        elif "strong" in lead.cues:
            for item in fragments:
                if item not in self.children:
                    yield from self._joined(lead._replace(first=self.blocks[item]), [item])

    def _steps(self, index: int, setting: Setting) -> Iterator[Passage]:
        """The numbered steps of a manual check, which make sense only together."""
        first, end = self.blocks[index], index
        if index and self.blocks[index - 1].marker == "number":
            return
        while end < len(self.blocks) and self.blocks[end].marker == "number" and end not in self.children:
            end += 1
        steps = [step for step in range(index, end) if step not in self.skipped]
        if len(steps) > 1 and sum(len(self.blocks[step].text) + 2 for step in steps) < MAX_PASSAGE - _MAX_LEAD:
            title = setting.section.subject or setting.section.title or "Steps"
            yield from self._joined(
                Passage(title, "", set(), Verdict("manual_check", 2), setting.section, first, first), steps
            )

    def _joined(self, lead: Passage, items: list[int]) -> Iterator[Passage]:
        self.merged.update(items)
        blocks = [self.blocks[item] for item in items]
        parts = [_ORNAMENT.sub("", block.text).rstrip(".;,") for block in blocks]
        # Bullets have no order, so reordering them must not change the text.
        text = f"{lead.text}: {'; '.join(parts if blocks[0].marker == 'number' else sorted(parts))}."
        if len(text) <= MAX_PASSAGE:
            yield lead._replace(text=text, own=text, cues=sentence(text).cues, last=blocks[-1])
        elif blocks[0].marker != "number":
            for part, block in zip(parts, blocks, strict=True):
                yield lead._replace(text=f"{lead.text}: {part}.", own=part, first=block, last=block)

    def _in_context(self, own: str, cues: set[str], verdict: Verdict, block: Block, setting: Setting) -> str:
        """`own` after whatever it needs to be understood, or "" if that is out of reach."""
        section, lead = setting.section, self.leads.get(block.parent)
        if "pointing" in cues and not (setting.ruled and "strong" in cues):
            return ""
        is_order = not _ORDERS.isdisjoint(cues) and verdict.claim_class in _RULES
        is_exception = verdict.claim_class == "documented_exception"
        is_short = own.count(" ") < (2 if is_order else 5) or (is_exception and own[:4].lower() == "exce")
        is_short = is_short or "subjectless" in cues or "dangles" in cues
        if lead and self._needs(lead, block, is_short or is_exception, is_order):
            text = _prefixed(lead.text, own) if len(lead.text) <= _MAX_LEAD else ""
            return _prefixed(section.subject, text) if 0 < text.count(" ") < 4 else text
        if "dangles" in cues and not (setting.listed or is_exception):
            return ""
        if section.kind == "forbidden" and not ("negative" in cues and is_order):
            return _prefixed(section.ban, own)
        if "here" in cues and self.outline.home:
            return _prefixed(code_span(quotable(f"{self.outline.home}/")), own)
        if is_short or _IDENTIFIER.fullmatch(section.subject):
            return own if section.subject.strip("`") in own else _prefixed(section.subject, own)
        return own

    def _needs(self, lead: Sentence, block: Block, is_incomplete: bool, is_order: bool) -> bool:
        """A condition or a ban always carries over to the items under it. A mere introduction to rules does not."""
        parent = self.blocks[block.parent]
        if lead.words[:1] in (["if"], ["se"], ["when"], ["quando"]):
            return True
        if parent.kind == "item" and not parent.text.endswith(":") and len(lead.words) > 6:
            return is_incomplete
        if "timing" in lead.cues or ("negative" in lead.cues and (len(lead.words) < 8 or "strong" in lead.cues)):
            return True
        if not {"generic", "chatter", "meta", "pointing", "dangles"}.isdisjoint(lead.cues):
            return False
        return is_incomplete or len(lead.words) <= 6 or "condition" in lead.cues or not is_order


def _is_one_command(block: Block) -> bool:
    return block.kind == "code" and "\n" not in block.text and len(block.text) <= 120


def _stands_alone(lead: Sentence, verdict: Verdict) -> bool:
    if (
        len(lead.words) < 3
        or "pointing" in lead.cues
        or (lead.words[-2] in word_set("dangling") and "example" not in lead.cues)
    ):
        return False
    return verdict.claim_class not in _RULES or ("strong" in lead.cues and len(lead.words) > 4) or len(lead.words) > 9


def _prefixed(lead: str, text: str) -> str:
    if not lead:
        return text
    return f"{lead} {text}" if lead.endswith((":", ".", "?", "!")) else f"{lead}: {text}"


def _row_text(row: Block) -> str:
    rest = zip(row.columns[1:], row.cells[1:], strict=False)
    named = [
        f"{column}: {cell}" if column and len(row.cells) > 2 else cell for column, cell in rest if cell.strip("-—")
    ]
    return " — ".join(filter(None, [row.cells[0], "; ".join(named)]))


def _with_links(block: Block, folder: str) -> str:
    """The text, with the target after each link to a file of the repository, which an agent can't click."""
    text = block.text
    for label, target in block.links[:8]:
        path = _linked_path(target, folder)
        if label and path and path not in text and text.count(label) == 1:
            is_whole = text.partition(label)[0].count("`") % 2 == 0
            text = text.replace(label, f"{label} (`{redact(path)}`)") if is_whole else text
    return text


def _linked_path(target: str, folder: str) -> str:
    """The file or folder that a link leads to, from the repository's root; or "" if it leads elsewhere."""
    written = re.split("[#?]", target)[0]
    path = posixpath.normpath(posixpath.join(folder, written)).lstrip("/") + "/" * written.endswith("/")
    is_path = "." in written or "/" in written
    return path if is_path and re.fullmatch(r"(?!\.\.?(?:/|$))[\w./-]+", path) else ""
