"""The passages that would mislead if quoted alone, however much they read like rules."""

import re
from functools import lru_cache

from stnl.evidence.docs.headings import is_an_order, is_procedure
from stnl.evidence.docs.passages import Passage, carries_on
from stnl.evidence.docs.vocabulary import vocabulary, words_of
from stnl.evidence.records import CUT

# It opens with a pronoun, a step's number, or the middle of a sentence.
_DANGLING = (
    r"(?:They|It|Eles?|Elas?) (?!is |'s )|(?!Keep|Make)\w+ (?:it|them) |Th(?:is|ese|at|ose) (?!project|repo|code ?base)"
    r"|[^.`]*\b(?:this (?:pattern|test|script|command|step|rule)|that file)\b"
    r"|\d+\. |Step \d|\(|\$ |/\w+ [\w-]+(?: /|$)|In order to [^.]*:\n"
    r"|(?:must|should) |(?!string)[a-z]{2,}ing (?!(?:\S+ ){0,3}(?:must|should|is|are) )"
)
_PROMISES = r"(?i)following (?:way|order|rules|propert)|here (?:is|are)|below:"
_ANNOUNCES = r"(?:lists?|steps|table|guidelines|rules) below"
_MAX_COMMONPLACE = 300
_GOES_ON = r"; |: [a-z]| and |.{40}\. "
_CASE = r"(?i)`?(?:upper.)?(?:snake|camel|pascal|kebab).?case`?"
_VERSION = re.compile(r"^(?:Version |v|\[)?\d+\.\d+\.\w+\]?(?: [-(]|$)")


@lru_cache(maxsize=1)
def doubts(passage: Passage) -> set[str]:
    return vocabulary("doubts").tags(words_of(f"{passage.lead} {passage.prose[:200]}"))


def veto(passage: Passage) -> str:
    """Why it is not quoted whatever the model makes of it, or ""."""
    if is_fragment(passage):
        return "It makes no sense without what stands before or after it."
    if _is_doubtful(passage):
        return "It reads as history, opinion, etiquette or advice to the product's users."
    return "It says what any coder does unasked." if _is_commonplace(passage) else ""


def is_fragment(passage: Passage) -> bool:
    """It leads to what is left out, leans on what went before, or is only a part of a procedure."""
    if passage.text.endswith(CUT):
        *sentences, last = re.split(r"[.!] |\n", passage.prose)
        if not sentences or re.search(_PROMISES, last):
            return True
    is_bare = passage.shape == "paragraph" and passage.text == passage.prose
    if is_bare and re.search(_ANNOUNCES, passage.text.rpartition(". ")[2]):
        return True
    if is_an_order(passage.headings):  # Its heading is what it leans on.
        return False
    is_lone_step = passage.shape == "step" and is_procedure(passage.headings, passage.lead)
    if is_lone_step or (passage.shape == "steps" and CUT in passage.text):
        return True
    if passage.shape == "paragraph" and carries_on(passage.prose) and not re.match(r"Unless [^.,]+, \w", passage.prose):
        return True
    leans = re.match(_DANGLING, passage.prose) or "dangling" in doubts(passage)
    return bool(leans) and not passage.lead


def _is_doubtful(passage: Passage) -> bool:
    """It is history, opinion or etiquette, is said to the product's users, or tells how to get round a check."""
    tags = doubts(passage)
    is_history = any(map(_VERSION.search, passage.headings))
    return (
        is_history
        or not tags.isdisjoint({"opinion", "etiquette", "itself", "elsewhere"})
        or tags.issuperset({"reader", "their-product"})
        or ("bypass" in tags and "ban" not in tags)
    )


def _is_commonplace(passage: Passage) -> bool:
    """It names nothing of the project, and says what any coder does unasked or sees in the code around.

    What follows a commonplace is often the project's own way, and two cases of names side by side are a choice.
    """
    if len(passage.text) > _MAX_COMMONPLACE:
        return False
    rest, cases = re.subn(_CASE, "", passage.text) if "case" in passage.text.lower() else (passage.text, 0)
    is_common = "commonplace" in doubts(passage) or (cases == 1 and "identifiers" in doubts(passage))
    return is_common and "`" not in rest and not re.search(_GOES_ON, rest)
