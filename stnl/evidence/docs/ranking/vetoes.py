"""The passages that would mislead if quoted alone, however much they read like rules."""

import re

from stnl.evidence.docs.headings import is_an_order, is_procedure
from stnl.evidence.docs.passages import Passage, carries_on
from stnl.evidence.docs.vocabulary import vocabulary, words_of
from stnl.evidence.records import CUT

_DANGLING = re.compile(
    r"\(|\$ |(?:They|It|Eles?|Elas?) (?!is |'s )|(?!Keep|Make)\w+ (?:it|them) |(?:While|Although) this "
    r"|Th(?:is|ese|at|ose) (?!project|repo|codebase|code base)|In th(?:is|at) case|For (?:example|instance)"
    r"|See |(?:Please r|R)efer to |At this point|Once th|Here (?:is|are) |Finally|The (?:two|other) |\d+\. "
    r"|Step \d|(?:All |Any )?[Ss]uch |All (?:of )?th[eo]se "
    r"|where:|(?:must|should) |It is not |[^.`]*\bthis (?:pattern|test|script|command|step)\b"
    r"|(?!string)[a-z]{2,}ing (?!(?:\S+ ){0,3}(?:must|should|is|are) )"
)
_PROMISES = r"(?i)following (?:way|order|rules|propert)|here (?:is|are)"
_ANNOUNCES = r"(?:lists?|steps|table|guidelines|rules) below"
_VERSION = re.compile(r"^(?:Version |v|\[)?\d+\.\d+\.\w+\]?(?: [-(]|$)")


def is_fragment(passage: Passage) -> bool:
    """It leads to what is left out, leans on what went before, or is only a part of a procedure."""
    *sentences, last = re.split(r"[.!] |\n", passage.prose) if passage.text.endswith(CUT) else ["", ""]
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
    leans = not passage.lead and _DANGLING.match(passage.prose)
    return bool(leans) or (passage.shape == "paragraph" and carries_on(passage.prose))


def is_doubtful(passage: Passage) -> bool:
    """It is history, opinion or etiquette, is said to the product's users, or tells how to get round a check."""
    tags = vocabulary("doubts").tags(words_of(f"{passage.lead} {passage.prose[:200]}"))
    is_history = any(map(_VERSION.search, passage.headings))
    return (
        is_history
        or not tags.isdisjoint({"opinion", "etiquette", "itself", "elsewhere"})
        or tags.issuperset({"reader", "their-product"})
        or ("bypass" in tags and "ban" not in tags)
    )
