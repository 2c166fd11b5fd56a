"""The commands and generated files that a doc forbids outright. A client will enforce these, so any doubt drops one."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, TypedDict

from stnl.evidence.docs.blocks import Block
from stnl.repo.paths import basename
from stnl.text.secrets import REDACTED
from stnl.text.sentences import sentences
from stnl.text.wordlists import entries, words

_WORDS = "evidence/docs/words/prohibitions"
_SIGNS = ("never", "not ", "n't ", "n’t ", "nunca", "não", "jamais", "no circumstances")
_MAX_BLOCK = 1500
_MAX_QUOTE = 300
_SPAN = r"`([^`]+)`"
# In a shape, each code span is its number between these.
_NAME = r"<\d+>"
_NAMES = rf"(?P<names>{_NAME}(?:(?:,? (?:or|and|nor|ou)|,| /) {_NAME})*)"
_BREAK = r"[;:—–]| --? |[.!]|$"


class Prohibition(TypedDict):
    """`subject` is a command or a path as written, and `others` the block's other code, which may be the remedy.

    `rule` is the sentence, and `instead` the next if it says what to do. `heading` is the nearest above.
    """

    kind: Literal["command", "file"]
    subject: str
    reach: Literal["any", "direct", "exact"]
    others: list[str]
    rule: str
    instead: str
    heading: str


def find_prohibitions(blocks: list[Block]) -> list[Prohibition]:
    found: list[Prohibition] = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.kind in ("paragraph", "item") and "`" in block.text and len(block.text) < _MAX_BLOCK:
            text = _with_lead_in(block)
            if any(sign in text.lower() for sign in _SIGNS) and not _is_occasional(block):
                code = following.text.splitlines() if following and following.kind == "code" else []
                found += _in_text(text, code, block.headings[-1] if block.headings else "")
    return found


@cache
def _any(*lists: str) -> str:
    phrases = sorted((phrase for name in lists for phrase in entries(_WORDS, name)), key=len, reverse=True)
    return rf"(?:{'|'.join(phrases)})\b"


def _ending() -> str:
    """The end of a clause, perhaps after an aside, where no such words as "in production" follow."""
    return rf"{_aside()} ?(?:{_BREAK})(?! ?{_any('limiting')})"


def _aside() -> str:
    """Words in brackets that don't narrow the rule, or none."""
    return rf"(?: ?\((?! ?{_any('limiting')})[^()]*\))?"


def _says(text: str, *lists: str) -> bool:
    return bool(re.search(rf"\b{_any(*lists)}", text.lower()))


def _with_lead_in(block: Block) -> str:
    """An item may complete a short "Never run:" above it."""
    above = (block.lead_in or "".join(block.headings[-1:])).strip(" :") if block.kind == "item" else ""
    if len(above) > 60 or not any(sign in f"{above.lower()} " for sign in _SIGNS):
        return block.text
    opening = rf"\W*{_any('never')}(?: do)?(?: {_any('run', 'use', 'edit', 'fillers', 'by_hand')})*"
    return f"{above} {block.text}" if re.fullmatch(opening, above.lower()) else block.text


def _is_occasional(block: Block) -> bool:
    lead_in = block.lead_in if block.lead_in.endswith(":") else ""
    return _says(" ".join([*block.headings[1:], *block.headings[-1:], lead_in]), "conditions", "occasions")


def _in_text(text: str, code: list[str], heading: str) -> Iterator[Prohibition]:
    spans, numbers = re.findall(_SPAN, text), iter(range(len(text)))
    numbered = re.sub(rf"{_SPAN}|<(?=\d)", lambda found: f"<{next(numbers)}>" if found[1] else "‹", text)
    said = sentences(numbered.replace("’", "'").replace("\n", " "))

    def quoted(sentence: str) -> str:
        return re.sub(r"<(\d+)>", lambda name: f"`{spans[int(name[1])]}`", sentence)[:_MAX_QUOTE]

    for before, sentence, after in zip(["", *said], said, [*said[1:], ""], strict=False):
        shape, both = sentence.lower(), f"{before} {sentence}"
        if _is_qualified(before.lower(), shape, after.lower()):
            continue
        instead = quoted(after) if re.match(_any("remedies"), after.lower()) else ""
        kind, names, reach, rule = _forbidden(shape, numbered.lower(), spans, sentence) or _described(both, sentence)
        subjects = [spans[int(number)] for number in re.findall(r"\d+", names)]
        others = [span for span in [*spans, *code[:5]] if span not in subjects] if kind == "command" else []
        for subject in subjects:
            if REDACTED not in subject and (_is_command if kind == "command" else _is_path)(subject):
                yield Prohibition(
                    kind=kind,
                    subject=subject,
                    reach=reach,
                    others=others,
                    rule=quoted(rule),
                    instead=instead,
                    heading=heading,
                )


