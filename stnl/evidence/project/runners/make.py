"""Makefiles, with the files that they include."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from stnl.evidence.project.detection import Recipe
from stnl.evidence.project.file_index import FileIndex
from stnl.repo.paths import join, parent
from stnl.shell.steps import MAX_LINE

_ASSIGNMENT = r"(?:export |override )?\s*+([\w.-]++)\s*+([:?+!]{0,3})=\s*+(.*)"
_RULE = r"([^\s:=#][^:=#]*+)::?(?!=)([^#;]*+)(?:;(.*))?"
_REFERENCE = r"(?<!\$)\$(?:\(([^()]*+)\)|\{([^{}]*+)\})"
_MAX_FILES = 100
_MAX_ROUNDS = 6


def scan(files: FileIndex, folders: list[str]) -> Iterator[Recipe]:
    for folder in folders:
        if path := files.has(folder, "GNUmakefile", "makefile", "Makefile"):
            yield from _Makefile(files, folder, path).recipes()
        elif (path := files.has(folder, "Makefile.am")) and files.has(folder, "configure.ac"):
            # Automake's target exists only after `configure`, so it is offered only where a doc or CI gives it.
            yield Recipe("make", folder, "check", "", ["test-driver"], path, 1, folder)


class _Makefile:
    """Both branches of a conditional are read, but an assignment there only gives a variable its first value."""

    def __init__(self, files: FileIndex, folder: str, path: str) -> None:
        self.files, self.folder = files, folder
        self.variables = {"MAKE": "make", "CURDIR": ".", "PWD": "."}
        self.rules: dict[str, tuple[str, int, list[str], list[str]]] = {}
        self.own_variables: dict[str, list[re.Match[str]]] = {}
        self.special: dict[str, list[list[str]]] = {}
        self.conditionals = 0
        self.read = [path]
        self._read(path)

    def recipes(self) -> Iterator[Recipe]:
        for name, (path, line, needed, steps) in self.rules.items():
            calls = [f"make {target}" for target in self._expanded(" ".join(needed)).split() if target in self.rules]
            body = [*calls, *self._shell_texts(name, steps)]
            # A target with only files as prerequisites does something, though nothing here shows what.
            body = body or ["prerequisites"] * any(map(str.strip, needed))
            yield Recipe("make", self.folder, name, f"make {name}", body, path, line, self.folder)
        default = self.variables.get(".DEFAULT_GOAL") or next(iter(self.rules), "")
        yield Recipe("make", self.folder, "", "make", [f"make {default}"], self.read[0], 1, self.folder)

    def _shell_texts(self, target: str, steps: list[str]) -> list[str]:
        """Each line of a recipe, with the shell's options and what make itself does about a failure."""
        shared = self.variables
        if target in self.own_variables:
            self.variables = dict(shared)
            for assignment in self.own_variables[target]:
                self._assign(assignment)
        options = f"{self.variables.get('SHELL', '')} {self.variables.get('.SHELLFLAGS', '')}"
        start = "".join(
            f"set {each}\n" for each in re.findall(r"-[a-z]*e[a-z]*\b|-[a-z]*o (?:pipefail|errexit)", options)
        )
        texts = []
        for line in "\n".join(self._expanded(step.replace("$@", target)) for step in steps).splitlines():
            command = line.lstrip("@-+ \t")
            is_ignored = "-" in line[: len(line) - len(command)]
            texts.append(start + command.replace("$$", "$") + " || true" * is_ignored)
        self.variables = shared
        if any(names == [] or target in names for names in self.special.get(".IGNORE", ())):
            return [f"{text} || true" for text in texts]
        return ["\n".join(texts)] if ".ONESHELL" in self.special else texts

    def _assign(self, assignment: re.Match[str]) -> None:
        name, operator, value = assignment[1], assignment[2], assignment[3].partition(" #")[0].strip()
        if self.conditionals or operator == "?":
            self.variables.setdefault(name, "" if operator == "+" else value)
        elif operator == "+":
            self.variables[name] = f"{self.variables.get(name, '')} {value}"[:MAX_LINE]
        else:
            self.variables[name] = value.replace(f"$({name})", self.variables.get(name, ""))[:MAX_LINE]

    def _read(self, path: str) -> None:
        open_rules: list[str] = []
        macro = ""
        for number, line in _joined_lines(self.files.text(path)):
            if macro or line.startswith("define "):
                macro = self._in_macro(macro, line)
            elif line.startswith("\t"):
                for name in open_rules:
                    self.rules[name][3].append(line)
            elif line.startswith(("include ", "-include ", "sinclude ")):
                self._include(line.partition(" ")[2])
            elif assignment := re.match(_ASSIGNMENT, line):
                self._assign(assignment)
            elif keyword := re.match(r" *(?:ifn?eq|ifn?def|(endif))\b", line):
                self.conditionals = max(self.conditionals - 1, 0) if keyword[1] else self.conditionals + 1
            elif (rule := re.match(_RULE, line)) and (own := re.match(_ASSIGNMENT, rule[2].strip())):
                for name in rule[1].split() if not self.conditionals else ():
                    self.own_variables.setdefault(name, []).append(own)
            elif rule and "=" not in rule[2]:
                names = self._expanded(rule[1]).split()[:_MAX_FILES]
                if rule[1].startswith("."):
                    self.special.setdefault(rule[1].strip(), []).append(rule[2].split())
                open_rules = [name for name in names if name[0] != "." and "%" not in name]
                for name in open_rules:
                    _, _, needed, steps = self.rules.setdefault(name, (path, number, [], []))
                    needed.append(rule[2])
                    steps += [rule[3]] if rule[3] else []

    def _in_macro(self, macro: str, line: str) -> str:
        """Add a line to the `define` that is open, and return the name of the one that is open after it."""
        if not macro:
            return line[7:].strip(" =:") or "unnamed"
        if line.strip() == "endef":
            return ""
        self.variables[macro] = (self.variables.get(macro, "") + line.lstrip("@-+ \t") + "\n")[:MAX_LINE]
        return macro

    def _include(self, patterns: str) -> None:
        for pattern in self._expanded(patterns).split()[:_MAX_FILES]:
            wanted = join(self.folder, pattern)
            paths = self.files.under(parent(wanted)) if "*" in wanted else [wanted]
            for path in paths:
                is_new = path not in self.read and len(self.read) < _MAX_FILES
                if is_new and path in self.files.tree.file_set and fnmatchcase(path, wanted):
                    self.read.append(path)
                    self._read(path)

    def _expanded(self, text: str) -> str:
        for _ in range(_MAX_ROUNDS):
            if "$" not in text:
                break
            text = re.sub(_REFERENCE, self._value, text)[:MAX_LINE]
        return text

    def _value(self, reference: re.Match[str]) -> str:
        """A macro that is called wraps its arguments, which are the command that matters."""
        name = reference[1] or reference[2] or ""
        function, _, argument = name.partition(" ")
        if function == "call":
            macro, _, given = argument.partition(",")
            return given if " " in given.strip() else self.variables.get(macro, "")
        return argument if function == "wildcard" else self.variables.get(name, "")


def _joined_lines(text: str) -> Iterator[tuple[int, str]]:
    pending: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        pending.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            yield number + 1 - len(pending), " ".join(pending)[:MAX_LINE]
            pending = []
