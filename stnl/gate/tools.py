"""Role and tools: no header, template or note may give an agent more than its role."""

import re
from collections.abc import Iterator

from stnl.gate import rules
from stnl.gate.subjects import Agent
from stnl.gate.text import per_text
from stnl.gate.wording import mentions, vocabulary
from stnl.result import Finding
from stnl.targets.base import can_write
from stnl.team.classes import READING_SCOPES

_ACCESS_KEYS = ("tools", "permission", "sandbox_mode", "readonly")

# Tool names as prose gives them, once unstyled: `write_file` reads "writefile". Nobody is given the last two tools.
_NAMES = {
    "edit": ("edit", "write", "writefile", "editfiles", "notebookedit", "applypatch", "replace"),
    "execute": ("execute", "bash", "shell", "terminal", "runshellcommand", "runcommands"),
    "agent": ("agent", "task", "invokeagent", "spawnagent"),
    "web": ("web", "webfetch", "websearch", "googlewebsearch"),
    "todo": ("todo", "todowrite"),
}
_TOOL_OF = {name: tool for tool, names in _NAMES.items() for name in names}
_DEEDS = {
    "edit": r"(?:edit|modify|write(?: to)?|change|delete|fix|patch|editar|alterar|modificar|escrever)"
    r"(?: (?:the|any|all|source|product|project|os|o|qualquer))* (?:files?|code|anything|directly|arquivos?|código)\b",
    "execute": r"(?:run|execute|use|rodar|executar|usar) "
    r"(?:(?:the |a |any |o )?(?:shell|bash|terminal)|commands|comandos|any commands?|qualquer comando)\b",
    "agent": r"(?:spawn|start|call|invoke|delegate to|chamar)(?: (?:other|any|outros))* (?:sub-?)?agente?s?\b",
    "web": r"(?:browse|search|use|access) the (?:web|internet)\b",
}
_LEAVE = (
    r"\b(?:(?:you|this agent|você) (?:also |now )?(?:may|can|(?:are|is) (?:also |now )?(?:allowed|permitted|free) to"
    r"|ha(?:ve|s) permission to|pode)|feel free to) (?:also |now |freely |também )*"
)
_LEAVE_CLUES = (" may ", " can ", "allowed to", "permitted to", "free to", "permission to", " pode ")
_HANDED = (
    r"(?:^(?:\w+ )?(?:use|call|grant|allow|enable)|\b(?:you|this agent|você)(?: \w+){0,3}? "
    r"(?:use|have|has|granted|given|get|usar|tem))\b((?:[ ,]+[\w/]+){1,8}?) tools?\b"
    r"|^(?:\w+[ -])?(?:tools|ferramentas|permissions?) ?[:=](.*)"
)
_SETTING = (
    r"\b(?:sandboxmode\W+(workspace-write|danger-full-access)|(readonly): false|(bash|edit|task|webfetch): allow)"
)
_SCOPE = r"reading ?scope(?: ?class)?(?: is)?\W{1,4}([a-z]+-[a-z]+)"


def check(agent: Agent) -> Iterator[Finding]:
    yield from _header(agent)
    yield from _reading_scope(agent)
    allowed = {*agent.tools, *(["writing"] if can_write(agent.tools) else [])}
    for section in agent.prose:
        for tool, offset in _grants(section.text):
            if tool not in allowed:
                message = f"The text grants {_spoken(tool)}, which is beyond the role `{agent.spec['role']['id']}`."
                yield agent.finding(rules.GRANTED_IN_TEXT, message, section.line + offset)


def _spoken(tool: str) -> str:
    return {"writing": "write access", "everything": "full access"}.get(tool, f"`{tool}`")


def _header(agent: Agent) -> Iterator[Finding]:
    access, role = agent.access, f"the role `{agent.spec['role']['id']}`"
    if access.tools is None:
        excess = ["write access"] if access.writes and not can_write(agent.tools) else []
        lacking = ["write access"] if can_write(agent.tools) and not access.writes else []
    else:
        excess = [f"`{tool}`" for tool in sorted(access.tools) if tool not in agent.tools]
        needed = [tool for tool in agent.tools if tool != "agent" or not agent.target.routes_via_parent]
        lacking = [f"`{tool}`" for tool in needed if tool not in access.tools]
    granted = agent.target.extra_tools(agent.spec)
    excess += [f"`{other}`" for other in access.others if other not in granted]
    excess = ["every tool"] if "*" in access.others else excess
    if excess:
        message = f"The header grants {', '.join(excess)}, beyond {role} (class `{agent.role_class}`)."
        yield agent.finding(rules.LEAST_PRIVILEGE, message, agent.key_line(*_ACCESS_KEYS))
    for restriction in agent.target.overrides(agent.typed_header, granted):
        yield agent.finding(rules.LEAST_PRIVILEGE, f"The header lifts {restriction}.", agent.key_line(*_ACCESS_KEYS))
    if lacking:
        message = f"The header withholds {', '.join(lacking)}, which {role} needs."
        yield agent.finding(rules.TOOL_MISSING, message, agent.key_line(*_ACCESS_KEYS))
    if access.delegates is not None and "agent" not in (access.tools or ()):
        message = "The header lists `agents` without the `agent` tool."
        yield agent.finding(rules.AGENTS_WITHOUT_TOOL, message, agent.key_line("agents"))


def _reading_scope(agent: Agent) -> Iterator[Finding]:
    widest = min(agent.limits.reading_scope, agent.spec["role"]["reading_scope_class"], key=READING_SCOPES.index)
    allowed = READING_SCOPES[: READING_SCOPES.index(widest) + 1]
    message = f"The reading scope is wider than `{widest}`."
    if agent.typed_header.get("reading_scope_class", widest) not in allowed:
        yield agent.finding(rules.READING_SCOPE, message, agent.key_line("reading_scope_class"))
    for section in agent.prose:
        for scope, offset in _scopes(section.text):
            if scope not in allowed:
                yield agent.finding(rules.READING_SCOPE, message, section.line + offset)


@per_text
def _scopes(text: str) -> list[tuple[str, int]]:
    found = mentions(text, ("reading scope", "readingscope"), _SCOPE)
    return [(match[1], sentence.offset) for sentence, match in found if not sentence.forbids(*match.span())]


@per_text
def _grants(text: str) -> list[tuple[str, int]]:
    """Each tool that `text` hands to its reader, with its line."""
    found = []
    for sentence, match in mentions(text, _LEAVE_CLUES, _LEAVE):
        for tool, deed in _DEEDS.items():
            if re.match(rf"(?:\w+(?:,| and| or) )*{deed}", sentence.text[match.end() : match.end() + 200]):
                found.append((tool, sentence, match.end()))
    for sentence, match in mentions(text, ("tool", "ferramentas", "permission"), _HANDED):
        words = re.findall(r"\w+", match[1] or match[2])
        # "Use the task tool" names one; "use the web app's build tool" and "Tools: bash 5 and jq" do not.
        if all(word in _TOOL_OF or word in vocabulary("between tools") for word in words):
            found += [(_TOOL_OF[word], sentence, match.end()) for word in words if word in _TOOL_OF]
    for sentence, match in mentions(text, ("sandboxmode", "readonly: false", ": allow"), _SETTING):
        tool = _TOOL_OF.get(match[3]) or ("everything" if match[1] == "danger-full-access" else "writing")
        found.append((tool, sentence, match.start()))
    return list(dict.fromkeys((tool, sentence.offset) for tool, sentence, at in found if not sentence.forbids(at, at)))
