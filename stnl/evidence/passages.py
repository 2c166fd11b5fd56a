"""Cuts blocks into passages that make sense alone: each with the sentence, lead-in or heading that it depends on."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stnl.evidence.classify import Setting, Verdict, is_talk, judge
from stnl.evidence.markdown import Block
from stnl.evidence.sanitize import code_span
from stnl.evidence.sections import Outline, Section
from stnl.evidence.sentences import Sentence, sentence, split

MAX_PASSAGE = 600
_WHOLE_ITEM = 320
_MAX_LEAD = 200
_MAX_BLOCK = 20_000
_RULES = ("confirmed_fact", "scoped_pattern")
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
        text = _ORNAMENT.sub("", _row_text(block) if block.kind == "row" else _with_links(block))
        if not text or (block.links and block.links[0][0] == block.text):
            return
        if block.text[0] in "✅✓✔" and setting.section.kind == "open":
            return
        if setting.section.kind == "manual" and block.marker == "number" and block.parent not in self.leads:
            yield from self._steps(index, setting)
            if index in self.merged:
                return
        sentences = [sentence(part) for part in ([text] if block.kind == "row" else split(text))]
        is_label = block.bold == block.text and not text.endswith((".", "?", "!")) and len(sentences[0].words) <= 6
        introduces = text.endswith(":") or is_label
        if index in self.children:
            self._remember(index, block, sentences[-1] if introduces else sentences[0], setting, introduces)
        lead = sentences.pop() if introduces else None
        for own, cues, verdict in (_whole if setting.listed else _by_sentence)(sentences, setting):
            if shown := self._in_context(own, cues, verdict, block, setting):
                yield Passage(shown, own, cues, verdict, setting.section, block, block)
        if lead:
            yield from self._introduced(index, lead, sentences, setting)

    def _remember(self, index: int, block: Block, lead: Sentence, setting: Setting, introduces: bool) -> None:
        section = setting.section
        if introduces and len(lead.words) <= 6:
            section = self.outline.labelled(section, lead.text)
        elif introduces and not {"chatter", "walkthrough"}.isdisjoint(lead.cues) and is_talk(lead, setting):
            section = section._replace(kind="setup") if not setting.ruled else section
        self.sections[index] = section
        if introduces or block.kind == "item":
            self.leads[index] = lead

    def _introduced(self, index: int, lead: Sentence, before: list[Sentence], setting: Setting) -> Iterator[Passage]:
        """A lead-in that binds, together with the fragments or the one command that complete it."""
        block = self.blocks[index]
        children = self.children.get(index, [])
        text = lead.text.rstrip(":")
        if _is_dependent(lead):
            if not before:
                return
            text = f"{before[-1].text} {text}"
        verdict = judge(lead, setting._replace(marker=""))
        if not verdict or not (
            text := self._in_context(text, lead.cues - {"pointing", "dependent"}, verdict, block, setting)
        ):
            return
        items = [child for child in children if self.blocks[child].kind == "item" and self._is_fragment(child, setting)]
        if items and verdict.weight > 1:
            yield from self._joined(text, items, lead.cues, verdict, setting.section, block)
        elif not children or self.blocks[children[0]].kind == "code":
            code = self.blocks[children[0]] if children else None
            if code and "\n" not in code.text and len(code.text) <= 120 and {"strong", "timing"} & lead.cues:
                command = code_span(" ".join(code.text.removeprefix("$ ").split()))
                yield Passage(f"{text}: {command}", lead.text, lead.cues, verdict, setting.section, block, code)
            elif _stands_alone(lead, verdict):
                yield Passage(f"{text}.", lead.text, lead.cues, verdict, setting.section, block, block)

    def _is_fragment(self, index: int, setting: Setting) -> bool:
        block = self.blocks[index]
        inner = Setting(setting.genre, self.sections[block.parent], block.marker)
        return index not in self.children and not judge(sentence(block.text), inner)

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
            yield from self._joined(title, steps, set(), Verdict("manual_check", 2), setting.section, first)

    def _joined(
        self, lead: str, items: list[int], cues: set[str], verdict: Verdict, section: Section, first: Block
    ) -> Iterator[Passage]:
        self.merged.update(items)
        blocks = [self.blocks[item] for item in items]
        parts = [_ORNAMENT.sub("", block.text).rstrip(".;,") for block in blocks]
        # Bullets have no order, so reordering them must not change the text.
        text = f"{lead}: {'; '.join(parts if blocks[0].marker == 'number' else sorted(parts))}."
        if len(text) <= MAX_PASSAGE:
            yield Passage(text, text, cues | sentence(text).cues, verdict, section, first, blocks[-1])
        elif blocks[0].marker != "number":
            for part, block in zip(parts, blocks, strict=True):
                yield Passage(f"{lead}: {part}.", part, cues | sentence(part).cues, verdict, section, block, block)

    def _in_context(self, own: str, cues: set[str], verdict: Verdict, block: Block, setting: Setting) -> str:
        """`own` after whatever it needs to be understood, or "" if that is out of reach."""
        section, lead = setting.section, self.leads.get(block.parent)
        if "pointing" in cues and not (setting.ruled and "strong" in cues):
            return ""
        dangles = "dependent" in cues and "self-contained" not in cues
        is_short = own.count(" ") < (3 if verdict.claim_class in _RULES and verdict.weight > 1 else 6)
        text = own
        if lead and self._needs(lead, block, dangles or is_short or verdict.claim_class == "documented_exception"):
            if len(lead.text) > _MAX_LEAD:
                return ""
            text = _prefixed(lead.text, own)
            is_short = text.count(" ") < 6
        elif dangles and not setting.listed and verdict.claim_class != "documented_exception":
            return ""
        elif (
            section.kind == "forbidden"
            and ("strong" not in cues or "negative" not in cues)
            and "avoid" not in own[:5].lower()
        ):
            return _prefixed(section.ban, own)
        elif verdict.claim_class == "documented_exception" and own.lower().startswith(("except", "exce")):
            is_short = True
        return _prefixed(section.subject, text) if is_short and section.subject not in text else text

    def _needs(self, lead: Sentence, block: Block, is_incomplete: bool) -> bool:
        parent = self.blocks[block.parent]
        if parent.kind == "item" and not parent.text.endswith(":") and parent.text.count(" ") > 5:
            return is_incomplete or lead.words[0] in ("if", "when", "se", "quando")
        if "negative" in lead.cues or "timing" in lead.cues or lead.words[:1] in (["if"], ["se"]):
            return True
        return not {"generic", "chatter", "meta", "pointing"} & lead.cues


def _whole(sentences: list[Sentence], setting: Setting) -> Iterator[tuple[str, set[str], Verdict]]:
    """A list item is one thought, unless it is long."""
    if len(sentences) > 1 and sum(len(one.text) for one in sentences) > _WHOLE_ITEM:
        yield from _by_sentence(sentences[:1], setting, sentences[1:])
        return
    verdicts = [judge(one, setting._replace(marker="") if at else setting) for at, one in enumerate(sentences)]
    found = [verdict for verdict in verdicts if verdict]
    if not found or (not verdicts[0] and is_talk(sentences[0], setting)):
        return
    kept = [one for one in sentences[1:] if not is_talk(one, setting) and "pointing" not in one.cues]
    cues = sentences[0].cues.union(*(one.cues - {"dependent"} for one in kept))
    yield " ".join(one.text for one in [sentences[0], *kept]), cues, _combined(found)


def _by_sentence(
    sentences: list[Sentence], setting: Setting, prose: list[Sentence] | None = None
) -> Iterator[tuple[str, set[str], Verdict]]:
    """Each sentence that binds, with those before it that it refers to and those after it that qualify it."""
    judged = [(one, judge(one, setting)) for one in sentences]
    judged += [(one, judge(one, setting._replace(marker=""))) for one in prose or []]
    groups: list[list[tuple[Sentence, Verdict | None]]] = []
    for one, verdict in judged:
        if groups and _is_dependent(one):
            groups[-1].append((one, verdict))
        else:
            groups.append([(one, verdict)])
    for group in groups:
        found = [verdict for _, verdict in group if verdict]
        if not found or (not group[0][1] and is_talk(group[0][0], setting)):
            continue
        while not group[-1][1] and ("aside" not in group[-1][0].cues or "pointing" in group[-1][0].cues):
            group.pop()
        cues = group[0][0].cues.union(*(one.cues - {"dependent"} for one, _ in group))
        yield " ".join(one.text for one, _ in group), cues, _combined(found)


def _combined(verdicts: list[Verdict]) -> Verdict:
    """The first sentence sets the class, unless a later one opens a question or makes an exception."""
    classes = [verdict.claim_class for verdict in verdicts]
    weaker = next((name for name in classes if name in ("open_tbd", "documented_exception")), classes[0])
    return Verdict(weaker, max(verdict.weight for verdict in verdicts))


def _is_dependent(one: Sentence) -> bool:
    if "dependent" in one.cues:
        return "self-contained" not in one.cues
    return ("pronoun" in one.cues and len(one.words) < 14) or (
        "exception" in one.cues and "exce" in one.text[:22].lower()
    )


def _stands_alone(lead: Sentence, verdict: Verdict) -> bool:
    if not {"pointing", "dangling"}.isdisjoint(lead.cues) and "example" not in lead.cues:
        return False
    return verdict.claim_class not in _RULES or ("strong" in lead.cues and len(lead.words) > 4) or len(lead.words) > 11


def _prefixed(lead: str, text: str) -> str:
    if not lead:
        return text
    return f"{lead} {text}" if lead.endswith((":", ".", "?", "!")) else f"{lead}: {text}"


def _row_text(row: Block) -> str:
    rest = zip(row.columns[1:], row.cells[1:], strict=False)
    named = [
        f"{column}: {cell}" if column and len(row.cells) > 2 else cell for column, cell in rest if cell.strip("-—")
    ]
    return f"{row.cells[0]} — {'; '.join(named)}" if named else row.cells[0]


def _with_links(block: Block) -> str:
    """The text, with the target after each link to a file of the repository, which an agent can't click."""
    text = block.text
    for label, target in block.links[:8]:
        path = re.sub(r"^(?:\.{0,2}/)+|[#?].*", "", target)
        if label and "." in path and re.fullmatch(r"[\w./-]+", path) and path not in text and text.count(label) == 1:
            is_whole = text.partition(label)[0].count("`") % 2 == 0
            text = text.replace(label, f"{label} (`{path}`)") if is_whole else text
    return text
