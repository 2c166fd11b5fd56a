"""The account of a team, for a terminal."""

from collections.abc import Iterator, Sequence

from stnl.explain.account import Record
from stnl.result import Result
from stnl.text.terminal import count, paint, printable

_SHOWN = 300


def describe(account: Result) -> Iterator[str]:
    subject = account.get("subject", {})
    if "path" in subject:
        return _doc(account) if subject["kind"] == "doc" else _code(account)
    return _agent(account) if subject else _team(account)


def place(record: Record) -> str:
    refs = record["evidence_refs"]
    return f"{refs[0]['path']}:{refs[0]['line']}" if refs else ""


def _team(account: Result) -> Iterator[str]:
    surfaces = account["surface_evidence"].items()
    yield from _table(f"Surfaces ({account['base']})", [(_mark(s["present"]), n, s["reason"]) for n, s in surfaces])
    yield from _table("Commands", [(c["kind"], _command(c), place(c)) for c in account["commands"]])
    yield from _table("Agents", [(_mark(a["included"]), a["name"], a["reason"]) for a in account["agents"]])
    router = next(agent for agent in account["agents"] if agent["class"] == "router" and agent["included"])
    limits = [(name, _limits(on), account["clients"][name]["note"]) for name, on in router["clients"].items()]
    yield from _table("Clients", limits)
    yield from _table("Rules", [(_scope(each), _content(each)) for each in account["rules"]])
    if account["guard"]:
        yield from _guard(account["guard"])
    shown = sum(bool(claim["shown_in"]) for claim in account["claims"])
    docs = {ref["path"] for claim in account["claims"] for ref in claim["evidence_refs"]}
    yield f"{count(len(account['claims']), 'claim')} from {count(len(docs), 'doc')}; {shown:,} of them reach an agent."
    yield "See which with `stnl explain AGENT` or `stnl explain PATH`."


def _guard(guard: Record) -> Iterator[str]:
    rows = [(each["kind"], each["subject"], each["source"]) for each in guard["prohibitions"]]
    stated = [row for row in rows if row[1] != row[2].partition(":")[0]]
    by_header = [("edit", f"{count(len(rows) - len(stated), 'file')} with a generator's header", "")]
    yield from _table("The guard refuses", stated + by_header * (stated != rows))
    limits = [(name, part, text) for name, parts in guard["clients"].items() for part, text in parts.items()]
    yield from _table("The guard, which is a guard rail and not a sandbox", limits)


def _agent(account: Result) -> Iterator[str]:
    (agent,) = account["agents"]
    yield f"{agent['name']} is {'in' if agent['included'] else 'not in'} the team: {printable(agent['reason'])}."
    if not agent["included"]:
        yield f'To add it, set `include = ["{agent["id"]}"]` under [team] in stnl.toml.'
        return
    if "external" in agent:
        yield f"Class {agent['class']}. Its file is hand-written, and stnl leaves it alone."
        return
    yield f"Class {agent['class']}; tools: {printable(', '.join([*agent['tools'], *agent['mcp']]))}.\n"
    yield from _table("Paths", [(path,) for path in agent["paths"] or agent["owned_paths"]])
    clients = agent["clients"].items()
    yield from _table("Clients", [(n, f"model: {on['model'] or 'not chosen'}", _limits(on)) for n, on in clients])
    yield from _table("Commands", [(command["kind"], _command(command)) for command in agent["commands"]])
    shown = [claim for claim in account["claims"] if agent["id"] in claim["shown_in"]]
    for claim_class in dict.fromkeys(claim["class"] for claim in shown):
        yield from _table(claim_class, [(place(c), _short(c["claim"])) for c in shown if c["class"] == claim_class])
    if left_out := len(account["claims"]) - len(shown):
        yield f"{count(left_out, 'more claim')} for this agent did not fit its size; --json lists them."


