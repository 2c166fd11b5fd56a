"""The `## Project specialization` section. Doc text is placed here by plain joining, and never meets a template."""

from stnl.evidence.records import ClaimClass
from stnl.team.records import BriefedClaim, BriefedCommand, Briefing
from stnl.team.rule_table import table_text
from stnl.text.quoting import code_span

LABELS: dict[ClaimClass, str] = {
    "confirmed_fact": "Confirmed facts",
    "scoped_pattern": "Scoped patterns",
    "documented_exception": "Documented exceptions",
    "open_tbd": "Open questions",
    "manual_check": "Manual checks",
    "project_example": "Examples",
}
_BASES = {
    "observed": "From this repository's docs and observed code.",
    "declared": "Declared in this repository's docs; there is no code yet to confirm it.",
}
_READING = (
    "A pattern binds only within its source's subject; an example is no rule, a question is not settled and a manual "
    "check is not yet done."
)
_NOTHING = "The docs hold nothing specific to this role."


def facts_section(briefing: Briefing, client: str) -> str:
    claims, table = claims_for(briefing, client), table_text(briefing["rule_tables"][client])
    groups = {
        "Owned paths": [path_line(path) for path in briefing["owned_paths"]],
        "Other coders' paths": [path_line(path) for path in briefing["excluded_paths"]],
        "Commands": [command_line(command) for command in briefing["commands"]],
        "Rules by path": [table] if table else [],
        **{
            label: [claim_line(claim) for claim in claims if claim["claim_class"] == claim_class]
            for claim_class, label in LABELS.items()
        },
        "Not shown": [_overflow_line(briefing)] if briefing["overflow"] else [],
    }
    parts = [f"\n### {label}\n\n{''.join(lines)}" for label, lines in groups.items() if lines]
    remark = f" {_READING}" if claims else "" if parts else f" {_NOTHING}"
    return f"## Project specialization\n\n{_BASES[briefing['base']]}{remark}\n{''.join(parts)}"


def claims_for(briefing: Briefing, client: str) -> list[BriefedClaim]:
    """A client that loads the rule files by itself has the rules on process from there."""
    return briefing["claims"] + ([] if briefing["rule_tables"][client]["by_itself"] else briefing["process_rules"])


def path_line(path: str) -> str:
    return f"- {code_span(path)}\n"


def command_line(command: BriefedCommand) -> str:
    folder = "" if command["cwd"] == "." else f" in {code_span(command['cwd'])}"
    caution = " (rewrites files)" if command["writes"] and command["kind"] != "format" else ""
    caution += " (example)" * command.get("is_sample", False)
    return f"- {command['kind']}: {code_span(command['run'])}{folder}{caution}\n"


def claim_line(claim: BriefedClaim) -> str:
    scope = f" For {', '.join(map(code_span, claim['globs']))}." if claim["globs"] else ""
    return f"- {claim['text']} (`{claim['source']}`){scope}\n"


def _overflow_line(briefing: Briefing) -> str:
    count, sources = briefing["overflow"], ", ".join(map(code_span, briefing["overflow_sources"]))
    statements = "1 more statement applies" if count == 1 else f"{count} more statements apply"
    return f"{statements} to this role. When the work touches their subject, start with {sources or 'the docs'}.\n"


def size(text: str) -> int:
    """Characters in the client that needs the most: TOML escapes some text, and others rewrite placeholders."""
    return len(text) + text.count("\\") + 3 * text.count('"""') + 2 * (text.count("{{") + text.count("${"))
