"""Groups the sentences of one block into thoughts: each with its text, its cues and its verdict."""

from collections.abc import Iterator

from stnl.evidence.docs.classify import Setting, Verdict, is_talk, judge
from stnl.evidence.docs.sentences import Sentence, is_dependent, sentence

_WHOLE_ITEM = 320


def item_thoughts(sentences: list[Sentence], setting: Setting) -> Iterator[tuple[str, set[str], Verdict]]:
    """A list item is one thought, unless it is long."""
    if len(sentences) == 1:
        if verdict := judge(sentences[0], setting):
            yield sentences[0].text, sentences[0].cues, verdict
        return
    if sum(len(one.text) for one in sentences) > _WHOLE_ITEM:
        yield from prose_thoughts(sentences[:1], setting, sentences[1:])
        return
    verdicts = [judge(one, setting._replace(marker="") if at else setting) for at, one in enumerate(sentences)]
    found = [verdict for verdict in verdicts if verdict]
    if not found or (not verdicts[0] and is_talk(sentences[0], setting)):
        return
    kept = [one for one in sentences[1:] if not is_talk(one, setting) and "pointing" not in one.cues]
    cues = sentences[0].cues.union(*(one.cues - {"dangles"} for one in kept))
    yield " ".join(one.text for one in [sentences[0], *kept]), cues, _combined(found)


def prose_thoughts(
    sentences: list[Sentence], setting: Setting, prose: list[Sentence] | None = None
) -> Iterator[tuple[str, set[str], Verdict]]:
    """Each sentence that binds, with those before it that it refers to and those after it that qualify it."""
    judged = [(one, judge(one, setting)) for one in sentences]
    judged += [(one, judge(one, setting._replace(marker=""))) for one in prose or []]
    if not any(verdict for _, verdict in judged):
        return
    groups: list[list[tuple[Sentence, Verdict | None]]] = []
    for one, verdict in judged:
        if groups and is_dependent(one):
            groups[-1].append((one, verdict))
        else:
            groups.append([(one, verdict)])
    for group in groups:
        found = [verdict for _, verdict in group if verdict]
        if not found or (not group[0][1] and is_talk(group[0][0], setting)):
            continue
        while not group[-1][1] and ("aside" not in group[-1][0].cues or "pointing" in group[-1][0].cues):
            group.pop()
        cues = group[0][0].cues.union(*(one.cues - {"dangles"} for one, _ in group[1:]))
        yield " ".join(one.text for one, _ in group), cues, _combined(found)


def _combined(verdicts: list[Verdict]) -> Verdict:
    """The first sentence sets the class, unless a later one opens a question or makes an exception."""
    classes = [verdict.claim_class for verdict in verdicts]
    weaker = next((name for name in classes if name in ("open_tbd", "documented_exception")), classes[0])
    return Verdict(weaker, max(verdict.weight for verdict in verdicts))


def last_thought(sentences: list[Sentence]) -> Sentence:
    """The last sentence, with the one before if it is only "Instead:" or the like."""
    if len(sentences) > 1 and "dangles" in sentences[-1].cues:
        return sentence(f"{sentences[-2].text} {sentences[-1].text}")
    return sentences[-1]
