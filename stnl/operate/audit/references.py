"""Finds instructions that start an agent outside the catalog, and model ids that are pinned."""

import os
import re
from collections.abc import Iterator
from functools import cache, partial
from typing import Literal, TypedDict

from stnl import targets
from stnl.operate.audit.live_files import Place, Standing, place_of
from stnl.operate.project import Project
from stnl.repo.tree import Tree
from stnl.result import Finding, error, warning
from stnl.text.phrases import clause_words, negated
from stnl.text.sanitize import redact
from stnl.text.wordlists import load

EXCEPTION_MARK = "stnl-audit: allow"

# "class" is a keyword, so this record cannot be written as one.
Reference = TypedDict(
    "Reference",
    {"kind": Literal["spawn", "model"], "name": str, "path": str, "line": int, "class": Standing, "allowed": bool},
)


def scan(project: Project) -> Iterator[tuple[Reference, Finding | None]]:
    """Each reference, with a finding if it is live and not allowed."""
    tree, settings = Tree(project.root, project.inputs.listing), project.inputs.settings
    bundle = f"{os.path.relpath(project.inputs.setup.bundle_folder, project.root)}/".replace(os.sep, "/")
    chosen = {model for choice in settings.models.values() for model in (*choice.allowed, *choice.policy.values())}
    clients = [targets.target(name) for name in targets.NAMES]
    managed = {path for client in clients for path in project.inputs.inventory.managed(client.agent_site)}
    agent_folders = tuple(f"{client.folder}/" for client in clients)
    clue = re.compile(load("operate/audit/words")["clue"])
    for path in tree.files:
        if not (place := place_of(path, bundle if settings.reference else None)):
            continue
        text = tree.text(path)
        tree.contents.clear()
        samples = cache(partial(_sample_lines, path, text))
        for number, line in enumerate(text.split("\n") if clue.search(text.lower()) else (), 1):
            if not clue.search(line.lower()):
                continue
            is_excepted = EXCEPTION_MARK in line
            for name in _spawned(line):
                if name not in project.roles_by_installed_name:
                    spawn = _reference("spawn", name, path, number, place, is_excepted)
                    yield spawn, _spawn_finding(project, spawn, place)
            for name, is_binding in _models(line, path.startswith(agent_folders)).items():
                # The rest of a managed file quotes the docs, which are audited where they stand.
                if is_binding or path not in managed:
                    is_chosen = name in chosen and not path.startswith(bundle)
                    pin = _reference("model", name, path, number, place, is_excepted or is_chosen)
                    yield pin, _model_finding(pin, place.is_instruction and is_binding and number not in samples())


def _reference(
    kind: Literal["spawn", "model"], name: str, path: str, line: int, place: Place, allowed: bool
) -> Reference:
    return {"kind": kind, "name": redact(name), "path": path, "line": line, "class": place.standing, "allowed": allowed}


def _spawned(line: str) -> list[str]:
    """The agents that a line tells its reader to start. A prohibition may name what it forbids."""
    data = load("operate/audit/words")["spawns"]
    names = (
        match[1].rstrip(":")
        for pattern in data["patterns"]
        for match in re.finditer(pattern, line)
        if not negated(clause_words(line[max(match.start() - 60, 0) : match.start()]))
    )
    return list(dict.fromkeys(name for name in names if name.lower() not in data["placeholders"]))


def _models(line: str, is_managed_file: bool) -> dict[str, bool]:
    """Each model id on a line, and whether the line selects it rather than mentions it."""
    data = load("operate/audit/words")["models"]
    if is_managed_file and (header := re.match(data["header"], line)):
        values = map(str.strip, re.findall(data["header_value"], header[1]))
        return {value: True for value in values if value not in data["unpinned"]}
    found: dict[str, bool] = {}
    for match in re.finditer(data["id"], line):
        is_binding = bool(re.search(data["binding"], line[max(match.start() - 80, 0) : match.start()]))
        found[match[0]] = found.get(match[0]) or is_binding
    return found


def _sample_lines(path: str, text: str) -> set[int]:
    """The lines of a doc's sample programs that start no agent. A model there is the product's, and not a client's."""
    from stnl.evidence.docs.formats import blocks_of

    known = load("operate/audit/words")
    blocks = blocks_of("doc.md", text) if path.lower().endswith(tuple(known["files"]["prose"])) else []
    samples = (block for block in blocks if block.language in known["models"]["sample_languages"])
    return {n for block in samples if not _spawned(block.text) for n in range(block.line, block.end_line + 1)}


def _spawn_finding(project: Project, spawn: Reference, place: Place) -> Finding | None:
    if spawn["class"] != "live" or spawn["allowed"]:
        return None
    meant = project.role_called(spawn["name"])
    instead = f"`{project.installed_name(meant)}`" if meant else "a role of the catalog"
    return (error if place.is_instruction else warning)(
        "spawn-outside-catalog",
        spawn["path"],
        f"This starts `{spawn['name']}`, which is not the name of a catalog role.",
        f"In {spawn['path']}, name {instead} instead, or put `{EXCEPTION_MARK}` on that line.",
        spawn["line"],
    )


def _model_finding(pin: Reference, takes_effect: bool) -> Finding | None:
    if pin["class"] != "live" or pin["allowed"]:
        return None
    return (error if takes_effect else warning)(
        "model-pinned",
        pin["path"],
        f"This {'pins' if takes_effect else 'names'} the model `{pin['name']}`, which is not in `allowed_models`.",
        f"Remove it from {pin['path']}, add it to `allowed_models`, or put `{EXCEPTION_MARK}` on that line.",
        pin["line"],
    )
