"""What a command plainly writes, and whether it only reads. A program that writes without saying so is beyond this."""

import re
from itertools import pairwise, takewhile
from posixpath import basename

from stnl.shell.commands import TABLE, commands_in, folder_of, operands, program_name, subcommand
from stnl.shell.steps import Step, is_valid, located
from stnl.text.wordlists import load, words

_LITERAL = r"""["']([\w./-]+)["']"""
# Each form has one group: the path, if it is spelled out.
_SCRIPT_WRITES = (
    rf"(?:\bPath\({_LITERAL}\))?\.write_(?:text|bytes)\("
    rf"|\b(?:writeFile|writeFileSync|appendFileSync|file_put_contents|File\.write)\((?:{_LITERAL},)?"
    rf"""|\bopen\((?:{_LITERAL}|[^()]{{1,200}}),\s*(?:mode=)?["'][wax]"""
)
_TEMPORARY = r"\btempfile\b|\btmpdir\b|/tmp/"


def written(step: Step) -> list[str]:
    """The files and folders that one of `commands_in` changes, as seen from where the text starts.

    Where the command names none, as with `git checkout main` or `xargs rm`, it is the folder that it runs in.
    A path may be absolute, lead out with `..`, or hold a glob, a variable or `~`: nothing is expanded.
    """
    changed = [] if is_dry_run(step) else _changed(step)
    paths = [*(located(path, step.folder) for path in step.outputs), *(located(p, folder_of(step)) for p in changed)]
    return [path for path in paths if not path.startswith("/dev/") and basename(path).upper() != "NUL"]


def only_reads(text: str) -> bool:
    """Whether every command of the text is known to change nothing and to run nothing else."""
    return is_valid(text) and all(is_reader(step) and not written(step) for step in commands_in(text))


def is_reader(step: Step) -> bool:
    """Whether the program only looks, wherever its output is sent."""
    if step.wrappers and not _active_wrappers().isdisjoint(map(basename, step.wrappers)):
        return False
    found = _entry(step, "reads")
    if found is None:
        named = subcommand(step)
        is_listing = " ".join(operands(named)) in words(TABLE, "listers") or _asks_version(step)
        is_listed = any(" ".join(named[:length]) in words(TABLE, "readers") for length in (1, 2, 3))
        return not step.words or is_listing or is_listed
    unless, args = found
    has_effect = load(TABLE)["scripts_with_effects"].get(program_name(step))
    return not _has(args, unless) and not (has_effect and any(re.search(has_effect, arg) for arg in args))


def _asks_version(step: Step) -> bool:
    """A script of the project may ignore the option."""
    return step.words[1:] == ["--version"] and "/" not in step.words[0]


def _active_wrappers() -> set[str]:
    return {name.partition(" ")[0] for name in load(TABLE)["wrappers"]} - words(TABLE, "passive_wrappers")


def is_search(step: Step) -> bool:
    """Whether exit code 1 is the program's way to say "not found" or "differs"."""
    return program_name(step) in words(TABLE, "searches") and is_reader(step)


def is_dry_run(step: Step) -> bool:
    flags = {word.lower().partition("=")[0] for word in step.words if not word.endswith(("=false", "=none"))}
    named = load(TABLE)["dry_runs"].get(program_name(step), ())
    return not flags.isdisjoint(words(TABLE, "dry_run_flags")) or any(word in named for word in step.words)


def rewrites_sources(step: Step) -> bool:
    """Whether it is a formatter, or a check that is told to mend what it finds."""
    return not is_dry_run(step) and _rewritten(step) is not None


def _changed(step: Step) -> list[str]:
    name, args = program_name(step), step.words[1:]
    is_fed = "xargs" in step.wrappers
    if found := _entry(step, "writes.operands"):
        return _files(found[1], found[0]) + ["."] * is_fed
    if found := _entry(step, "writes.after_first"):
        return _files(found[1], found[0])[1:] + ["."] * is_fed
    if found := _entry(step, "writes.last"):
        return _values(args, ["-t", "--target-directory"] * (name != "rsync")) or _files(found[1], found[0])[-1:]
    if name in words(TABLE, "in_place_editors") and any(re.match(r"-[Elnprsz0-9]*i|--in-place", arg) for arg in args):
        scripts = (
            _values(args, ["-e", "-f", "--expression", "-pe", "-ne", "-pie"]) or [*filter(None, operands(args))][:1]
        )
        return [path for path in operands(args) if path and path not in scripts] or ["."]
    if name == "find" and "-delete" in args:
        return list(takewhile(lambda arg: not arg.startswith(("-", "(", "!")), args)) or ["."]
    if (found := _entry(step, "writes.folder")) and not _has(found[1], found[0]):
        return args[args.index("--") + 1 :] if "--" in args[:-1] else ["."]
    if name in words(TABLE, "interpreters") and (paths := _written_by_script("\n".join([*args, step.stdin]))):
        return paths
    found = _entry(step, "writes.option")
    return (found and _values(found[1], found[0])) or _rewritten(step) or []


def _written_by_script(script: str) -> list[str]:
    paths = ["".join(groups) for groups in re.findall(_SCRIPT_WRITES, script)]
    if all(paths):
        return paths
    return [] if re.search(_TEMPORARY, script) else ["."]


def _rewritten(step: Step) -> list[str] | None:
    """What a formatter or a fixing linter is pointed at, or None for any other command."""
    if (found := _entry(step, "rewrites.unless")) is not None:
        is_rewriting = not _has(found[1], [*found[0], *words(TABLE, "check_flags")])
    elif (found := _entry(step, "rewrites.with")) is not None:
        is_rewriting = _has(found[1], [*found[0], *words(TABLE, "fix_flags")])
    else:
        is_rewriting = not words(TABLE, "fix_flags").isdisjoint(step.words) and not is_reader(step)
    if not is_rewriting:
        return None
    args = found[1] if found else []
    # After an unknown option, a word may be that option's value.
    plain = {"--", *words(TABLE, "fix_flags"), *(found[0] if found else ())}
    given = [arg for before, arg in zip(["", *args], args, strict=False) if before[:1] != "-" or before in plain]
    return [path.removesuffix("...") or "." for path in operands(given)] or ["."]


def _entry(step: Step, key: str) -> tuple[list[str], list[str]] | None:
    """The options that a table lists for the command, and the arguments after the words that name it there."""
    table = load(TABLE)
    for each in key.split("."):
        table = table[each]
    named = subcommand(step)
    for length in (3, 2, 1):
        if (options := table.get(" ".join(named[:length]))) is not None:
            return options, named[length:]
    return None


def _has(args: list[str], options: list[str]) -> bool:
    """A short option also counts in a group, as `-o` does in `-ro`."""
    given = {*args, *(arg.partition("=")[0] for arg in args)}
    given.update(f"-{letter}" for arg in args if re.fullmatch(r"-[A-Za-z]{2,3}(\..*)?", arg) for letter in arg[1:4])
    return not given.isdisjoint(options)


def _files(args: list[str], valued: list[str]) -> list[str]:
    return operands([arg for before, arg in zip(["", *args], args, strict=False) if before not in valued])


def _values(args: list[str], options: list[str]) -> list[str]:
    joined = [value for name, _, value in (arg.partition("=") for arg in args) if value and name in options]
    apart = [arg for before, arg in pairwise(args) if before in options]
    return [value for value in [*joined, *apart] if value != "-"]
