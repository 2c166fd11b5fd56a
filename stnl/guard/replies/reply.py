"""Reads an agent's final reply: its return block, and what it says of a command."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from stnl.guard.replies import WORDS
from stnl.text.phrases import Phrases, clause_words, fold, negated, phrases, words_of
from stnl.text.sentences import sentences
from stnl.text.wordlists import load

_FIELD = re.compile(r"[\s>#•*+-]*+([A-Za-z][A-Za-z_]{2,20})[ \t*]*:(.*)")
_DIFF = re.compile(r"^[ \t>#*`-]*DIFF[*`]*:", re.MULTILINE)
_DECISION = "NEEDS_DEV_"
FAILED_EXIT = re.compile(r"(?i)\bexit(?:ed)?(?: with)?(?: code| status)?[ :=]{1,3}[1-9]")
_COUNTED_FAILURES = re.compile(r"\b[1-9]\d* (?:\w+ )?fail")
_RESULT = re.compile(r":\s|\s(?:[-—–→]|->)\s")


def listed(name: str) -> Phrases:
    return phrases(WORDS, f"reply.{name}")


class Reply:
    def __init__(self, text: str) -> None:
        # Models put fields in bold and values in code font. A diff at the end is the project's words, not theirs.
        self.lines = re.sub(r"`|(?<!/)\*\*(?!/)", "", _DIFF.split(text, maxsplit=1)[0]).splitlines()

    @cached_property
    def fields(self) -> dict[str, list[str]]:
        """Each field's values. A value runs on to the next field."""
        found: dict[str, list[list[str]]] = {}
        value: list[str] = []
        for line in self.lines:
            if (field := _FIELD.match(line)) and field[1].lower() in listed("fields"):
                value = [field[2]]
                found.setdefault(field[1].lower(), []).append(value)
            else:
                value.append(line)
        return {name: ["\n".join(lines).strip() for lines in values] for name, values in found.items()}

    def value(self, name: str) -> str:
        return self.fields.get(name, [""])[0]

    def names_something(self, name: str) -> bool:
        words = words_of(self.value(name))
        return bool(words) and not listed("nothing").length_at(words, 0)

    def token(self, name: str) -> str | None:
        """The one word that a field such as STATUS gives, in capitals. None if it gives none, or several."""
        lines = {value.partition("\n")[0] for value in self.fields.get(name, ())}
        stated = {re.split(r"[.,;:(—–]| - ", line.upper(), maxsplit=1)[0] for line in lines}
        tokens = {re.sub(r"^\W+|\W+$", "", text) for text in stated}
        return tokens.pop() if len(tokens) == 1 else None

    @cached_property
    def status(self) -> str | None:
        return (self.token("status") or "").replace("CORRECTION_PACK", "CORRECTION PACK") or None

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

    @cached_property
    def files(self) -> list[str]:
        """The words of FILES_CHANGED that may be paths, without their line ranges."""
        listing = self.value("files_changed").replace("\\", "/").partition("\n\n")[0]
        words = (re.sub(r"[:#]L?\d.*|[.:]$", "", word) for word in re.split(r"[\s,;]+", listing))
        return [path for word in words if (path := re.sub(r"^[(\"']|[)\"']$", "", word).removeprefix("./"))]

    @cached_property
    def validations(self) -> list[tuple[str, bool]]:
        """What each entry of VALIDATIONS speaks of, and whether it says that this passed. Others say that it failed."""
        found = []
        for entry in re.split(r"\n|;\s(?=[^;\n]*:\s)", self.value("validations")):
            subject, *result = _RESULT.split(entry.lstrip("-•* "), maxsplit=1)
            words = words_of("".join(result))
            if listed("passed").length_at(words, 0) or words[:1] in (["fail"], ["failed"]):
                found.append((re.sub(r"\s\(.*\)$", "", subject), words[0] in listed("passed")))
        return found

    def about(self, name: tuple[str, ...], others: Iterable[tuple[str, ...]]) -> list[str]:
        """The parts of each line that speak of a command: from where it is named up to where one of `others` is."""
        own, *rivals = ({*words_of(" ".join(each))} for each in (name, *others))
        found = []
        for parts in self._parts:
            is_subject = False
            for part, words in parts:
                is_subject = own <= words or (is_subject and not any(rival <= words for rival in rivals))
                if is_subject:
                    found.append(part)
        return found

    @cached_property
    def _parts(self) -> list[list[tuple[str, set[str]]]]:
        lines = (re.split(r";|\.\s|(?<=pass),(?=[^,]*:)", fold(line)) for line in self.lines)
        return [[(part, {*words_of(part)}) for part in parts] for parts in lines]

    def claims_applied(self, topics: set[str] | None) -> bool:
        """Whether a sentence says that something was carried out: one that shares a word with `topics`, if given."""
        stems = {topic[:5] for topic in topics or ()}
        return any(
            _is_asserted(words, index)
            for words in self._sentences()
            if topics is None or not stems.isdisjoint(word[:5] for word in words)
            for index in listed("applied").positions(words)
        )

    def claims_success(self) -> str | None:
        """What it says passes, "test" or "any", unless it goes on to own up to a failure."""
        claim = None
        for words in self._sentences():
            text = " ".join(words)
            match = re.search(load(WORDS)["reply"]["success"], text)
            if match and _is_asserted(words, text.count(" ", 0, match.start())):
                claim, words = "test" if match[1] in listed("tests") else "any", text[match.end() :].split()
            if listed("still_failing").affirmed_in(words) or _COUNTED_FAILURES.search(" ".join(words)):
                claim = None
        return claim

    def _sentences(self) -> Iterator[list[str]]:
        """Those that state something."""
        return (words_of(each) for each in sentences("\n".join(self.lines), ";") if not each.endswith("?"))


def says(passages: Iterable[str], meaning: str) -> bool:
    """Whether a passage has one of the phrases listed under `meaning`."""
    return any(listed(meaning).affirmed_in(clause_words(passage)) for passage in passages)


def admits_failure(passages: Iterable[str]) -> bool:
    return any(listed("failure").affirmed_in(_outcome_words(p)) or FAILED_EXIT.search(p) for p in passages)


def _is_asserted(words: list[str], index: int) -> bool:
    before = words[max(index - 4, 0) : index]
    return not (negated(before) or "no" in before or "0" in before or listed("unreal").found_in(before))


def _outcome_words(passage: str) -> list[str]:
    """Without what only looks like bad news: `tests/test_errors.py`, `--fail-fast`, "failures: 0"."""
    prose = (word for word in passage.split() if not re.search(r"^-+\w|\w[/._]\w", word))
    return words_of(re.sub(r"\b(?:failures|failed|errors)[ :=]{1,2}0\b", "", " ".join(prose)))
