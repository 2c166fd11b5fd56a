"""Checks the commands that docs give against the repository, and finds the folder of each."""

from collections.abc import Iterator

from stnl.evidence.docs.agent_files import agent_home
from stnl.evidence.docs.document import Doc
from stnl.evidence.docs.mentions import Mention
from stnl.evidence.programs.known import WORDS
from stnl.evidence.programs.task_names import name_words
from stnl.evidence.programs.written_steps import written_steps
from stnl.evidence.project.commands.calls import Interpreter
from stnl.evidence.project.commands.vetting import Origin, Refusal, Vetter, holds_secret
from stnl.evidence.project.records import Candidate, Project
from stnl.facts.commands.bans import Bans
from stnl.facts.surfaces import Layout
from stnl.repo.paths import basename, depth, join, parent, upwards, within
from stnl.repo.tree import Tree
from stnl.result import Finding, warning
from stnl.shell.steps import Step
from stnl.text.quoting import quotable
from stnl.text.wordlists import words

_MAX_FOLDERS = 40
_MAX_DISTINCT = 2000
_MAX_WARNINGS = 5


class Documented:
    """`candidates` are the docs' sound commands; `findings` tell of a kit's others."""

    def __init__(self, project: Project, docs: list[Doc], layout: Layout, tree: Tree) -> None:
        self.layout = layout
        self.interpreter = Interpreter(tree, project["tasks"], project["packages"])
        self.vetter = Vetter(self.interpreter, project)
        homes = {".", *(part["folder"] for part in project["parts"])}
        homes |= {task["folder"] for task in project["tasks"]}
        self.homes = dict.fromkeys(sorted(homes, key=lambda home: (depth(home), home)))
        self.tools_in_use = {tool for task in project["tasks"] for tool in task["effect"]["tools"]}
        self.tools_in_use |= {tool for candidate in project["candidates"] for tool in candidate["tools"]}
        self.candidates: list[Candidate] = []
        self.findings: list[Finding] = []
        self.bans = Bans(self.interpreter, project["tasks"])
        seen: set[object] = set()
        for doc in sorted((doc for doc in docs if doc["mentions"]), key=lambda doc: (doc["rank"], depth(doc["path"]))):
            home = self._home_of(doc["path"])
            for mention in doc["mentions"]:
                source = _source(doc, mention, home)
                origin = Origin(source, quotable(doc["path"]), mention["line"], mention.get("for_one_test", False))
                key = (home, origin.source, *map(mention.get, ("run", "cwd", "kind", "surface", "hint")))
                if mention["forbidden"]:
                    if source != "passing" and mention["run"]:
                        self.bans.add(mention["run"], join(home, mention["cwd"] or "."))
                elif key not in seen and len(seen) < _MAX_DISTINCT:
                    seen.add(key)
                    self._add(mention, home, origin)
            if not all(mention["run"] for mention in doc["mentions"]):
                self.bans.add_whole_suite(home, origin.path, self.candidates)
        del self.findings[_MAX_WARNINGS:]

    def _home_of(self, path: str) -> str:
        """The folder that a doc speaks for. A kit's unit is matched to a folder by name."""
        if path.lower().startswith("docs/units/"):
            unit = path.split("/")[2].lower()
            return next((each.path for each in self.layout.units if unit in (each.name, basename(each.path))), ".")
        return next(folder for folder in upwards(parent(path)) if folder in self.homes)

    def _add(self, mention: Mention, home: str, origin: Origin) -> None:
        steps = list(written_steps(mention["run"]))
        if not steps:
            return
        refusal: Refusal | None = None
        for folders in self._folders(mention, home):
            results = [self._vet(mention, steps, folder, origin) for folder in folders]
            if not mention["cwd"] and folders != [home]:
                results = [each for each in results if not (isinstance(each, dict) and self._is_astray(each))]
            if found := [each for each in results if isinstance(each, dict) and self._is_backed(each)]:
                # An example belongs where its path is real.
                found = [each for each in found if not each["is_made_up"]] or found
                # The same words may fit several units, or an earlier `cd` may have led to a folder that is none.
                is_guess = origin.source != "kit" and (len(found) > 1 or found[0]["cwd"] not in self.homes)
                # What a package's doc runs at the root is seldom meant for the whole repository.
                is_guess |= origin.source == "doc" and home != found[0]["folder"] == "." and not found[0]["is_example"]
                # A guide's command that no manifest could tell of, and that fits several packages, is each one's.
                is_for_each = origin.source == "guide" and len(found) > 1 and not found[0]["tools"]
                source = "doc" if is_for_each else "passing" if is_guess else origin.source
                self.candidates += [{**each, "source": source} for each in found]
                return
            refusals = [each for each in results if each is not None and not isinstance(each, dict)]
            if results and not refusals:
                return
            refusal = next((each for each in refusals if not each.missing), refusal or next(iter(refusals), None))
            if refusal and not refusal.missing:
                break
        if refusal and origin.source == "kit":
            self._warn(mention, steps, refusal, origin)

    def _is_backed(self, candidate: Candidate) -> bool:
        """Outside a guide, a tool that the repository itself never runs is an example for the product's users."""
        return candidate["source"] in ("kit", "guide") or self.tools_in_use.issuperset(candidate["tools"])

    def _is_astray(self, candidate: Candidate) -> bool:
        """A made-up path is too little to place a tool in a folder that has no manifest of its ecosystem."""
        homes = (tuple(pair) in self.vetter.homes for pair in candidate["works_on"] if pair[1])
        return candidate["is_made_up"] and not all(homes)

    def _folders(self, mention: Mention, home: str) -> Iterator[list[str]]:
        """Groups of folders where the command may be meant to run, the likeliest first."""
        if given := mention["cwd"]:
            if "<" in given and len(self.homes) > 1 and words(WORDS, "doc.clone").isdisjoint(name_words(given)):
                return  # It is for a package of the reader's choice.
            # A doc may first enter the fresh clone, or give several `cd`s that each start at the root.
            names = given.split("/")[-8:]
            tried = [join(home, given), *(join(".", "/".join(names[start:])) for start in range(len(names)))]
            tried += ["."] * (len(names) == 1)
            found = next((folder for folder in tried if self.interpreter.tree.has(folder)), None)
            if self.layout.base == "declared":
                yield [tried[1]]
            elif found and not given.startswith(("/", "~")):
                yield [found]
            if found is None or mention["kind"]:
                return
        surface = mention.get("surface")
        if surface and home == ".":
            paths = self.layout.surfaces[surface].paths
            yield [
                folder
                for folder in self.homes
                if any(folder == path or (path != "." and within(folder, path)) for path in paths)
            ][:_MAX_FOLDERS]
        if hint := mention.get("hint"):
            yield [folder for folder in (join(home, hint), join(".", hint)) if folder in self.homes][:1]
        yield [home]
        if home != ".":
            yield ["."]
        below = [folder for folder in self.homes if folder != home and within(folder, home)]
        yield [folder for folder in below if basename(folder).lower() in mention.get("headings", ())][:_MAX_FOLDERS]
        yield below[:_MAX_FOLDERS]

    def _vet(self, mention: Mention, steps: list[Step], folder: str, origin: Origin) -> Candidate | Refusal | None:
        """A kit's chain of commands stays whole, and stands or falls with each of its steps."""
        label = mention["kind"]
        is_trusted = label is not None and self.layout.base == "declared"
        results = [self.vetter.vet(step, join(folder, step.folder), origin, label, is_trusted) for step in steps]
        if refusal := next((each for each in results if not isinstance(each, dict)), None):
            return refusal
        last = results[-1]
        if isinstance(last, dict) and label:
            if mention["run"] != steps[-1].text:
                last.update({"run": mention["run"], "cwd": folder, "key": f"{folder} {mention['run']}"})
            if surface := mention.get("surface"):
                last["surface"] = surface
        return last

    def _warn(self, mention: Mention, steps: list[Step], refusal: Refusal, origin: Origin) -> None:
        shown = "A command" if any(map(holds_secret, steps)) else f"`{quotable(mention['run'][:120])}`"
        message = f"{shown} was left out: {refusal.reason}."
        if all(finding["message"] != message for finding in self.findings):
            remedy = f"Correct the command in {origin.path}."
            self.findings.append(warning("command-left-out", origin.path, message, remedy, origin.line))


def _source(doc: Doc, mention: Mention, home: str) -> str:
    """`guide` is a command given to the repository's contributors, `doc` one that may be, `passing` any other."""
    if mention["kind"]:
        return "kit"
    named = name_words(basename(doc["path"]))
    if doc["rank"] > 1 and (doc["rank"] > 3 or words(WORDS, "doc.for_contributors").isdisjoint(named)):
        return "passing"
    is_near = depth(parent(doc["path"])) - depth(home) <= (1 if doc["rank"] > 1 else 2)
    if not is_near or ("readme" in named and parent(doc["path"]) not in (home, "docs", "doc", ".github")):
        return "passing"
    # An agent file may be about one task, or about a folder such as an example's.
    is_narrow = (doc["authored"] and doc["authored"]["on_demand"]) or agent_home(doc["path"]) not in (None, "", home)
    is_meant = mention.get("ordered") or "test" in name_words(mention["run"])
    if (is_narrow or not is_meant) and not mention["forbidden"]:
        return "passing"
    is_prescribed = mention.get("ordered") and (mention.get("guide") or doc["rank"] <= 1)
    return "guide" if home == "." and is_prescribed else "doc"
