"""Times stnl against its peers, and prints the table of docs/performance.md.

Needs Linux, git, and Node 22 or later with npm. The peers are installed from npm into --peers.
"""

import argparse
import itertools
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path

import measure
import workload
from measure import Timer

PEERS = ["@intellectronica/ruler@0.3.44", "rulesync@17.0.0"]
INTERFACES = ("doit", "stnl")
_serial = itertools.count(1000)


class Ours:
    """One of our repositories, through one interface."""

    def __init__(self, root: Path, interface: str) -> None:
        self.root = root
        self.program = str(Path(sys.executable).with_name(interface))
        self.doc = root / workload.EDITED_DOC

    @cached_property
    def original(self) -> str:
        return subprocess.check_output(["git", "show", f"HEAD:{workload.EDITED_DOC}"], cwd=self.root, text=True)

    def timer(self, before: Callable[[], object] = lambda: None, command: str = "specialize") -> Timer:
        def timed() -> float:
            before()
            return self.run(command).seconds

        return timed

    def run(self, command: str) -> measure.Run:
        return measure.run([self.program, *command.split()], self.root)

    def edit(self, old: str, new: str) -> str:
        self.doc.write_text(self.original.replace(old, new))
        return new

    def reword_prose(self) -> None:
        self.edit("over HTTP", f"over HTTP on port {next(_serial)}")

    def add_prose(self) -> None:
        """It moves the lines below, which the fact model records."""
        self.edit("over HTTP.", "over HTTP." + "\n\nThey did so from the start." * (next(_serial) % 2 + 1))

    def edit_rule(self) -> str:
        return self.edit("the database directly", f"database {next(_serial)} directly")

    def empty(self) -> None:
        subprocess.run(["git", "clean", "-qfdx", "--exclude=__pycache__"], cwd=self.root, check=True)

    def restore(self) -> None:
        self.doc.write_text(self.original)
        self.run("specialize")

    def watch_timer(
        self, stack: ExitStack, rest: float = 0.6, save: Callable[[], str] | None = None
    ) -> tuple[Timer, subprocess.Popen[bytes]]:
        save = save or self.edit_rule
        token = save().encode()
        self.run("specialize")
        written = subprocess.check_output(
            ["git", "ls-files", "-o", "-x.stnl-cache", "-xnode_modules"], cwd=self.root, text=True
        )
        outputs = [self.root / path for path in written.splitlines() if token in (self.root / path).read_bytes()]
        assert outputs
        process = stack.enter_context(measure.watching([self.program, "watch"], self.root))
        return partial(measure.save_to_output, save, outputs, rest), process


class Peers:
    def __init__(self, install: Path, work: Path) -> None:
        self.bin = install / "node_modules/.bin"
        if not (self.bin / "rulesync").exists():
            subprocess.run(["npm", "install", "--prefix", install, "--ignore-scripts", *PEERS], check=True)
        self.ruler_root, self.sync_root = (workload.for_peer(work / peer, peer) for peer in ("ruler", "rulesync"))
        self.generate = [str(self.bin / "rulesync"), "generate"]

    def ruler(self) -> float:
        return measure.run([str(self.bin / "ruler"), "apply", "--local-only"], self.ruler_root).seconds

    def rulesync(self, *flags: str) -> float:
        return measure.run([*self.generate, *flags], self.sync_root).seconds

    def cold_rulesync(self) -> float:
        for agents in self.sync_root.glob(".*/agents"):
            shutil.rmtree(agents)
        return self.rulesync()

    def watch_timer(self, stack: ExitStack) -> Timer:
        source = self.sync_root / ".rulesync/subagents/agent-01.md"
        original = source.read_text()

        def save() -> str:
            source.write_text(original + (line := f"Edit {next(_serial)}.") + "\n")
            return line

        stack.enter_context(measure.watching([*self.generate, "--watch"], self.sync_root))
        return partial(measure.save_to_output, save, list(self.sync_root.glob(".*/agents/agent-01*")))


Row = tuple[str, str, str]  # The case, its limit, and what was measured.


def ratio_row(case: str, limit: float, peer: str, ours: Timer, theirs: Timer, pairs: int) -> Row:
    found = measure.compare(ours, theirs, pairs)
    missed = "" if found.ratio <= limit else " **missed**"
    return case, f"{limit:g} x {peer}", f"{found.ratio:.2f} ({found.ours:.3f} s / {found.theirs:.3f} s){missed}"


def memory_row(case: str, limit: int, ours: Ours) -> Row:
    ours.empty()
    cold = ours.run("specialize")
    ours.edit_rule()
    peak = max(cold.peak_mib, ours.run("specialize").peak_mib)
    return case, f"{limit} MiB", f"{peak:.0f} MiB" + ("" if peak <= limit else " **missed**")


def small_rows(ours: Ours, peers: Peers, pairs: int) -> Iterator[Row]:
    row = partial(ratio_row, pairs=pairs)
    yield row("No-op", 0.4, "ruler", ours.timer(), peers.ruler)
    yield row("Prose reworded", 0.4, "ruler", ours.timer(ours.reword_prose), peers.ruler)
    yield row("Prose added above a rule", 0.4, "ruler", ours.timer(ours.add_prose), peers.ruler)
    yield row("One rule edited", 0.8, "ruler", ours.timer(ours.edit_rule), peers.ruler)
    yield row("Cold: no cache, no output", 0.5, "rulesync", ours.timer(ours.empty), peers.cold_rulesync)
    assert len([*ours.root.glob(".claude/agents/*")]) == workload.AGENTS
    with ExitStack() as stack:
        yield row("Watch, save to all outputs", 0.25, "rulesync", ours.watch_timer(stack)[0], peers.watch_timer(stack))
    yield row("`gate`, warm", 0.3, "`rulesync --check`", ours.timer(command="gate"), partial(peers.rulesync, "--check"))
    yield memory_row("Peak memory", 60, ours)
    yield from guard_rows(ours, pairs * 3)
    ours.restore()


