"""What stnl needs to know about a client. Imported by every build, so libraries are loaded only where they are used."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Protocol

from stnl.artifact import Artifact, Site
from stnl.targets.rule_files import loading
from stnl.team.classes import CLASSES, Tool
from stnl.team.records import AgentSpec
from stnl.text.markers import MARKER_COMMENT

Header = dict[str, Any]
# The client's own names for each of our tools.
ToolNames = Mapping[Tool, tuple[str, ...]]


class ParseError(ValueError):
    """The client could not read this file. The message never quotes the file."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


class Parsed(NamedTuple):
    """An agent file as its client reads it. `body_line` is the line of the file on which the body starts."""

    header: Header
    body: str
    body_line: int


class Access(NamedTuple):
    """What a header lets an agent do."""

    tools: frozenset[Tool] | None  # None where the client has no tool list
    writes: bool  # through an editing tool, a shell or a writable sandbox
    others: tuple[str, ...] = ()  # grants that are none of our tools, in the client's words
    delegates: tuple[str, ...] | None = None  # the agents it may start; None where the header lists none


class Enforcement(NamedTuple):
    """Which declared limits the client holds an agent to. The rest are advisory."""

    tools: bool
    fixed_list: bool
    note: str


class Target(Protocol):
    """A client. The defaults suit one that reads Markdown with YAML frontmatter."""

    name: str
    label: str
    folder: str
    signs: tuple[str, ...]  # paths that show the client is in use
    enforces: Enforcement
    required_keys: Mapping[str, type | tuple[type, ...]]  # each header key, with the type of its value
    optional_keys: Mapping[str, type | tuple[type, ...]]
    suffix: str = ".md"
    block_file: str | None = None  # the instructions file in which stnl owns one block
    other_folders: tuple[str, ...] = ()  # where else it looks for agents of its own format
    nests_agents: bool = False  # it looks in subfolders too
    shadowed_by: Mapping[str, str] = {}  # an instructions file, and the one that it reads in its place if that exists
    block_file_limit: int | None = None  # the bytes of that file that the client reads
    config: Site | None = None  # the settings file in which the team needs some keys
    routes_via_parent: bool = False  # the orchestrator names the next agent, and the main session starts it
    lists_delegates: bool = False  # the orchestrator's header names the agents that it may start
    effort_key: str | None = None
    skill_tool: str | None = None  # None where every agent can load skills, as on a client with no tool list
    mcp_tool: str | None = None  # the pattern of an MCP tool's name in a tool list
    body_limit: int | None = None  # characters

    def header(self, spec: AgentSpec) -> Header:
        """The agent's header, in order. A key whose value is None is left out of the file."""

    def access(self, header: Header) -> Access:
        """What the client would grant for `header`, whose values have the declared types."""

    def start_hint(self, orchestrator_name: str) -> str:
        """How to start the team, with any trust step."""

    @property
    def agent_site(self) -> Site:
        return Site(self.folder, "noted-file", self.name, "agent", self.suffix)

    def sites(self) -> list[Site]:
        """Every place in which stnl may have put something for this client."""
        blocks = [Site(self.block_file, "block", self.name, "routing")] if self.block_file else []
        return [self.agent_site, *blocks, *filter(None, [self.config]), *loading(self.name).sites]

    def session_artifacts(self, routing: str) -> Iterator[Artifact]:
        """What the main session needs to run the team. `routing` is the text that tells it how."""
        if self.block_file:
            yield Artifact(self.block_file, routing, "block", self.name, "routing")
        if self.config:
            yield self.config.artifact(self.config.keys)

    def path(self, agent_name: str) -> str:
        return f"{self.folder}/{agent_name}{self.suffix}"

    def effort(self, spec: AgentSpec) -> str | None:
        """The agent's reasoning effort, or None to leave it to the session."""
        return spec["role"]["effort"] if self.effort_key else None

    def extra_tools(self, spec: AgentSpec) -> list[str]:
        """What the agent is granted besides our tools, in the client's words."""
        pattern, skills = self.mcp_tool, self.skill_tool
        mcp = [pattern.format(*name.split("/")) for name in spec["role"]["mcp"]] if pattern else []
        return [skills, *mcp] if skills and spec["skills"] else mcp

    def write(self, spec: AgentSpec, body: str) -> str:
        from stnl.targets import frontmatter

        return frontmatter.dump(self.header(spec), self.quote(body), MARKER_COMMENT)

    def parse(self, text: str) -> Parsed:
        """Read a file with LF line ends and no BOM, or raise ParseError."""
        from stnl.targets import frontmatter

        return frontmatter.load(text)

    def quote(self, text: str) -> str:
        """Lines of the body as they stand in the file."""
        return self.neutralise(text)

    def neutralise(self, text: str) -> str:
        """Rewrite what the client would expand to an equivalent that it leaves alone. Applying it twice is harmless."""
        return text

    def faults(self, header: Header, is_router: bool) -> Iterator[tuple[str, str]]:
        """(key, what is wrong) for each value that only this client cares about."""
        return iter(())

    def overrides(self, header: Header, granted: list[str]) -> Iterator[str]:
        """Each restriction of the client or the user that `header` would lift, apart from the tools `granted`."""
        return iter(())


def identity(spec: AgentSpec) -> Header:
    return {"name": spec["name"], "description": " ".join(spec["role"]["description"].split())}


def effort_or_default(spec: AgentSpec) -> str:
    return spec["role"]["effort"] or CLASSES[spec["role"]["role_class"]].effort


def delegates(spec: AgentSpec) -> list[str] | None:
    """The agents that this one may start: the rest of the team, or None if it may start none."""
    if "agent" not in spec["role"]["tools"]:
        return None
    return [member["name"] for member in spec["team"].values() if member["name"] != spec["name"]]


def can_write(tools: Iterable[str]) -> bool:
    return not {"edit", "execute"}.isdisjoint(tools)


def native_tools(spec: AgentSpec, names: ToolNames) -> list[str]:
    return [name for tool, natives in names.items() if tool in spec["role"]["tools"] for name in natives]


def listed_access(listed: Iterable[Any] | None, names: ToolNames, agents: Iterable[Any] | None = None) -> Access:
    """Read a tool list back. Every client takes a missing list to mean all tools."""
    ours = {name: tool for tool, natives in names.items() for name in natives}
    given = list(ours) if listed is None else [str(name) for name in listed]
    tools = frozenset(ours[name] for name in given if name in ours)
    others = ("*",) if listed is None else tuple(name for name in given if name not in ours)
    return Access(tools, can_write(tools), others, None if agents is None else tuple(map(str, agents)))
