"""A result as Markdown, for a comment on a pull request. Text from the repository stands in code, so it stays text."""

from collections.abc import Iterator

from stnl.cli import changes, report
from stnl.result import Result
from stnl.text.quoting import code_span
from stnl.text.terminal import printable

# A comment on GitHub holds 65,536 characters.
_SHOWN, _WIDTH = 30, 300


def markdown(outcome: Result) -> Iterator[str]:
    yield f"### stnl: {outcome['blocked_reason'] or outcome['status']}"
    if lines := list(changes.rule_lines(outcome, _SHOWN, _WIDTH)):
        yield from ("", "Rules and commands gained (+) and lost (-):", "", "```diff", *lines, "```")
    elif "rules" in outcome:
        yield from ("", "No rule or command changes.")
    # The rules that change say more than the files that hold them.
    findings = [finding for finding in outcome["findings"] if not (lines and finding["rule"].startswith("drift-"))]
    if findings:
        yield ""
        for finding in findings[:_SHOWN]:
            yield f"- {finding['severity']}: {code_span(report.place(finding) + printable(finding['message']))}"
    if outcome["next_action"]:
        yield from ("", f"Next: {code_span(printable(outcome['next_action']))}")
