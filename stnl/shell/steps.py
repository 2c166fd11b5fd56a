"""Splits shell text into its simple commands, with tree-sitter's Bash grammar."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

MAX_LINE = 4000

# What a reader or a template fills in. To a shell, `<file>` would be two redirections.
_BLANK = rb"<[\w /.:-]++>|\$?\{\{[^{}\n]*+\}\}"
_MAX_REPAIRS = 8
_HEREDOC = r"""(?<!<)<<-? ?["']?([A-Za-z_]\w*)"""
_SIMPLE = ("command", "declaration_command", "unset_command", "test_command")
_CHAINS = ("list", "pipeline", "negated_command")
_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_LOOPS = ("for_statement", "c_style_for_statement", "while_statement")
_BRANCHING = ("if_statement", "case_statement", "function_definition", *_LOOPS)
_SEQUENCES = ("program", "compound_statement", "subshell", "if_statement", "elif_clause", "else_clause", "case_item")
_NO_STATEMENTS = ("comment", "elif_clause", "else_clause")
_GIVES_UP = rb"\b(?:exit|return)\b(?! 0)|\bfalse\b"


class Step(NamedTuple):
    """One simple command. `words` are unquoted but not expanded, and empty for a redirection alone.

    `settings` are the NAME=value before it, and `exported` those that earlier steps exported. `text` is how it is
    written, without redirections. `folder` is where earlier `cd`s lead, or "". `line` counts from 0.
    `outputs` are the files that it is redirected to, and `stdin` the text of its here-document.
    It is `conditional` in a branch, loop or function and after `||`, and `substituted` inside `$(...)`.
    It is `masked` if the text can exit with 0 though it fails: before `;`, `|`, `&` or `|| true`, or in a loop.
    `wrappers` holds the words that `commands_in` took off its front.
    """

    words: list[str]
    settings: list[str]
    outputs: list[str]
    exported: tuple[str, ...] = ()
    text: str = ""
    folder: str = ""
    line: int = 0
    stdin: str = ""
    background: bool = False
    conditional: bool = False
    substituted: bool = False
    masked: bool = False
    wrappers: tuple[str, ...] = ()


class _Shell:
    """What one command leaves for the next. A subshell gets a copy."""

    def __init__(self, parent: "_Shell | None" = None) -> None:
        self.folder: str = parent.folder if parent else ""
        self.exported: tuple[str, ...] = parent.exported if parent else ()
        self.options: frozenset[str] = parent.options if parent else frozenset()
        self.pushed: list[str] = []

    def note(self, words: list[str]) -> None:
        """Follow the command if it exports a variable or says which failures count."""
        if words[:1] == ["export"]:
            self.exported += tuple(filter(is_setting, words))
        elif words[:1] == ["set"] and words[1:]:
            named = {*words, *("errexit" for word in words if re.fullmatch("[-+][a-z]*e[a-z]*", word))}
            self.options = self.options - named if words[1].startswith("+") else self.options | named

    def moves(self, words: list[str]) -> bool:
        """Follow the command if it is one that changes the folder."""
        if words[:1] == ["popd"] or words == ["cd", "-"]:
            self.folder = self.pushed.pop() if self.pushed else ""
        elif words[:1] in (["cd"], ["pushd"]):
            self.pushed.append(self.folder)
            self.folder = located(words[-1].replace("\\", "/") if words[1:] else "~", self.folder)[:MAX_LINE]
        else:
            return False
        return True


class _Context(NamedTuple):
    """`needs` holds the shell options without which a failure here goes unnoticed."""

    shell: _Shell
    needs: frozenset[str] = frozenset()
    redirects: tuple[Node, ...] = ()
    background: bool = False
    conditional: bool = False
    substituted: bool = False


def split_steps(text: str, blanks: bool = False) -> Iterator[Step]:
    """The simple commands in the order written, without `cd`. With `blanks`, `<file>` and `{{ x }}` are words.

    Text that is not valid shell is read line by line, so that one bad line doesn't hide the others.
    """
    source, shell = text.encode(errors="replace"), _Shell()
    root = _parse(source, blanks)
    if not root.has_error:
        yield from _walk(root, source, shell, 0)
        return
    for number, line in _logical_lines(text):
        source = line.encode(errors="replace")
        yield from _walk(_parse(source, blanks), source, shell, number)


def is_valid(text: str) -> bool:
    return not _parse(text.encode(errors="replace"), blanks=False).has_error


def located(path: str, folder: str) -> str:
    """`path` as seen from where the text starts. One that begins with a variable or `~` stays as it is."""
    return path if path.startswith(("$", "~", "`")) else posixpath.normpath(posixpath.join(folder, path))


def is_setting(word: str) -> bool:
    return "=" in word and word.partition("=")[0].isidentifier()


@cache
def _parser() -> Parser:
    import tree_sitter_bash  # It takes ten times as long to import as the parser.

    return Parser(Language(tree_sitter_bash.language()))


def _parse(source: bytes, blanks: bool) -> Node:
    """What is replaced keeps its length, so that the tree's offsets hold for the source."""
    if blanks and (b"<" in source or b"{{" in source):
        source = re.sub(_BLANK, lambda blank: b"_" * len(blank[0]), source)
    # The grammar reads on from the line before into `\rm`, and wants something after the last `==` of `echo == a ==`.
    patched = bytearray(source.replace(b"\n\\", b"\n_") + b"\n")
    if b"==" in source:
        patched = bytearray(re.sub(rb"(?<= )==(?= *[\n;|&])", b"__", patched))
    for _ in range(_MAX_REPAIRS):
        root = _parser().parse(bytes(patched)).root_node
        if not (ends := list(_overrun_ends(root, source))):
            break
        for end in ends:
            patched[end] = ord(";")
    return root


def _overrun_ends(root: Node, source: bytes) -> Iterator[int]:
    """Where a command ends with its line, though the grammar reads on, as it does after a pipeline of three."""
    for line_end in re.finditer(rb"(?<!\\)\n", source) if b"|" in source else ():
        node = root.descendant_for_byte_range(line_end.start(), line_end.end())
        if node and node.type in ("command", "redirected_statement", "file_redirect"):
            ends = (each.end_byte for each in node.children if each.type != "comment")
            yield max((end for end in ends if end <= line_end.start()), default=line_end.start())


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Lines with their continuations joined, and without the bodies of here-documents."""
    pending: list[str] = []
    closer = ""
    for number, line in enumerate([*text.split("\n"), ""]):
        if closer:
            closer = "" if line.strip() == closer else closer
        elif line.rstrip().endswith("\\"):
            pending.append(line.rstrip()[:-1])
        else:
            whole = " ".join([*pending, line])
            if "<<" in whole and (opening := re.search(_HEREDOC, whole)):
                closer, whole = opening[1], whole[: opening.start()] + whole[opening.end() :].lstrip("\"'")
            if whole.strip() and len(whole) <= MAX_LINE:
                yield number - len(pending), whole
            pending = []


def _walk(root: Node, source: bytes, shell: _Shell, first_line: int) -> Iterator[Step]:
    """Not recursive, since a long chain of `&&` is as deep as it is long."""
    pending = [(root, _Context(shell))]
    while pending:
        node, context = pending.pop()
        is_chain = node.type in _CHAINS or node.type == "redirected_statement"
        if node.type in _SIMPLE or (context.redirects and not is_chain):
            step = _step(node, context, source, first_line)
            if context.shell.moves(step.words):
                step = step._replace(words=[])
            context.shell.note(step.words)
            if step.words or step.outputs:
                yield step
            pending += [(each, context._replace(redirects=())) for each in reversed(context.redirects)]
            context = context._replace(redirects=())
        pending += reversed(list(_inside(node, context)))


def _inside(node: Node, context: _Context) -> Iterator[tuple[Node, _Context]]:
    """The nodes below one that may hold commands, each with what holds for it."""
    kind, children = node.type, node.children
    if kind == "redirected_statement":
        redirects = (*(each for each in children if each.type.endswith("_redirect")), *context.redirects)
        # The grammar puts what follows a here-document on its line inside the redirection.
        is_piped = any(each.type == "pipeline" for redirect in redirects for each in redirect.children)
        own = context._replace(redirects=redirects, needs=context.needs | {"pipefail"} if is_piped else context.needs)
        yield node.child_by_field_name("body") or children[0].children[0], own
        return
    if kind == "subshell" or kind in _SUBSTITUTIONS:
        context = context._replace(shell=_Shell(context.shell), substituted=context.substituted or kind != "subshell")
    elif kind in _BRANCHING:
        context = context._replace(conditional=True)
    last = next((each for each in reversed(node.named_children) if each.type not in _NO_STATEMENTS), None)
    for child, following in zip(children, [*children[1:], node], strict=False):
        if child.type == "||":
            context = context._replace(conditional=True)
        elif child.child_count:
            operator = "" if following is node else following.type
            # The grammar hangs a redirection on a whole chain, where the shell gives it to the last command.
            own = context._replace(redirects=(), background=context.background or operator == "&")
            yield child, (own if operator else context)._replace(needs=_needs(node, context, operator, child == last))


def _needs(parent: Node, context: _Context, operator: str, is_last: bool) -> frozenset[str]:
    """What it takes for the failure of a child of `parent`, which `operator` follows, to fail the whole text."""
    if operator == "||" and re.search(_GIVES_UP, parent.children[-1].text or b""):
        return context.needs - {"errexit"}
    if operator in ("||", "&"):
        return context.needs | {"impossible"}
    if operator in ("|", "|&"):
        return context.needs | {"pipefail"}
    is_followed = parent.type in _LOOPS or (parent.type in _SEQUENCES and not is_last)
    return context.needs | {"errexit"} if is_followed else context.needs


def _step(node: Node, context: _Context, source: bytes, first_line: int) -> Step:
    own = node.children if node.type in _SIMPLE else []
    parts = [each for each in own if not each.type.endswith("_redirect") and each.type not in ("comment", "subshell")]
    redirects = [*(each for each in own if each.type.endswith("_redirect")), *context.redirects]
    redirects += [inner for each in redirects for inner in each.children_by_field_name("redirect")]
    outputs, stdin = [], ""
    for redirect in redirects:
        targets = redirect.children_by_field_name("destination")
        parts += [*targets[1:], *redirect.children_by_field_name("argument")]
        if targets and _is_output(redirect, targets[0]):
            outputs.append(_unquoted(targets[0], source))
        for given in redirect.named_children:
            if given.type == "heredoc_body" or redirect.type == "herestring_redirect":
                stdin = _unquoted(given, source)
    words = [_unquoted(part, source) for part in parts]
    start = next((index for index, part in enumerate(parts) if part.type != "variable_assignment"), len(parts))
    return Step(
        words=words[start:],
        settings=words[:start],
        exported=context.shell.exported,
        text=" ".join(_text(part, source) for part in parts),
        folder=context.shell.folder,
        line=first_line + source.count(b"\n", 0, node.start_byte),
        outputs=outputs,
        stdin=stdin,
        background=context.background,
        conditional=context.conditional,
        substituted=context.substituted,
        masked=not context.needs <= context.shell.options,
    )


def _is_output(redirect: Node, target: Node) -> bool:
    operator = next((each.type for each in redirect.children if not each.is_named), "")
    is_file = target.type != "process_substitution" and not (operator == ">&" and target.type == "number")
    return ">" in operator and is_file


def _text(node: Node, source: bytes) -> str:
    return source[node.start_byte : node.end_byte].decode(errors="replace")


def _unquoted(node: Node, source: bytes) -> str:
    """A backslash between letters stays, since it is far more often a Windows path than an escape."""
    text = _text(node, source)
    if node.type == "heredoc_body" or not any(mark in text for mark in "\\'\""):
        return text
    if node.type in ("command_name", "concatenation", "variable_assignment"):
        return "".join(_unquoted(child, source) for child in node.children)
    if node.type in ("raw_string", "ansi_c_string"):
        return text.removeprefix("$")[1:-1]
    if node.type == "string":
        return re.sub(r'\\([$`"\\])|\\\n', r"\1", text[1:-1])
    return re.sub(r"^\\|\\(\W)", r"\1", text) if node.type == "word" else text
