"""Where a Python project declares its development tools: extras, groups, requirements files and tox's settings."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from stnl.evidence.project.detection import ScannedPart
from stnl.evidence.project.file_index import strings, table
from stnl.evidence.project.runners.tox import read_ini
from stnl.repo.paths import join, parent, relative

_MAX_TEXT = 50_000
_MAX_INCLUDED = 20


class Place(NamedTuple):
    """A `default` is installed with the project. What is only `listed` has to be asked for by name."""

    form: Literal["project", "default", "group", "extra", "file", "listed"]
    name: str
    requirements: list[str]


def requirement_name(requirement: str) -> str:
    name = re.match(r"\s*([A-Za-z0-9][\w.-]*)", requirement)
    return name[1].lower().replace("_", "-") if name else ""


def requirement_files(part: ScannedPart) -> list[str]:
    paths = (path for path in part.files.under(part.folder) if path.endswith((".txt", ".in")))
    pattern = r"(?:tests?/|[\w-]*)requirements[^/]*(/[^/]+)?"
    return [path for path in paths if re.fullmatch(pattern, relative(path, part.folder))]


def tools_in(place: Place) -> set[str]:
    """The packages that it installs. A plugin brings its tool."""
    names = set(map(requirement_name, place.requirements))
    hosts = {name.partition("-")[0] for name in names} & {"pytest", "flake8", "tox"}
    return names | hosts | ({"coverage"} if "pytest-cov" in names else set())


def preference(place: Place) -> tuple[bool, bool, int, int]:
    """Sorts first what is installed anyway, then the plainest name for contributors, then the newest Python."""
    version = "".join(filter(str.isdecimal, place.name))[:4]
    is_apt = re.search("test|lint|dev", place.name)
    return place.form != "default", not is_apt, len(place.name) - len(version), -int(version or 0)


def places(part: ScannedPart, config: dict[str, Any], manager: str) -> list[Place]:
    """Those that the manager can install, what it installs unasked first."""
    extras = _extras(part, config)

    def with_own(requirements: list[str]) -> list[str]:
        """A project may require extras of its own."""
        own = (each.partition("[")[2] for each in requirements if requirement_name(each) == part.name)
        named = (name for each in own for name in re.findall(r"[\w-]+", each))
        return [*requirements, *(each for name in named for each in extras.get(name, ()))]

    found = [Place("default", "", strings(table(config, "project").get("dependencies")))]
    found += _groups(part, config, manager)
    found += [Place("extra", name, listed) for name, listed in extras.items()]
    if manager == "pip":
        found += [*_files(part), *_of_runners(part, config)]
    return [place._replace(requirements=with_own(place.requirements)) for place in found]


def _groups(part: ScannedPart, config: dict[str, Any], manager: str) -> Iterator[Place]:
    groups, own = table(config, "dependency-groups"), table(config, "tool", manager)
    defaults = strings(own.get("default-groups", "dev")) if manager == "uv" else ["all"] * (manager != "pip")
    for name in groups:
        yield Place("default" if name in defaults or defaults == ["all"] else "group", name, _group(groups, name))
    for name, group in table(own, "group").items():
        yield Place("group" if table(group).get("optional") else "default", name, [*table(group, "dependencies")])
    # uv lists these, Poetry has them as keys, and PDM in named lists.
    older = own.get("dev-dependencies")
    listed = [*strings(older), *table(older), *(each for group in table(older).values() for each in strings(group))]
    pipfile = part.files.toml(path) if (path := part.files.has(part.folder, "Pipfile")) else {}
    keys = [*table(own, "dependencies"), *table(pipfile, "packages"), *table(pipfile, "dev-packages")]
    yield Place("default", "", [*listed, *keys])


def _group(groups: dict[str, Any], name: str) -> list[str]:
    names, found = [name], []
    for each in names:
        listed = groups.get(each)
        found += strings(listed)
        included = (table(entry).get("include-group") for entry in listed) if isinstance(listed, list) else ()
        names += [other for other in included if isinstance(other, str) and other not in names]
    return found


def _extras(part: ScannedPart, config: dict[str, Any]) -> dict[str, list[str]]:
    files = part.files
    if declared := table(config, "project", "optional-dependencies"):
        return {name: strings(listed) for name, listed in declared.items()}
    settings = files.has(part.folder, "setup.cfg")
    if "[options.extras_require]" in files.source(settings):
        section = table(read_ini(files, settings), "options.extras_require")
        return {name: listed.split("\n") for name, listed in section.items()}
    script = files.source(files.has(part.folder, "setup.py"))[:_MAX_TEXT].partition("extras_require")[2]
    if not script:
        return {}
    pairs = re.findall(r"""["']([\w-]++)["']\s*+:\s*+\[((?:"[^"]*+"|'[^']*+'|[^\]"'])*+)\]""", script.partition("}")[0])
    return {name: re.findall(r"""["']([^"']+)["']""", listed) for name, listed in pairs}


def _files(part: ScannedPart) -> Iterator[Place]:
    """A file holds what those that it includes do. Of a source and its pinned form, the second is installed."""
    paths = requirement_files(part)
    for path in paths:
        if not path.endswith(".in") or f"{path[:-3]}.txt" not in paths:
            read = [path]
            for each in read:
                included = (join(parent(each), name) for name in re.findall(r"(?m)^-r *(\S+)", part.files.source(each)))
                read += [other for other in included if other not in read][: _MAX_INCLUDED - len(read)]
            lines = "\n".join(map(part.files.source, read)).split("\n")
            yield Place("file", relative(path, part.folder), [line for line in lines if line[:1].isalnum()])


def _of_runners(part: ScannedPart, config: dict[str, Any]) -> Iterator[Place]:
    """What tox or Hatch would install for the tests, without the lines that hold for some interpreters only."""
    files = part.files
    ini = read_ini(files, path) if (path := files.has(part.folder, "tox.ini")) else {}
    tox = files.toml(path) if (path := files.has(part.folder, "tox.toml")) else table(config, "tool", "tox")
    lists = [table(ini, "testenv").get("deps", "").split("\n"), strings(table(tox, "env_run_base").get("deps"))]
    lists += [strings(table(each).get("dependencies")) for each in table(config, "tool", "hatch", "envs").values()]
    for listed in lists:
        yield Place("listed", "", plain_requirements(line.partition("#")[0].replace(" ", "") for line in listed))


def plain_requirements(texts: Iterable[str]) -> list[str]:
    """Those that are a name, with extras and versions at most."""
    return [text for text in texts if re.fullmatch(r"[A-Za-z][\w-]*(\[[\w,-]+\])?([<>=!~]=?[\d.*]+,?)*", text)]
