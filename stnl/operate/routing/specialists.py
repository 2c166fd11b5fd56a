"""Whether a request calls for a role that the team added, going by its description and its paths."""

import re

from stnl.operate.routing.reading import Reading, is_path
from stnl.operate.words import phrases, vocabulary
from stnl.team.records import Member
from stnl.text.phrases import words_of

_STEM = 6


def fits(role_id: str, member: Member, reading: Reading, risk_tracks: list[str]) -> bool:
    """A reviewer with paths is for the files there and for no others, so a cited file settles it."""
    if not (description := member.get("description")):
        return False
    cited = [term.lstrip("@").removeprefix("./") for term in reading.terms if is_path(term)]
    if cited and member["paths"]:
        from stnl.repo.patterns import spec_of

        return any(map(spec_of(member["paths"]).match_file, cited))
    purpose = re.sub(vocabulary("routing")["specialists"]["exclusion"], "", str(description))
    subject = _stems(words_of(f"{role_id} {purpose}"))
    return not subject.isdisjoint(_stems([*words_of(reading.text), *words_of(" ".join(risk_tracks))]))


def _stems(words: list[str]) -> set[str]:
    common = (phrases("routing", "specialists.common"), phrases("ambiguity", "words.filler"))
    return {
        word.removesuffix("s")[:_STEM]
        for word in words
        if len(word) > 2 and not any(each in listed for listed in common for each in (word, word.removesuffix("s")))
    }
