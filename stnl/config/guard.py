"""The `[guard]` table of stnl.toml."""

from typing import Annotated

from pydantic import AfterValidator, Discriminator, Field, Tag

from stnl.text.checked_toml import Line, Table, refusal


def _command(text: str) -> str:
    from stnl.shell.commands import commands_in

    if [(bool(step.words), step.outputs, step.folder) for step in commands_in(text)] != [(True, [], "")] or "*" in text:
        remedy = "Give one program with its first arguments, such as `git push --force`. Any more arguments match."
        raise refusal(f"holds `{text}`, which is not one plain command.", remedy)
    return text


def _pattern(text: str) -> str:
    from stnl.repo.patterns import is_valid

    if not is_valid(text) or text.startswith(("!", "#", "./", "../", "~")) or "\\" in text.replace("\\[", ""):
        remedy = "Write a path from the root as in a .gitignore, with `/` between folders and no `!` or `./`."
        raise refusal(f"holds `{text}`, which is no pattern for paths in the repository.", remedy)
    return text


Command = Annotated[Line, AfterValidator(_command)]
Pattern = Annotated[Line, AfterValidator(_pattern)]
# A list, or a table that gives each entry its reason.
_FORM = Discriminator(lambda value: "[reasons]" if isinstance(value, dict) else "[list]")
Commands = Annotated[Annotated[list[Command], Tag("[list]")] | Annotated[dict[Command, Line], Tag("[reasons]")], _FORM]
Patterns = Annotated[Annotated[list[Pattern], Tag("[list]")] | Annotated[dict[Pattern, Line], Tag("[reasons]")], _FORM]


class Guard(Table):
    """Corrections to the prohibitions that stnl finds. Paths are gitignore-style patterns."""

    deny_commands: Commands = Field([], description="Commands that no agent may run: a list, or each with its reason.")
    deny_edits: Patterns = Field([], description="Paths that no agent may edit: a list, or each with its reason.")
    allow_commands: list[Command] = Field([], description="Commands that agents may run, though a doc forbids them.")
    allow_edits: list[Pattern] = Field([], description="Paths that agents may edit, though they are prohibited.")
    main_session: bool = Field(False, description="Hold the main session and your own agents to the prohibitions too.")
