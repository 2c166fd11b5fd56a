"""Runs a real client on a copy of a repository, with a scratch home and no network but its own loopback."""

import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

from tests.clients.drivers import DRIVERS
from tests.clients.model import MockModel
from tests.clients.script import MAIN, Outcome, Read, Run, Say, Spawn, Write

TIMEOUT = 240
SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"


def run_session(target, repo, steps, *, modules, work, prompt="go", arguments=()):
    """Have the main session of `target`'s client take `steps`. Sessions in one `work` share their copy and home."""
    if not (work / "repo").exists():
        shutil.copytree(repo, work / "repo")
        for folder in ("home", "tmp", "bin"):
            (work / folder).mkdir()
        (work / "bin/node").symlink_to(shutil.which("node"))
    (work / "job.pickle").write_bytes(pickle.dumps((target, steps, modules, prompt, arguments)))
    namespaces = ["unshare", *(["--map-root-user"] if os.geteuid() else []), "--net", "--pid", "--kill-child"]
    shell = ["--mount-proc", "sh", "-c", 'ip link set lo up && "$@"; exit $?', "sh"]
    subprocess.run(
        [*namespaces, *shell, sys.executable, "-m", "tests.clients.session", work],
        cwd=Path(__file__).parents[2],
        env={"PATH": SYSTEM_PATH},
        check=True,
    )
    return pickle.loads((work / "outcome.pickle").read_bytes())


def _turns(steps, driver, model):
    for step in steps:
        match step:
            case Spawn(agent, its_steps):
                answer = next((step.text for step in its_steps if isinstance(step, Say)), "done")
                tag = model.script(agent, [*_turns(its_steps, driver, model), driver.answer(answer)])
                yield from driver.spawn(agent, f"{tag} go")
            case Run(command):
                yield driver.run(command)
            case Write(path):
                yield driver.write(path)
            case Read(path):
                yield driver.read(path)


def _inside_namespaces(work):
    links = subprocess.check_output(["ip", "-oneline", "link", "show", "up"], text=True).splitlines()
    if [link.split(": ")[1] for link in links] != ["lo"]:
        sys.exit("Refusing to start a client: this network namespace has more than loopback.")
    target, steps, modules, prompt, arguments = pickle.loads((work / "job.pickle").read_bytes())
    model = MockModel()
    driver = DRIVERS[target](work / "repo", work / "home", modules, model.url)
    environment = {
        "HOME": str(driver.home),
        "TMPDIR": str(work / "tmp"),
        "PATH": f"{work / 'bin'}:{SYSTEM_PATH}",
        "DO_NOT_TRACK": "1",
        "NO_COLOR": "1",
        **driver.configure(),
    }
    subprocess.run(["git", "init", "--quiet"], cwd=driver.repo, env=environment, check=True, capture_output=True)
    tag = model.script(MAIN, [*_turns(steps, driver, model), *(step.text for step in steps if isinstance(step, Say))])
    # Files, not pipes: a helper process that outlives the client would keep a pipe open.
    with (work / "stdout.txt").open("w") as stdout, (work / "stderr.txt").open("w") as stderr:
        exit_code = subprocess.call(
            [*driver.command(f"{prompt} {tag}"), *arguments],
            cwd=driver.repo,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            timeout=TIMEOUT,
        )
    outcome = Outcome(driver.repo, driver.home, exit_code, (work / "stderr.txt").read_text("utf-8"), model.requests)
    (work / "outcome.pickle").write_bytes(pickle.dumps(outcome))


if __name__ == "__main__":
    _inside_namespaces(Path(sys.argv[1]))
