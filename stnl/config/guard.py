"""The `[guard]` table of stnl.toml."""

from typing import Annotated

from pydantic import Discriminator, Field, Tag

from stnl.text.checked_toml import Line, Table

# A list, or a table that gives each entry its reason.
Denials = Annotated[
    Annotated[list[Line], Tag("[list]")] | Annotated[dict[Line, Line], Tag("[reasons]")],
    Discriminator(lambda value: "[reasons]" if isinstance(value, dict) else "[list]"),
]


class Guard(Table):
    """Corrections to the prohibitions that stnl finds. Paths are gitignore-style patterns."""

    deny_commands: Denials = Field([], description="Commands that no agent may run: a list, or each with its reason.")
    deny_edits: Denials = Field([], description="Paths that no agent may edit: a list, or each with its reason.")
    allow_commands: list[Line] = Field([], description="Commands whose prohibition in the docs is not enforced.")
    allow_edits: list[Line] = Field([], description="Paths that agents may edit, whatever else says otherwise.")
    main_session: bool = Field(False, description="Hold the main session and your own agents to the prohibitions too.")
