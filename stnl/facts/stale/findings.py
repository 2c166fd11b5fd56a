"""The warnings about a stale doc."""

from collections import Counter
from collections.abc import Iterator

from stnl.result import Finding, warning
from stnl.text.quoting import quotable

MAX_FINDINGS_OF_DOC = 20
_RULES = {"script": "dead-command", "task": "dead-command", "framework": "dead-framework"}
_LACKS = {"task": "the manifest does not define", "framework": "no manifest has"}
_NO_GUESS = "Correct the doc, or remove the line."


def dead_finding(doc_path: str, line: int, kind: str, name: str, likely: str) -> Finding:
    lack = _LACKS.get(kind, "the repository does not have")
    message = f"The doc cites `{quotable(name)}`, which {lack}."
    remedy = f"Did you mean `{quotable(likely)}`?" if likely else _NO_GUESS
    return warning(_RULES.get(kind, "dead-path"), quotable(doc_path), message, remedy, line)


def merged(findings: list[Finding], proven: list[Finding]) -> Iterator[Finding]:
    """Each thing is named once for a doc. Where both name it, history knows the new name better."""
    unnamed = {_subject(each): each for each in proven}
    counts = Counter(each["path"] for each in findings if each["rule"].startswith("dead-"))
    for finding in findings:
        same = unnamed.pop(_subject(finding), None) if finding["rule"].startswith("dead-") else None
        yield {**finding, "remedy": same["remedy"]} if same and same["remedy"] != _NO_GUESS else finding
    for finding in unnamed.values():
        counts[finding["path"]] += 1
        if counts[finding["path"]] <= MAX_FINDINGS_OF_DOC:
            yield finding


def _subject(finding: Finding) -> tuple[str, str]:
    return finding["path"], finding["message"].split("`")[1].rpartition(" ")[2].strip("./")
