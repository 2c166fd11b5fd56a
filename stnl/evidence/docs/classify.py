"""Whether a sentence is of use to an agent, and in which class. In doubt, the weaker class."""

import re
from typing import NamedTuple

from stnl.evidence.docs.markdown import Marker
from stnl.evidence.docs.sections import Section
from stnl.evidence.docs.sentences import Sentence, cues_of, is_labelled, names_something
from stnl.evidence.docs.sources import Genre
from stnl.evidence.records import ClaimClass

# A path or name followed by what it is; or a label followed by a command.
_DESCRIBED = re.compile(r"[\w`./-]*[`./][\w`./-]*(?: \([^)]*\))? [-–—] ")
_TOUR = re.compile(r"(?:`[^`]+`|[\w./-]+/)(?: \([^)]*\))?(?: ?[-–—:→#]| is | contains |$)|[^:`]{1,40}: `[^`]+`\.?$")
# What an agent can look up: a name or path in a code span, or a source file.
_EXEMPLAR = re.compile(r"(?<!\w)`(?![a-z]+://)[^` ]+`|\w\.(?:py|[jt]sx?|go|rs|rb|java|kt|swift|cs|php)\b")
# A sentence of running prose says nothing of use without one of these.
_TELLING = frozenset(
    {"strong", "directive", "norm", "act", "absolute", "limit", "fact", "use", "open", "hypothesis", "exception"}
    | {"manual", "by-hand", "verify", "example"}
)
_BOUNDING = frozenset({"absolute", "topic:boundary"})
_WORKING = ("development", "checklist")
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
        return kind in ("rules", "forbidden") or (self.genre in ("rules", "kit") and kind not in ("setup", "usage"))

    @property
    def explains(self) -> bool:
        """Whether the text tells contributors how the code is built, so that a description is a pattern to follow."""
        return self.section.sure and (self.section.kind == "design" or self.ruled) and self.genre != "record"


class Verdict(NamedTuple):
    claim_class: ClaimClass
    weight: int


def judge(sentence: Sentence, setting: Setting) -> Verdict | None:
    kind = setting.section.kind
    if _TELLING.isdisjoint(sentence.cues) and not (
        setting.listed or kind in ("open", "exceptions") or setting.explains
    ):
        return None
    if kind == "noise" or (kind == "usage" and not setting.section.sure) or not sentence.words:
        return None
    if _is_open(sentence, setting):
        return Verdict("open_tbd", 2 if kind == "open" else 1)
    if kind == "open" or (len(sentence.words) < 2 and not setting.listed) or is_talk(sentence, setting):
        return None
    return _in_instructions(sentence, setting) if kind in ("usage", "setup") else _classed(sentence, setting)


def _in_instructions(sentence: Sentence, setting: Setting) -> Verdict | None:
    """Of the steps to install or use something, only a firm rule or a model to copy says how to change it."""
    cues = sentence.cues
    if "/" in sentence.text and "example" in cues and _is_example(sentence, setting):
        return Verdict("project_example", 0)
    if "reader" in cues or "strong" not in cues:
        return None
    if setting.section.sure and _is_exception(sentence, setting):
        return Verdict("documented_exception", 1)
    if setting.genre == "rules":
        return _rule(sentence, setting, 2)
    return _rule(sentence, setting, 1) if "negative" in cues or (setting.section.sure and "absolute" in cues) else None


def _classed(sentence: Sentence, setting: Setting) -> Verdict | None:
    cues, kind = sentence.cues, setting.section.kind
    if _is_exception(sentence, setting):
        return Verdict("documented_exception", 3 if kind == "exceptions" or setting.ruled else 2)
    if _is_manual(sentence, setting):
        is_called_one = kind == "manual" or "manual" in cues or "verify" in cues or {"checking", "by-hand"} <= cues
        return Verdict("manual_check", 2 if is_called_one else 1)
    if _is_example(sentence, setting):
        return Verdict("project_example", 1)
    if setting.genre == "record" and "strong" not in cues and kind != "rules":
        return None
    if (weight := _weight(sentence, setting)) is not None:
        return _rule(sentence, setting, weight)
    if kind == "checklist" and setting.marker == "bullet" and setting.genre != "template":
        return Verdict("manual_check", 0)
    return Verdict("scoped_pattern", 0) if setting.explains and _describes_code(sentence, setting) else None


