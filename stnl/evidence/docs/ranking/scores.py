"""A doc's scores: the model's, adjusted for what authors declare and for what can't be quoted alone."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from stnl.evidence.docs.headings import heading_tags, is_an_order, is_aside, is_off_topic, permits
from stnl.evidence.docs.passages import Passage
from stnl.evidence.docs.ranking.features import gives_an_order, is_a_specific_order
from stnl.evidence.docs.ranking.model import model_scores
from stnl.evidence.docs.ranking.vetoes import doubts, is_fragment, veto
from stnl.evidence.docs.sources import FOR_CONTRIBUTORS, Genre, source_of
from stnl.evidence.docs.vocabulary import vocabulary, words_of
from stnl.evidence.records import QUOTED, SURE

_LISTED = ("item", "step", "task", "list")
_NO_RULE = -500
# These mostly narrate. At most so many blocks are quoted from one, besides those that it lists as rules.
_NARRATIVE, _MOST_OF_NARRATIVE = ("feature", "manual"), 3
_SHORT_DOC = 25
_STRAY = 70
_DECLARED = 170
_MAX_PLAIN = 160
# Below this, a block that is no specific order is too often a description or a commonplace.
_FAIR = 50
_LEAST_FOR_A_CHORE, _LEAST_UNDER_A_CHORE = -220, -60
_PLAIN_ORDER = (
    r"(?i)(?:do not|don't|não) |(?:use|prefer|avoid) `|run `[^`]+` after |.*, never "
    r"|(?:[\w`][^\s.]*(?:\.\S+)? ){1,6}(?:must|devem?) "
)


def scores(path: str, passages: list[Passage], everything: bool = True) -> list[int]:
    """Without `everything`, the passages that better ones leave no chance stay below the threshold."""
    genre = source_of(path).genre
    likely = [at for at, each in enumerate(passages) if _may_be_a_rule(each, genre)]
    points = [_NO_RULE] * len(passages)
    for at, score in zip(likely, model_scores(path, [passages[at] for at in likely]), strict=True):
        points[at] = score - _STRAY * (genre == "manual")
    binds = genre not in ("manual", "record")
    is_short = binds and len(passages) <= _SHORT_DOC
    declared = {*_chores(passages, points)} if binds else set()
    if genre in (*FOR_CONTRIBUTORS, "internal"):
        declared.update(_under_orders(passages, points))
    for at in declared:
        points[at] = max(points[at] + _DECLARED, _FAIR)
    unlisted = (at for at in likely if "rules" not in heading_tags(passages[at]))
    is_limited = genre in _NARRATIVE and not everything
    outdone = {*sorted(unlisted, key=lambda at: -points[at])[_MOST_OF_NARRATIVE:]} if is_limited else ()
    for at in likely:
        if at in outdone:
            points[at] = min(points[at], QUOTED - 1)
        else:
            points[at] = _as_declared(passages[at], points[at], genre, is_short, at in declared)
    return points


def _may_be_a_rule(passage: Passage, genre: Genre) -> bool:
    """A plan or report binds no change, apart from what it lists as rules."""
    if genre == "record":
        return "rules" in heading_tags(passage)
    return genre not in _NARRATIVE or passage.shape != "paragraph" or gives_an_order(passage.prose)


def _under_orders(passages: list[Passage], points: list[int]) -> Iterator[int]:
    """A heading that is a rule is quoted with the best passage under it."""
    for headings, run in groupby(range(len(passages)), lambda at: passages[at].headings):
        if is_an_order(headings):
            yield max(run, key=points.__getitem__)


def _chores(passages: list[Passage], points: list[int]) -> Iterable[int]:
    """For each chore, the first passage with a file or command that speaks of it, best under a heading that does."""
    found: list[tuple[bool, bool, int, str]] = []
    for at, passage in enumerate(passages):
        if points[at] >= _LEAST_FOR_A_CHORE and "`" in passage.text:
            texts = passage.prose.replace("`", ""), "".join(passage.headings[-1:])
            said, above = (vocabulary("chores").tags(words_of(text)) for text in texts)
            if (said or (above and points[at] >= _LEAST_UNDER_A_CHORE)) and not is_fragment(passage):
                found += [(chore in said, chore in above, -at, chore) for chore in said | above]
    return {chore: -at for _, _, at, chore in sorted(found)}.values()


def _as_a_plain_order(passage: Passage, points: int, is_guide: bool) -> int | None:
    """The model has seen few docs that are only a handful of terse rules. A "must" is as often a description.

    Outside a guide only a ban becomes sure, since a package's README gives its users many other orders.
    """
    if len(passage.text) > _MAX_PLAIN or passage.lead or any(map(is_aside, passage.headings)):
        return None
    tags = doubts(passage)
    lift = 2 * _DECLARED if "absolute" in tags else _DECLARED * bool(re.match(_PLAIN_ORDER, passage.text))
    if not lift or "personal" in tags or "?" in passage.text:
        return None
    return min(points + lift, SURE if is_guide or "ban" in tags else SURE - 1)


def _as_declared(passage: Passage, points: int, genre: Genre, is_short: bool, is_declared: bool) -> int:
    """Authors need a way in that they can foresee: a list under "Rules", or a plain order in a short doc."""
    tags, is_guide = heading_tags(passage), genre in FOR_CONTRIBUTORS
    if is_off_topic(passage.headings):
        return min(points - _DECLARED, QUOTED - 1)
    if "aside" in tags:
        return points - _DECLARED
    is_waiver = "documented_exception" in tags and permits(passage)
    if (is_waiver or "rules" in tags) and passage.shape in _LISTED and " " in passage.text:
        points, is_declared = max(points, min(points + _STRAY, SURE)), is_declared or is_waiver
        if "sure" in tags and (is_guide or (is_short and genre != "page")) and not is_fragment(passage):
            return max(points, SURE)
    if is_short and points < SURE and (lifted := _as_a_plain_order(passage, points, is_guide)) is not None:
        points, is_declared = lifted, True
    if points >= QUOTED and veto(passage):
        return min(points - _STRAY, QUOTED - 1)
    if QUOTED <= points < _FAIR and not is_declared and (passage.shape == "row" or not is_a_specific_order(passage)):
        return QUOTED - 1
    return points
