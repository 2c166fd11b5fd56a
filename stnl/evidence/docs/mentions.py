"""Finds the shell commands that a doc gives, and those that it forbids."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, NotRequired, TypedDict

from stnl.evidence.docs.blocks import Block
from stnl.evidence.programs.known import WORDS, is_known, listed, matching, program_of
from stnl.evidence.programs.task_names import name_kind, name_words
from stnl.evidence.programs.written_steps import written_steps
from stnl.evidence.records import CommandKind, SurfaceName
from stnl.repo.paths import basename
from stnl.shell.steps import Step
from stnl.text.secrets import REDACTED
from stnl.text.sentences import sentences
from stnl.text.wordlists import entries, words

MAX_MENTIONS = 500

_MAX_BLOCK_LINES = 500
_MAX_LISTED = 20
_SCRIPT_FOLDERS = ("bin/", "script/", "scripts/")
_BANNING = (
    r"(?:(?:\bnot|n't|n’t|\bnever|\bavoid|\bnão|\bnunca|\bevite|\bjamais)(?: deve| ever)?"
    r" (?:us|run|call|invok|execut|rod|utiliz)\w*(?: (?:the|a|o|bare|plain|raw|just|command|comando))*"
    r"(?: [\w -]{1,30} \()?"
    r"|\b(?:do not|don['’]t|never) (?:use|run) (?:the )?(?:root|full|global|top-level|repo-wide)"
    r"|\b(?:avoid|evite|never|nunca|instead of|rather than|em vez de|ao invés de)|[,(—] ?(?:not|não)|❌|🚫)"
    r"(?: (?:a )?(?:bare|plain|raw))?:? ?$"
)
_BROKEN = (
    r" (?:is not supported|is unsupported|is deprecated|is forbidden|is broken|is not allowed|does not work"
    r"|doesn't work|won't work|will not work|must not be|should not be|não funciona|é proibido|não deve ser)"
)
# Said after a command, or in its comment or table row.
_WARNS = (
    r"(?:\bdo not|\bdon['’]t|\bnever) (?:run|use)(?: it| this)?(?: locally| yourself)?(?:[;|)]| \||$)"
    r"|^\W*(?:is |runs )?(?:for )?(?:ci[- ]only|only (?:in|on|for) ci)\b"
    r"|^\W*only (?:when|if) (?:explicitly )?(?:asked|requested)\W*$"
)
_BANNING_ALL = (
    r"(?i)\b(?:(?:do not|don['’]t|never) run|avoid running) "
    r"(?:all (?:the )?tests|the (?:full|whole|entire) (?:test )?suite)(?: without\b.*)?(.*)"
)
_WHEN_BARE = r" without (?:an? |any |specifying an? )?(?:arg|path|file|filter|target)"
_FAILS = (
    r"\b(?:require|need|requer|precisa|exige|fails? without)"
    r"|^ (?:will fail|vai falhar)(?!.* (?:if|when|on|unless|until|se)\b)"
)
_DENIES = r"\b(?:no|not|never|(?<!fail )(?<!fails )without|some|but|while|whereas|except|sem|não)\b|n['’]t"
_FOLDER = (
    r"(?i)\b(?:in|from|inside|under|within|to|into|em|de) (?:the )?"
    r"(?:`([\w./-]+/)`|`?([\w./-]+)`? (?:directory|folder))"
    r"|(?:pasta|diretório) `?([\w./-]+)"
)


class Mention(TypedDict):
    """A shell command as a doc gives it. `kind` is set only where the doc itself labels it, as a kit does.

    `cwd` is the folder that the doc changes to, as written. `guide` says that a heading above is for contributors.
    `hint` is a folder that the text points to, as in "from `web/`"; `headings` are the words that might name one.
    `ordered` is unset where prose only speaks of it. `for_one_test` says that it is given for a single test or package.
    A forbidden one with no `run` stands for prose that forbids running all the tests.
    """

    run: str
    cwd: str | None
    kind: CommandKind | None
    forbidden: bool
    line: int
    surface: NotRequired[SurfaceName | None]
    guide: NotRequired[bool]
    ordered: NotRequired[bool]
    for_one_test: NotRequired[bool]
    hint: NotRequired[str]
    headings: NotRequired[list[str]]


class _Said(NamedTuple):
    """What stands before a command, in its sentence or as its lead-in, and after it or in its comment."""

    before: str
    after: str


def find_mentions(path: str, blocks: list[Block]) -> list[Mention]:
    """Each distinct command once, at its first place. A doc yields at most MAX_MENTIONS."""
    found: dict[tuple[str, str | None, bool], Mention] = {}
    for block in blocks:
        if block.kind != "code" and _bans_all_tests(block.text):
            found["", None, True] = Mention(run="", cwd=None, kind=None, forbidden=True, line=block.line)
        if block.kind == "code" or "`" in block.text:
            for step, forbidden, said in _in_code(block) if block.kind == "code" else _in_prose(block):
                if REDACTED in step.text or not _is_command(step.words) or (not forbidden and _is_chore(step)):
                    continue
                line = block.line + step.line
                cwd = step.folder or None
                new = Mention(run=step.text, cwd=cwd, kind=None, forbidden=forbidden, line=line, guide=False)
                if cwd is None and not forbidden:
                    new["hint"] = _folder_hint(block, step)
                    new["headings"] = [word for heading in block.headings[-2:] for word in name_words(heading)][:12]
                mention = found.setdefault((step.text, cwd or new.get("hint"), forbidden), new)
                mention["guide"] = mention["guide"] or _is_for_contributors(block.headings)
                mention["ordered"] = mention.get("ordered") or block.kind == "code" or _orders(said.before)
                if not words(WORDS, "doc.one_test").isdisjoint(name_words(f"{said.before} {said.after}")):
                    mention["for_one_test"] = True
                if len(found) == MAX_MENTIONS:
                    return list(found.values())
    return list(found.values())


def _is_command(command: list[str]) -> bool:
    word, program = command[0], program_of(command[0])
    if is_known(program) and not listed(program, "inert"):
        return True
    is_script = word.endswith(".sh") or word.startswith("./") or (word.startswith(_SCRIPT_FOLDERS) and "." not in word)
    return is_script and any(map(name_kind, command[:2]))


def _is_chore(step: Step) -> bool:
    """Whether it is surely no check, as with `git clone` or `pip install`."""
    found = matching(program_of(step.words[0]), step.words[1:])
    return bool(found) and all(phrase.role in ("chore", "serves", "deploys") for phrase in found)


def _is_for_contributors(headings: Iterable[str]) -> bool:
    return any(not words(WORDS, "doc.guide").isdisjoint(name_words(heading)) for heading in headings)


def _folder_hint(block: Block, step: Step) -> str:
    """From the command's own comment, or else from the sentence that leads to it."""
    remark = block.text.split("\n", step.line + 1)[step.line].partition("#")[2] if block.kind == "code" else ""
    if remark.split()[:1] in (["in"], ["from"]):
        return "".join(remark.split()[1:2]).strip("`,.:;/")
    text = (block.lead_in if block.kind == "code" else block.text)[-300:]
    is_possible = "/`" in text or any(noun in text for noun in ("director", "folder", "pasta", "diretório"))
    found = re.findall(_FOLDER, text) if is_possible else []
    return "".join(found[-1]).strip("/") if found else ""


