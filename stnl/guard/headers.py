"""The comment with which a generator tells people to keep out of its file."""

import re

from stnl.guard.policy import FileRule

_LINES = 40
_MAX_QUOTE = 240
# A generator's template carries the header that its output will have.
_TEMPLATES = (
    ".tmpl", ".tpl", ".template", ".gotmpl", ".in", ".j2", ".jinja", ".jinja2", ".erb", ".ejs", ".eex", ".hbs",
    ".mustache", ".liquid", ".njk", ".stencil", ".gyb", ".tt", ".ftl", ".vm", ".tera", ".stub", ".snap",
)  # fmt: skip
_BLOCKS = {"/*": "*/", "<!--": "-->", '"""': '"""', "{/*": "*/}"}
_SIGNS = ("//", "#", "--", ";", "%", ".. ")
# What may stand above the header: a shebang, a directive, an include.
_PREAMBLE = ("#!", "#[", "#include", "#pragma", "#if", "#define", "<?", "'use ", '"use ')
_WARNING = (
    r"(?<![\"'`])\b(?:do not|don't|never|should not be|must not be|instead of) (?:manually |directly )?"
    r"(?:edit|modif)\w*+(?! the | anything )"
)
# A warning about some lines, or with an exception, doesn't cover the file.
_PARTIAL = (
    r"\b(?:section|block|region|lines?|below|above|between|part|comment|table|exports|begin|start|unless|except)\b"
)
# With no word of a generator, only the bare order counts.
_BARE = r"(?:please )?do not (?:edit|modify)(?: this file)?(?: manually| directly| by hand)?\W*"


def header_rule(path: str, opening: str) -> FileRule | None:
    """The rule in the comments that open a file, if they forbid editing all of it."""
    lowered = opening.lower()
    if not ("edit" in lowered or "modif" in lowered) or _is_template(path):
        return None
    lines = _comments(opening, is_markdown=path.lower().endswith((".md", ".mdx")))
    for index, line in enumerate(map(str.lower, lines)):
        if ("edit" in line or "modif" in line) and re.search(_WARNING, line) and not re.search(_PARTIAL, line):
            near = [at for at in range(len(lines)) if abs(at - index) <= 2 and "generated" in lines[at].lower()]
            if near or re.fullmatch(_BARE, line):
                quote = " ".join(lines[min([index, *near]) : max([index, *near]) + 2])
                return FileRule(pattern=path, rule=quote[:_MAX_QUOTE], source=path, generated=True)
    return None


def _is_template(path: str) -> bool:
    return path.endswith(_TEMPLATES) or "/templates/" in f"/{path.lower()}"


def _comments(opening: str, is_markdown: bool) -> list[str]:
    """The words of each comment line before the first line of code."""
    found, closer = [], ""
    for line in (each.strip() for each in opening.split("\n", _LINES)[:_LINES]):
        if not line or line.startswith(_PREAMBLE):
            continue
        opener = "" if closer else next((each for each in _BLOCKS if line.startswith(each)), "")
        if not (closer or opener or (line.startswith(_SIGNS) and not is_markdown)):
            break
        closer = closer or _BLOCKS.get(opener, "")
        closer = "" if closer in line[len(opener) :] else closer
        found.append(line.strip('/*#;%<>!-="{} \t'))
    return [line for line in found if line]
