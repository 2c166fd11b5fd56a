"""Which model each agent gets."""

from typing import NamedTuple

from stnl.result import Blocked, UsageError, error
from stnl.team.classes import CLASSES
from stnl.team.records import Role

INHERIT = "inherit"


class ModelChoice(NamedTuple):
    """`allowed` is strongest first. `policy` has dotted keys: `agents.planner`, `roles.sync`, `coding_default`."""

    allowed: list[str]
    policy: dict[str, str]


def model_for(role: Role, choice: ModelChoice, target: str) -> str | None:
    """The policy by agent, by fine role, then by tier; else the strongest model to reason and the last for the rest."""
    _check(choice, target)
    role_class = CLASSES[role["role_class"]]
    keys = (f"agents.{role['id']}", f"roles.{role_class.fine_role}", f"{role_class.tier}_default")
    model = next((choice.policy[key] for key in keys if key in choice.policy), None)
    if model is None and not choice.allowed:
        message = f"No model is chosen for {role['id'] if choice.policy else 'the agents'} on {target}."
        remedy = (
            "Run `stnl specialize --model inherit` to use each session's own model, or name yours, strongest first, "
            "with `--model` or as `allowed_models` in stnl.toml."
        )
        raise Blocked("BLOCKED_MODEL_INPUT_MISSING", error("model-missing", "stnl.toml", message, remedy))
    model = model or choice.allowed[0 if role_class.tier == "reasoning" else -1]
    return None if model == INHERIT else model


def _check(choice: ModelChoice, target: str) -> None:
    for model in (*choice.allowed, *choice.policy.values()):
        if not model.isprintable():
            message = f"The model name {model!a} holds an invisible character."
            raise UsageError(error("config", "stnl.toml", message, "Retype the name."))
    for key, model in choice.policy.items():
        if choice.allowed and model not in choice.allowed:
            message = f"`model_policy.{key}` is `{model}`, which is not among the allowed models for {target}."
            remedy = f"Add `{model}` to `allowed_models`, or set `{key}` to one of: {', '.join(choice.allowed)}."
            raise Blocked("BLOCKED_MODEL_POLICY_CONFLICT", error("model-policy", "stnl.toml", message, remedy))
