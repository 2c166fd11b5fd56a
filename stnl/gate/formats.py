"""A result for machines: a SARIF 2.1.0 log, or GitHub Actions annotations."""

from typing import Any
from urllib.parse import quote

from stnl import __version__
from stnl.gate.rules import RULES
from stnl.result import Finding, Result

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
# Code scanning rejects a result without a file. A finding that has none is about the settings.
_SETTINGS = "stnl.toml"

_DATA_ESCAPES = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_PROPERTY_ESCAPES = {**_DATA_ESCAPES, ":": "%3A", ",": "%2C"}


def sarif(result: Result) -> dict[str, Any]:
    findings: list[Finding] = result["findings"]
    # A blocked run also has findings from before the gate, such as an unreadable doc.
    ids = list(dict.fromkeys([*RULES, *(finding["rule"] for finding in findings)]))
    run = {
        "tool": {"driver": {"name": "stnl", "version": __version__, "rules": [_descriptor(rule) for rule in ids]}},
        "invocations": [{"executionSuccessful": result["status"] != "USAGE_ERROR"}],
        "results": [_sarif_result(finding, ids.index(finding["rule"])) for finding in findings],
        "properties": {key: result[key] for key in ("status", "blocked_reason", "next_action") if result[key]},
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def github(result: Result) -> list[str]:
    """One workflow command for each finding."""
    return [_annotation(finding) for finding in result["findings"]]


def _descriptor(rule_id: str) -> dict[str, Any]:
    if rule_id not in RULES:
        return {"id": rule_id}
    rule = RULES[rule_id]
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.summary},
        "help": {"text": rule.remedy},
        "defaultConfiguration": {"level": rule.severity},
        "properties": {"tags": [rule.family]},
    }


def _sarif_result(finding: Finding, rule_index: int) -> dict[str, Any]:
    place = {
        "artifactLocation": {"uri": quote(finding["path"] or _SETTINGS, errors="surrogateescape")},
        "region": {"startLine": finding["line"] or 1},
    }
    return {
        "ruleId": finding["rule"],
        "ruleIndex": rule_index,
        "level": finding["severity"],
        "message": {"text": _as_sarif_text(f"{finding['message']} {finding['remedy']}")},
        "locations": [{"physicalLocation": place}],
    }


def _as_sarif_text(text: str) -> str:
    """In a SARIF message `{0}` is an argument and `[text](target)` is a link."""
    return text.replace("{", "{{").replace("}", "}}").replace("](", "] (")


def _annotation(finding: Finding) -> str:
    fields = {"file": finding["path"], "line": finding["line"], "title": f"stnl: {finding['rule']}"}
    properties = ",".join(f"{key}={_escape(str(value), _PROPERTY_ESCAPES)}" for key, value in fields.items() if value)
    text = _escape(f"{finding['message']}\n{finding['remedy']}", _DATA_ESCAPES)
    return f"::{finding['severity']} {properties}::{text}"


def _escape(text: str, escapes: dict[str, str]) -> str:
    return text.translate(str.maketrans(escapes))
