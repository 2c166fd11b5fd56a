"""A doc's scores: the model's, adjusted by each passage's list and heading and by the kind of doc."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from stnl.evidence.docs.headings import heading_tags, is_aside, permits, plain_title
from stnl.evidence.docs.passages import Passage, carries_on
from stnl.evidence.docs.ranking.features import features_of
from stnl.evidence.docs.ranking.model import score
from stnl.evidence.docs.sources import source_of
from stnl.evidence.docs.vocabulary import vocabulary, words_of
from stnl.evidence.records import CUT, NOTED, QUOTED, SURE

_ITEMS = ("item", "step", "task")
_FOR_CONTRIBUTORS = ("agent", "rules", "guide", "template")
_ON_THE_CODE = ("agent", "rules", "guide", "internal", "decision")
# In any other doc, a block that scores less is mostly boilerplate or meant for users.
_FAIR = 15
# A plan or report binds no change, apart from what it lists as rules.
_NO_RULE = -500
_SHORT_DOC = 25
# In any other long doc where fewer than one passage in this many looks like a rule, those few are mostly mistakes.
_SPARSE, _STRAY = 8, 70
_DECLARED = 170
_MAX_PLAIN = 160
_LEAST_FOR_A_CHORE = -150
_ORDERING_HEADING = r"(?i)(?:don['’]t|do not|never|always|avoid|prefer|nunca|sempre|não|evite|prefira) |use `"
_DANGLING = re.compile(
    r"\(|\$ |(?:They|It|Eles?|Elas?) (?!is |'s )|(?!Keep|Make)\w+ (?:it|them) |(?:While|Although) this "
    r"|Th(?:is|ese|at|ose) (?!project|repo|codebase|code base)|In th(?:is|at) case|For (?:example|instance)|See "
)
_VERSION = re.compile(r"^(?:Version |v|\[)?\d+\.\d+\.\d+\]?(?: [-(]|$)")
_PLAIN_ORDER = (
    r"(?i)(?!.*\b(?:you|your|você|seu|sua)\b)"
    r"(?:(?:never|always|do not|don't|nunca|sempre|não) |(?:[\w`][^\s.]*(?:\.\S+)? ){1,6}(?:must|devem?) "
    r"|.*\b(?:tests? (?:first|before)|failing test|TDD|testes? (?:primeiro|antes)))"
)


def scores(path: str, passages: list[Passage]) -> list[int]:
    is_short, genre = len(passages) <= _SHORT_DOC, source_of(path).genre
    if genre == "record":
        alone = [score(features_of(path, each)) if "rules" in heading_tags(each) else _NO_RULE for each in passages]
    else:
        alone = [score(features_of(path, each)) for each in passages]
    points = _leaning_together(passages, alone)
    is_sparse = not is_short and sum(each >= QUOTED for each in points) * _SPARSE < len(points)
    is_manual = genre == "manual" or (genre in ("readme", "page") and _teaches_use(passages))
    if is_manual or (is_sparse and genre not in _FOR_CONTRIBUTORS):
        points = [each - _STRAY for each in points]
    if genre not in _ON_THE_CODE:
        points = [each if each >= _FAIR else min(each, QUOTED - 1) for each in points]
    # How far a plain order is lifted. In a README or a page it is as often meant for the product's users.
    lift = NOTED if not is_short or genre in ("manual", "record") else SURE if genre in _FOR_CONTRIBUTORS else QUOTED
    if genre in (*_FOR_CONTRIBUTORS, "internal"):
        for at in {*_under_orders(passages), *_chores(passages, points)}:
            points[at] = max(points[at] + _DECLARED, SURE - 1)
    return [_as_declared(passage, each, lift) for passage, each in zip(passages, points, strict=True)]


def _teaches_use(passages: list[Passage]) -> bool:
    """It tells how to use the product, and has no section for contributors."""
    headings = {heading for passage in passages for heading in passage.headings}
    tags = set[str]().union(*(vocabulary("readers").tags(words_of(plain_title(each))) for each in headings))
    return tags == {"users"}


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
            found += [(chore in said, chore in above, -at, chore) for chore in said | above]
    return {chore: -at for _, _, at, chore in sorted(found)}.values()


def _leaning_together(passages: list[Passage], alone: list[int]) -> list[int]:
    """The items of one list are mostly of one kind, so each moves towards their mean.

    A numbered item moves further, since one step of a procedure is of little use without the others.
    """

    def list_of(at: int) -> object:
        passage = passages[at]
        return (passage.anchor, passage.lead, passage.shape) if passage.shape in _ITEMS else at

    found: list[int] = []
    for _, run in groupby(range(len(passages)), list_of):
        members = list(run)
        together, pull = [alone[at] for at in members], 60 if passages[members[0]].shape == "step" else 25
        mean = sum(together) // len(together)
        found += [own + (mean - own) * pull // 100 for own in together]
    return found


def _is_fragment(passage: Passage) -> bool:
    """It leads to what is left out, or leans on what went before."""
    if passage.text.endswith(CUT) and not re.search(r"[.!] |\n", passage.prose):
        return True
    if _is_under_an_order(passage):  # Its heading is what it leans on.
        return False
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


def _as_declared(passage: Passage, points: int, lift: int) -> int:
    """Authors need a way in that they can foresee: a list under "Rules", or a plain order in a short doc."""
    tags = heading_tags(passage)
    if "aside" in tags:
        return points - _DECLARED
    is_plain = lift >= QUOTED and len(passage.text) <= _MAX_PLAIN and not passage.lead
    is_waiver = "documented_exception" in tags and permits(passage)
    if (is_waiver or "rules" in tags) and passage.shape in (*_ITEMS, "list") and not _is_fragment(passage):
        return max(points, SURE if "sure" in tags else points, min(points + _DECLARED, SURE + 50))
    if is_plain and re.match(_PLAIN_ORDER, passage.text) and not any(map(is_aside, passage.headings)):
        points = max(points, min(points + _DECLARED + 60, lift))
    if points >= QUOTED and (_is_fragment(passage) or _is_doubtful(passage)):
        return min(points - _STRAY, QUOTED - 1)
    return points
