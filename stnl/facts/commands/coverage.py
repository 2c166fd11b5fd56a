"""Which parts of the product, and so which surfaces, a command works on."""

from stnl.evidence.programs.known import WORDS
from stnl.evidence.project.records import APPS, PRODUCT, Candidate, Project
from stnl.evidence.records import SurfaceName
from stnl.facts.surfaces import Layout, surfaces_of
from stnl.repo.paths import basename, upwards
from stnl.text.wordlists import words

# A library this many times smaller than the largest part gets no commands of its own.
_TINY = 25


class Coverage:
    """Parts go by their index in `parts`."""

    def __init__(self, project: Project, layout: Layout) -> None:
        self.layout = layout
        self.parts = [part for part in project["parts"] if part["surfaces"]]
        self.surfaces = [surfaces_of(part, layout.surfaces) for part in self.parts]
        self.present = [name for name in PRODUCT if layout.surfaces[name].present]
        self._bare = {part["folder"] for part in project["parts"] if not part["surfaces"]}
        self._largest = max((part["size"] for part in self.parts), default=0)
        self._tested = {(part["folder"], part["ecosystem"]) for part in self.parts if "tests" in part["surfaces"]}
        self.packages = {part["folder"] for part in self.parts if not set(PRODUCT).isdisjoint(part["surfaces"])}
        self._owners = {path: name for name in self.present for path in layout.surfaces[name].paths}
        tools = {tool for candidate in project["candidates"] for tool in candidate["tools"]}
        self._suite_tools = tools & words(WORDS, "programs_suites")
        self._reached: dict[str, set[int]] = {}
        self._touched: dict[str, list[SurfaceName]] = {}
        self._at: dict[tuple[str, str], list[int]] = {}
        self._below: dict[tuple[str, str], list[int]] = {}
        for index, part in enumerate(self.parts):
            for ecosystem in (part["ecosystem"], ""):
                self._at.setdefault((part["folder"], ecosystem), []).append(index)
                for folder in upwards(part["folder"]):
                    self._below.setdefault((folder, ecosystem), []).append(index)

    def of(self, candidate: Candidate) -> set[int]:
        key = candidate["key"]
        if key not in self._reached:
            self._reached[key] = {index for pair in candidate["works_on"] for index in self._parts(*pair)}
        return self._reached[key]

    def _parts(self, folder: str, ecosystem: str) -> list[int]:
        """A tool works on the parts of its ecosystem in and below its folder, or else on the nearest one above.

        A Node app's tools stay out of the packages below it, unlike those of a workspace's root.
        """
        here = self._at.get((folder, ecosystem), [])
        apps = (index for index in here if not self.parts[index]["shared"])
        if ecosystem == "node" and any(name in APPS for index in apps for name in self.surfaces[index]):
            return here
        above = (self._at[each, ecosystem] for each in upwards(folder) if (each, ecosystem) in self._at)
        return self._below.get((folder, ecosystem)) or next(above, [])

    def ecosystems(self, candidate: Candidate) -> set[str]:
        return {self.parts[index]["ecosystem"] for index in self.of(candidate)}

    def size(self, candidate: Candidate) -> int:
        """The order of magnitude of the code reached, so that adding a file seldom reorders the commands."""
        return len(str(sum(self.parts[index]["size"] for index in self.of(candidate))))

    def touched(self, candidate: Candidate) -> list[SurfaceName]:
        key = candidate["key"]
        if key not in self._touched:
            names = {name for index in self.of(candidate) for name in self.surfaces[index]}
            found = [name for name in self.present if name in names]
            self._touched[key] = [name for name in found if name == candidate["side"]] or found
        return self._touched[key]

    def served(self, candidate: Candidate) -> list[SurfaceName]:
        """Empty where a command at the root serves every surface, or none that is known."""
        if candidate.get("surface") in self.present:
            return [candidate["surface"]]
        names, cwd = self.touched(candidate), candidate["cwd"]
        if cwd == ".":
            return [] if names == self.present else names
        return names or self.around(cwd)

    def around(self, folder: str) -> list[SurfaceName]:
        """The surfaces that own a folder other than the root, or something in it."""
        if folder == ".":
            return []
        above = next((self._owners[each] for each in upwards(folder) if each in self._owners), None)
        inside = {name for index in self._below.get((folder, ""), ()) for name in self.surfaces[index]}
        return [name for name in self.present if name == above or name in inside]

    def has_own_product(self, indexes: set[int]) -> bool:
        """Whether one of these parts is a product in itself: no workspace's root, module of an app or tiny extra."""
        own = (i for i in indexes if not self.parts[i]["shared"] and not set(PRODUCT).isdisjoint(self.surfaces[i]))
        return any(self.parts[i]["size"] * _TINY >= self._largest or self.surfaces[i][0] in APPS for i in own)

    def is_off_product(self, candidate: Candidate) -> bool:
        """Whether it runs below the root, on parts that are only tests or the tests' input."""
        cwd = candidate["cwd"]
        is_input = cwd in self._bare and (cwd, "") not in self._below
        return cwd != "." and (is_input or (bool(self.of(candidate)) and not self.touched(candidate)))

    def has_tests(self, candidate: Candidate) -> bool:
        """Whether there is anything for a test command to run. CI is believed, and so is a correction."""
        if not self.layout.surfaces["tests"].present:
            return False
        if candidate["source"] == "ci" or not self._tested:
            return True
        if tested := [self.parts[i] for i in self.of(candidate) if "tests" in self.surfaces[i]]:
            # A web app's unused `vitest` script finds nothing among its end-to-end tests.
            folders = {basename(each) for part in tested for each in part["surfaces"]["tests"]["folders"]}
            are_for_others = self._suite_tools and folders <= {"e2e", *self._suite_tools}
            return not (are_for_others and candidate["tools"] and self._suite_tools.isdisjoint(candidate["tools"]))
        if candidate["source"] == "implied":
            return False
        # A task may run tests that lie at the root, beside its folder or with no manifest of their own.
        at_root = {ecosystem for folder, ecosystem in self._tested if folder == "."}
        return "other" in at_root or any(
            not ecosystem or ecosystem in at_root for _, ecosystem in candidate["works_on"]
        )
