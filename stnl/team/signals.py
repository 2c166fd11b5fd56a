"""The signals that a catalog's `when` may name: whether each holds in this repository, and why."""

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from stnl.evidence.project.records import PRODUCT
from stnl.evidence.records import Ref

if TYPE_CHECKING:
    from stnl.facts.surfaces import Layout


class Signal(NamedTuple):
    holds: bool
    reason: str


def signals(layout: "Layout", documented: Mapping[str, Ref]) -> dict[str, Signal]:
    """All but `coder`, which depends on the roster."""
    found = {str(name): Signal(surface.present, surface.reason) for name, surface in layout.surfaces.items()}
    return found | {
        "always": Signal(True, "every team needs it"),
        "design": _design(layout, documented),
        "review": _review(layout, documented),
        "resync": _resync(layout, documented),
    }


def risk_tracks(layout: "Layout", documented: Mapping[str, Ref]) -> list[str]:
    tracks = {key.removeprefix("risk:") for key in documented if key.startswith("risk:")}
    return sorted(tracks | ({"migration/schema"} if layout.surfaces["persistence"].present else set()))


def has_skills(files: Iterable[str]) -> bool:
    """Whether a client's folder has skills. A link to them is listed as a file, so no SKILL.md need show."""
    return any(map(re.compile(r"\.[a-z]+/skills(?:/[^.]|$)").match, files))


def _design(layout: "Layout", documented: Mapping[str, Ref]) -> Signal:
    if layout.project_type == "APP":
        return Signal(True, "REQUIRED: the product is an app, so its screens are the product")
    if not (layout.surfaces["web_ui"].present or layout.surfaces["ios"].present):
        return Signal(False, "ON_DEMAND: there is no user interface")
    if layout.design_system:
        return Signal(True, f"REQUIRED: {layout.design_system}")
    if "design_system" in documented:
        return Signal(True, f"REQUIRED: {documented['design_system']['path']} documents a design system")
    if layout.project_type == "BE":
        return Signal(False, "ON_DEMAND: the project is a backend, and its interface is incidental")
    if "utilitarian_ui" in documented:
        return Signal(False, f"DEFAULT, but {documented['utilitarian_ui']['path']} calls the interface utilitarian")
    return Signal(True, "DEFAULT: the product has a user interface")


def _review(layout: "Layout", documented: Mapping[str, Ref]) -> Signal:
    present = [name for name in PRODUCT if layout.surfaces[name].present]
    if len(present) > 1:
        return Signal(True, f"changes can cross surfaces ({', '.join(present)})")
    if layout.surfaces["persistence"].present:
        return Signal(True, "the product stores data")
    if "boundaries" in documented:
        return Signal(True, f"{documented['boundaries']['path']} documents boundaries or contracts")
    return Signal(False, "one surface, no stored data, and no documented boundaries or contracts")


def _resync(layout: "Layout", documented: Mapping[str, Ref]) -> Signal:
    if layout.base == "declared":
        return Signal(False, "the docs declare a project that has no code yet")
    if "shared_and_local_docs" in documented:
        local = documented["shared_and_local_docs"]["path"]
        return Signal(True, f"shared docs stand beside unit or feature docs, such as {local}")
    return Signal(False, "there are no shared docs beside unit or feature docs to keep in step")
