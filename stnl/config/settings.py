"""The settings of one run: flags first, then stnl.toml, then what the managed files already say."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from stnl import targets
from stnl.config.options import CONFIG_FILE, OUTPUTS, Options, target_names
from stnl.evidence.records import CommandKind
from stnl.result import UsageError, did_you_mean, error
from stnl.team.corrections import Corrections
from stnl.team.models import INHERIT, ModelChoice
from stnl.team.records import Catalog
from stnl.text.toml_keys import Mistake, mistake

DEFAULT_TARGETS = ("vscode",)


class Settings(NamedTuple):
    targets: tuple[str, ...]
    clients: tuple[str, ...]  # these, and any other that the project uses
    retired: tuple[str, ...]  # targets whose files are to be removed
    outputs: list[str]
    models: dict[str, ModelChoice]
    reference: str | None
    include: list[str]
    exclude: list[str]
    prompts: list[str]  # the files of `[agents]`
    corrections: Corrections
    prefix: str
    guard: dict[str, Any]


def resolve(config: dict[str, Any], options: Options, installed: Callable[[], dict[str, list[str]]]) -> Settings:
    """`installed` gives the models of each target that has managed files. It is called only if they are needed."""
    listed = target_names(config.get("targets", ()))
    chosen = options.targets or listed or tuple(installed()) or DEFAULT_TARGETS
    evidence, team = config.get("evidence", {}), config.get("team", {})
    commands, rules, outputs = config.get("commands", {}), config.get("rules", {}), config.get("outputs", [*OUTPUTS])
    prompts = [posixpath.normpath(table["prompt"]) for table in config.get("agents", {}).values() if "prompt" in table]
    return Settings(
        outputs=outputs,
        targets=chosen,
        clients=tuple(name for name in targets.NAMES if name in (*chosen, *(listed or installed()))),
        retired=tuple(name for name in targets.NAMES if name not in listed) if listed and not options.targets else (),
        models={name: _choice(config, options, name, installed) for name in chosen if "agents" in outputs},
        reference=config.get("reference"),
        include=evidence.get("include", []),
        # A role's prompt is for that role alone, so it is no evidence.
        exclude=evidence.get("exclude", []) + ["/" + re.sub(r"([][*?\\])", r"\\\1", path) for path in prompts],
        prompts=prompts,
        corrections=Corrections(
            surfaces=config.get("surfaces", {}),
            commands=_runs(commands),
            folder_commands={
                posixpath.normpath(key): _runs(own) for key, own in commands.items() if isinstance(own, dict)
            },
            outputs=outputs,
            pin=rules.get("pin", []),
            drop=rules.get("drop", []),
            scope=rules.get("scope", {}),
            team_include=team.get("include", []),
            team_exclude=team.get("exclude", []),
        ),
        prefix=team.get("prefix", ""),
        guard=config.get("guard", {}),
    )


def check_agent_ids(config: dict[str, Any], text: str, catalog: Catalog) -> None:
    """Only the catalog knows which ids exist, so these are checked after the rest of the file."""
    found = [
        mistake(text, keys, f"names `{name}`, which is not in the catalog.", did_you_mean(name, catalog["roles"]))
        for keys, name in _agent_ids(config)
        if name not in catalog["roles"]
    ]
    if found:
        raise refused(found)


def refused(mistakes: Iterable[Mistake]) -> UsageError:
    return UsageError(*(error("config", CONFIG_FILE, *found) for found in mistakes))


def _runs(table: dict[Any, Any]) -> dict[CommandKind, list[str]]:
    return {kind: [run] if isinstance(run, str) else run for kind, run in table.items() if not isinstance(run, dict)}


def _agent_ids(config: dict[str, Any]) -> Iterator[tuple[tuple[str, ...], str]]:
    for key in ("include", "exclude"):
        yield from ((("team", key), name) for name in config.get("team", {}).get(key, []))
    tables: dict[tuple[str, ...], Any] = {(): config}
    tables |= {("target", name): table for name, table in config.get("target", {}).items()}
    for keys, table in tables.items():
        for name in table.get("model_policy", {}).get("agents", {}):
            yield (*keys, "model_policy", "agents", name), name


def _choice(
    config: dict[str, Any], options: Options, name: str, installed: Callable[[], dict[str, list[str]]]
) -> ModelChoice:
    own = {targets.ALIASES.get(key, key): table for key, table in config.get("target", {}).items()}.get(name, {})
    shared = _flat(config.get("model_policy", {}))
    if own.get("allowed_models"):
        # The shared policy names other clients' models too; this client takes only those that it has.
        shared = {key: model for key, model in shared.items() if model in own["allowed_models"]}
    policy = shared | _flat(own.get("model_policy", {}))
    allowed = list(options.models) or own.get("allowed_models") or config.get("allowed_models", [])
    if not allowed and not policy:
        # Another client's model names mean nothing to this one, but `inherit` does.
        allowed = installed().get(name) or next((found for found in installed().values() if found == [INHERIT]), [])
    return ModelChoice(allowed, policy)


def _flat(policy: dict[str, Any]) -> dict[str, str]:
    """The policy with dotted keys, such as `agents.planner`."""
    flat = {key: model for key, model in policy.items() if isinstance(model, str)}
    return flat | {f"{key}.{name}": model for key in ("agents", "roles") for name, model in policy.get(key, {}).items()}