def _describes_code(sentence: Sentence, setting: Setting) -> bool:
    """Whether it says what a layer or a named piece of code does, or what was decided. A tour of folders doesn't."""
    text, cues = sentence.text, sentence.cues
    if len(sentence.words) < 6 or setting.in_table or setting.marker.endswith("checked") or _TOUR.match(text):
        return False
    if not {"reader", "act", "how-to", "ticked"}.isdisjoint(cues) or "localhost" in text or _DESCRIBED.match(text):
        return False
    if "`" in text or setting.genre == "decision" or not _BOUNDING.isdisjoint(cues):
        return True
    return "layer" in cues and (setting.listed or "layer" in cues_of(sentence.words[:6]))


def is_talk(sentence: Sentence, setting: Setting) -> bool:
    """Whether it is thanks, advertising, history, a pointer to other reading or a step of a tutorial."""
    cues = sentence.cues
    may_ask = setting.marker == "unchecked" or setting.section.kind in ("manual", "open", "checklist")
    if sentence.words[-1:] == ["?"] and not may_ask:
        return True
    if _TALK.isdisjoint(cues):
        return False
    ordered = not _ORDERS.isdisjoint(cues)
    is_check = setting.section.kind in ("manual", "checklist") and ("walkthrough" in cues or setting.listed)
    if "chatter" in cues and not (is_check or (setting.ruled and ordered)):
        return True
    if "meta" in cues and not ("strong" in cues and setting.ruled) and "example" not in cues:
        return True
    is_demand = (
        (setting.ruled and (ordered or "refusal" in cues))
        or "norm" in cues
        or "strong" in cues
        or setting.marker == "unchecked"
    )
    if "history" in cues and not is_demand:
        return True
    if "walkthrough" not in cues or setting.section.kind == "manual" or "manual" in cues:
        return False
    is_duty = "strong" in cues or "upkeep" in cues or (ordered and (setting.ruled or "timing" in cues))
    return not (is_duty and setting.section.sure and setting.section.kind not in ("setup", "usage"))


def _is_open(sentence: Sentence, setting: Setting) -> bool:
    cues = sentence.cues
    if "hypothesis" in cues:
        return True
    if "not-open" in cues or setting.marker == "checked" or sentence.text[0] in "✅✓✔":
        return False
    if setting.section.kind == "open":
        return (setting.listed or not {"doubt", "open"}.isdisjoint(cues)) and "chatter" not in cues
    if "unfinished" in cues and setting.section.sure and {*_ORDERS, "condition"}.isdisjoint(cues):
        return True
    return "open" in cues and ("?" in sentence.words or not {"strong", "norm", "chatter"} & cues)


def _is_exception(sentence: Sentence, setting: Setting) -> bool:
    cues = sentence.cues
    if "raising" in cues and sentence.words[:2] not in (["exception", ";"], ["excecao", ";"]):
        return "exception" in cues and not {"exempt", "exceto"}.isdisjoint(sentence.words)
    if "exception" in cues:
        return "no-exception" not in cues and len(sentence.words) > 2 and setting.marker != "unchecked"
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
        return (setting.listed and setting.marker != "number") or "verify" in cues or {"act", "checking"} <= cues
    if setting.marker == "unchecked":
        return kind in ("checklist", "rules") or "verify" in cues or {"act", "checking"} <= cues or "by-hand" in cues
    is_test_plan = setting.listed and "testing" in setting.section.topics and setting.genre != "template"
    return kind == "checklist" and ("verify" in cues or (is_test_plan and _ORDERS.isdisjoint(cues)))


def _is_example(sentence: Sentence, setting: Setting) -> bool:
    if not setting.section.sure and "/" not in sentence.text:
        return False
    is_called_one = "example" in sentence.cues and "strong" not in sentence.cues
    is_listed_as_one = setting.section.kind == "examples" and setting.listed
    if setting.genre == "kit":
        return is_listed_as_one or is_called_one
    is_quoted = setting.section.sure and sentence.words[1:] == [";", "_code_"] and "://" not in sentence.text
    return (is_called_one or is_listed_as_one) and (is_quoted or bool(_EXEMPLAR.search(sentence.text)))


