"""Refuses an `[evidence]` pattern that cannot work, and warns of an `include` that matches nothing today."""

import difflib
import re

from stnl.evidence.docs.sources import may_be_doc
from stnl.repo.patterns import spec_of
from stnl.result import Finding, UsageError, error, warning
from stnl.text.quoting import quotable

_CONFIG = "stnl.toml"
_FORMATS = "Name docs in Markdown, reStructuredText or AsciiDoc."


def check_patterns(files: list[str], include: list[str], exclude: list[str]) -> list[Finding]:
    for key, patterns in (("include", include), ("exclude", exclude)):
        for pattern in patterns:
            _check_form(key, pattern)
    findings = []
    for pattern in (each for each in include if not each.startswith("!")):
        matched = list(spec_of([pattern]).match_files(files))
        if matched and not any(map(may_be_doc, matched)):
            raise UsageError(error("config", _CONFIG, _about("include", pattern, "matches no doc"), _FORMATS))
        if not matched:
            close = difflib.get_close_matches(pattern, [path for path in files if may_be_doc(path)][:2000], n=1)
            remedy = f"Did you mean `{quotable(close[0])}`?" if close else "Correct or remove it."
            findings.append(warning("config", _CONFIG, _about("include", pattern, "matches no tracked file"), remedy))
    return findings


def _check_form(key: str, pattern: str) -> None:
    mended = re.sub(r"^(!?)\./", r"\1/", re.sub(r"\\(?=\w)", "/", pattern))
    if mended != pattern:
        problem, remedy = "is not written as in a .gitignore file", f"Write `{quotable(mended)}`."
    elif "../" in pattern:
        problem, remedy = "leads out of the repository", "Give a path from the repository's root."
    elif re.search(r"(?<!\\)\[[^\]]*$|\{.*,.*\}", pattern):
        problem, remedy = "is no .gitignore pattern", "Close each `[`, and write one pattern for each choice in braces."
    else:
        return
    raise UsageError(error("config", _CONFIG, _about(key, pattern, problem), remedy))


def _about(key: str, pattern: str, problem: str) -> str:
    return f"`{quotable(pattern)}` in `{key}` under [evidence] {problem}."
