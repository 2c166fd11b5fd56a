"""The commands that stnl.toml gives, for the whole repository or for one folder."""

from itertools import pairwise

from stnl.evidence.programs.known import WORDS
from stnl.evidence.programs.written_steps import written_steps
from stnl.evidence.project.commands.vetting import holds_secret, only_checks
from stnl.evidence.records import CommandKind
from stnl.facts.commands.coverage import Coverage
from stnl.facts.model import Command
from stnl.facts.surface_set import ref_to
from stnl.repo.paths import join, within
from stnl.repo.tree import Tree
from stnl.result import UsageError, error
from stnl.shell.commands import commands_in
from stnl.shell.writes import rewrites_sources
from stnl.text.quoting import quotable
from stnl.text.wordlists import words


def corrected(
    commands: list[Command],
    kind: CommandKind,
    by_folder: dict[str, dict[CommandKind, list[str]]],
    coverage: Coverage,
    tree: Tree,
) -> list[Command]:
    """A folder's correction replaces the commands in and below it. The root's replaces only its own."""
    for folder in sorted(folder for folder, given in by_folder.items() if kind in given):
        if folder != "." and folder not in tree.folders:
            message = f"[commands] names the folder `{quotable(folder)}`, which holds no tracked file."
            raise UsageError(error("config", "stnl.toml", message, "Give the folder's path from the project's root."))
        gone = [each.path == folder or (folder != "." and _is_within(each, folder, tree)) for each in commands]
        first = 0 if folder == "." else [*gone, True].index(True)
        kept = [each for each, is_gone in zip(commands, gone, strict=True) if not is_gone]
        own = [configured(kind, text, folder, coverage) for text in by_folder[folder][kind]]
        commands = [*kept[:first], *own, *kept[first:]]
    return commands


def _is_within(command: Command, folder: str, tree: Tree) -> bool:
    """Whether it runs there, or is a detected one that is given only paths there, as `black backend/` is."""
    pairs = pairwise(command.run.split() if command.evidence_refs[0].path != "stnl.toml" else ())
    given = (word for before, word in pairs if not before.startswith("--") or before in words(WORDS, "flag.bare"))
    paths = [path for word in given if tree.has(path := join(command.cwd, word.removesuffix("...")))]
    is_given_paths = bool(paths) and "/" in command.run  # In `make test`, it is no folder.
    return within(command.path, folder) or (is_given_paths and all(within(path, folder) for path in paths))


def configured(kind: CommandKind, text: str, folder: str, coverage: Coverage) -> Command:
    """The user's command is taken as it is, with a leading `cd` as its folder."""
    steps = list(written_steps(text))
    if any(map(holds_secret, steps)) or not text.isprintable():
        message = f"A {kind} command under [commands] holds a secret, a line break or an invisible character."
        raise UsageError(error("config", "stnl.toml", message, "Put secrets in the environment, and keep to one line."))
    first, chained, rest = text.strip().partition("&&")
    moves = bool(chained and steps and steps[0].folder) and first.startswith("cd ")
    run, cwd = (rest.strip(), join(folder, steps[0].folder)) if moves else (text.strip(), folder)
    path = cwd if folder == "." else folder
    return Command(
        kind=kind,
        run=run,
        cwd=cwd,
        path=path,
        scope="folder",
        writes=any(map(rewrites_sources, commands_in(run))) or (kind == "format" and not only_checks(run)),
        surfaces=coverage.around(path),
        evidence_refs=[ref_to("stnl.toml")],
    )
