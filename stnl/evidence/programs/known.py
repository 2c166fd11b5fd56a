"""The programs that stnl knows. The word lists in `ecosystems/` and `general/` give their commands by role."""

from functools import cache, lru_cache
from typing import NamedTuple

from stnl.repo.paths import basename
from stnl.shell.commands import TABLE, bare_name
from stnl.text.wordlists import fits, load, names_in, words

WORDS = "evidence/programs/words"
ENVIRONMENTS = "evidence/programs/environments"
ACTIVATE = "/bin/activate"


class Phrase(NamedTuple):
    """`words` follow the program: options may stand anywhere, the others lead its operands in order."""

    role: str
    words: list[str]
    ecosystem: str


@cache
def _index() -> dict[str, list[tuple[str, str, str]]]:
    found: dict[str, list[tuple[str, str, str]]] = {}
    for folder in ("ecosystems", "general"):
        for name in names_in(f"evidence/programs/{folder}"):
            ecosystem = basename(name) if folder == "ecosystems" else ""
            for role, listed_there in load(name).items():
                for entry in listed_there:
                    program, _, rest = entry.partition(" ")
                    found.setdefault(program, []).append((role, rest, ecosystem))
    for wrapper in [*load(TABLE)["wrappers"], *words(TABLE, "shells")]:
        program, _, rest = wrapper.partition(" ")
        own = found.setdefault(program, [])
        # `pdm run` also runs tasks, and `python -m` is an interpreter with an option.
        if not any(verb == rest for _, verb, _ in own) and not rest.startswith("-"):
            own.append(("wrapper", rest, ""))
    return found


@cache
def phrases(program: str) -> list[Phrase]:
    return [Phrase(role, rest.split(), ecosystem) for role, rest, ecosystem in _index().get(program, ())]


def is_known(program: str) -> bool:
    return program in _index()


@lru_cache(maxsize=4096)
def listed(program: str, role: str) -> list[list[str]]:
    """What follows `program` in each of its entries under a role."""
    return [phrase.words for phrase in phrases(program) if phrase.role == role] if is_known(program) else []


@cache
def packages_by_program() -> dict[str, str]:
    """The Python package that installs each program."""
    return {entry.split()[0]: entry.split()[-1] for entry in load(ENVIRONMENTS)["programs"]}


def ecosystem_of(program: str) -> str:
    return phrases(program)[0].ecosystem if is_known(program) else ""


@lru_cache(maxsize=4096)
def program_of(word: str) -> str:
    """The name under which a command's first word is listed: `./gradlew` is `gradle`, `python3.12` is `python`.

    A script of the repository is not the program of its name that only does chores: `./bin/brew` may run the tests.
    """
    name = bare_name(word.rpartition("}")[2])
    if not is_known(name):
        name = name.rstrip("0123456789.")
    if "/" in word and word[0] != "/" and {phrase.role for phrase in phrases(name)} in ({"inert"}, {"chore"}):
        return word
    return next((alias[0] for alias in listed(name, "alias")), name)


@cache
def valued_options(program: str) -> frozenset[str]:
    return frozenset(option for options in listed(program, "option") for option in options)


def operands(program: str, args: list[str]) -> list[str]:
    """The arguments that are neither options nor the values of options."""
    valued = valued_options(program)
    return [
        arg
        for before, arg in zip(["", *args], args, strict=False)
        if arg and arg[0] not in "-+" and before not in valued
    ]


def matching(program: str, args: list[str]) -> list[Phrase]:
    """The entries that describe this call, the most specific first. Each operand of a `goals` program counts alone."""
    return _matching(program, *args) if is_known(program) else []


@lru_cache(maxsize=4096)
def _matching(program: str, *given: str) -> list[Phrase]:
    args = list(given)
    found = operands(program, args) if args else next(iter(listed(program, "default")), [])
    readings = [[goal] for goal in found] if found and listed(program, "goals") else [found]
    matches = []
    for reading in readings:
        fitting = [phrase for phrase in phrases(program) if _describes(phrase, reading, args)]
        matches.append(sorted(fitting, key=lambda phrase: -len("".join(phrase.words).replace("*", ""))))
    return [phrase for fitting in matches for phrase in _one_meaning(fitting)]


def _describes(phrase: Phrase, found: list[str], args: list[str]) -> bool:
    if phrase.role not in _MEANINGS and phrase.role not in _MARKS:
        return False
    leading = [word for word in phrase.words if word[0] != "-"]
    return (
        len(leading) <= len(found)
        and all(fits(arg.lower().rpartition("/")[2] or "/", word) for arg, word in zip(found, leading, strict=False))
        and all(any(fits(arg, word) for arg in args) for word in phrase.words if word[0] == "-")
    )


def _one_meaning(fitting: list[Phrase]) -> list[Phrase]:
    """The most specific meaning, then every mark."""
    return [phrase for phrase in fitting if phrase.role in _MEANINGS][:1] + [p for p in fitting if p.role in _MARKS]


KINDS = ("test", "lint", "typecheck", "build", "format")
HAZARDS = {
    "watches": "watches for changes and never ends",
    "serves": "starts a server or an app and never ends",
    "interactive": "asks for input, or opens a shell or a window",
    "deploys": "deploys, publishes or changes something outside the repository",
    "production": "reaches a live system",
    "snapshots": "rewrites the expected results",
    "docs": "belongs to the docs site",
    "windows": "runs only on Windows",
    "hides": "can pass when a check fails",
    "removed": "uses a command that its tool no longer has",
    "stub": "does nothing",
}
_MEANINGS = frozenset({*KINDS, *HAZARDS, "chore", "inert", "wrapper", "interpreter", "container", "named"})
_MARKS = frozenset({"skips_tests", "narrows"})
