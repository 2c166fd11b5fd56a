"""The commands that a shell text really runs, seen through wrappers such as `sudo`, `uv run` and `bash -c`."""

import re
from collections.abc import Iterator

from stnl.shell.steps import Step, is_setting, located, split_steps
from stnl.text.wordlists import load, words

TABLE = "shell/programs"

_MAX_DEPTH = 8


def commands_in(text: str) -> list[Step]:
    """Each simple command, with `words` starting at the program that does the work."""
    return [command for step in split_steps(text) for command in _unwrapped(step, 0)]


def program_name(step: Step) -> str:
    return _name(step.words[0]) if step.words else ""


def operands(args: list[str]) -> list[str]:
    return [arg for arg in args if not arg.startswith("-")]


def subcommand(step: Step) -> list[str]:
    """The program's name and its arguments, without the options that it takes before a subcommand."""
    name = program_name(step)
    valued = load(TABLE)["leading_options"].get(name)
    return [name, *step.words[1 if valued is None else _after_options(step.words, 1, valued) :]]


def folder_of(step: Step) -> str:
    """Where the program works, once an option such as `git -C` has had its say."""
    return _moved(step.folder, step.words[: len(step.words) + 1 - len(subcommand(step))])


def bare_name(word: str) -> str:
    """A program without its folder, version or Windows suffix."""
    name = word.replace("\\", "/").rpartition("/")[2].partition("@")[0]
    return name[:-4] if name.endswith((".exe", ".bat", ".cmd")) else name


def _name(word: str) -> str:
    """`.venv/bin/python3.12` is `python`, and `prettier@3` is `prettier`."""
    name = bare_name(word)
    return "python" if name.rstrip("0123456789.") == "python" else name


def _unwrapped(step: Step, depth: int) -> Iterator[Step]:
    if depth == _MAX_DEPTH or not step.words:
        yield step
    elif script := _script(step):
        if step.outputs:
            yield step._replace(words=[])
        for inner in split_steps(script):
            yield from _unwrapped(_run_by(step, inner), depth + 1)
    elif start := _wrapped_at(step):
        front = step.words[:start]
        inner = step._replace(
            words=step.words[start:],
            settings=[*step.settings, *filter(is_setting, front)],
            folder=_moved(step.folder, front),
            wrappers=(*step.wrappers, *front),
        )
        yield from _unwrapped(inner, depth + 1)
    else:
        yield step
        for found in run_by_find(step):
            yield from _unwrapped(found, depth + 1)


def _script(step: Step) -> str:
    """The shell text that a step is given to run."""
    name, args = program_name(step), step.words[1:]
    if name == "eval":
        return " ".join(args)
    if name not in words(TABLE, "shells"):
        return ""
    after = next((args[index + 1 :] for index, arg in enumerate(args) if re.fullmatch("-[a-z]*c[a-z]*", arg)), None)
    return step.stdin * (not operands(args)) if after is None else "".join(operands(after)[:1])


def _run_by(outer: Step, inner: Step) -> Step:
    return inner._replace(
        exported=(*outer.exported, *outer.settings, *inner.exported),
        folder=located(inner.folder, outer.folder) if inner.folder else outer.folder,
        line=outer.line,
        background=outer.background or inner.background,
        conditional=outer.conditional or inner.conditional,
        substituted=outer.substituted or inner.substituted,
        masked=outer.masked or inner.masked,
        wrappers=(*outer.wrappers, outer.words[0]),
    )


def _wrapped_at(step: Step) -> int:
    """The position of the command that a wrapper runs, or 0."""
    wrappers, named = load(TABLE)["wrappers"], subcommand(step)
    for length in (2, 1):
        if (valued := wrappers.get(" ".join(named[:length]))) is not None:
            start = _after_options(step.words, len(step.words) - len(named) + length, valued)
            is_lookup = named[0] == "command" and start > 1
            return start if start < len(step.words) and not is_lookup else 0
    return 0


def _after_options(given: list[str], start: int, valued: list[str]) -> int:
    """Settings, and numbers such as a time limit, count as options."""
    while start < len(given) and (re.match(r"[-+]|[\d.]+[smhd]?$", given[start]) or is_setting(given[start])):
        start += 2 if given[start] in valued else 1
    return min(start, len(given))


def _moved(folder: str, options: list[str]) -> str:
    for option, following in zip(options, [*options[1:], "."], strict=False):
        name, equals, value = option.partition("=")
        if name in words(TABLE, "folder_options"):
            folder = located(value if equals else following, folder)
    return folder


def run_by_find(step: Step) -> Iterator[Step]:
    """The commands of `find -exec`, with the place where it searches in place of `{}`.

    find passes their failure on only if they end with `+`.
    """
    given = step.words if program_name(step) == "find" else []
    for index, word in enumerate(given):
        if word in ("-exec", "-execdir", "-ok", "-okdir"):
            end = next((at for at in range(index, len(given)) if given[at] in (";", "+")), len(given))
            place = "." if given[1].startswith(("-", "(", "!")) else given[1]
            inner = [each.replace("{}", place) for each in given[index + 1 : end]]
            masked = step.masked or given[end : end + 1] != ["+"]
            yield step._replace(words=inner, outputs=[], masked=masked, wrappers=(*step.wrappers, "find"))
