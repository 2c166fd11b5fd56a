"""justfiles, with the files that they import."""

import re
from collections.abc import Iterator

from stnl.evidence.project.detection import Recipe
from stnl.evidence.project.file_index import FileIndex
from stnl.repo.paths import join, parent
from stnl.shell.steps import MAX_LINE

_HEADER = r"""@?([A-Za-z_][\w-]*+)((?:"[^"]*+"|'[^']*+'|[^:"'])*+):(?!=)([^#]*)"""
_VARIABLE = r"""(?m)^(?:export )?([\w-]++) *+:= *+["']([^"'\n]*+)["']"""
_IMPORT = r"""(?m)^import\?? ["']([^"'\n]++)"""
_SYSTEMS = frozenset({"windows", "unix", "linux", "macos"})


def scan(files: FileIndex, folders: list[str]) -> Iterator[Recipe]:
    for folder in folders:
        if path := files.has(folder, "justfile", "Justfile", ".justfile"):
            imported = [join(parent(path), name) for name in re.findall(_IMPORT, files.text(path))]
            for each in dict.fromkeys([path, *imported]):
                yield from _recipes(files.text(each), each, folder)


def _recipes(text: str, path: str, folder: str) -> list[Recipe]:
    variables = dict(re.findall(_VARIABLE, text))
    recipes: list[Recipe] = []
    body: list[str] = []
    attributes = ""
    for number, line in enumerate(text.split("\n"), 1):
        line = line[:MAX_LINE]
        if line[:1] in (" ", "\t"):
            step = re.sub(r"\{\{ ?([\w-]+) ?\}\}", lambda name: variables.get(name[1], ""), line).strip()
            body.append(step.lstrip("@-") + " || true" * step.lstrip("@").startswith("-"))
        elif line.startswith("["):
            attributes += line
        elif alias := re.match(r"alias ([\w-]+) *:= *([\w-]+)", line):
            recipes.append(Recipe("just", folder, alias[1], "", [f"just {alias[2]}"], path, number, folder))
            attributes = ""
        elif header := re.match(_HEADER, line):
            name, parameters, needed = header.groups()
            body = [f"just {each}" for each in re.findall(r"(?<![\w\"'-])[A-Za-z_][\w-]*", needed)]
            marks = set(re.findall(r"[\[,] *([\w-]+)", attributes))
            # A recipe that is private or needs an argument is not offered, though others may call it.
            first = "".join(parameters.split()[:1])
            is_offered = name[0] != "_" and "private" not in marks and (not first or "=" in first or first[0] == "*")
            moved = re.search(r"""working-directory[:(] ?["']([^"']+)""", attributes)
            run, cwd, attributes = f"just {name}" * is_offered, join(folder, moved[1]) if moved else folder, ""
            hazard = "windows" if marks & _SYSTEMS == {"windows"} else "interactive" * ("confirm" in marks)
            recipes.append(Recipe("just", folder, name, run, body, path, number, cwd, hazard=hazard))
        elif ":=" in line:
            attributes = ""
    # Of two recipes with one name, each for its own system, the first counts.
    return sorted(map(_as_script, recipes), key=lambda recipe: recipe.hazard == "windows")


def _as_script(recipe: Recipe) -> Recipe:
    """From a shell's shebang on, the lines run as one script, which goes on after a failure unless told not to."""
    for index, line in enumerate(recipe.body):
        if shebang := re.fullmatch(r"#!.*sh\b(.*)", line):
            return recipe._replace(
                body=[*recipe.body[:index], "\n".join([f"set {shebang[1]}", *recipe.body[index + 1 :]])]
            )
    return recipe
