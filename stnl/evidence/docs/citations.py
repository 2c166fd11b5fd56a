"""Finds the paths, tasks and frameworks that a doc takes to exist. Whether they do is for `facts.stale` to say."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Literal, NamedTuple, TypedDict
from urllib.parse import unquote

from stnl.evidence.docs.blocks import Block
from stnl.repo.paths import parent
from stnl.text.clues import Clues
from stnl.text.phrases import phrases
from stnl.text.secrets import redact
from stnl.text.sentences import sentences
from stnl.text.wordlists import load, words

WORDS = "evidence/docs/citations"
MAX_CITATIONS = 500

Kind = Literal["path", "link", "script", "task", "framework"]

_CONTEXT, _MAX_LINES, _MAX_HEADER_LINES = 200, 500, 50
_LAST_LATIN = "\u024f"
_COMMANDS = ("task", "script")
# These sound like another place, and are not.
_HERE = r"(?:the|this|your) repo(?:sitory)?\b|repo(?:sitory)?(?: root|-)|github action"
_AFTER_LABEL = r"^\)?(?::| [-–—|] ).*"
_PATH = r"(?!\.\w+$|\w+\.(?:com|org|io)/)(?:/|(?:\.{1,2}/)*)[\w.\[(][\w.@+()\[\]-]*(?:/[\w.@+()\[\]-]+)*/?"
# A line number, an anchor or a test's name; or the rest of a path from its first wildcard or blank.
_AFTER_PATH = r"(?:::[\w:\[\]-]+|:[\d:,-]+|#[\w-]+|(?<=/)[\w.-]*(?:[*<{$…]|\.\.\.).*)$"
# A link to another site, to a built page, to a page of the repository's host, or with a blank to fill in.
_NO_FILE = r"^//|^~|^www\.|\.html$|^(?:\.\./)+(?:tree|blob|raw|wiki|issues|pulls?|releases|actions)/|[:@{}<>$*]"
_SCOPED_PACKAGE = r"@[\w-]+/[\w-]+\.js"
_PROMPT = r"^\S*\$ "
_WORD_WITH_SLASH = r"""(?<![^\s("'=])[\w.@-]+/[^\s"'`,;)|]*"""
_CLAUSE_END = r"[(—–]|, (?=\w)(?!or |nor |and |ou |nem )| - |: (?=\w)"
_SCRIPT = (
    r"(?:(?:ba|z)?sh|python3?|node|tsx|ruby|php|perl|pwsh|source|(?:uv|poetry|go|bun) run(?: python)?) (\S+\.\w+)(?!\S)"
)


class Citation(TypedDict):
    """`text` is a path, a command or a framework's name, somewhere from `line` to `end_line`.

    `folder` is where an earlier `cd` led. One that is not `firm` may be made up or yet to come. It is `needed` unless
    its block stands without it, as with "see also". `for_contributors` says that a heading above it is about working
    on the project.
    """

    kind: Kind
    text: str
    folder: str
    line: int
    end_line: int
    firm: bool
    needed: bool
    for_contributors: bool


class _Named(NamedTuple):
    """It `is_presumed` where its own clause takes it to exist, as in "register it in"."""

    kind: Kind
    text: str
    firm: bool
    folder: str = ""
    is_presumed: bool = False


def find_citations(blocks: list[Block], is_a_guide: bool = True) -> list[Citation]:
    """What a doc bans or recalls is no citation, because the doc is right while it is absent.

    Only a guide's frameworks count, since other docs name those of their readers.
    """
    found: dict[object, Citation] = {}
    for block in blocks:
        for citation in _in_code(block) if block.kind == "code" else _in_prose(block, is_a_guide):
            is_meant = citation["firm"] or citation["needed"]
            found.setdefault((citation["text"], citation["folder"], is_meant and citation["line"]), citation)
            if len(found) == MAX_CITATIONS:
                return list(found.values())
    return list(found.values())


def glob_citations(globs: list[str]) -> Iterator[Citation]:
    """The folders that a rule file's header applies it to."""
    header = Block("paragraph", "", 1, _MAX_HEADER_LINES)
    return (_citation(header, _Named("path", path, True), False) for path in map(_as_path, globs) if "/" in path)


def _in_prose(block: Block, with_frameworks: bool) -> Iterator[Citation]:
    for label, target in block.links:
        path = unquote(re.split("[#?]", target.removeprefix("mdc:"))[0])
        if path and not re.search(_NO_FILE, path):
            before = block.text[: max(block.text.find(label), 0)][-_CONTEXT:]
            link = _Named("link", redact(path), not before.endswith("Example: "))
            if not _says("absent.as_yet", f"{before} {label}", last=8):
                is_order = _says("orders", sentences(before, ";")[-1]) or _says("reading", before, last=1)
                yield _citation(block, link, is_order and not _is_aside(before))
    plain = _without_code(block.text)
    for (start, end), named in [*_named_in(block.text, plain), *(_frameworks_in(plain) if with_frameworks else ())]:
        if any(named.text == label.strip("`") for label, _ in block.links):  # The link says where it is.
            continue
        before, after = _sentence(block, plain, start, end)
        clause = re.split(_CLAUSE_END, before)[-1]
        is_guarded = _says("changing", clause, last=3)  # "Never edit" speaks of a file that is there.
        is_denied = _says("absent.before", clause) or _says("absent.just_before", clause, last=3)
        if (is_denied and not is_guarded) or _says("absent.after", after, first=4):
            continue
        is_contrast = _is_under(block.columns, "absent.remark")  # A table of right and wrong.
        named = named._replace(is_presumed=is_guarded or _says("presuming", clause, last=3))
        is_meant = named.firm and not is_contrast and not _is_doubted(named, before, after)
        named = named._replace(firm=is_meant and not _is_to_be_made(named, before))
        if named.kind != "framework" or (named.firm and _says("orders", before + after)):
            is_needed = named.kind != "framework" and not is_guarded and not _is_aside(before)
            yield (citation := _citation(block, named, is_needed))
            if is_meant and is_needed and not citation["firm"] and not _is_under(block.headings, "doubt.headings"):
                yield from _folder_for(citation)


def _folder_for(new: Citation) -> Iterator[Citation]:
    """A file may be yet to come, but the rule needs the place that it names for it."""
    if "/" in (folder := parent(new["text"].rstrip("/"))):
        yield {**new, "text": f"{folder}/", "needed": True}


def _is_doubted(named: _Named, before: str, after: str) -> bool:
    """Docs make up names of files all the time, but hardly ever a command."""
    # The word lists cannot tell a ban from an order in another script.
    around = before + re.sub(_AFTER_LABEL, "", after)
    is_foreign = not around.isascii() and any(char > _LAST_LATIN and char.isalpha() for char in around)
    if is_foreign or _says("doubt.elsewhere", before):
        return True
    if named.kind in _COMMANDS:
        return _says("doubt.before_command", before, last=2)
    if _says("doubt.after", after, first=6):
        return True
    if _says("doubt.examples", before) and not _says("reading", before, last=1):
        return True
    if _says("doubt.just_before", _nearest(named, before), last=5):
        return True
    return not named.is_presumed and _says("absent.before", before)


def _is_to_be_made(named: _Named, before: str) -> bool:
    """What is made goes into a folder that is there, and what is added goes into a file that is there."""
    before = _nearest(named, before)
    if named.kind in _COMMANDS or not _says("doubt.making", before, last=5):
        return False
    is_folder = not re.search(r"(?i)\.[^/]*$|new", named.text)
    return not (_says("into", before, last=2) and (is_folder or _says("adding", before, last=8)))


def _nearest(named: _Named, before: str) -> str:
    return re.split("[,:] ", before)[-1] if named.is_presumed else before


def _named_in(text: str, plain: str) -> Iterator[tuple[tuple[int, int], _Named]]:
    for span in re.finditer("`([^`]+)`", text) if "`" in text else ():
        code = span[1].removeprefix("$ ")
        if " " in code:
            yield from ((span.span(), named) for named in _in_command(code, ""))
        elif path := _as_path(code):
            yield span.span(), _Named("path", path, True)
    for word in re.finditer(_WORD_WITH_SLASH, plain) if "/" in plain else ():
        cited = word[0].rstrip(".:!?")
        is_file = bool(re.search(r"/.*\.[a-z]+$", cited))
        path = _as_path(cited.removeprefix("@") if is_file and not re.fullmatch(_SCOPED_PACKAGE, cited) else cited)
        if path and not re.fullmatch(r"\w+/\w+", path):  # As in "and/or".
            yield word.span(), _Named("path", path, is_file or bool(re.fullmatch(".+/.+/", cited)))


def _frameworks_in(plain: str) -> Iterator[tuple[tuple[int, int], _Named]]:
    names = [*_frameworks().finditer(plain)] if _framework_clues().places(plain) else []
    for name in names:
        is_choice = plain.endswith(("/", " or "), 0, name.start()) or plain.startswith(("/", " or "), name.end())
        yield name.span(), _Named("framework", name[0], not is_choice and not (names[1:] and ", or " in plain))


def _in_code(block: Block) -> Iterator[Citation]:
    lead_in = sentences(_without_code(block.lead_in[-_CONTEXT:]), ";")[-1]
    if _says("absent.before", re.split(_CLAUSE_END, lead_in)[-1], last=6):
        return
    is_firm = block.language in words(WORDS, "shells") and not _says("doubt.elsewhere", lead_in)
    folder = above = last = downloads = ""
    for number, line in enumerate(block.text.split("\n", _MAX_LINES)[:_MAX_LINES], block.line):
        command, _, remark = f" {re.sub(_PROMPT, '', line.strip())}".partition(" #")
        command, said = command.strip(), f"{above} {remark}"
        is_argument, last = last.endswith("\\") and not last.endswith(("&& \\", "; \\")), command
        downloads += command if command.startswith(("curl ", "wget ")) else ""
        for named in _in_command(command, folder):
            is_other = is_argument if named.kind == "task" else named.text.removeprefix("./") in downloads
            if not is_other and not _says("absent.remark", said):
                is_sample = named.kind == "script" and _says("doubt.examples", f"{lead_in} {said}")
                is_doubted = is_sample or _says("doubt.elsewhere", said)
                named = named._replace(firm=named.firm and is_firm and not is_doubted, is_presumed=True)
                yield {**_citation(block, named, True), "line": number, "end_line": number}
        if entered := re.findall(r"\bcd (\S+)", command) if "cd " in command else []:
            is_clone = "/" not in entered[-1] and f"/{entered[-1]}" in block.text.partition("git clone")[2]
            folder, is_firm = ("", False) if is_clone else (entered[-1], is_firm)
        above = above if command else remark


def _in_command(line: str, folder: str) -> Iterator[_Named]:
    """The tasks and scripts that a line runs. Its other paths are often made up, or are outputs."""
    if "/" not in line and not _may_run().search(line):
        return
    for command in re.split(r" *(?:&&|\|\||;|\|) *", line[: 2 * _CONTEXT]):
        command = re.sub(r"^\(?(?:\w+=\S* +)*", "", command).rstrip(")\\ ")
        program, _, rest = command.partition(" ")
        script = re.match(_SCRIPT, command)
        run = _as_path(script[1] if script else program if _is_program(program) else "")
        if run:
            yield _Named("script", run, True, folder)
        elif rest and program in words(WORDS, "runners") and rest.count('"') % 2 == 0:  # Else it ends a quoted line.
            yield _Named("task", command, True, folder)
        for word in re.finditer(_WORD_WITH_SLASH, command) if program not in words(WORDS, "makers") else ():
            if "::" not in word[0] and (path := _as_path(word[0])) not in ("", run):
                yield _Named("path", path, False, folder)
        folder = rest if program == "cd" else folder


def _is_program(word: str) -> bool:
    if word.endswith("/"):  # A line of a directory drawing.
        return False
    return word.startswith(("./", "bin/", "script/", "scripts/")) or ("/" in word and word.endswith((".sh", ".ps1")))


def _as_path(code: str) -> str:
    if len(code) > _CONTEXT or ("/" not in code and "." not in code):
        return ""
    path = re.sub(_AFTER_PATH, "", code)
    is_whole = path.count("(") == path.count(")") and path.count("[") == path.count("]") and "..." not in path
    return path if is_whole and re.fullmatch(_PATH, path) and (path == code or "/" in path[:-1] or "*" in code) else ""


def _citation(block: Block, named: _Named, needed: bool) -> Citation:
    may_be_new = not named.is_presumed and named.kind not in ("task", "link")
    is_recipe = may_be_new and _is_under(block.headings, "doubt.recipes")
    firm = named.firm and not is_recipe and not _is_under(block.headings, "doubt.headings")
    return Citation(
        kind=named.kind,
        text=named.text,
        folder=named.folder,
        line=block.line,
        end_line=block.end_line,
        firm=firm,
        needed=needed and firm,
        for_contributors=_is_under(block.headings, "for_contributors"),
    )


def _sentence(block: Block, plain: str, start: int, end: int) -> tuple[str, str]:
    """The words before and after a place. An item's first sentence carries on from its lead-in or heading."""
    opening = block.lead_in if block.lead_in.endswith(":") else ""
    opening = opening or next((each for each in block.headings[-1:] if _is_under((each,), "absent.headings")), "")
    before = f"{_without_code(opening[-_CONTEXT:]).rstrip(':')} {plain[max(start - _CONTEXT, 0) : start]}"
    return sentences(before, ";")[-1], sentences(plain[end : end + _CONTEXT], ";")[0]


def _without_code(text: str) -> str:
    return re.sub("`[^`]+`", lambda span: " " * len(span[0]), text) if "`" in text else text


def _is_aside(before: str) -> bool:
    return before.count("(") > before.count(")") or _says("asides", before, last=5)


@lru_cache(maxsize=256)
def _is_under(headings: tuple[str, ...], key: str) -> bool:
    return any(_says(key, heading) for heading in headings)


def _says(key: str, text: str, first: int | None = None, last: int = 0) -> bool:
    """Whether the text, or only so many of its first or last words, holds a phrase of a list."""
    return phrases(WORDS, key).found_in(_words_of(text)[:first][-last:])


@lru_cache(maxsize=256)
def _words_of(text: str) -> list[str]:
    return re.findall(r"[\w'-]+(?:\.[a-z]\b)?|[❌🚫]", re.sub(_HERE, "", text.lower().replace("’", "'")))


@cache
def _may_run() -> re.Pattern[str]:
    return re.compile(rf"(?:{'|'.join(words(WORDS, 'runners'))}) |\.(?:sh|py|[cm]?js|rb)\b")


@cache
def _framework_clues() -> Clues:
    return Clues(load(WORDS)["frameworks"])


@cache
def _frameworks() -> re.Pattern[str]:
    names = sorted(load(WORDS)["frameworks"], key=len, reverse=True)
    return re.compile(rf"(?:{'|'.join(map(re.escape, names))})(?![\w-]|(?:'s)? (?i:commit|convention|preset))")
