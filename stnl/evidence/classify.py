"""Whether a sentence is of use to an agent, and in which class. In doubt, the weaker class."""

import re
from typing import NamedTuple

from stnl.evidence.markdown import Marker
from stnl.evidence.records import ClaimClass
from stnl.evidence.sections import Section
from stnl.evidence.sentences import Sentence, is_labelled, names_something
from stnl.evidence.sources import Genre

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


class Verdict(NamedTuple):
    claim_class: ClaimClass
    weight: int


def judge(sentence: Sentence, setting: Setting) -> Verdict | None:
    kind = setting.section.kind
    if _TELLING.isdisjoint(sentence.cues) and not setting.listed and kind not in ("open", "exceptions"):
        return None
    if kind == "noise" or (kind == "usage" and not setting.section.sure) or not sentence.words:
        return None
    if _is_open(sentence, setting):
        return Verdict("open_tbd", 2 if kind == "open" else 1)
    if kind == "open" or (len(sentence.words) < 2 and not setting.listed) or is_talk(sentence, setting):
        return None
    if setting.genre == "record" and "strong" not in sentence.cues and kind not in ("rules", "exceptions", "manual"):
        return None
    if kind in ("usage", "setup"):
        return _rule(sentence, 1) if {"strong", "negative"} <= sentence.cues and "reader" not in sentence.cues else None
    if _is_exception(sentence, setting):
        return Verdict("documented_exception", 3 if kind == "exceptions" or setting.ruled else 2)
    if _is_manual(sentence, setting):
        return Verdict(
            "manual_check", 2 if kind == "manual" or not {"manual", "verify"}.isdisjoint(sentence.cues) else 1
        )
    if _is_example(sentence, setting):
        return Verdict("project_example", 1)
    weight = _weight(sentence, setting)
    return None if weight is None else _rule(sentence, weight)


def is_talk(sentence: Sentence, setting: Setting) -> bool:
    """Whether it is thanks, advertising, history, a pointer to other reading or a step of a tutorial."""
    cues = sentence.cues
    if (
        sentence.words[-1:] == ["?"]
        and setting.marker != "unchecked"
        and setting.section.kind not in ("manual", "open")
    ):
        return True
    if _TALK.isdisjoint(cues):
        return False
    ordered = not _ORDERS.isdisjoint(cues)
    is_check = setting.section.kind in ("manual", "checklist") and "walkthrough" in cues
    if "chatter" in cues and not (is_check or (setting.ruled and ordered)):
        return True
    if "meta" in cues and not ("strong" in cues and setting.ruled) and "example" not in cues:
        return True
    if (
        "history" in cues
        and setting.marker != "unchecked"
        and not ((ordered and setting.ruled) or {"norm", "strong"} & cues)
    ):
        return True
    if "walkthrough" not in cues or setting.section.kind == "manual" or "manual" in cues:
        return False
    is_duty = "strong" in cues or (ordered and (setting.ruled or "timing" in cues))
    return not (is_duty and setting.section.sure and setting.section.kind not in ("setup", "usage"))


def _is_open(sentence: Sentence, setting: Setting) -> bool:
    cues = sentence.cues
    if "hypothesis" in cues:
        return True
    if "not-open" in cues or setting.marker == "checked" or sentence.text[0] in "✅✓✔":
        return False
    if setting.section.kind == "open":
        return (setting.listed or not {"doubt", "open"}.isdisjoint(cues)) and "chatter" not in cues
    return "open" in cues and ("?" in sentence.words or not {"strong", "norm", "chatter"} & cues)


def _is_exception(sentence: Sentence, setting: Setting) -> bool:
    cues = sentence.cues
    if "raising" in cues and sentence.words[:2] not in (["exception", ";"], ["excecao", ";"]):
        return "exception" in cues and not {"exempt", "exceto"}.isdisjoint(sentence.words)
    if "exception" in cues:
        return len(sentence.words) > 2 and setting.marker != "unchecked"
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
        return kind in ("checklist", "rules") or "verify" in cues or {"act", "checking"} <= cues
    is_test_plan = setting.listed and "testing" in setting.section.topics and setting.genre != "template"
    return kind == "checklist" and ("verify" in cues or (is_test_plan and _ORDERS.isdisjoint(cues)))


def _is_example(sentence: Sentence, setting: Setting) -> bool:
    if not setting.section.sure and "/" not in sentence.text:
        return False
    is_called_one = "example" in sentence.cues and "strong" not in sentence.cues
    is_listed_as_one = setting.section.kind == "examples" and setting.listed
    if setting.genre == "kit":
        return is_listed_as_one or is_called_one
    return (is_called_one or is_listed_as_one) and bool(_EXEMPLAR.search(sentence.text))


def _weight(sentence: Sentence, setting: Setting) -> int | None:
    """How firmly the sentence binds, or None if it doesn't."""
    cues, kind = sentence.cues, setting.section.kind
    bonus = int(kind in ("rules", "forbidden"))
    if kind in ("examples", "manual", "exceptions") and "strong" not in cues:
        return None
    if "strong" in cues:
        return 3 + bonus
    if setting.genre == "kit" and setting.listed and (bonus or not _TOUR.match(sentence.text)):
        return 3 if bonus else 2 if kind in ("design", "development") or _ORDERS & cues else 1
    if setting.in_table or setting.marker == "checked":
        return 2 if bonus else None
    if setting.marker == "number" and "timing" not in cues:
        is_step = "act" in cues and "condition" not in cues
        if is_step or not (bonus or (setting.ruled and {"norm", "directive", "limit"} & cues)):
            return None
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
    if "act" in cues and setting.section.sure and ("timing" in cues or (setting.ruled and "condition" in cues)):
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


def _rule(sentence: Sentence, weight: int) -> Verdict:
    """A rule is confirmed until something narrows it. Its doc, its section or a path that it cites still may."""
    is_narrow = "layer" in sentence.cues or "hedge" in sentence.cues
    return Verdict("scoped_pattern" if is_narrow else "confirmed_fact", weight)