def _weight(sentence: Sentence, setting: Setting) -> int | None:
    """How firmly the sentence binds, or None if it doesn't."""
    cues, kind = sentence.cues, setting.section.kind
    bonus = int(kind in ("rules", "forbidden"))
    if kind in ("examples", "manual", "exceptions") and "strong" not in cues:
        return None
    if "strong" in cues:
        # Where the readers are unknown, "your plugin must" speaks to the product's users.
        return 3 + bonus if setting.section.sure or bonus or "reader" not in cues or "negative" in cues else None
    if "refusal" in cues and bonus and setting.listed and kind != "forbidden":
        return 3
    topics = setting.section.topics
    if "process" in topics and setting.listed and sentence.words[1:2] == [";"] and _ORDERS.isdisjoint(cues):
        return None  # A glossary of commit types or labels.
    if setting.genre == "kit" and setting.listed and (bonus or "testing" in topics or not _TOUR.match(sentence.text)):
        return 3 if bonus else 2 if kind in ("design", "development") or _ORDERS & cues else 1
    if setting.in_table or setting.marker == "checked":
        return 2 if bonus else None
    if setting.marker == "number" and "timing" not in cues:
        is_step = "act" in cues and "condition" not in cues
        if is_step or not (bonus or (setting.ruled and {"norm", "directive", "limit"} & cues)):
            return 1 if "norm" in cues and setting.section.sure and "layer" in cues else None
    if "care" in cues and "directive" not in cues and not (setting.section.sure or setting.ruled):
        return None
    if setting.genre == "template":
        return None  # The prompts of a pull request template.
    if _DESCRIBED.match(sentence.text) and not bonus and not {"directive", "limit"} & cues:
        return None
    is_advice = "how-to" in cues or ("ticked" in cues and not setting.section.sure)
    if is_advice and not setting.ruled and "directive" not in cues:
        return None
    if "directive" in cues or "norm" in cues:
        return 2 + bonus if setting.section.sure or "reader" not in cues else None
    is_prompted = "timing" in cues or "upkeep" in cues or (setting.ruled and "condition" in cues)
    if "act" in cues and setting.section.sure and is_prompted:
        return 2 + bonus
    if bonus and setting.listed and len(sentence.words) > 1:
        is_fragment = is_labelled(sentence.text) or not (sentence.text.endswith(".") or {"act", "limit"} & cues)
        if setting.genre == "rules" or kind == "forbidden" or not is_fragment:
            return 2
        return 1 if setting.section.sure or not is_labelled(sentence.text) else None
    return None if _TOUR.match(sentence.text) and "limit" not in cues else _fact_weight(sentence, setting)


def _fact_weight(sentence: Sentence, setting: Setting) -> int | None:
    cues, section = sentence.cues, setting.section
    if "reader" in cues or "localhost" in sentence.text:
        return None
    bounded = "layer" in cues or "topic:boundary" in cues or "topic:contract" in cues
    if "limit" in cues and section.sure and bounded and (section.kind == "design" or setting.ruled):
        return 2
    if "absolute" in cues and setting.ruled:
        return 2
    if "act" in cues and setting.genre == "rules" and setting.ruled and "`" in sentence.text:
        return 1
    if "act" in cues and setting.listed and section.sure and (setting.ruled or section.kind in _WORKING):
        return 1 if len(sentence.words) > 4 else None
    if "fact" in cues and names_something(sentence.text) and "can" not in sentence.words:
        return 1
    is_technical = setting.ruled or section.kind in ("design", "development")
    if (
        "use" in cues
        and section.sure
        and is_technical
        and names_something(sentence.text)
        and "can" not in sentence.words
    ):
        return 1
    if setting.listed and setting.genre == "rules" and len(sentence.words) > 4:
        if section.kind == "stack" or "limit" in cues:
            return 2 if section.kind == "stack" else 1
        return 0 if sentence.text.endswith(".") or "`" in sentence.text else None
    return None


def _rule(sentence: Sentence, setting: Setting, weight: int) -> Verdict:
    """A rule is confirmed until something narrows it. Its doc, its section or a path that it cites still may."""
    is_narrow = ("layer" in sentence.cues and not setting.section.binding) or "hedge" in sentence.cues
    return Verdict("scoped_pattern" if is_narrow else "confirmed_fact", weight)
