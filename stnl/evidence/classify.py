"""Whether a sentence is of use to an agent, and in which class. In doubt, the weaker class."""

import re
from typing import NamedTuple

from stnl.evidence.markdown import Marker
from stnl.evidence.records import ClaimClass
from stnl.evidence.sections import Section
from stnl.evidence.sentences import Sentence, names_something
from stnl.evidence.sources import Genre

# A path or name followed by what it is; or a label followed by a command.
_TOUR = re.compile(r"(?:`[^`]+`|[\w./-]+/)(?: \([^)]*\))?(?: ?[-–—:→#]| is | contains |$)|[^:`]{1,40}: `[^`]+`\.?$")
_TALK = frozenset({"chatter", "meta", "walkthrough", "history"})
_ORDERS = frozenset({"strong", "directive", "norm"})


class Setting(NamedTuple):
    """Where a sentence stands. `marker` is its list item's, and "" in a paragraph."""

    genre: Genre
    section: Section
    marker: Marker = ""
    in_table: bool = False

    @property
    def listed(self) -> bool:
        return bool(self.marker) or self.in_table

    @property
    def ruled(self) -> bool:
        """Whether the author has said that rules stand here."""
        kind = self.section.kind
        return kind in ("rules", "forbidden") or (self.genre == "rules" and kind not in ("setup", "usage"))


class Verdict(NamedTuple):
    claim_class: ClaimClass
    weight: int


def judge(sentence: Sentence, setting: Setting) -> Verdict | None:
    kind = setting.section.kind
    if kind == "noise" or (kind == "usage" and not setting.section.sure) or not sentence.words:
        return None
    if _is_open(sentence, setting):
        return Verdict("open_tbd", 2 if kind == "open" else 1)
    if setting.genre == "record" or kind == "open" or is_talk(sentence, setting):
        return None
    if kind in ("usage", "setup"):
        return _rule(sentence, 1) if {"strong", "negative"} <= sentence.cues and "reader" not in sentence.cues else None
    if _is_exception(sentence, setting):
        return Verdict("documented_exception", 3 if kind == "exceptions" or setting.ruled else 2)
    if _is_manual(sentence, setting):
        return Verdict("manual_check", 2 if kind == "manual" or "manual" in sentence.cues else 1)
    if _is_example(sentence, setting):
        return Verdict("project_example", 1)
    weight = _weight(sentence, setting)
    return None if weight is None else _rule(sentence, weight)


def is_talk(sentence: Sentence, setting: Setting) -> bool:
    """Whether it is thanks, advertising, history, a pointer to other reading or a step of a tutorial."""
    cues = sentence.cues
    if sentence.words[-1:] == ["?"] and setting.section.kind not in ("manual", "checklist", "open"):
        return True
    if _TALK.isdisjoint(cues):
        return False
    ordered = not _ORDERS.isdisjoint(cues)
    if "chatter" in cues and not (setting.ruled and ordered):
        return True
    if "meta" in cues and not ("strong" in cues and setting.ruled) and "example" not in cues:
        return True
    if "history" in cues and not ordered and setting.marker != "unchecked":
        return True
    if "walkthrough" not in cues or setting.section.kind == "manual" or "manual" in cues:
        return False
    is_duty = "strong" in cues or (ordered and (setting.ruled or "timing" in cues))
    return not (is_duty and setting.section.sure and setting.section.kind not in ("setup", "usage"))


def _is_open(sentence: Sentence, setting: Setting) -> bool:
    cues = sentence.cues
    if "not-open" in cues or setting.marker == "checked" or sentence.text[0] in "✅✓✔":
        return False
    if setting.section.kind == "open":
        return (setting.listed or not {"doubt", "open"}.isdisjoint(cues)) and "chatter" not in cues
    return "open" in cues and not {"strong", "norm", "chatter"} & cues


def _is_exception(sentence: Sentence, setting: Setting) -> bool:
    cues = sentence.cues
    if "raising" in cues and sentence.words[:2] not in (["exception", ";"], ["excecao", ";"]):
        return "exception" in cues and not {"exempt", "exceto"}.isdisjoint(sentence.words)
    if "exception" in cues:
        return len(sentence.words) > 2
    if setting.section.kind != "exceptions" or re.search(r"[a-z](?:Error|Exception)\b", sentence.text):
        return False
    return setting.listed or ("permission" in cues and (names_something(sentence.text) or "may" in sentence.words))


def _is_manual(sentence: Sentence, setting: Setting) -> bool:
    cues, kind = sentence.cues, setting.section.kind
    if "manual" in cues or {"checking", "by-hand"} <= cues:
        forbids = "strong" in cues and "negative" in cues and "manual" not in cues
        asks = setting.listed or not {*_ORDERS, "act", "verify", "timing"}.isdisjoint(cues)
        return asks and not forbids
    if kind == "manual":
        return (setting.listed and setting.marker != "number") or bool({"verify", "act"} & cues and "checking" in cues)
    if setting.marker == "unchecked":
        return kind == "checklist" or "verify" in cues or (kind == "development" and "checking" in cues)
    return "verify" in cues and kind == "checklist"


def _is_example(sentence: Sentence, setting: Setting) -> bool:
    if not setting.section.sure and "/" not in sentence.text:
        return False
    is_called_one = "example" in sentence.cues and "strong" not in sentence.cues
    return "`" in sentence.text and (is_called_one or (setting.section.kind == "examples" and setting.listed))


def _weight(sentence: Sentence, setting: Setting) -> int | None:
    """How firmly the sentence binds, or None if it doesn't."""
    cues, kind = sentence.cues, setting.section.kind
    bonus = int(kind in ("rules", "forbidden"))
    if kind in ("examples", "manual", "exceptions") and "strong" not in cues:
        return None
    if "strong" in cues:
        return 3 + bonus
    if setting.in_table or (setting.marker == "number" and "timing" not in cues) or setting.marker == "checked":
        return 2 if bonus else None
    if "directive" in cues or "norm" in cues:
        return 2 + bonus if setting.section.sure or "reader" not in cues else None
    if "act" in cues and setting.section.sure and ("timing" in cues or (setting.ruled and "condition" in cues)):
        return 2 + bonus
    if bonus and setting.listed:
        return 2 if len(sentence.words) > 1 else None
    return None if _TOUR.match(sentence.text) and "limit" not in cues else _fact_weight(sentence, setting)


def _fact_weight(sentence: Sentence, setting: Setting) -> int | None:
    cues, section = sentence.cues, setting.section
    if "reader" in cues:
        return None
    bounded = "layer" in cues or "topic:boundary" in cues or "topic:contract" in cues
    if "limit" in cues and section.sure and bounded and (section.kind == "design" or setting.ruled):
        return 2
    if "act" in cues and setting.listed and section.sure and (setting.ruled or section.kind == "development"):
        return 1 if len(sentence.words) > 4 else None
    if "fact" in cues and names_something(sentence.text):
        return 1
    if setting.listed and setting.genre == "rules" and len(sentence.words) > 4:
        return 1 if section.kind == "stack" or "limit" in cues else 0
    return None


def _rule(sentence: Sentence, weight: int) -> Verdict:
    """A rule is confirmed until something narrows it. Its doc, its section or a path that it cites still may."""
    is_narrow = "layer" in sentence.cues or "hedge" in sentence.cues
    return Verdict("scoped_pattern" if is_narrow else "confirmed_fact", weight)