def _is_qualified(before: str, shape: str, after: str) -> bool:
    """A sentence that opens with a condition may govern the next."""
    is_conditional = _says(re.sub(_any("as_written"), "", shape), "conditions") or re.match(_any("conditions"), before)
    is_taken_back = re.match(rf"\W*{_any('exceptions')}", after) or _says(f"{shape} {after}", "leave")
    return bool(is_conditional or is_taken_back or shape.endswith("?"))


_Found = tuple[Literal["command", "file"], str, Literal["any", "direct", "exact"], str]


def _forbidden(shape: str, block: str, spans: list[str], sentence: str) -> _Found | None:
    """ "Never run `x`" or "Don't edit `y` by hand", as a clause of its own. Gives its kind, names, reach and words."""
    # A label such as "Important:" may open it, but not a phrase that ends in a comma, such as "On a laptop,".
    opening = rf"(?:^\W*|[;:—–(] ?| --? |(?<=>), ?)(?:{_any('addressees')} )*{_any('never')}"
    verb = rf"(?: {_any('by_hand')})?(?: (?P<verb>{_any('run', 'use', 'edit')}))?"
    tail = rf"(?P<tail>(?: {_any('by_hand', 'harmless', 'as_written')})*)"
    ending = rf"(?:{_ending()}|{_aside()},? {_any('reasons')}|, {_any('remedies')})"
    found = re.search(rf"{opening}{verb}(?: {_any('fillers', 'as_written')})* {_NAMES}{tail}{ending}", shape)
    passive = rf"\W*(?:{_any('fillers')} )*{_NAMES} {_any('never')} be (?P<verb>run)(?: by (?:an agent|agents))?"
    found = found or re.match(f"{passive}{tail}{ending}", shape)
    if not found or re.match(rf"\W*{_any('limiting')}", shape):
        return None
    numbers = re.findall(r"\d+", found["names"])
    if found["verb"] in words(_WORDS, "edit"):
        generated = [number for number in numbers if _is_generated(spans[int(number)], found[0], block)]
        return ("file", " ".join(generated), "any", sentence) if generated else None
    if found["verb"] not in words(_WORDS, "run"):
        # "Use `a` for this, never `b`" says nothing of `b` for anything else.
        if not found["verb"] and found.start() and not re.match(r"\W*(?:always )?(?:use|run) <\d+>\W+never", shape):
            return None
        numbers = [number for number in numbers if _is_known(spans[int(number)])]
    is_exact = _says(found[0], "as_written") or _says(block, "too_much")
    return (
        "command",
        " ".join(numbers),
        "exact" if is_exact else "direct" if "directly" in found[0] else "any",
        sentence,
    )


def _is_generated(path: str, order: str, block: str) -> bool:
    """ "Don't edit it directly" is also said of a default to copy, or of a library to wrap."""
    if _says(block, "adding") or basename(path).lower() in words(_WORDS, "manifests"):
        return False
    has_sign = _says(f"{path.replace('_', ' ')} {block}", "outputs") or re.search(r"\brun(?:ning)? <", block)
    return _says(block, "generated") or (_says(order, "by_hand") and bool(has_sign or not _says(order, "directly")))


def _described(both: str, sentence: str) -> _Found:
    """ "`x` is generated. Don't edit it", in one sentence or two."""
    subject = rf"\W*?(?:{_any('fillers')} )*{_NAMES}(?:\W+{_any('linking')})*\W+{_any('generated')}"
    active = rf"(?: {_any('by_hand')})? {_any('edit')}(?: {_any('pronouns')})?"
    passive = rf"(?: be)?(?: {_any('by_hand')})? {_any('edited')}"
    warning = rf"\b{_any('never')}(?:{active}|{passive})(?: {_any('by_hand')})?(?:{_ending()}|,(?! {_any('limiting')}))"
    if re.search(warning, sentence.lower()):
        for text in (sentence, both.strip()):
            if found := re.match(subject, text.lower()):
                return "file", found["names"], "any", text
    return "file", "", "any", ""


def _is_known(command: str) -> bool:
    from stnl.evidence.programs.known import is_known, program_of

    program, _, rest = command.partition(" ")
    if not rest:
        return program in words(_WORDS, "package_managers")
    return program in words(_WORDS, "programs") or is_known(program_of(program))


def _is_command(span: str) -> bool:
    """One simple command, with no blank to fill in."""
    return bool(re.fullmatch(r"(?:[A-Z_]+=\w+ )*(?:[a-z]|\./)[\w./-]*(?: [\w./:=@+,-]+)*", span)) and " ..." not in span


def _is_path(span: str) -> bool:
    return bool(re.fullmatch(r"[\w.*/@+-]+", span) and re.search(r"[./]", span) and span.strip("./*"))
