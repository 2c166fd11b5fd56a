"""The account of a team, as one self-contained web page. It has no script, and all text in it is escaped."""

import os
from collections import Counter, defaultdict
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from stnl.explain.account import Record
from stnl.explain.text import place
from stnl.result import Result
from stnl.team.section import LABELS

# Lets `explain --html` replace its own page, and no other file.
SIGNATURE = '<meta name="generator" content="stnl">'

# The steps of a round, by role class; a step with no class is the developer's.
_STEPS = (
    ("Plan", "planning"),
    ("Design", "design-contributor"),
    ("Design the proof", "proof-design"),
    ("Package", "execution-package-design"),
    ("Approve", None),
    ("Implement", "executor"),
    ("Validate", "proof-execution"),
    ("Review", "semantic-review"),
    ("Close", "closure"),
    ("Sync the docs", "sync"),
)
_DOCS_LISTED = 200


def page(account: Result) -> str:
    environment = Environment(
        loader=FileSystemLoader(os.path.dirname(__file__)), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters["place"] = place
    team = [agent for agent in account["agents"] if agent["included"]]
    steps = [
        (title, [a for a in team if a["class"] == role_class] if role_class else None) for title, role_class in _STEPS
    ]
    docs = _docs(account["claims"])
    return environment.get_template("page.html").render(
        account,
        team=team,
        routers=[agent for agent in team if agent["class"] == "router"],
        steps=[(title, agents) for title, agents in steps if agents != []],
        quoted={agent["id"]: _quoted(account["claims"], agent["id"]) for agent in team},
        labels=LABELS,
        docs=docs[:_DOCS_LISTED],
        more_docs=max(len(docs) - _DOCS_LISTED, 0),
    )


def _quoted(claims: list[Record], agent: str) -> dict[str, list[Record]]:
    shown = [claim for claim in claims if agent in claim["shown_in"] and not claim["rule_file"]]
    return {name: group for name in LABELS if (group := [claim for claim in shown if claim["class"] == name])}


def _docs(claims: list[Record]) -> list[dict[str, Any]]:
    """Each doc with its claims counted, those that feed the most first."""
    by_doc: defaultdict[str, list[Record]] = defaultdict(list)
    for claim in claims:
        by_doc[claim["evidence_refs"][0]["path"]].append(claim)
    docs: list[dict[str, Any]] = [
        {
            "path": path,
            "claims": len(found),
            "quoted": sum(bool(claim["shown_in"]) for claim in found),
            "feeds": Counter(agent for claim in found for agent in claim["shown_in"]).most_common(),
        }
        for path, found in by_doc.items()
    ]
    return sorted(docs, key=lambda doc: (-doc["quoted"], -doc["claims"], doc["path"]))
