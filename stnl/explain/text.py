"""The account of a team, for a terminal."""

from collections.abc import Iterator, Sequence

from stnl.explain.account import Record
from stnl.result import Result
from stnl.text.terminal import count, paint, printable


def describe(account: Result) -> Iterator[str]:
    subject = account.get("subject", {})
    return _agent(account) if "agent" in subject else _path(account) if subject else _team(account)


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
    shown = sum(bool(claim["shown_in"]) for claim in account["claims"])
    docs = {ref["path"] for claim in account["claims"] for ref in claim["evidence_refs"]}
    yield f"{count(len(account['claims']), 'claim')} from {count(len(docs), 'doc')}; agents quote {shown:,} of them."
    yield "See which with `stnl explain AGENT` or `stnl explain PATH`."


def _agent(account: Result) -> Iterator[str]:
    (agent,) = account["agents"]
    yield f"{agent['name']} is {'in' if agent['included'] else 'not in'} the team: {printable(agent['reason'])}."
    if not agent["included"]:
        yield f'To add it, set `include = ["{agent["id"]}"]` under [team] in stnl.toml.'
        return
    yield f"Class {agent['class']}; tools: {', '.join(agent['tools'])}.\n"
    clients = agent["clients"].items()
    yield from _table("Clients", [(n, f"model: {on['model'] or 'not chosen'}", _limits(on)) for n, on in clients])
    yield from _table("Commands", [(command["kind"], _command(command)) for command in agent["commands"]])
    shown = [claim for claim in account["claims"] if agent["id"] in claim["shown_in"]]
    for claim_class in dict.fromkeys(claim["class"] for claim in shown):
        yield from _table(claim_class, [(place(c), c["claim"]) for c in shown if c["class"] == claim_class])
    if left_out := len(account["claims"]) - len(shown):
        yield f"{count(left_out, 'more claim')} for this agent did not fit its size; --json lists them."


def _path(account: Result) -> Iterator[str]:
    subject = account["subject"]
    if subject["unused"]:
        yield printable(f"{subject['path']} feeds no agent. {subject['unused']}")
    yield from _table("Commands", [(c["kind"], _command(c), place(c)) for c in account["commands"]])
    for claim in sorted(
        account["claims"], key=lambda c: (c["evidence_refs"][0]["path"], c["evidence_refs"][0]["line"])
    ):
        yield f"{paint(printable(place(claim)), 'bold')} {claim['class']}: {printable(claim['claim'])}"
        yield paint(f"  {printable(fate(claim))}", "dim")


def fate(claim: Record) -> str:
    """Which agents quote the claim, and why the others that it concerns don't."""
    crowded_out = [agent for agent in claim["affected_agents"] if agent not in claim["shown_in"]]
    parts = [
        f"feeds {', '.join(claim['shown_in'])}" if claim["shown_in"] else "",
        f"does not fit in {', '.join(crowded_out)}" if crowded_out else "",
        claim["notes"],
    ]
    return "; ".join(filter(None, parts)) or "concerns no agent of this team"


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