def _in_code(block: Block) -> Iterator[tuple[Step, bool, _Said]]:
    if block.language and block.language not in words(WORDS, "doc.languages"):
        return
    lines = block.text.split("\n", _MAX_BLOCK_LINES)[:_MAX_BLOCK_LINES]
    prompted = any(line.lstrip().startswith("$ ") for line in lines)
    commands, continued = [], False
    for line in map(str.strip, lines):
        is_output = prompted and not continued and not line.startswith("$ ")
        commands.append("" if is_output else line[2:] if line[:2] in ("$ ", "> ", "% ", "❯ ") else line)
        continued = line.endswith("\\")
    all_banned = block.lead_in.endswith(":") and (_bans(block.lead_in) or _cannot_run(sentences(block.lead_in)[-1]))
    for step in _inside_clone(written_steps("\n".join(commands))):
        above = lines[step.line - 1] if step.line else ""
        remark = lines[step.line].partition("#")[2] or (above.partition("#")[2] if above.startswith("#") else "")
        is_wrong = remark.strip().lower().startswith(tuple(words(WORDS, "doc.wrong"))) or _cannot_run(remark)
        lead_in = block.lead_in[-200:] or "".join(block.headings[-1:])
        yield step, all_banned or is_wrong, _Said(lead_in * (not remark and len(lines) <= 3), remark[:200])


def _inside_clone(steps: Iterable[Step]) -> Iterator[Step]:
    """The `cd` after `git clone` leads to the root, even where a folder of the project has the clone's name."""
    clone = ""
    for step in steps:
        if step.words[:2] == ["git", "clone"]:
            clone = basename(step.words[-1].rstrip("/")).removesuffix(".git")
        first, _, rest = step.folder.partition("/")
        yield step._replace(folder=rest) if clone and first == clone else step