def _doc(account: Result) -> Iterator[str]:
    subject = account["subject"]
    if subject["unused"]:
        yield printable(f"{subject['path']} feeds no agent. {subject['unused']}")
    yield from _table("Commands", [(c["kind"], _command(c), place(c)) for c in account["commands"]])
    yield from _claims(account["claims"])
    if subject["indexed"]:
        yield "The index points to this doc."


def _code(account: Result) -> Iterator[str]:
    path, owner = printable(account["subject"]["path"]), account["owner"]
    yield f"{path} is owned by {owner}.\n" if owner else f"No one coder owns {path}.\n"
    if ban := account["protected"]:
        yield printable(f"The guard refuses edits to it: {ban['rule']} ({ban['source']})") + "\n"
    yield from _table("Commands", [(c["kind"], _command(c), place(c)) for c in account["commands"]])
    whole = {each["agent_file"] for each in account["rules"]}
    yield from _table("Rules", [(_scope(each), _content(each)) for each in account["rules"]])
    claims = [claim for claim in account["claims"] if claim["evidence_refs"][0]["path"] not in whole]
    if account["subject"]["kind"] == "folder":
        yield from _claims(claims)
    else:
        for title, in_files in (("Quoted in rule files", True), ("In agents' own files", False)):
            shown = [
                claim for claim in claims if bool(claim["rule_file"]) == in_files and (in_files or claim["shown_in"])
            ]
            yield from _table(title, [(place(claim), _short(claim["claim"])) for claim in sorted(shown, key=_position)])


def _claims(claims: list[Record]) -> Iterator[str]:
    for claim in sorted(claims, key=_position):
        label = "left" if claim["notes"] else claim["class"]
        yield f"{paint(printable(place(claim)), 'bold')} {label}: {printable(_short(claim['claim']))}"
        yield paint(f"  {printable(_fate(claim))}", "dim")


def _position(claim: Record) -> tuple[str, int]:
    return claim["evidence_refs"][0]["path"], claim["evidence_refs"][0]["line"]


def _fate(claim: Record) -> str:
    """Where the claim went, or why it went nowhere, and what its score came from."""
    crowded_out = [agent for agent in claim["affected_agents"] if agent not in claim["shown_in"]]
    weights = ", ".join(f"{each['feature']} {each['weight']:+}" for each in claim.get("reasons", ()))
    parts = [
        f"for {claim['scope']}" if claim["globs"] else "",
        f"feeds {', '.join(claim['shown_in'])}" if claim["shown_in"] else "",
        f"does not fit in {', '.join(crowded_out)}" if crowded_out else "",
        claim["notes"].rstrip("."),
        f"score {claim['priority']} ({weights})" if weights else "",
    ]
    return "; ".join(filter(None, parts)) or "concerns no agent of this team"


def _scope(rules: Record) -> str:
    return ", ".join(rules["globs"]) or "every file"


def _content(rules: Record) -> str:
    if rules["agent_file"]:
        return f"all of {rules['agent_file']}"
    return f"{rules['name']}: {count(len(rules['quotes']), 'quote')}, {count(len(rules['index']), 'doc')} to read"


def _short(text: str) -> str:
    return text if len(text) <= _SHOWN else f"{text[:_SHOWN]}…"


def _table(title: str, rows: Sequence[Sequence[str]]) -> Iterator[str]:
    if not rows:
        return
    widths = [min(max(len(cell) for cell in column), 48) for column in zip(*rows, strict=True)]
    yield paint(title, "bold")
    for row in rows:
        yield printable("  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
    yield ""


def _mark(holds: bool) -> str:
    return "yes" if holds else "no"


def _command(command: Record) -> str:
    return str(command["run"] if command["cwd"] == "." else f"{command['run']} (in {command['cwd']})")


def _limits(on_client: Record) -> str:
    agent_list = f", agent list {on_client['agent_list']}" if "agent_list" in on_client else ""
    return f"tools {on_client['tools']}{agent_list}"
