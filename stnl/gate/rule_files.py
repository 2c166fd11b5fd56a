"""A rule file holds no import, and none of its text is lost."""

from collections.abc import Iterator

from stnl.artifact import Artifact
from stnl.gate import rules, safety
from stnl.gate.text import unstyled
from stnl.result import Finding


def check(artifact: Artifact, text: str) -> Iterator[Finding]:
    """`artifact` is today's build of the file whose `text` is judged."""
    yield from safety.check_file(artifact.path, text)
    if "@" in text:
        from stnl.evidence.docs.formats.markdown import front_matter
        from stnl.evidence.docs.formats.verbatim import imports_in

        for name in imports_in(text.replace(front_matter(text), "", 1))[:1]:
            line = text.count("\n", 0, max(text.find(f"@{name}"), 0)) + 1
            message = "A client would take the `@` on this line for an import, and load that file."
            yield rules.PLACEHOLDER.at(artifact.path, message, line, "Put the `@` and its path in backticks.")
    if text != artifact.content:
        shown = _letters(text)
        if any(_letters(line) not in shown for line in artifact.content.split("\n") if line.lstrip().startswith("- ")):
            message = "A rule that belongs in this file is missing."
            yield rules.LOST.at(artifact.path, message, None, "Run `stnl specialize`.")


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unstyled(text)))
