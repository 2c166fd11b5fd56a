"""What a logged shell command evidently did. A program that writes without saying so is beyond this."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from stnl.operate.words import vocabulary

_HEREDOC = re.compile(r"""<<-?[ \t]*(["']?)(\w++)\1([^\n]*+)\n(?s:.*?)(?:^[ \t]*\2$|\Z)""", re.MULTILINE)
_TOKEN = re.compile(
    r"""(?P<comment>\#.*)|(?P<redirect>(?:\d|&)?>>?[&|]?|<+)|(?P<end>[;&|()\n])"""
    r"""|(?P<word>(?:[^\s;&|()<>'"\\]++|\\(?s:.)|'[^']*+'|"(?:[^"\\]++|\\(?s:.))*+")++)"""
)


class Call(NamedTuple):
    """One simple command: its program's name, its arguments and the files that its output is sent to."""

    program: str
    arguments: list[str]
    outputs: list[str]

    @property
    def operands(self) -> list[str]:
        return [word for word in self.arguments if not word.startswith("-")]


def _known(name: str) -> Any:
    return vocabulary("contracts")["shell"][name]


def calls(command: str) -> list[Call]:
    return [call for words, outputs in _split(_HEREDOC.sub(r"\3\n", command)) for call in _calls(words, outputs)]


def _split(command: str) -> Iterator[tuple[list[str], list[str]]]:
    words: list[str] = []
    outputs: list[str] = []
    redirect = ""
    for token in _TOKEN.finditer(f"{command}\n"):
        if token["end"] and (words or outputs):
            yield words, outputs
            words, outputs = [], []
        elif token["word"] and token["word"] != "\\\n":
            word = re.sub(r"""'([^']*)'|"((?:[^"\\]|\\.)*)\"""", r"\1\2", token["word"])
            if not redirect:
                words.append(word)
            elif ">" in redirect and not redirect.endswith("&"):
                outputs.append(word)
        redirect = token["redirect"] or ""


def _calls(words: list[str], outputs: list[str]) -> list[Call]:
    start = next((i for i, w in enumerate(words) if w not in _known("wrappers") and not re.match(r"\w+=|-", w)), None)
    if start is None:
        return [Call("true", [], outputs)]
    call = Call(posixpath.basename(words[start]), words[start + 1 :], outputs)
    if call.program in _known("shells") and call.arguments[:1] in (["-c"], ["-lc"]) and call.operands:
        return [*calls(call.operands[0]), Call("true", [], outputs)]
    return [call]


def only_looks(call: Call) -> bool:
    if call.program == "git":
        return _git_subcommand(call) in _known("git_readers")
    return call.program in _known("readers") or call.program in _known("searches")


def found_nothing(command: str, exit_code: int) -> bool:
    """Whether the exit code is a search's way of saying no."""
    parts = calls(command)
    is_search = any(call.program in (*_known("searches"), "git") for call in parts)
    return exit_code == 1 and is_search and all(map(only_looks, parts))


def is_dry_run(call: Call) -> bool:
    flags = {word.lower().partition("=")[0] for word in call.arguments if not word.endswith(("=false", "=none"))}
    named = any([call.program, word] in _known("dry_run_commands") for word in call.arguments)
    return named or not flags.isdisjoint(_known("dry_run_flags"))


def _launched(call: Call) -> list[str]:
    """The program that does the work, and its operands."""
    words = [call.program, *call.operands]
    while len(words) > 1 and words[0] in _known("launchers"):
        words.pop(0)
    return [posixpath.basename(words[0]), *words[1:]]


def name_words(call: Call) -> list[str]:
    """What a report would call the command by: `uv run pytest -q tests/a.py` gives pytest, `npm run lint` npm lint."""
    program, *operands = _launched(call)
    tasks = [word for word in operands if word not in _known("launchers")] if program in _known("task_runners") else []
    return [program, *tasks[:1]]


def writes_project(command: str, folder: str) -> bool:
    """Whether the command changes files in `folder`, other than build output."""
    here = "."
    for call in calls(command):
        if call.program == "cd" and call.operands:
            here = posixpath.join(here, call.operands[0])
        paths = (posixpath.join(here, path) for path in _written(call, command) if not path.startswith(("$", "~")))
        if any(is_project_file(path, folder) for path in paths):
            return True
    return False


def is_project_file(path: str, folder: str) -> bool:
    path, folder = posixpath.normpath(path.replace("\\", "/")), folder.replace("\\", "/")
    if path.startswith("/") or path[1:3] == ":/":
        if not folder:
            return not path.startswith(("/dev/", "/tmp/"))
        if not f"{path}/".startswith(f"{folder.rstrip('/')}/"):
            return False
        path = path[len(folder) :]
    parts = path.strip("/").split("/")
    is_output = {parts[0], parts[-1]} & {*_known("build_output")} or {*parts} & {*_known("tool_folders")}
    return not (is_output or path.startswith(("$", "~")) or path.endswith(tuple(_known("build_output_suffixes"))))


def _written(call: Call, command: str) -> list[str]:
    if is_dry_run(call):
        return call.outputs
    if call.program in _known("write_all"):
        return call.outputs + (call.operands or ["."] * (call.program != "tee"))  # none if `xargs` supplies them
    edits_in_place = any(re.match(r"-[Enpr]*i", word) for word in call.arguments)
    if call.program in _known("write_last") or (call.program in _known("in_place_editors") and edits_in_place):
        return call.outputs + call.operands[-1:]
    writes_tree = (
        call.program in _known("write_tree")
        or (
            call.program == "git" and _git_subcommand(call) in _known("git_writers") and "--check" not in call.arguments
        )
        or _reformats(call)
        or (call.program not in _known("searches") and not set(call.arguments).isdisjoint(_known("write_flags")))
        or (re.fullmatch(_known("interpreters"), call.program) and re.search(_known("script_writes"), command))
    )
    return [*call.outputs, "."] if writes_tree else call.outputs


def _reformats(call: Call) -> bool:
    words = _launched(call)
    is_formatter = any(words[: len(name)] == name for name in map(str.split, _known("formatters")))
    return is_formatter and set(call.arguments).isdisjoint(_known("check_flags"))


def _git_subcommand(call: Call) -> str:
    pairs = zip(["", *call.arguments], call.arguments, strict=False)
    return next((word for before, word in pairs if not word.startswith("-") and before not in ("-C", "-c")), "")