def _in_prose(block: Block) -> Iterator[tuple[Step, bool, _Said]]:
    pieces = block.text.split("`")
    banned = False
    for index in range(1, len(pieces) - 1, 2):
        before, code, after = pieces[index - 1], pieces[index].removeprefix("$ "), pieces[index + 1]
        first = code.partition(" ")[0]
        if not (first in ("cd", "(cd") or "=" in first or _is_command(code.split(" ", 2))):
            continue
        listed_under_ban = index == 1 and not before and block.lead_in.endswith(":") and _bans(block.lead_in)
        continues_ban = banned and _joins(before)
        banned = listed_under_ban or continues_ban or _bans(before) or _is_called_broken(after)
        if banned and _falls_short_of_a_ban(pieces, index, code):
            continue
        said = _Said(sentences(before[-200:])[-1], sentences(after[:200])[0].rstrip(".!?"))
        is_hindered = _cannot_run(said.after) or (said.before.endswith(" to run ") and _cannot_run(said.before))
        # A lone word in prose names a tool more often than it gives a command.
        is_run = (
            before.lower().endswith(("run ", "rode ", "execute "))
            and after != " and "
            and "container" not in said.after
        )
        if banned or " " in code or "/" in code or is_run:
            yield from ((step, banned or is_hindered, said) for step in written_steps(code))


def _orders(before: str) -> bool:
    """Whether the words before a command in prose present it as one to run."""
    opens = before.strip(" *_(")[-1:] in ("", ":", "|", "-", "—", "–", "→", ",")
    return opens or _joins(before) or not words(WORDS, "doc.orders").isdisjoint(name_words(before))


def _cannot_run(said: str) -> bool:
    """Whether the words about a command say that it fails, or needs credentials, in a plain checkout."""
    said = said.lower()
    if any(clue in said for clue in ("only", "run", "use")) and re.search(_WARNS, said):
        return True
    clue = next((clue for clue in entries(WORDS, "doc.needs") if clue in said), None)
    return clue is not None and bool(re.search(_FAILS, said)) and not re.search(_DENIES, said.partition(clue)[0])


def _falls_short_of_a_ban(pieces: list[str], index: int, code: str) -> bool:
    led_by = "`".join(pieces[max(index - 3, 0) : index])
    return _has_condition(_after_list(pieces, index)) or _is_a_choice(led_by) or _describes(led_by, code)


def _after_list(pieces: list[str], index: int) -> str:
    """The text that follows this code span and any that are listed with it."""
    return next((text for text in pieces[index + 1 : index + 2 * _MAX_LISTED : 2] if not _joins(text)), "")


def _joins(between: str) -> bool:
    return between.strip(", ") in ("", "or", "nor", "and", "ou", "nem", "/")


def _bans(before: str) -> bool:
    text = before[-80:].lower()
    return any(clue in text for clue in words(WORDS, "doc.ban_clues")) and bool(re.search(_BANNING, text))


def _bans_all_tests(text: str) -> bool:
    """A ban on running them without something counts too, since the doc's own commands have them."""
    is_possible = " run" in text and ("suite" in text or " all " in text)
    found = re.search(_BANNING_ALL, text) if is_possible else None
    return bool(found and not _has_condition(found[1]))


def _is_a_choice(sentence: str) -> bool:
    """Saying that one can run this instead of that forbids nothing."""
    said = sentences(sentence[-200:].lower())[-1].split()
    return said[-1:] in (["of"], ["than"], ["de"]) and not words(WORDS, "doc.choices").isdisjoint(said)


def _describes(sentence: str, code: str) -> bool:
    """A ban on a tool says what to use. "The shell reads it, not `make`" only tells of one."""
    if " " in code or not sentence.endswith(", not "):
        return False
    said = name_words(sentences(sentence[-200:])[-1])
    return words(WORDS, "doc.orders").isdisjoint(said) and not any(_is_command([word]) for word in said)


def _is_called_broken(after: str) -> bool:
    return after.startswith((" is ", " do", " w", " must", " should", " não", " é")) and bool(re.match(_BROKEN, after))


def _has_condition(after: str) -> bool:
    """Whether the ban holds only sometimes, as in "never run it against production"."""
    clause = re.split(r"[.;:,(—]", after[:200], maxsplit=1)[0].lower().split()
    if words(WORDS, "doc.conditions").isdisjoint(clause) or re.match(_WHEN_BARE, after):
        return False
    return words(WORDS, "doc.on_request").isdisjoint(clause)
