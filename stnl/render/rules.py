"""The rule files of each client, and the table of what it must read where. Doc text never meets a template."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from stnl.artifact import Artifact
from stnl.evidence.records import CUT
from stnl.facts.globs import copy_name, distinct
from stnl.facts.model import AgentFile, FactModel, Pointer, Quote, RuleSet
from stnl.render.copies import Known
from stnl.targets import target
from stnl.targets.rule_files import Loading, loading
from stnl.team.records import Row, Table
from stnl.team.rule_table import BLOCK_ROOM, CONDITION, INDEX_HEADING, LABELS, row_line, table_text
from stnl.text.quoting import code_span, quotable

_CUT = f" {CUT}"


class Delivery(NamedTuple):
    """What one client gets."""

    artifacts: list[Artifact]
    table: Table


class _RuleFile(NamedTuple):
    name: str
    globs: list[str]
    body: str
    is_copy: bool


def deliveries(
    facts: FactModel, clients: Sequence[str], with_files: bool, is_ignored: Callable[[str], bool]
) -> dict[str, Delivery]:
    """`clients` are all that the project uses, since some load another's files and some share a folder.

    None counts on files that git ignores, which a clone may lack.
    """
    if not with_files:
        return {client: _to_the_originals(facts.agent_files, loading(client)) for client in clients}
    quoted = [_RuleFile(each.name, each.globs, _set_body(each), False) for each in facts.rule_sets]
    done: dict[str, Delivery] = {}
    written: dict[str, Artifact] = {}
    lacking: dict[str, list[AgentFile]] = {}
    for client in sorted(clients, key=lambda name: bool(loading(name).also_loads)):
        rules = loading(client)
        lender = rules.also_loads
        if lender in done and is_ignored(loading(lender).artifact("general", [], "").path):
            lender = ""
        loaded, lacking[client] = _sorted_out(facts.agent_files, rules, lacking.get(lender, []))
        rows, artifacts = _rows(file for file in loaded if file.globs), []
        if borrowed := done.get(lender):
            paths = {artifact.path for artifact in borrowed.artifacts}
            rows += [row for row in borrowed.table["rows"] if row["path"] in paths]
        for file in [*_copies(lacking[client]), *([] if borrowed else quoted)]:
            artifact = rules.artifact(file.name, file.globs, file.body)
            if written.setdefault(artifact.path, artifact) != artifact:  # Another client lacks another part of it.
                artifact = rules.artifact(f"{file.name}-for-{client}", file.globs, file.body)
            artifacts.append(artifact)
            rows.append(Row(globs=file.globs, path=artifact.path, is_own=file.is_copy))
        done[client] = _with_table(client, artifacts, sorted(rows, key=lambda row: (row["globs"], row["path"])))
    return _with_blocks(done)


def _to_the_originals(files: list[AgentFile], rules: Loading) -> Delivery:
    """Where no rule file is written, the table leads to the maintainers' own."""
    loaded, lacking = _sorted_out(files, rules, [])
    return Delivery([], Table(by_itself=False, rows=_rows([*lacking, *(f for f in loaded if f.globs)]), rest=""))


def _rows(files: Iterable[AgentFile]) -> list[Row]:
    return [Row(globs=file.globs, path=quotable(file.path), is_own=True) for file in files]


def _with_table(client: str, artifacts: list[Artifact], rows: list[Row]) -> Delivery:
    """A client without globs needs every row, so those that its block has no room for go to a file."""
    rules, lines = loading(client), "".join(map(row_line, rows))
    if not rules.block or len(lines) <= BLOCK_ROOM:
        return Delivery(artifacts, Table(by_itself=not rules.block, rows=rows, rest=""))
    rest = rules.artifact(f"table-for-{client}", [], _fenced(lines))
    return Delivery([*artifacts, rest], Table(by_itself=False, rows=rows, rest=rest.path))


def _with_blocks(done: dict[str, Delivery]) -> dict[str, Delivery]:
    """Each client gets all of a folder that it shares, so that a build for one alone deletes nothing of another's."""
    shared = {each.path: each for client in done if loading(client).block for each in done[client].artifacts}
    blocks: dict[str, list[str]] = {}
    for client in sorted(done):
        if block := loading(client).block:
            blocks.setdefault(block.path, []).append(client)
    for clients in blocks.values():
        # Of two clients that read one file, the first loads less by itself, so its table serves both.
        table, block = done[clients[0]].table, loading(clients[0]).block
        names = " and ".join(target(client).label for client in clients)
        text = f"Only for {names}. {table_text(table, BLOCK_ROOM)}"
        own = [block.artifact(text)] if block and table["rows"] else []
        done |= {client: done[client]._replace(artifacts=[*shared.values(), *own]) for client in clients}
    return done


