"""Turns a passage into a statement: its class, and what it is about."""

import re
from collections.abc import Callable
from functools import lru_cache

from stnl.evidence.docs.blocks import Block
from stnl.evidence.docs.headings import heading_tags, permits, plain_title
from stnl.evidence.docs.passages import MAX_PASSAGE, Passage, inert
from stnl.evidence.docs.sources import name_words, source_of
from stnl.evidence.docs.vocabulary import tagged, vocabulary, words_of
from stnl.evidence.records import QUOTED, ClaimClass, Statement

_LEAST_SAMPLES = 3
_SPECIAL: tuple[ClaimClass, ...] = ("documented_exception", "open_tbd", "manual_check", "project_example")
_SPECIAL_CLUE = re.compile(r"\AExce[pçt]|exempt|` (?:for an exa|as an? |is a good|como )")
_DIMENSIONS = ("area:", "kind:", "language:", "any:")
_CITED = r"`(?:\./)?([\w.@-]+(?:/[\w.@*\[\]-]*)+)`"
# As in "Files in `db/migrations/` ..." and "`api/` must ...", but not "Helpers live in `lib/`".
_OPENING_PLACE = (
    r"(?i)(?:(?:(?:all|every|any|the) )?(?:(?:files?|code|modules?|everything|anything|arquivos) )?"
    rf"(?:in|under|inside|em|dentro de) |(?=`[^`]+` (?:must|may|should|can|never|imports|deve|não|nunca))){_CITED}"
)


def is_special(passage: Passage) -> bool:
    """An exception, a question, a manual check or an example to follow is no rule, and the model doesn't judge it."""
    return declared_class(passage) is not None or bool(_SPECIAL_CLUE.search(passage.prose))


def declared_class(passage: Passage) -> ClaimClass | None:
    """The class that the author gave it by a heading. "Exceptions" is as often about errors."""
    tags = heading_tags(passage)
    found = next((name for name in _SPECIAL if name in tags), None) if tags else None
    if found == "documented_exception" and not permits(passage):
        is_on_errors = re.search(r"(?i)erro|raise|throw|catch|exce[pç]", passage.text)
        return None if is_on_errors or passage.shape == "paragraph" else found
    return found


def statement_of(path: str, title: str, passage: Passage, points: int, language: str = "") -> Statement:
    """`language` is that of the samples around it."""
    words = words_of(_with_tags(passage.prose))
    wording = vocabulary("wording").tags(words)
    if points >= QUOTED and not re.match(r"See |Veja |`", passage.prose):
        wording.discard("project_example")  # It is a rule that also points to an example.
    declared = declared_class(passage)
    is_check = passage.shape == "task" and "rules" not in heading_tags(passage)
    said = next((name for name in _SPECIAL if name in wording), "manual_check" if is_check else None)
    headings = passage.headings[passage.headings[:1] == (title,) :]
    subjects = _subjects_of_place(path, title, headings) | _opening_subjects(words)
    # Under "Python extensions", a rule with a Rust sample is for both.
    if sampled := _subjects(language).get("language:"):
        subjects["language:"] = [*dict.fromkeys([*subjects.get("language:", ()), *sampled])]
    topics = vocabulary("topics").tags(words) | _topics_of(headings) | heading_tags(passage) & {"non-goal"}
    if "workflow" in wording:
        topics.add("workflow")
        subjects = {"area:": subjects.get("area:", [])}
    paths = list(dict.fromkeys(re.findall(_CITED, passage.prose))) if "/" in passage.prose else []
    is_narrow = "narrow" in wording or paths or any(map(_is_narrow, headings))
    place = re.match(_OPENING_PLACE, passage.prose)
    return {
        "text": inert(passage.text),
        "lead": inert(passage.lead),
        "claim_class": declared or said or ("scoped_pattern" if is_narrow else "confirmed_fact"),
        "declared": declared is not None,
        "score": points,
        "too_long": len(passage.text) + len(passage.lead) > MAX_PASSAGE,
        "headings": [inert(heading[:120]) for heading in headings],
        "anchor": passage.anchor,
        "line": passage.line,
        "end_line": passage.end_line,
        "topics": sorted(topic.removeprefix("topic:") for topic in topics),
        "subjects": sorted(dimension + name for dimension, names in subjects.items() for name in names),
        "areas": tagged("area:", vocabulary("subjects").tags(words)) if paths else [],
        "place": place[1] if place else "",
        "paths": paths,
    }


