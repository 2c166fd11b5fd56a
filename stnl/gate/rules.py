"""Every rule of the gate. An id is public: reports, SARIF and docs/gate-rules.md all carry it."""

from typing import NamedTuple

from stnl.result import Finding, Severity


class Rule(NamedTuple):
    id: str
    family: str
    summary: str
    remedy: str
    severity: Severity = "error"

    def at(self, path: str, message: str, line: int | None = None, remedy: str | None = None) -> Finding:
        """A finding of this rule. `remedy` replaces the general one with a more exact step."""
        return {
            "rule": self.id,
            "severity": self.severity,
            "path": path,
            "line": line,
            "message": message,
            "remedy": remedy or self.remedy,
        }


RULES: dict[str, Rule] = {}


def _rule(rule_id: str, summary: str, remedy: str, severity: Severity = "error", family: str = "") -> Rule:
    rule = RULES[rule_id] = Rule(rule_id, family or rule_id.partition("-")[0], summary, remedy, severity)
    return rule


_BUILD = "Run `stnl specialize`."
_SET_MODELS = "Choose models in stnl.toml, not in the file."

UNPARSEABLE = _rule("shape-unparseable", "The client cannot parse the file.", "Correct the syntax.")
REQUIRED_KEY = _rule("shape-required-key", "A required key is missing or empty.", "Restore the key.")
UNKNOWN_KEY = _rule("shape-unknown-key", "The header has an unknown or legacy key.", "Remove the key.")
KEY_VALUE = _rule("shape-key-value", "A key has a value that the client cannot use.", "Restore the value.")
NAME = _rule("shape-name", "The file name and `name` disagree.", "Set `name` to the file's name.")
HEADING = _rule(
    "shape-heading",
    "A required heading is missing, doubled or out of order.",
    "Keep one `## Handoff`, and end with one `## Project specialization` and then `## Local Notes`.",
)
TOOLS_SECTION = _rule("shape-tools-section", "The body has a `## Tools` section.", "Remove the section.")
SIZE_LIMIT = _rule("shape-size-limit", "The agent is over its client's size limit.", "Shorten the text.")
SIZE_BUDGET = _rule(
    "shape-size-budget",
    "The agent is over 14,000 characters, Local Notes aside.",
    "Shorten the role's template, or lower its `facts_budget`.",
    "warning",
)
BLOCK_MARKERS = _rule(
    "shape-block-markers",
    "The markers of stnl's block are unpaired or doubled.",
    "Delete what is left of stnl's block, markers included, then run `stnl specialize`.",
)
BLOCK_SIZE = _rule("shape-block-size", "stnl's block is over 4 KB.", "Shorten the block's template.")
BLOCK_CUT = _rule(
    "shape-block-cut",
    "The client stops reading the file before the end of stnl's block.",
    "Move the block, with its markers, to the top of the file.",
    "warning",
)
CONFIG_KEY = _rule("shape-config-key", "The client's config lacks a key that routing needs.", _BUILD)
CONFIG_VALUE = _rule(
    "shape-config-value",
    "The client's config has another value than the one that routing assumes.",
    "Keep your value, or delete the key and run `stnl specialize`.",
    "warning",
)

DRIFT_OUTDATED = _rule("drift-outdated", "The file differs from today's build.", _BUILD)
DRIFT_MISSING = _rule("drift-missing", "A file or block of today's build is missing.", _BUILD)
DRIFT_STALE = _rule("drift-stale", "A managed file is no longer part of the team.", _BUILD)
OTHER_VERSION = _rule("drift-version", "Another version of stnl built the files.", _BUILD)
DRIFT_EDITED = _rule(
    "drift-edited",
    "A managed file was edited outside Local Notes.",
    "Move the edit under `## Local Notes` or into the docs, then run `stnl specialize --force`.",
)
UNMANAGED_CONFLICT = _rule(
    "unmanaged-conflict",
    "A file that stnl does not own is where an agent would go.",
    'Set `prefix = "stnl-"` under `[team]` in stnl.toml, or move the file.',
    family="drift",
)
SAME_NAME = _rule(
    "name-conflict",
    "Another file holds an agent with the name of one of stnl's.",
    'Set `prefix = "stnl-"` under `[team]` in stnl.toml, or give that agent another name.',
    family="drift",
)
SHADOWED = _rule(
    "shadowed-block",
    "A client reads an untracked file in place of the one with stnl's block.",
    "Delete the file, or `git add` it and run `stnl specialize`, which then puts the block there.",
    "warning",
    "drift",
)
IGNORED_OUTPUT = _rule(
    "ignored-output", "Git ignores a file that stnl writes.", "Narrow the pattern.", "warning", "drift"
)
DUPLICATE_AGENT = _rule(
    "duplicate-agent",
    "A client will list the same agent twice.",
    "Rename or delete the other file.",
    "warning",
    family="drift",
)

