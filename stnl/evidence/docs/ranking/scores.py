"""A doc's scores: the model's, adjusted for what authors declare and for what can't be quoted alone."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from stnl.evidence.docs.headings import heading_tags, is_aside, is_off_topic, is_procedure, permits, plain_title
from stnl.evidence.docs.passages import Passage, carries_on
from stnl.evidence.docs.ranking.model import model_scores
from stnl.evidence.docs.sources import FOR_CONTRIBUTORS, source_of
from stnl.evidence.docs.vocabulary import vocabulary, words_of
from stnl.evidence.records import CUT, QUOTED, SURE

_LISTED = ("item", "step", "task", "list")
# A plan or report binds no change, apart from what it lists as rules.
_NO_RULE = -500
_SHORT_DOC = 25
_STRAY = 70
_DECLARED = 170
_PLAIN = 130
_MAX_PLAIN = 160
# Below this, nearly half of the blocks that are no specific order are description or commonplaces.
_BEYOND_DOUBT = 90
_LEAST_FOR_A_CHORE = -120
_ORDERING_HEADING = r"(?i)(?:don['’]t|do not|never|always|avoid|prefer|nunca|sempre|não|evite|prefira) |use `"
_DANGLING = re.compile(
    r"\(|\$ |(?:They|It|Eles?|Elas?) (?!is |'s )|(?!Keep|Make)\w+ (?:it|them) |(?:While|Although) this "
    r"|Th(?:is|ese|at|ose) (?!project|repo|codebase|code base)|In th(?:is|at) case|For (?:example|instance)"
    r"|See |(?:Please r|R)efer to |At this point|Once th|Here (?:is|are) |Finally|The (?:two|other) |\d+\. "
    r"|Step \d|(?:All |Any )?[Ss]uch |All (?:of )?th[eo]se "
    r"|(?!string)[a-z]{2,}ing (?!(?:\S+ ){0,3}(?:must|should|is|are) )"
)
_ANNOUNCES = r"(?:lists?|steps|table|guidelines|rules) below"
_NAMES_SOMETHING = r'[`"\d]|\w[_/.]\w|[a-z,] [A-Z]'
_VERSION = re.compile(r"^(?:Version |v|\[)?\d+\.\d+\.\w+\]?(?: [-(]|$)")
_PLAIN_ORDER = (
    r"(?i)(?!.*\b(?:you|your|você|seu|sua)\b)"
    r"(?:(?:never|always|do not|don't|nunca|sempre|não) |(?:[\w`][^\s.]*(?:\.\S+)? ){1,6}(?:must|devem?) "
    r"|.*\b(?:tests? (?:first|before)|failing test|TDD|testes? (?:primeiro|antes)))"
)


def scores(path: str, passages: list[Passage]) -> list[int]:
    is_short, genre = len(passages) <= _SHORT_DOC, source_of(path).genre
    if genre == "record":
        listed = iter(model_scores(path, [each for each in passages if "rules" in heading_tags(each)]))
        points = [next(listed) if "rules" in heading_tags(each) else _NO_RULE for each in passages]
    else:
        points = [each - _STRAY * (genre == "manual") for each in model_scores(path, passages)]
    # How far a plain order is lifted. In a README or a page it is as often meant for the product's users.
    lift = None if not is_short or genre in ("manual", "record") else SURE if genre in FOR_CONTRIBUTORS else QUOTED
    declared = {*_chores(passages, points)} if genre not in ("manual", "record") else set()
    if genre in (*FOR_CONTRIBUTORS, "internal"):
        declared.update(_under_orders(passages))
    for at in declared:
        points[at] = max(points[at] + _DECLARED, SURE - 1)
    return [_as_declared(each, points[at], lift, at in declared, genre == "rules") for at, each in enumerate(passages)]


def _under_orders(passages: list[Passage]) -> Iterator[int]:
    """A heading such as "Don't use mocks" is the rule, and is quoted with the first passage under it."""
    for _, run in groupby(range(len(passages)), lambda at: passages[at].anchor):
        if _is_under_an_order(passages[at := next(run)]):
            yield at


def _is_under_an_order(passage: Passage) -> bool:
    return bool(passage.headings and re.match(_ORDERING_HEADING, plain_title(passage.headings[-1])))


def _chores(passages: list[Passage], points: list[int]) -> Iterable[int]:
    """For each chore, the first passage with a file or command that speaks of it, best under a heading that does."""
    found: list[tuple[bool, bool, int, str]] = []
    for at, passage in enumerate(passages):
        if points[at] >= _LEAST_FOR_A_CHORE and "`" in passage.text and not _is_fragment(passage):
            texts = passage.prose.replace("`", ""), "".join(passage.headings[-1:])
            said, above = (vocabulary("chores").tags(words_of(text)) for text in texts)
            if said or points[at] >= _LEAST_FOR_A_CHORE // 2:
                found += [(chore in said, chore in above, -at, chore) for chore in said | above]
    return {chore: -at for _, _, at, chore in sorted(found)}.values()


def _is_fragment(passage: Passage) -> bool:
    """It leads to what is left out, leans on what went before, or is only a part of a procedure."""
    if passage.text.endswith(CUT) and not re.search(r"[.!] |\n", passage.prose):
        return True
    is_bare = passage.shape == "paragraph" and passage.text == passage.prose
    if is_bare and re.search(_ANNOUNCES, passage.text.rpartition(". ")[2]):
        return True
    if _is_under_an_order(passage):  # Its heading is what it leans on.
        return False
    is_lone_step = passage.shape == "step" and is_procedure(passage.headings, passage.lead)
    if is_lone_step or (passage.shape == "steps" and CUT in passage.text):
        return True
    leans = not passage.lead and _DANGLING.match(passage.prose)
    return bool(leans) or (passage.shape == "paragraph" and carries_on(passage.prose))


def _is_doubtful(passage: Passage) -> bool:
    tags = vocabulary("doubts").tags(words_of(f"{passage.lead} {passage.prose[:200]}"))
    is_history = any(map(_VERSION.search, passage.headings))
    return (
        is_history
        or not tags.isdisjoint({"opinion", "etiquette", "itself", "elsewhere"})
        or tags.issuperset({"reader", "their-product"})
        or ("bypass" in tags and "ban" not in tags)
    )


def _is_a_specific_order(passage: Passage) -> bool:
    """It tells what to do, and names something."""
    if not re.search(_NAMES_SOMETHING, passage.text):
        return False
    clauses = f";{passage.lead};{passage.prose[:400]}".replace(". ", ";").replace("\n", ";")
    return "order" in vocabulary("doubts").tags(words_of(clauses))


def _is_a_plain_order(passage: Passage) -> bool:
    is_plain = len(passage.text) <= _MAX_PLAIN and not passage.lead and re.match(_PLAIN_ORDER, passage.text)
    return bool(is_plain) and not any(map(is_aside, passage.headings))


def _as_declared(passage: Passage, points: int, lift: int | None, is_declared: bool, in_style_guide: bool) -> int:
    """Authors need a way in that they can foresee: a list under "Rules", or a plain order in a short doc."""
    tags = heading_tags(passage)
    if is_off_topic(passage.headings):
        return min(points - _DECLARED, QUOTED - 1)
    if "aside" in tags:
        return points - _DECLARED
    is_waiver = "documented_exception" in tags and permits(passage)
    if (is_waiver or "rules" in tags) and passage.shape in _LISTED and " " in passage.text:
        points, is_declared = max(points, min(points + _STRAY, SURE + 50)), is_declared or is_waiver
        if "sure" in tags and not _is_fragment(passage):
            return max(points, SURE)
    if lift is not None and QUOTED - _PLAIN <= points < _BEYOND_DOUBT and _is_a_plain_order(passage):
        points, is_declared = max(points, min(points + _PLAIN, lift)), True
    if points >= QUOTED and (_is_fragment(passage) or _is_doubtful(passage)):
        return min(points - _STRAY, QUOTED - 1)
    # A style guide numbers its rules, and states some as facts.
    if QUOTED <= points < (SURE if in_style_guide else _BEYOND_DOUBT) and not is_declared:
        needs_others = passage.shape == "row" or (passage.shape == "step" and not in_style_guide)
        return QUOTED - 1 if needs_others or not _is_a_specific_order(passage) else points
    return points
