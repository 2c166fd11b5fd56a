"""Says when the guard is not in force on this machine. It fails open, so nothing else would show that."""

import contextlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from typing import Any

from stnl import targets
from stnl.artifact import Artifact
from stnl.guard import policy
from stnl.result import Finding, warning
from stnl.text.decoding import decode
from stnl.workspace import json_keys

RULE = "guard-not-in-force"
_REBUILD = "Run `stnl specialize`."


def findings(root: str, names: Iterable[str]) -> Iterator[Finding]:
    """For a repository whose `outputs` include the guard, and for these targets."""
    rules = policy.load(root)
    if rules is None:
        message = "The guard's policy is missing, damaged or from another version of stnl, so nothing is enforced."
        yield warning(RULE, policy.PATH, message, _REBUILD)
        return
    wanted = {name: [*targets.guard(name).artifacts(rules, [])] for name in names}
    if any(wanted.values()) and not shutil.which("stnl"):
        remedy = "Install it where your client finds it: `uv tool install stnl` or `pipx install stnl`."
        yield warning(RULE, policy.PATH, "The guard's hooks run `stnl`, which is not on the PATH.", remedy)
    for name, artifacts in wanted.items():
        label = targets.target(name).label
        if missing := next((each for each in artifacts if not _is_in_place(root, each)), None):
            yield warning(RULE, missing.path, f"The guard is not installed for {label}.", _REBUILD)
        elif artifacts and (off := targets.guard(name).switched_off(root, _settings)):
            yield warning(RULE, artifacts[0].path, f"{label} skips the guard: {off[0]}.", off[1])


def _is_in_place(root: str, artifact: Artifact) -> bool:
    text = _text(os.path.join(root, artifact.path))
    with contextlib.suppress(ValueError):
        return bool(text) and (artifact.owning != "keys" or json_keys.add(text, json.loads(artifact.content)) == text)
    return False


def _settings(path: str) -> dict[str, Any]:
    """A client's JSON or TOML file. One that can't be read sets nothing."""
    import tomllib

    with contextlib.suppress(ValueError):
        return (tomllib.loads if path.endswith(".toml") else json_keys.loads)(_text(os.path.expanduser(path)))
    return {}


def _text(path: str) -> str:
    with contextlib.suppress(OSError), open(path, "rb") as file:
        return decode(file.read()) or ""
    return ""
