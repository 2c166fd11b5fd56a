"""Agents of the team start only when they are asked for."""

from collections.abc import Iterator
from math import inf

from stnl.operate.audit import WORDS
from stnl.operate.audit.binding import Planned
from stnl.operate.audit.surroundings import surroundings
from stnl.operate.audit.turns import Turn
from stnl.operate.project import Project
from stnl.operate.routing.delegation import find_delegation
from stnl.repo.tree import Tree
from stnl.result import Finding
from stnl.targets.log_records import Run
from stnl.text.markers import without_blocks
from stnl.text.phrases import Phrases, phrases, words_of

# Whoever asks for a coder can expect its work to be checked and closed.
_AFTER_A_CODER = {"proof-execution", "semantic-review", "closure", "sync"}


def unasked(project: Project, run: Run, turns: list[Turn], plans: list[Planned]) -> Iterator[Finding]:
    """An error only if nothing that the person said could have been a request, since free wording may be misread."""
    if any(turn.is_main and turn.role_class == "router" for turn in turns):
        return
    asked_since = _asked_since(project, run, plans)
    reported = set()
    for turn in turns:
        if not turn.role or turn.is_main or turn.thread.is_commanded or turn.role["id"] in reported:
            continue
        if asked_since.get(turn.role["id"], inf) > turn.start:
            reported.add(turn.role["id"])
            said = [words_of(e.text) for e in run.main.events if e.kind == "prompt" and e.at <= turn.start]
            names = Phrases(" ".join(words_of(name)) for name in (turn.role["id"], *turn.role["aliases"]))
            hints = (names, phrases(WORDS, "delegation_hints"))
            is_hinted = any(hint.found_in(words) for hint in hints for words in said)
            is_unclear = is_hinted or any(plan.prompt.at <= turn.start for plan in plans)
            what = "was started, though " + ("no prompt clearly asked" if is_unclear else "nobody asked") + " for it"
            yield turn.finding("delegation-unasked", what, turn.events[0], not is_unclear)


def _asked_since(project: Project, run: Run, plans: list[Planned]) -> dict[str, float]:
    """When each role was first asked for: by a prompt, by a skill, or by the repository's standing instructions."""
    files = [path for path in surroundings(run.runtime).instruction_files if path in project.listing]
    tree, roles = Tree(project.root, files), project.catalog["roles"]
    texts = [(-inf, without_blocks(tree.text(path))) for path in files]
    texts += [(event.at, event.text) for event in run.main.events if event.kind == "instruction"]
    requests = [(at, find_delegation(text, lambda: project.names).roles) for at, text in texts]
    requests += [(plan.prompt.at, plan.agents) for plan in plans]
    found: dict[str, float] = {}
    for at, named in sorted(requests):
        classes = {role["role_class"] for name, role in roles.items() if name in named}
        implied = _AFTER_A_CODER if "executor" in classes else set()
        for name, role in roles.items():
            if name in named or "router" in classes or role["role_class"] in implied:
                found.setdefault(name, at)
    return found
