"""The plans that the hook made, kept in the cache for `audit --run`: a file for each session, with ids only."""

import contextlib
import json
import re
from typing import Any

from stnl.graph.cache import Cache
from stnl.operate.routing.plan import Plan

_KEPT = ("mode", "runtime", "agent", "source", "availability", "reason_codes", "round", "pipeline", "unavailable")


def _name(runtime: str | None, session: str) -> str:
    """A session id comes from outside, so only its plainest characters reach a file name."""
    return f"route-{runtime}-{re.sub(r'[^A-Za-z0-9_-]', '', session)[:80]}.json"


def entry_of(plan: Plan) -> dict[str, Any]:
    return {key: value for key, value in plan.items() if key in _KEPT}


def recorded(cache: Cache, runtime: str | None, session: str) -> list[dict[str, Any]]:
    """The session's plans in order; none if the file is absent or damaged."""
    with contextlib.suppress(ValueError, TypeError):
        entries = json.loads(cache.read(_name(runtime, session)) or b"[]")
        if isinstance(entries, list) and all(set(entry) == set(_KEPT) for entry in entries):
            return entries
    return []


def record(cache: Cache, session: str, plan: Plan) -> None:
    cache.store(_name(plan["runtime"], session), [*recorded(cache, plan["runtime"], session), entry_of(plan)])
