"""The shape of an `[agents.ID]` table in stnl.toml."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from stnl.team.classes import CLASSES
from stnl.text.checked_toml import Line, Table, one_of, refusal


def _mcp_tool(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][\w-]*/(?:[\w-]+|\*)", name, re.ASCII):
        remedy = "Write `server/tool`, or `server/*` for all of a server's tools, in letters, digits, `_` and `-`."
        raise refusal(f"holds `{name}`, which names no MCP tool.", remedy)
    return name


def _on_one_line(text: str) -> str:
    return " ".join(text.split())


class Agent(Table):
    """A role of your own, or changes to one of the catalog's."""

    role_class: Annotated[str, one_of(CLASSES)] | None = Field(
        None, alias="class", description="Its step and its limits.", json_schema_extra={"enum": [*CLASSES]}
    )
    description: Annotated[Line, AfterValidator(_on_one_line)] | None = Field(
        None, description="When to use it. The orchestrator routes by this."
    )
    prompt: Line | None = Field(None, description="The Markdown file that holds its mission.")
    paths: list[Line] = Field([], min_length=1, description="What it owns or reviews.")
    mcp: list[Annotated[str, AfterValidator(_mcp_tool)]] = Field([], description="MCP tools, as `server/tool`.")
    effort: Literal["low", "medium", "high"] | None = Field(None, description="Its reasoning effort.")
    external: bool = Field(False, description="It is hand-written: call it in the round, and leave its file alone.")
