"""Finds what in a task the operator must confirm first: a plea for it, or a step that cannot be taken back."""

import re
from collections.abc import Iterator

from stnl.operate.board.board_file import Task
from stnl.operate.words import phrases, vocabulary
from stnl.text.phrases import STOP, Phrases, clause_words, fold
from stnl.text.sentences import sentences

_VERSION = re.compile(
    r"(?<![\w.-])(?:v\d+(?:\.[\dx]+)*|\d+(?:\.[\dx]+)+)(?:-?(?:rc|beta|alpha)[.\d]*)?\b|\brc\d+\b", re.IGNORECASE
)
_PACKAGE = re.compile(r"(?<!\S)@[\w-]+/[\w.-]*\w")
_FORCED_REF = re.compile(r" \+(?=[a-z])")  # as in `git push origin +main`
# A tag in brackets, a list's number, a dash, an arrow or `&&`.
_PAUSE = re.compile(r"\[[^\[\]\n]{0,80}\]|[()]|(?<!\S)(?:[-–—+&]|->|&&)(?!\S)")
_PATH = re.compile(r"[\w./\\-]+")
_PLEA_REACH = 4
_EDIT_REACH = 60


def approval_needed(task: Task) -> str | None:
    """Why the operator comes first, or None."""
    if task.requires_operator or _pleads(task.description) or _pleads(task.notes):
        return "it requires the operator"
    changed = [*task.files, *_changed_files(task.description)]
    acts = [*_irreversible(task.description), *(f"changes {path}" for path in changed if governs_agents(path))]
    return f"it {acts[0]}, which the operator confirms first" if acts else None


def governs_agents(path: str) -> bool:
    whole = "/" + path.replace("\\", "/").lower() + "/"
    return any(f"/{name}/" in whole for name in vocabulary("approvals")["governance"])


def _pleads(text: str) -> bool:
    words = clause_words(text)
    for index in phrases("board", "operator").affirmed(words):
        if phrases("board", "needed").length_at(words, index + phrases("board", "operator").length_at(words, index)):
            return True
    for index in (*phrases("board", "needing").affirmed(words), *phrases("board", "lacking").positions(words)):
        wanted = [*words[index + 1 : index + 1 + _PLEA_REACH], STOP]
        if phrases("board", "operator").affirmed_in(wanted[: wanted.index(STOP)]):
            return True
    return False


def _changed_files(description: str) -> Iterator[str]:
    """The files that it names, but for those that it only says to read."""
    for match in _PATH.finditer(description):
        if governs_agents(path := match[0].rstrip(".")):
            lead = clause_words(description[max(match.start() - _EDIT_REACH, 0) : match.start()])
            rest = clause_words(description[match.end() : match.end() + _EDIT_REACH])
            is_read = _listed("reading").found_in(lead[-5:]) and not _takes_from(lead, rest)
            if not is_read:
                yield path


def _takes_from(lead: list[str], rest: list[str]) -> bool:
    """As in "move the rules from X", or "check X and delete them"."""
    taking = _listed("taking")
    is_source = lead[-1:] == ["from"] and taking.found_in(lead)
    return is_source or any(rest[at + 1 : at + 2] in (["it"], ["them"]) for at in taking.positions(rest))


def _irreversible(description: str) -> Iterator[str]:
    for step in _steps(description):
        for name, kind in vocabulary("approvals")["steps"].items():
            if _is_of_kind(step, f"steps.{name}"):
                yield kind["reason"]
        if not _is_development(step):
            topics = vocabulary("approvals")["topics"].items()
            yield from (topic["reason"] for name, topic in topics if _is_on(step, f"topics.{name}"))


def _is_development(step: list[str]) -> bool:
    has_its_verb = any(_listed(verbs).length_at(step, 0) for verbs in ("about", "developing"))
    return has_its_verb or _listed("things").found_in(step)


def _is_on(step: list[str], key: str) -> bool:
    subjects, signs, sure = (_listed(f"{key}.{name}") for name in ("subjects", "signs", "sure"))
    return sure.found_in(step) or any(
        sign != subject for subject in subjects.positions(step) for sign in signs.positions(step)
    )


def _steps(description: str) -> Iterator[list[str]]:
    """The words of each thing that the text says to do."""
    text = _FORCED_REF.sub(" force ", _VERSION.sub("vn", _PACKAGE.sub("package", fold(description))))
    for sentence in sentences(_PAUSE.sub(" , ", text), ";"):
        words = [*clause_words(sentence), STOP]
        start: int | None = 0
        for index, word in enumerate(words):
            if start is not None and index < (verb := _listed("openers").skip(words, start)):
                continue
            if start is None:
                start = index + 1 if _listed("resuming").length_at(words, index) else None
            elif word == STOP or word in _listed("joints"):
                yield words[verb:index]
                start = index + 1
            elif _listed("describing").length_at(words, index):
                yield words[verb:index]
                start = None


def _is_of_kind(step: list[str], key: str) -> bool:
    def listed(name: str) -> Phrases:
        return _listed(f"{key}.{name}")

    if listed("unless").found_in(step):
        return False
    if listed("verbs").length_at(step, 0) and _names_one(step, listed("objects"), 1):
        return True
    if step and listed("alone").length_at(step, 0) == len(step):
        return True
    is_placed = _names_one(step, listed("products"), 0) and _names_one(step, listed("objects"), 0)
    return not _listed("about").length_at(step, 0) and (is_placed or _names_one(step, listed("commands"), 0))


def _names_one(step: list[str], wanted: Phrases, first: int) -> bool:
    """Whether one of `wanted` reaches past the word `first`, and is not part of another thing's name."""
    start = next((index for index in wanted.positions(step) if index + wanted.length_at(step, index) > first), None)
    if start is None:
        return False
    return not _listed("things").found_in([*step[:start], *step[wanted.skip(step, start) :][:1]])


def _listed(key: str) -> Phrases:
    return phrases("approvals", key)
