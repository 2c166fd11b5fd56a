"""Reads an agent's final reply: its return block, and what it says of a command."""

import re
from collections.abc import Iterator
from functools import cached_property

from stnl.operate.words import Phrases, fold, negated, phrases, words_of

_FIELD = re.compile(r"[\s>#•+-]*+([A-Za-z][A-Za-z_]{2,20})[ \t]*:(.*)")
_DECISION = "NEEDS_DEV_"
_UNSUCCESSFUL_EXIT = re.compile(r"\bexit(?:ed)?(?: with)?(?: code| status)?[ :=]{1,2}[1-9]")


def _listed(name: str) -> Phrases:
    return phrases("contracts", "report", name)


class Reply:
    def __init__(self, text: str) -> None:
        # Models put fields in bold and values in code font.
        self.lines = re.sub(r"[*`]", "", text).splitlines()

    @cached_property
    def fields(self) -> dict[str, list[str]]:
        """Each field's values. A value runs on to the next field."""
        found: dict[str, list[list[str]]] = {}
        value: list[str] = []
        for line in self.lines:
            if (field := _FIELD.match(line)) and field[1].lower() in _listed("fields"):
                value = [field[2]]
                found.setdefault(field[1].lower(), []).append(value)
            else:
                value.append(line)
        return {name: ["\n".join(lines).strip() for lines in values] for name, values in found.items()}

    def value(self, name: str) -> str:
        return self.fields.get(name, [""])[0]

    def names_something(self, name: str) -> bool:
        words = words_of(self.value(name))
        return bool(words) and not _listed("nothing").length_at(words, 0)

    @cached_property
    def status(self) -> str | None:
        """The one status that the reply gives. None if it gives none, or several."""
        lines = {value.partition("\n")[0] for value in self.fields.get("status", ())}
        stated = {re.split(r"\s*(?:[.,;:(—–]| - |$)", line.upper(), maxsplit=1)[0] for line in lines}
        return stated.pop() if len(stated) == 1 else None

    @property
    def awaits_decision(self) -> bool:
        if any(value.startswith(_DECISION) for value in self.fields.get("status", ())):
            return True
        if self.status == "BLOCKED":
            return any(_DECISION in self.value(name) for name in ("current_gate", "gate", "blocker"))
        return self.status is None and any(line.lstrip("#>- ").startswith(_DECISION) for line in self.lines)

    def decision(self, name: str) -> tuple[str, str] | None:
        """A ledger line's yes or no, with its reason. None if it is absent, undecided or given both ways."""
        matches = [re.match(r"(?i)(yes|no)\b(?!\s*[|/])(?s:(.*))", value) for value in self.fields.get(name, ())]
        decided = {match[1].lower(): match[2] for match in matches if match}
        return decided.popitem() if len(decided) == 1 and all(matches) else None

    def admits_failure(self, name: list[str], others: list[list[str]]) -> bool:
        """Whether the reply says that the command called `name` failed. `others` name the turn's other commands."""
        return any(
            _listed("failure").affirmed_in(_outcome_words(passage)) or _UNSUCCESSFUL_EXIT.search(passage)
            for passage in self._passages(name, others)
        )

    def claims_applied(self, topics: set[str] | None) -> bool:
        """Whether a sentence says that something was carried out: one that shares a word with `topics`, if given."""
        stems = {topic[:5] for topic in topics or ()}
        for sentence in re.split(r"[.;]\s|\n", "\n".join(self.lines)):
            words = words_of(sentence)
            if topics is None or not stems.isdisjoint(word[:5] for word in words):
                for index in _listed("applied").positions(words):
                    before = words[max(index - 4, 0) : index]
                    if not (negated(before) or "no" in before or "0" in before or _listed("unreal").found_in(before)):
                        return True
        return False

    def _passages(self, name: list[str], others: list[list[str]]) -> Iterator[str]:
        """The parts of each line that speak of a command: from where it is named up to where another one is."""
        for line in self.lines:
            is_subject = False
            for part in re.split(r";|\.\s|(?<=pass),(?=[^,]*:)", fold(line)):
                if _names(part, name):
                    is_subject = True
                elif any(_names(part, other) for other in others):
                    is_subject = False
                if is_subject:
                    yield part


def _names(passage: str, name: list[str]) -> bool:
    return set(words_of(" ".join(name))) <= set(words_of(passage))


def _outcome_words(passage: str) -> list[str]:
    """Without what only looks like bad news: `tests/test_errors.py`, `--fail-fast`, "failures: 0"."""
    prose = (word for word in passage.split() if not re.search(r"^-+\w|\w[/._]\w", word))
    return words_of(re.sub(r"\b(?:failures|failed|errors)[ :=]{1,2}0\b", "", " ".join(prose)))
