"""What a scan of manifests, task runners and the file tree finds. It is cached as JSON."""

from typing import NotRequired, TypedDict

from stnl.evidence.records import CommandKind, SurfaceName
from stnl.result import Finding

APPS: tuple[SurfaceName, ...] = ("server", "web_ui", "ios")
PRODUCT: tuple[SurfaceName, ...] = (*APPS, "code")


class SurfaceEvidence(TypedDict):
    """The evidence for one surface: why, the file and line that show it, and the folders that hold it."""

    reason: str
    path: str
    line: int
    folders: list[str]


class Part(TypedDict):
    """The product code of one ecosystem in one folder. `surfaces` is empty for a workspace's bare root.

    A `shared` part is no app itself: it has the surfaces of the apps that it serves. `launchers` run the tools that
    are installed with the dependencies, by tool or under "" for all. An `only_scripts` part is a few loose scripts.
    `size` counts its source files. `source_folders` holds their folders if another part has the same `folder`.
    `unsure` holds the folders, and patterns inside them, that another surface has as good a claim to.
    """

    folder: str
    ecosystem: str
    name: str
    manifest: str
    stack: list[str]
    surfaces: dict[SurfaceName, SurfaceEvidence]
    mobile: bool
    shared: bool
    only_scripts: bool
    size: int
    source_folders: list[str]
    unsure: list[str]
    launchers: dict[str, str]


class Leftover(TypedDict):
    """A file or folder of sources that no part accounts for. `suits` holds the surfaces to give it to, best first.

    It `is_sure` if its kind, or a language that only one surface uses, says which.
    """

    path: str
    suits: list[SurfaceName]
    is_product: bool
    is_sure: bool


class Effect(TypedDict):
    """What running a command comes to, with every task that it calls.

    `hazard` names the reason that an agent must not run it. `once` is the flag that would keep it from watching.
    `works_on` holds [folder, ecosystem] pairs. `opaque` says that it also runs something unknown.
    `stale` says that it runs what an earlier command built, and so would miss an edit.
    `needs` holds the Python programs that it runs, their manager, and the script that activates their environment.
    """

    kinds: list[CommandKind]
    hazard: str
    once: str
    fixes: bool
    opaque: bool
    stale: bool
    needs: list[str]
    tools: list[str]
    works_on: list[list[str]]


class Task(TypedDict):
    """A named command of a manifest or task runner. The name `*` stands for those that a runner makes up itself.

    `calls` holds the `task_id` of each task that its own steps call.
    """

    runner: str
    folder: str
    name: str
    run: str
    path: str
    line: int
    effect: Effect
    calls: NotRequired[list[str]]


class Candidate(TypedDict):
    """A command that is safe to offer. Spellings of the same command share a `key`.

    `folder` is the one that it checks. An example shows how to run one test or package, and is no check as it stands.
    It `is_made_up` if it named a path that does not exist, which `run` has as a blank.
    `side` is the surface that its name limits it to, as with `test:client` in a package that is also a server.
    """

    kind: CommandKind
    run: str
    cwd: str
    key: str
    source: str
    suitability: int
    folder: str
    side: str
    is_example: bool
    is_made_up: bool
    is_suite: bool
    fixes: bool
    tools: list[str]
    works_on: list[list[str]]
    path: str
    line: int
    surface: NotRequired[SurfaceName]


class Supply(TypedDict):
    """Something that can be installed: a form and names, such as `extra` and dev, and the tools that come with it."""

    form: str
    names: list[str]
    tools: list[str]


class Installation(TypedDict):
    """What a Python project's `manager` installs always, what more for the tests, and what else it can, best first."""

    folder: str
    path: str
    manager: str
    base: list[Supply]
    for_tests: list[Supply]
    optional: list[Supply]


class Project(TypedDict):
    """`aside` holds the folders of manifests that are not the product's; `packages` maps a name to its folder.

    `markers` are pytest's. `dependents` maps a Node tool to the folders that alone can run it.
    `only_in_ci` holds the keys of the suites that CI never runs without a credential or a server of its own.
    """

    parts: list[Part]
    leftovers: list[Leftover]
    aside: list[str]
    packages: dict[str, str]
    tasks: list[Task]
    candidates: list[Candidate]
    markers: list[str]
    dependents: dict[str, list[str]]
    only_in_ci: list[str]
    installations: list[Installation]
    design_system: str | None
    findings: list[Finding]


def task_id(task: Task) -> str:
    return f"{task['runner']} {task['folder']} {task['name']}"
