"""What a passage is about, by its doc's name, its headings, its samples and the paths that it cites."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TypedDict

from stnl.evidence.docs.blocks import Block
from stnl.evidence.docs.headings import plain_title
from stnl.evidence.docs.passages import Passage
from stnl.evidence.docs.sources import name_words, source_of
from stnl.evidence.docs.vocabulary import tagged, vocabulary, words_of

_LEAST_SAMPLES = 3
_DIMENSIONS = ("area:", "kind:", "language:", "any:")
_CITED = r"`(?:\./)?([\w.@-]+(?:/[\w.@*\[\]-]*)+)`"
# As in "Files in `db/migrations/` ..." and "`api/` must ...", but not "Helpers live in `lib/`".
_OPENING_PLACE = (
    r"(?i)(?:(?:(?:all|every|any|the) )?(?:(?:files?|code|modules?|everything|anything|arquivos) )?"
    rf"(?:in|under|inside|em|dentro de) |(?=`[^`]+` (?:must|may|should|can|never|imports|deve|não|nunca))){_CITED}"
)


class Subject(TypedDict):
    """These keys of a statement."""

    subjects: list[str]
    areas: list[str]
    place: str
    paths: list[str]


def subject_of(
    path: str,
    title: str,
    headings: tuple[str, ...],
    passage: Passage,
    words: list[str],
    language: str,
    on_work: bool,
) -> Subject:
    """`language` is that of the samples around it. A rule that `on_work`, such as tests first, is for any file."""
    subjects = _subjects_of_place(path, title, headings) | _opening_subjects(words)
    # Under "Python extensions", a rule with a Rust sample is for both.
    if sampled := _subjects(language).get("language:"):
        subjects["language:"] = [*dict.fromkeys([*subjects.get("language:", ()), *sampled])]
    if on_work:
        subjects = {"area:": subjects.get("area:", [])}
    paths = list(dict.fromkeys(re.findall(_CITED, passage.prose))) if "/" in passage.prose else []
    place = re.match(_OPENING_PLACE, passage.prose)
    return {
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