def sample_languages(path: str, blocks: list[Block]) -> Callable[[Passage], str]:
    """The one programming language of the samples in a passage's section, or else in a doc on one subject."""
    by_section: dict[tuple[str, ...], list[str]] = {}
    for block in blocks:
        if block.language and "language:" in _subjects(block.language):
            by_section.setdefault(block.headings, []).append(block.language)
    everywhere = [language for languages in by_section.values() for language in languages]
    is_mixed = any("markup" in vocabulary("subjects").tags([block.language]) for block in blocks if block.language)
    is_telling = len(everywhere) >= _LEAST_SAMPLES and source_of(path).genre not in ("readme", "guide") and not is_mixed
    of_doc = _the_one(everywhere) if is_telling else ""
    of_section = {headings: _the_one(languages) for headings, languages in by_section.items()}
    return lambda passage: of_section.get(passage.headings, of_doc)


def _the_one(languages: list[str]) -> str:
    return languages[0] if len({_subjects(each)["language:"][0] for each in set(languages)}) == 1 else ""


def _with_tags(prose: str) -> str:
    """A kit's provenance tags stand in code spans, whose words are otherwise passed over."""
    return re.sub(r"`(TBD[\w-]*|[A-Z]+_[A-Z_]+)`", r"\1", prose)


@lru_cache(maxsize=256)
def _is_narrow(heading: str) -> bool:
    return "`" in heading or "narrow" in vocabulary("wording").tags(words_of(heading))


@lru_cache(maxsize=64)
def _topics_of(headings: tuple[str, ...]) -> frozenset[str]:
    return frozenset(vocabulary("topics").tags(words_of(" ".join(headings))))


@lru_cache(maxsize=64)
def _subjects_of_place(path: str, title: str, headings: tuple[str, ...]) -> dict[str, list[str]]:
    """In each dimension, the innermost name decides. The title of a README or CONTRIBUTING names the project."""
    if headings:
        return _subjects_of_place(path, title, headings[:-1]) | _subjects(plain_title(headings[-1]).replace("`", ""))
    source = source_of(path)
    parts = path[len(source.home) :].rpartition(".")[0].split("/")
    is_general = source.genre == "readme" or "contribut" in parts[-1].lower()
    # The README of a docs folder says how those docs are written.
    is_on_docs = source.genre == "readme" and len(parts) > 1 and {"doc", "docs"} & {*name_words(parts[-2])}
    found: dict[str, list[str]] = {"kind:": ["docs"]} if is_on_docs else {}
    for name in [*(" ".join(name_words(part)) for part in parts), "" if is_general else plain_title(title)]:
        found |= _subjects(name)
    return found


def _opening_subjects(words: list[str]) -> dict[str, list[str]]:
    """As in "Backend tests use ..." and "All React components must ...", but not "Test your change"."""
    opening = words[words[:1] in (["all"], ["every"], ["new"], ["the"], ["os"], ["as"]) :]
    first, second, third, *_ = [*opening[:3], "", "", ""]
    both = _subjects(f"{first} {third if second in ('do', 'da', 'de') else second}")
    is_named = both and (_subjects(first) or not (_subjects(second) or _subjects(third)))
    return both if is_named and first not in ("test", "teste", "mock") else {}


@lru_cache(maxsize=4096)
def _subjects(name: str) -> dict[str, list[str]]:
    tags = vocabulary("subjects").tags(words_of(name.replace("&", " and ")))
    found = {dimension: names for dimension in _DIMENSIONS if (names := tagged(dimension, tags))}
    return {dimension: names for dimension, names in found.items() if "several" not in tags or len(names) > 1}
