"""Which of the roles that a team added or narrowed a request calls for, going by their descriptions and paths."""

import re
from typing import NamedTuple

from stnl.operate.project import Project
from stnl.operate.routing.reading import Reading, is_path, read, risk_tracks
from stnl.operate.words import phrases, vocabulary
from stnl.team.records import Member
from stnl.text.phrases import words_of

_STEM = 6


class Candidates(NamedTuple):
    usual: list[str]  # each takes its step whenever that is needed
    fitting: list[str]  # the specialists that this request calls for


def candidates(project: Project, reading: Reading, is_prose: bool, risks: list[str]) -> Candidates:
    cited = [term.lstrip("@").removeprefix("./") for term in reading.terms if is_path(term)]
    subject = _stems(vocabulary("routing")["specialists"]["prose"] if is_prose else words_of(reading.text))
    firsts = {role["role_class"]: agent for agent, role in reversed(project.catalog["roles"].items())}
    found = Candidates([], [])
    for agent, member in project.team.members.items():
        # The usual reviewer, narrowed to some paths, stays the usual one while no file says otherwise.
        if "description" not in member or (firsts[member["role_class"]] == agent and not cited):
            found.usual.append(agent)
        elif _holds_one(member, cited) if cited and member["paths"] else _is_about(agent, member, subject, risks):
            found.fitting.append(agent)
    return found


def _holds_one(member: Member, files: list[str]) -> bool:
    from stnl.repo.patterns import spec_of

    return any(map(spec_of(member["paths"]).match_file, files))


def _is_about(agent: str, member: Member, subject: set[str], risks: list[str]) -> bool:
    """Whether its id or description has a word of the request, or a word of one of the request's risk tracks."""
    purpose = re.sub(vocabulary("routing")["specialists"]["exclusion"], "", f"{agent} {member['description']}")
    return bool(subject & _stems(words_of(purpose)) or set(risks).intersection(risk_tracks(read(purpose))))


def _stems(words: list[str]) -> set[str]:
    common = (phrases("routing", "specialists.common"), phrases("ambiguity", "words.filler"))
    return {
        word.removesuffix("s")[:_STEM]
        for word in words
        if len(word) > 2 and not any(each in listed for listed in common for each in (word, word.removesuffix("s")))
    }
