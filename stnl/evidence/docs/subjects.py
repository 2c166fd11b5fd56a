"""What a passage is about, by its doc's name, its headings, its samples and the paths that it cites."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TypedDict

from stnl.evidence.docs.blocks import Block
from stnl.evidence.docs.headings import plain_title
from stnl.evidence.docs.passages import Passage
from stnl.evidence.docs.sources import name_words, source_of
from stnl.evidence.docs.vocabulary import tagged, vocabulary, words_of
from stnl.text import wordlists

_LEAST_SAMPLES = 3
# The subject of a style guide that seems to be on writing, and whose name doesn't say so.
ON_PROSE = "prose"
DOCSTRINGS = "docstrings"
_LEAST_ON_PROSE, _MOST_ON_CODE = 5, 3
_DIMENSIONS = ("area:", "kind:", "language:")
_CITED = r"`(?:\./)?([\w.@-]+(?:/[\w.@*\[\]-]*)+)`"
# As in "Files in `db/` ...", "`api/` must ...", "Handlers in `api/` must ..." and "Never call `sleep` in `api/`.",
# but not "Helpers live in `lib/`".
_ORDER = "(?:must|may|should|can|never|imports|devem?|não|nunca)"
_IN = "(?:in|under|inside|em|dentro de) "
_OPENING_PLACE = (
    rf"(?i)(?:(?:(?:all|every|any|the) )?(?:(?:files?|code|modules?|everything|anything|arquivos) )?{_IN}"
    rf"|(?:(?:\w+ ){{1,3}}{_IN})?(?=`[^`]+` {_ORDER})"
    rf"|(?:never|do not|don't|nunca|não) \w+ `[^`]+` {_IN}(?=`[^`]+`\.?$)){_CITED}"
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
    """`language` is that of the samples around it. A rule `on_work`, such as tests first, is for any file."""
    subjects = _subjects_of_place(path, title, headings) | _opening_subjects(words)
    if area := _subjects_of_place(path, title, ()).get("area:"):  # A doc on the frontend speaks of the backend too.
        subjects["area:"] = area
    said = vocabulary("subjects").tags(words)
    if subjects.get("kind:") == ["tests"]:
        # "Testing" also heads linting, "Test" a script, and orders to add a test bind those who change no test yet.
        nearest = _subjects(headings[-1]) if headings and headings[-1].lower() != "test" else {}
        is_on_tests = "kind:tests" in said or "kind:" in nearest | _subjects_of_place(path, title, ())
        if "change" in said or not is_on_tests:
            del subjects["kind:"]
    is_on_docs = subjects.get("kind:") == ["docs"] or path.lower().startswith(("docs/readme", "doc/readme"))
    if is_on_docs and "docstrings" in said | _tags(" ".join(headings)):
        subjects["kind:"] = [DOCSTRINGS]
    is_unplaced = language == ON_PROSE and not subjects
    if language not in ("", ON_PROSE) and "no-code" not in said | _tags(" ".join(headings)):
        # Under "Python extensions", a rule with a Rust sample is for both.
        subjects["sample:"] = [language]
    if on_work:
        subjects = {"area:": subjects.get("area:", [])}
    tags = sorted(dimension + name for dimension, names in subjects.items() for name in names)
    paths = list(dict.fromkeys(re.findall(_CITED, passage.prose))) if "/" in passage.prose else []
    place = re.match(_OPENING_PLACE, passage.prose) if paths else None
    return {
        "subjects": [ON_PROSE] if is_unplaced else tags,
        "areas": tagged("area:", said) if paths else [],
        "place": place[1] if place else "",
        "paths": paths,
    }


def sample_languages(path: str, blocks: list[Block]) -> Callable[[Passage], str]:
    """The one language of the samples under the nearest heading that has enough. A guide to writing is on prose."""
    if source_of(path).genre == "rules" and not re.search("(?i)cod(?:e|ing)", path) and _is_on_prose(blocks):
        return lambda passage: ON_PROSE
    under: dict[tuple[str, ...], list[str]] = {}
    for block in (block for block in blocks if block.language):
        for language in tagged("language:", tags := vocabulary("subjects").tags([block.language])) or tags & {"markup"}:
            for end in range(len(block.headings) + 1):
                under.setdefault(block.headings[:end], []).append(language)
    # A README or a guide is about more than its samples, and so is all that stands under its title.
    widest = 2 if source_of(path).genre in ("readme", "guide") else 0

    @cache
    def language_under(headings: tuple[str, ...]) -> str:
        for end in [len(headings), *range(len(headings) - 1, widest - 1, -1)]:
            found = under.get(headings[:end], [])
            if len(found) >= (1 if end == len(headings) else _LEAST_SAMPLES):
                return found[0] if {*found} == {found[0]} - {"markup"} else ""
            if end and tagged("language:", _tags(headings[end - 1])):  # Other sections' samples say nothing of it.
                break
        return ""

    return lambda passage: language_under(passage.headings)


def _is_on_prose(blocks: list[Block]) -> bool:
    said = set(words_of(" ".join(block.text for block in blocks if block.kind != "code")))
    on_prose, on_code = (len(said & wordlists.words("evidence/docs/words/names", key)) for key in ("prose", "code"))
    return on_prose >= _LEAST_ON_PROSE and on_code <= _MOST_ON_CODE


@lru_cache(maxsize=64)
def _subjects_of_place(path: str, title: str, headings: tuple[str, ...]) -> dict[str, list[str]]:
    """In each dimension, the innermost name decides. The title of a README or CONTRIBUTING names the project."""
    if headings:
        return _subjects_of_place(path, title, headings[:-1]) | _subjects(plain_title(headings[-1]).replace("`", ""))
    source = source_of(path)
    parts = path[len(source.home) :].rpartition(".")[0].split("/")
    is_general = source.genre == "readme" or "contribut" in parts[-1].lower()
    found: dict[str, list[str]] = {}
    for name in [*(" ".join(name_words(part)) for part in parts), "" if is_general else plain_title(title)]:
        found |= _subjects(name)
    return found


def _opening_subjects(words: list[str]) -> dict[str, list[str]]:
    """As in "Backend tests use ..." and "All React components must ...", but not "Test your change"."""
    opening = words[words[:1] in (["all"], ["every"], ["new"], ["the"], ["in"], ["os"], ["as"]) :]
    first, second, third, *_ = [*opening[:3], "", "", ""]
    both = _subjects(f"{first} {third if second in ('do', 'da', 'de') else second}")
    is_named = both and (_subjects(first) or not (_subjects(second) or _subjects(third)))
    return both if is_named and first not in ("test", "teste", "mock") else {}


@lru_cache(maxsize=4096)
def _subjects(name: str) -> dict[str, list[str]]:
    tags = _tags(name)
    found = {dimension: names for dimension in _DIMENSIONS if (names := tagged(dimension, tags))}
    return {dimension: names for dimension, names in found.items() if "several" not in tags or len(names) > 1}


@lru_cache(maxsize=4096)
def _tags(name: str) -> set[str]:
    name = re.sub(r"\bGo\b(?! [a-z])", "golang", name.replace("C++", "cpp").replace("C#", "csharp"))
    return vocabulary("subjects").tags(words_of(name.replace("&", " and ")))
