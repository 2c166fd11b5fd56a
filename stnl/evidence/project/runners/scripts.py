"""Shell scripts at the top of a unit or in its script folders."""

from collections.abc import Iterator

from stnl.evidence.programs.known import is_known, program_of
from stnl.evidence.programs.task_names import name_kind
from stnl.evidence.project.detection import Recipe
from stnl.evidence.project.file_index import FileIndex
from stnl.repo.paths import basename, parent, relative

_FOLDERS = ("scripts", "script", "bin", "tools", "ci", ".ci", "hack", "dev")
_MAX_SCRIPTS = 200


def scan(files: FileIndex, folders: list[str]) -> Iterator[Recipe]:
    homes = {path: folder for folder in folders for name in _FOLDERS if (path := files.has(folder, name))}
    # A script among the tests is read for those who call it, and not offered: it may be one test of many.
    among_tests = {path for folder in folders for name in ("test", "tests") if (path := files.has(folder, name))}
    homes = {folder: folder for folder in [*folders, *among_tests]} | homes
    shell_files = (path for path in files.tree.files if path.endswith((".sh", ".bash")) or "." not in basename(path))
    paths = [path for path in shell_files if parent(path) in homes and name_kind(path)]
    for path in sorted(paths, key=lambda path: (parent(path) in among_tests, len(path)))[:_MAX_SCRIPTS]:
        text, home = files.source(path), homes[parent(path)]
        shebang = text.partition("\n")[0][2:].split() if text.startswith("#!") else []
        interpreter = [word for word in shebang if basename(word) != "env" and word != "-S"]
        has_suffix = path.endswith((".sh", ".bash"))
        if interpreter or has_suffix:
            program, *options = map(basename, interpreter or ["bash"])
            inner = relative(path, home)
            # A file's mode is not known here. A shell script with no suffix is surely meant to be executable.
            is_named = has_suffix or (is_known(program_of(program)) and not program.endswith("sh"))
            run = " ".join([program, *options, inner]) if is_named else inner if "/" in inner else f"./{inner}"
            body = f"set {' '.join(options)}\n{text}" if program.endswith("sh") else "unread"
            yield Recipe("script", ".", path, run * (home not in among_tests), [body], path, 1, home)
