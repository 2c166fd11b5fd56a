"""The protocol's fixed markers. They are kept here, not in the bundle, so that no bundle can drop one."""

CONSISTENCY_HEADING = "Consistency without legacy propagation"

EVERY_ROLE = (
    "Do not copy fragile, duplicated, insecure, accidental, or legacy project patterns into new code just because they "
    "exist.",
    "This policy does not authorize broad refactors",
    "Compact Agent Return Contract",
    "HANDOFF_MISSING",
    "HANDOFF_INVALID",
    "REQUEST_REPLAY_FROM_ORCHESTRATOR",
    "REQUEST_REGEN_FROM_OWNER",
)

_ENDINGS = ("READY", "BLOCKED")
_VERDICTS = ("PASS", "PARTIAL", "FAIL", "BLOCKED")
_WORK_PACKAGE = (
    "WORK_PACKAGE_ID", "GOAL", "OWNED_PATHS", "SEARCH_ANCHORS", "EDIT_ANCHORS", "DEPENDS_ON", "DO_NOT_TOUCH",
    "CHANGE_RULES", "RUN_COMMANDS", "ACCEPTANCE_CHECKS", "REQUIRED_QUALITY_GUARDRAILS", "BLOCK_IF",
)  # fmt: skip

BY_CLASS = {
    "router": ("EXECUTOR_HANDOFF_INVALID", "EXECUTION BRIEF", "NEEDS_DEV_DECISION_BASE"),
    "planning": ("EXECUTION BRIEF", "READY", "NEEDS_DEV_DECISION_BASE"),
    "proof-design": ("VALIDATION PACK", "READY", "NEEDS_DEV_DECISION_HARNESS"),
    "execution-package-design": ("EXECUTION PACKAGE", *_ENDINGS, *_WORK_PACKAGE),
    "executor": (
        "Terminal handoff contract",
        "No other terminal handoff is valid",
        "Partial-edit blocking",
        "Invalid terminal forms",
        "OWNED_PATHS",
        *_ENDINGS,
    ),
    "design-contributor": _ENDINGS,
    "proof-execution": ("Entry evidence gate", "valid executor READY handoff", "CORRECTION PACK", *_VERDICTS),
    "semantic-review": ("CORRECTION PACK",),
    "closure": (
        "closure ledger",
        "DONE: yes",
        "DONE: no",
        "resync: yes",
        "resync: no",
        "Invalid closure forms",
        "READY",
        *_VERDICTS,
    ),
    "sync": _ENDINGS,
}
# The gates that a router has only when there is a coder to send work to.
ROUTER_OF_CODERS = (
    "NEEDS_DEV_DECISION_HARNESS",
    "NEEDS_DEV_APPROVAL_EXECUTION",
    "APPROVED_EXECUTION",
    "SKIP_EXECUTION_APPROVAL",
)

# Where the main session starts every agent: what the orchestrator, the other agents and that session must be told.
ROUTER = ("ROUTE_PACKET", "ROUTE_READY", "CURRENT_GATE", "NEXT_OWNER", "ROUTING_RUNTIME_BLOCKED", "root/main")
WORKER = ("must not spawn downstream Sentinel agents", "root/main")
PARENT = (
    "must not spawn custom subagents automatically",
    "exact custom agent name",
    "ROUTE_PACKET",
    "SUBAGENT_AUTH_REQUIRED",
    "ROUTING_RUNTIME_BLOCKED",
    "Compact Agent Return Contract",
)
# All three must forbid faking a handoff with the client's own command line.
BY_CLIENT = {"codex": ("codex exec",)}
