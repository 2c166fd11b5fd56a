"""Which coders own what a request names: its paths, its commit-style scope, or a surface."""

import os
import posixpath
from collections.abc import Iterable, Iterator

from stnl.operate.project import Project
from stnl.operate.routing.names import name_key
from stnl.operate.routing.reading import Reading, is_path, subject_words, surface_of_file, surfaces_named
from stnl.team.assignment import owner_of
from stnl.text.phrases import words_of


class Owners:
    """Each answer lists coders in the team's order."""

    def __init__(self, project: Project) -> None:
        self._project, self._team = project, project.team.members
        self.coders = [agent for agent, member in self._team.items() if member["role_class"] == "executor"]

    def named(self, reading: Reading) -> list[str]:
        """A word that only hints at a surface counts if no path or scope says better."""
        placed = {*map(self._of_term, set(reading.terms))} - {None}
        placed |= {owner for scope in reading.scopes for owner in self._of_scope(scope)}
        surfaces = surfaces_named(reading.words, "layer", "names", *(() if placed else ("hints",)))
        return self._in_order([*placed, *map(self._of_surface, surfaces)])

    def spared(self, reading: Reading) -> list[str]:
        return self._in_order(map(self._of_surface, surfaces_named(reading.spared, "layer")))

    def likely(self, reading: Reading) -> list[str]:
        """Those with a file or folder that is called like the request's subject."""
        return self._of_files_called(subject_words(reading.words)) if len(self.coders) > 1 else self.coders

    def nearest(self, reading: Reading) -> list[str]:
        """One coder for a file that none owns, and so any may edit: that of its folder, or else of the root."""
        folders = [posixpath.dirname(_from_root(term)) for term in reading.terms if is_path(term)]
        owners = (owner_of(folder or ".", self._team) for folder in (*folders, "."))
        return [owner for owner in (*owners, self._of_surface("code"), *self.coders) if owner][:1]

    def _of_term(self, term: str) -> str | None:
        if "/" not in term and not is_path(term):
            return None
        path = _from_root(term)
        # A new file has the owner of its folder. One that is nowhere in the repository has only its suffix to go by.
        is_placed = os.path.lexists(os.path.join(self._project.root, path.partition("/")[0]))
        return owner_of(path, self._team) if is_placed else self._of_surface(surface_of_file(path))

    def _of_scope(self, scope: str) -> list[str]:
        """`api` is the package or top folder of that name; failing that, the surface; failing that, files so called."""
        packages = [
            owner_of(path, self._team)
            for path, name in self._project.team.units.items()
            if name_key(scope) in (name_key(each) for whole in (path, name) for each in (whole, whole.split("/")[-1]))
        ]
        surfaces = surfaces_named(words_of(scope), "layer", "names", "hints")
        return (
            self._in_order(packages)
            or self._in_order([self._of_term(f"{scope}/")])
            or self._in_order(map(self._of_surface, surfaces))
            or self._of_files_called([name_key(scope)])
        )

    def _of_surface(self, surface: str | None) -> str | None:
        return next((agent for agent in self.coders if surface in self._team[agent]["owns"]), None)

    def _of_files_called(self, words: Iterable[str]) -> list[str]:
        wanted = {word.removesuffix("s") for word in words}
        return self._in_order(owner_of(path, self._team) for path in _called(wanted, self._project.listing))

    def _in_order(self, agents: Iterable[str | None]) -> list[str]:
        found = set(agents)
        return [agent for agent in self.coders if agent in found]


def _from_root(term: str) -> str:
    return term.lstrip("@").removeprefix("./").strip("/")


def _called(names: set[str], files: list[str]) -> Iterator[str]:
    """The files whose own name or folder's name is one of these, in the singular."""
    for path in files:
        parts = path.lower().replace("-", "").replace("_", "").split("/")[-2:]
        if any(part.partition(".")[0].removesuffix("s") in names for part in parts):
            yield path