def guard_rows(ours: Ours, pairs: int) -> Iterator[Row]:
    """A hook always runs `stnl`."""
    hook = [str(Path(sys.executable).with_name("stnl")), "guard", "claude"]
    calls = [
        ("Guard, an edit", 2, "Write", {"file_path": "web/a.ts"}),
        ("Guard, a shell command", 3, "Bash", {"command": "cd api && pytest -q | tee ../web/out.txt"}),
    ]
    for case, limit, tool, given in calls:
        payload = json.dumps(
            {"cwd": str(ours.root), "agent_type": "coder-backend", "tool_name": tool, "tool_input": given}
        )
        assert "deny" in subprocess.check_output(hook, input=payload, text=True)
        guard = partial(measure.seconds, hook, ours.root, payload)
        bare = partial(measure.seconds, [sys.executable, "-c", "import json"], ours.root, payload)
        yield ratio_row(case, limit, "`import json`", guard, bare, pairs)


def large_rows(ours: Ours, medium: Ours, peers: Peers, pairs: int) -> Iterator[Row]:
    row = partial(ratio_row, pairs=pairs)
    yield row("10,000 docs: no-op", 1, "ruler", ours.timer(), peers.ruler)
    yield row("10,000 docs: one rule edited", 1, "rulesync", ours.timer(ours.edit_rule), peers.rulesync)
    yield ratio_row("10,000 docs: cold", 10, "1,000 docs", ours.timer(ours.empty), medium.timer(medium.empty), 3)
    yield memory_row("10,000 docs: peak memory", 250, ours)
    ours.restore()


def every_command(root: Path) -> Iterator[str]:
    """Rows of median seconds for a repository, which is changed."""
    config = f'targets = {json.dumps(workload.TARGETS)}\nallowed_models = ["inherit"]\n[team]\nprefix = "stnl-"\n'
    workload.write(root, {"stnl.toml": config, "dodo.py": workload.DODO, "docs/AGENTS.md": ""})
    subprocess.run(["git", "add", "--force", "docs/AGENTS.md"], cwd=root, check=True)

    def add_rule() -> str:
        (root / "docs/AGENTS.md").write_text(rule := f"- Never use queue {next(_serial)}.")
        return rule

    for interface in INTERFACES:
        ours = Ours(root, interface)

        def seconds(command: str, before: Callable[[], object] = lambda: None, ours: Ours = ours) -> str:
            return f"{statistics.median(ours.timer(before, command)() for _ in range(5)):.2f}"

        cells = [
            seconds("specialize", partial(shutil.rmtree, root / ".stnl-cache", ignore_errors=True)),
            seconds("specialize"),
            seconds("specialize", add_rule),
        ]
        with ExitStack() as stack:
            watch, _ = ours.watch_timer(stack, save=add_rule)
            cells.append(f"{statistics.median(watch() for _ in range(5)):.2f}")
        cells += [seconds("gate"), seconds("clean", partial(ours.run, "specialize"))]
        ours.run("specialize")
        others = ("explain", "route !agents fix the login bug", "audit")
        cells += [seconds(command) if interface == "stnl" else "" for command in others]
        yield f"| {root.name} | `{interface}` | {' | '.join(cells)} |"


def soak(ours: Ours, saves: int) -> str:
    with ExitStack() as stack:
        timer, process = ours.watch_timer(stack, rest=0)
        memory = [(timer(), measure.resident_mib(process))[1] for _ in range(saves)]
    shutil.rmtree(ours.root / ".stnl-cache")
    ours.run("gate")
    readings = (f"{memory[count - 1]:.0f} MiB after {count:,}" for count in (saves // 10, saves // 2, saves))
    return f"Watch held {', '.join(readings)} saves."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, default=Path(__file__).parent.parent / ".scratch/peers")
    parser.add_argument("--pairs", type=int, default=15, help="timed pairs of runs for each row")
    parser.add_argument("--small", action="store_true", help="only the rows for 50 docs")
    parser.add_argument("--repo", type=Path, action="append", default=[], help="also time every command on a copy")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        peers = Peers(args.peers.resolve(), work)
        roots = [workload.for_stnl(work / str(docs), docs) for docs in ([50] if args.small else [50, 10_000, 1000])]
        columns = []
        for interface in INTERFACES:
            small, *large = (Ours(root, interface) for root in roots)
            rows = [*small_rows(small, peers, args.pairs)]
            columns.append(rows + ([*large_rows(large[0], large[1], peers, args.pairs)] if large else []))
        print("| Case | At most | `doit` | `stnl` |\n|---|---|---|---|")
        for (case, limit, by_doit), (_, _, by_stnl) in zip(*columns, strict=True):
            print(f"| {case} | {limit} | {by_doit} | {by_stnl} |")
        if not args.small:
            print("\n" + soak(Ours(roots[0], "stnl"), 1000))
            copies = [shutil.copytree(repo, work / repo.resolve().name, symlinks=True) for repo in args.repo]
            print("\n| Repository | | Cold | No-op | Rule | Watch | gate | clean | explain | route | audit |")
            print("|---" * 11 + "|")
            for root in [*copies, workload.for_stnl(work / "100,000 source files", 50, 100_000)]:
                print(*every_command(root), sep="\n", flush=True)


if __name__ == "__main__":
    main()
