"""Shell scripts at the top of a unit or in its script folders."""

from collections.abc import Iterator

from stnl.evidence.programs.task_names import name_kind
from stnl.evidence.project.detection import Recipe
from stnl.evidence.project.file_index import FileIndex
from stnl.repo.paths import basename, parent, relative

_FOLDERS = ("scripts", "script", "bin", "tools", "ci", ".ci", "hack", "dev")
_MAX_SCRIPTS = 200


def scan(files: FileIndex, folders: list[str]) -> Iterator[Recipe]:
    homes = {path: folder for folder in folders for name in _FOLDERS if (path := files.has(folder, name))}
    homes |= {folder: folder for folder in folders}
    shell_files = (path for path in files.tree.files if path.endswith((".sh", ".bash")) or "." not in basename(path))
    paths = [path for path in shell_files if parent(path) in homes and name_kind(path)]
    for path in sorted(paths, key=len)[:_MAX_SCRIPTS]:
        text, home = files.source(path), homes[parent(path)]
        first_line = text.partition("\n")[0]
        is_shell = path.endswith("sh") or (first_line.startswith("#!") and "sh" in first_line)
        if is_shell or first_line.startswith("#!"):
            inner = relative(path, home)
            # A file's mode is not known here, and git on Windows often loses it.
            run = f"bash {inner}" if path.endswith("sh") else inner if "/" in inner else f"./{inner}"
            yield Recipe("script", ".", path, run, [text if is_shell else "unread"], path, 1, home)
