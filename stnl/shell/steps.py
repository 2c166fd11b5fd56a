"""Splits shell text into simple commands.

shlex is of no use here: a command must keep its author's exact quoting, and shlex gives no offsets.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

MAX_LINE = 4000

_TOKEN = (
    r"(?P<end>&&|\|\||[;|()]|&(?!>))|(?P<comment>#.*)|(?P<placeholder><[\w /.:-]++>\S*+)"
    r"""|\d?[<>&]++\s*+[^\s;&|()]*+|(?P<word>(?:"(?:\\.|[^"\\])*+"|'[^']*+'|\$\([^()]*+\)|\\.|[^\s;&|()<>])++)"""
)
_KEYWORDS = frozenset({"if", "then", "else", "elif", "do", "while", "until", "{", "!"})


class Step(NamedTuple):
    """`words` are unquoted, and come after the `settings` (NAME=value). `folder` is where earlier `cd`s lead, or "".

    A step is `conditional` when it is indented or follows `||`, `then` or `else`.
    """

    words: list[str]
    settings: list[str]
    text: str
    folder: str
    line: int
    background: bool
    conditional: bool


def split_steps(text: str) -> Iterator[Step]:
    """Each simple command, without comments and redirections. `line` counts from 0."""
    folders = [""]
    for number, line in _logical_lines(text):
        conditional = line[0] in " \t"
        for tokens, ending in _commands(line):
            while tokens and tokens[0] in _KEYWORDS:
                tokens, conditional = tokens[1:], True
            words = [_unquoted(token) for token in tokens]
            first = next((index for index, word in enumerate(words) if not _is_setting(word)), len(words))
            if words[:1] in (["cd"], ["pushd"]):
                folders[-1] = _moved(folders[-1], words[-1]) if words[1:] else folders[-1]
            elif words == ["popd"]:
                folders[-1] = ""
            elif words[first:]:
                spelled = " ".join(tokens)
                yield Step(words[first:], words[:first], spelled, folders[-1], number, ending == "&", conditional)
            if ending == "(":
                folders.append(folders[-1])
            elif ending == ")" and folders[1:]:
                folders.pop()
            conditional = conditional or ending == "||"


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Lines with their continuations joined, and without the bodies of here-documents."""
    pending: list[str] = []
    closer = ""
    for number, line in enumerate([*text.split("\n"), ""]):
        if closer:
            closer = "" if line.strip() == closer else closer
        elif line.rstrip().endswith("\\"):
            pending.append(line.rstrip()[:-1])
        else:
            whole = " ".join([*pending, line])
            if whole.strip() and len(whole) <= MAX_LINE:
                yield number - len(pending), whole
            if "<<" in whole and (opening := re.search(r"""(?<!<)<<-? ?["']?([A-Za-z_]\w*)""", whole)):
                closer = opening[1]
            pending = []


def _commands(line: str) -> Iterator[tuple[list[str], str]]:
    """The tokens of each command, and the operator that ends it."""
    tokens: list[str] = []
    for match in re.finditer(_TOKEN, line):
        if match.lastgroup == "end":
            yield tokens, match[0]
            tokens = []
        elif match.lastgroup in ("word", "placeholder"):
            tokens.append(match[0])
    yield tokens, ""


def _unquoted(token: str) -> str:
    return token[1:-1] if token[0] in "\"'" and token[1:].endswith(token[0]) else token


def _is_setting(word: str) -> bool:
    return "=" in word and word.partition("=")[0].isidentifier()


def _moved(folder: str, target: str) -> str:
    if target == "-":
        return ""
    if "$" in target or "`" in target or len(folder) > MAX_LINE:
        return folder
    return posixpath.normpath(posixpath.join(folder, target.replace("\\", "/")))
