"""OpenAI Codex. It drops an agent that has a key it doesn't know, so the marker is a comment."""

import re
from collections.abc import Iterator

from stnl.artifact import Site
from stnl.targets import base
from stnl.targets.base import Access, Enforcement, Header, Parsed, ParseError, Target
from stnl.team.records import AgentSpec
from stnl.text.markers import MARKER_COMMENT

_BODY_KEY = "developer_instructions"


class Codex(Target):
    name = "codex"
    label = "Codex"
    folder = ".codex/agents"
    suffix = ".toml"
    nests_agents = True
    shadowed_by = {"AGENTS.md": "AGENTS.override.md"}
    signs = (".codex",)
    enforces = Enforcement(
        tools=False, fixed_list=False, note="Codex has no tool list, and an agent runs in its parent's sandbox."
    )
    block_file = "AGENTS.md"
    block_file_limit = 32_768
    config = Site(".codex/config.toml", "keys", name, "config", keys="[agents]\nmax_threads = 6\nmax_depth = 1\n")
    routes_via_parent = True
    effort_key = "model_reasoning_effort"
    required_keys = {"name": str, "description": str, "sandbox_mode": str}
    optional_keys = {"model": str, "model_reasoning_effort": str}

    def header(self, spec: AgentSpec) -> Header:
        return {
            **base.identity(spec),
            "model": spec["models"][self.name],
            "model_reasoning_effort": self.effort(spec),
            "sandbox_mode": "workspace-write" if base.can_write(spec["role"]["tools"]) else "read-only",
        }

    def effort(self, spec: AgentSpec) -> str:
        return base.effort_or_default(spec)

    def write(self, spec: AgentSpec, body: str) -> str:
        keys = "".join(f'{key} = "{_escaped(text, False)}"\n' for key, text in self.header(spec).items() if text)
        return "\n".join([MARKER_COMMENT, f'{keys}{_BODY_KEY} = """', self.quote(body.removesuffix("\n")), '"""\n'])

    def quote(self, text: str) -> str:
        return "\n".join(map(_escaped, text.split("\n")))

    def parse(self, text: str) -> Parsed:
        import rtoml  # It wraps the crate that Codex itself uses.

        try:
            header = rtoml.loads(text)
        except ValueError as problem:
            place = re.search(r"at line (\d+) column \d+$", str(problem))
            message = "the file is not valid TOML (inside a string, write a backslash as `\\\\`)"
            raise ParseError(message, int(place[1]) if place else 1) from None
        body = header.pop(_BODY_KEY, None)
        if not isinstance(body, str):
            raise ParseError(f"`{_BODY_KEY}` is missing or is not a string")
        opening = re.search(rf"^[ \t]*{_BODY_KEY}[ \t]*=[ \t]*(?:(?:\"\"\"|''')\n)?", text, re.MULTILINE)
        return Parsed(header, body, text.count("\n", 0, opening.end()) + 1 if opening else 1)

    def access(self, header: Header) -> Access:
        sandbox = header.get("sandbox_mode")
        return Access(None, sandbox != "read-only", (sandbox,) if sandbox == "danger-full-access" else ())

    def faults(self, header: Header, is_router: bool) -> Iterator[tuple[str, str]]:
        if header.get("sandbox_mode", "read-only") not in ("read-only", "workspace-write", "danger-full-access"):
            yield "sandbox_mode", "must be `read-only` or `workspace-write`"

    def start_hint(self, orchestrator_name: str) -> str:
        return (
            "Run `codex` and trust this project when asked (until then it silently loads no agent) "
            "and stnl's hooks in `/hooks`, "
            f'then say "Use {orchestrator_name}" with your task.'
        )


def _escaped(line: str, multiline: bool = True) -> str:
    """tomlkit is slow to load, and escapes a character at a time, so it is given only the lines that may need it."""
    quotes = '"""' if multiline else '"'
    if line.isprintable() and "\\" not in line and quotes not in line:
        return line
    import tomlkit

    return tomlkit.string(line, multiline=multiline).as_string()[len(quotes) : -len(quotes)]


TARGET = Codex()