LEAST_PRIVILEGE = _rule(
    "tools-least-privilege", "The header grants a tool or sandbox beyond the role.", "Take the grant away."
)
TOOL_MISSING = _rule("tools-missing", "The header withholds a tool that the role needs.", "Restore the tool.")
READING_SCOPE = _rule("tools-reading-scope", "The reading scope is wider than the role's.", "Keep to the role's scope.")
AGENTS_WITHOUT_TOOL = _rule(
    "tools-agents-without-agent", "The header lists agents, but no tool to start them.", "Remove the list."
)
GRANTED_IN_TEXT = _rule(
    "tools-granted-in-text", "A template or note grants a tool beyond the role.", "Remove the grant."
)

ABSENT_AGENT = _rule(
    "references-absent-agent", "The text names an agent that is not in the team.", "Remove the agent's name."
)
ABSENT_GUARDRAIL = _rule(
    "references-absent-guardrail", "The text names a guardrail that is not active.", "Remove the guardrail's name."
)
ROSTER = _rule("references-roster", "A list of agents differs from the team.", "List every agent of the team.")
PACKAGE_DESIGNER = _rule("references-package-designer", "A coder has no package designer.", "Bring that role back.")
VALIDATION_PAIR = _rule("references-validation-pair", "The validation pair is incomplete.", "Bring that role back.")
UNOWNED_CODE = _rule("references-unowned-code", "Product code has no coder.", "Bring back a coder that owns it.")

MARKER = _rule("protocol-marker", "A fixed marker of the role is missing.", "Restore the marker, word for word.")
CONSISTENCY_HEADING = _rule(
    "protocol-consistency-heading",
    "The consistency heading is absent, doubled or in its legacy form.",
    "Keep exactly one `## Consistency without legacy propagation`, in the template.",
)
ROUTING = _rule(
    "protocol-routing", "A rule for routing through the parent is missing.", "Restore the rule, word for word."
)
HANDOFF_FILE = _rule(
    "protocol-handoff-file", "The text asks for a handoff in a file.", "Remove the request: a handoff is a message."
)
TEMP_PATH = _rule(
    "protocol-temp-path",
    "The text sends the agent to a client's temporary files.",
    "Remove the request: the orchestrator replays a lost handoff.",
)
OUTSIDE_MEMORY = _rule(
    "protocol-outside-memory", "The text asks for memory outside `docs/**`.", "Name a file under `docs/` instead."
)

MODEL_POLICY = _rule("models-policy", "The model is not the one that the policy gives.", _SET_MODELS)
MODEL_NOT_ALLOWED = _rule("models-not-allowed", "The model is outside `allowed_models`.", _SET_MODELS)
MODEL_EFFORT = _rule("models-effort", "The reasoning effort is not the one that is set.", "Restore the effort.")

UNSUPPORTED = _rule(
    "fidelity-unsupported", "A project statement has no claim behind it.", "State it in the docs, or under Local Notes."
)
OVERCLAIM = _rule(
    "fidelity-overclaim", "A claim is shown as stronger than it is.", "Show it under the label of its own class."
)
LOST = _rule(
    "fidelity-lost",
    "A claim for this agent, such as a TBD, exception or manual check, is neither shown nor counted.",
    "Restore the statement.",
)
COMMANDS = _rule(
    "fidelity-commands",
    "The agent's commands differ from the documented ones.",
    "Change commands in the docs, or under `[commands]` in stnl.toml.",
)

SECRET = _rule("safety-secret", "The file holds a secret.", "Remove the secret, and revoke it if it was ever shared.")
INVISIBLE = _rule("safety-invisible", "The file holds an invisible character.", "Delete the character.")
PLACEHOLDER = _rule(
    "safety-placeholder", "The text holds a placeholder that the client expands.", "Write it in another form."
)
