"""The protocol's fixed markers. They are kept here, not in the bundle, so that no bundle can drop one."""

CONSISTENCY_HEADING = "Consistency without legacy propagation"

EVERY_ROLE = (
    "Do not copy fragile, duplicated, insecure, accidental, or legacy project patterns into new code just because they "
    "exist.",
    "This policy does not authorize broad refactors",
    "Compact Agent Return Contract",
)

_LOST_HANDOFF = ("HANDOFF_MISSING", "HANDOFF_INVALID", "REQUEST_REPLAY_FROM_ORCHESTRATOR", "REQUEST_REGEN_FROM_OWNER")

BY_CLASS = {
    "router": ("EXECUTOR_HANDOFF_INVALID", "NEEDS_DEV_APPROVAL_EXECUTION", "APPROVED_EXECUTION"),
    "planning": ("EXECUTION BRIEF", "NEEDS_DEV_DECISION_BASE"),
    "proof-design": ("VALIDATION PACK", "NEEDS_DEV_DECISION_HARNESS", *_LOST_HANDOFF),
    "execution-package-design": ("EXECUTION PACKAGE", "WORK_PACKAGE_ID", "OWNED_PATHS", *_LOST_HANDOFF),
    "executor": (
        "Terminal handoff contract",
        "No other terminal handoff is valid",
        "Partial-edit blocking",
        "Invalid terminal forms",
        "READY",
        "BLOCKED",
        *_LOST_HANDOFF,
    ),
    "design-contributor": ("READY", "BLOCKED"),
    "proof-execution": (
        "Entry evidence gate",
        "valid executor READY handoff",
        "PASS",
        "PARTIAL",
        "FAIL",
        "BLOCKED",
        "CORRECTION PACK",
        *_LOST_HANDOFF,
    ),
    "semantic-review": ("CORRECTION PACK",),
    "closure": (
        "closure ledger",
        "DONE: yes",
        "DONE: no",
        "resync: yes",
        "resync: no",
        "Invalid closure forms",
        "READY",
        "BLOCKED",
    ),
    "sync": ("READY", "BLOCKED"),
}

# Where the main session starts every agent: what the orchestrator, the other agents and that session must be told.
ROUTER = ("ROUTE_PACKET", "ROUTE_READY", "CURRENT_GATE", "NEXT_OWNER", "ROUTING_RUNTIME_BLOCKED")
WORKER = ("must not spawn downstream Sentinel agents",)
PARENT = ("ROUTE_PACKET", "SUBAGENT_AUTH_REQUIRED", "ROUTING_RUNTIME_BLOCKED", "Compact Agent Return Contract")
# All three must forbid faking a handoff with the client's own command line.
BY_CLIENT = {"codex": ("codex exec",)}
