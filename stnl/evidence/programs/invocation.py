"""Takes a call of a task runner apart: `pnpm --filter web run test -- -t x` names a package, a task and arguments."""

from dataclasses import dataclass, field

from stnl.evidence.programs.known import WORDS, listed, valued_options
from stnl.text.wordlists import words


@dataclass
class Invocation:
    names: list[str] = field(default_factory=list)
    args: list[str] = field(default_factory=list)
    folder: str = "."
    package: str = ""
    everywhere: bool = False
    has_verb: bool = False


def parse_invocation(program: str, args: list[str]) -> Invocation:
    found = Invocation(everywhere=bool(listed(program, "everywhere")))
    verbs = {verb[0] for verb in listed(program, "verb")}
    valued = valued_options(program)
    selectors = words(WORDS, "flag.package").union(*listed(program, "package_option"))
    # Some runners read their own options after the task's name too; the rest pass all of that on to the task.
    reads_on = bool(listed(program, "separator") or listed(program, "goals"))
    rest = iter(args)
    for arg in rest:
        option, equals, value = arg.partition("=")
        if arg == "--":
            break
        if option in words(WORDS, "flag.folder"):
            found.folder = value if equals else next(rest, ".")
        elif option in selectors:
            found.package = value if equals else next(rest, "")
        elif arg in words(WORDS, "flag.everywhere"):
            found.everywhere = True
        elif arg in valued:
            next(rest, "")
        elif arg in verbs and not found.names and not found.has_verb:
            found.has_verb = True
        elif equals and arg[0] not in "-=":
            found.args.append(arg)
        elif arg and arg[0] != "-" and not arg.isdigit():
            # npm-run-all takes a task with its arguments as one word.
            name, _, own = arg.partition(" -- ")
            (found.args if found.names and not listed(program, "goals") else found.names).append(name)
            found.args += own.split()
            if not reads_on:
                break
    if listed(program, "nested") and len(found.names) == 1 and "/" in found.names[0]:
        found.folder, _, found.names[0] = found.names[0].rpartition("/")
    if found.names and found.names[0].startswith(("//", ":")):  # mise's `//web:test`, `//...:test` and `:test`
        folder, _, found.names[0] = found.names[0].lstrip("/").partition(":")
        found.folder, found.everywhere = (".", True) if folder == "..." else (folder or ".", False)
    found.args += [arg for arg in rest if arg != "--"]
    return found
