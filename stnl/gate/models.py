"""Models: each agent runs on the model that the policy gives it, with the effort that is set for it."""

from collections.abc import Iterator

from stnl.gate import rules
from stnl.gate.subjects import Agent
from stnl.result import Finding


def check(agent: Agent, allowed: list[str]) -> Iterator[Finding]:
    model, expected = agent.typed_header.get("model"), agent.spec["models"][agent.target.name]
    if model is not None and allowed and model not in allowed:
        message = f"The model `{model}` is not one of `allowed_models`: {', '.join(allowed)}."
        yield agent.finding(rules.MODEL_NOT_ALLOWED, message, agent.key_line("model"))
    if model != expected:
        message = f"The file sets {_spoken(model)}, but the policy gives {_spoken(expected)}."
        yield agent.finding(rules.MODEL_POLICY, message, agent.key_line("model"))
    key, effort = agent.target.effort_key, agent.target.effort(agent.spec)
    if key and agent.header.get(key) != effort:
        message = f"`{key}` must be `{effort}`." if effort else f"`{key}` is set, but stnl.toml gives no `effort`."
        yield agent.finding(rules.MODEL_EFFORT, message, agent.key_line(key))


def _spoken(model: str | None) -> str:
    return "no model" if model is None else f"the model `{model}`"