def _sorted_out(
    files: list[AgentFile], rules: Loading, borrowed: list[AgentFile]
) -> tuple[list[AgentFile], list[AgentFile]]:
    """The files that the client loads by itself, and what it lacks of the others. Neither list repeats a text."""
    paths = {file.path for file in files if not file.imported_by}

    def is_loaded(file: AgentFile) -> bool:
        return rules.loads(file.imported_by or file.path, paths) and (rules.follows_imports or not file.imported_by)

    known = Known(borrowed)
    loaded: list[AgentFile] = []
    lacking: list[AgentFile] = []
    for file in sorted(files, key=lambda file: not is_loaded(file)):
        if rest := known.rest_of(file):
            (loaded if is_loaded(file) else lacking).append(file.model_copy(update={"text": rest}))
        known.add(file)
    return loaded, lacking


def _copies(files: list[AgentFile]) -> Iterator[_RuleFile]:
    taken = set()
    for file in files:
        name = copy_name(file.path)
        name = distinct(name, file.path, *file.globs) if name in taken else name
        taken.add(name)
        scope = f", for {_listed(file.globs)}" if file.globs else ""
        yield _RuleFile(
            name, file.globs, _fenced(f"From {code_span(quotable(file.path))}{scope}:\n\n{file.text}"), True
        )


def _set_body(rules: RuleSet) -> str:
    parts = [f"# Rules for {_listed(rules.globs)}" if rules.globs else "# Project rules"]
    parts += [f"\n{CONDITION}"] * bool(rules.quotes)
    for heading, section in _sections(rules.quotes):
        parts += heading
        for lead, led in groupby(section, lambda quote: quote.lead):
            if lead and parts[-1].removesuffix(_CUT).endswith(lead):  # The lead-in is itself quoted, just above.
                parts[-1] = parts[-1].removesuffix(_CUT)
            elif lead:
                parts.append(f"- {lead}")
            items = list(led)
            parts += [_item(quote, "  " if lead else "") for quote in items]
            parts += [f"  - {CUT}"] * bool(lead and len(items) < items[0].listed)
    if rules.pointers or rules.elsewhere:
        parts += [f"\n## {INDEX_HEADING}", *map(_pointer_line, rules.pointers)]
        parts += [f"- More in {_listed([f'{folder}/' for folder in rules.elsewhere])}"] if rules.elsewhere else []
    return _fenced("\n".join(parts))


def _sections(quotes: list[Quote]) -> Iterator[tuple[list[str], list[Quote]]]:
    """Each section's quotes after the lines that head them. A doc is named once."""
    for path, of_doc in groupby(quotes, lambda quote: quote.source.partition("#")[0]):
        sections = [list(section) for _, section in groupby(of_doc, lambda quote: quote.source)]
        first = sections[0][0]
        if len(sections) == 1:
            yield [_doc_heading([first.title, *first.headings], first.source)], sections[0]
            continue
        yield [_doc_heading([first.title], path)], []
        for section in sections:
            yield [f"### {' › '.join(section[0].headings)}"] * bool(section[0].headings), section


def _doc_heading(names: list[str], source: str) -> str:
    title = " › ".join(filter(None, names))
    return f"\n## {title} ({code_span(source)})" if title else f"\n## {code_span(source)}"


def _item(quote: Quote, indent: str) -> str:
    label = LABELS.get(quote.claim_class, "")
    text = quote.text if quote.text.startswith(label) else f"{label}: {quote.text}"
    first, *rest = text.split("\n")
    return "\n".join([f"{indent}- {first}", *(f"{indent}  {line}" if line else "" for line in rest)])


def _pointer_line(pointer: Pointer) -> str:
    first, *others = [f"#{anchor}" for anchor in pointer.anchors] or [""]
    when = f"{pointer.when}: " if pointer.when else ""
    more = f" ({pointer.more} more rules)" if pointer.more else ""
    return f"- {when}{_listed([pointer.path + first, *others])}{more}"


def _listed(names: list[str]) -> str:
    return ", ".join(map(code_span, names))


def _fenced(markdown: str) -> str:
    """No client may take quoted text for an import, and no formatter should rewrite it."""
    if "@" in markdown:
        from stnl.evidence.docs.formats.verbatim import without_imports

        markdown = without_imports(markdown)
    return f"<!-- prettier-ignore-start -->\n\n{markdown.rstrip()}\n\n<!-- prettier-ignore-end -->\n"
