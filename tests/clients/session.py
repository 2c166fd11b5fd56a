"""Runs a real client on a copy of a repository, with a scratch home and no network but its own loopback."""

import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

from tests.clients.drivers import DRIVERS
from tests.clients.model import MockModel
from tests.clients.replies import Call
from tests.clients.script import MAIN, Collect, Outcome, Read, Run, Say, Spawn, Write

TIMEOUT = 240
SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"


def run_session(target, repo, steps, *, modules, work, prompt="go", arguments=(), folder=""):
    """Have the main session of `target`'s client, started in `folder` of the repository, take `steps`.

    A step is one of `script`, or a `Call` of the client's own tool. Sessions in one `work` share their copy and home,
    and find programs in `work`/bin.
    """
    if not (work / "repo").exists():
        shutil.copytree(repo, work / "repo")
        for name in ("home", "tmp", "bin"):
            (work / name).mkdir(exist_ok=True)
        (work / "bin/node").symlink_to(shutil.which("node"))
    (work / "job.pickle").write_bytes(pickle.dumps((target, steps, modules, prompt, arguments, folder)))
    namespaces = ["unshare", *(["--map-root-user"] if os.geteuid() else []), "--net", "--pid", "--kill-child"]
    shell = ["--mount-proc", "sh", "-c", 'ip link set lo up && "$@"; exit $?', "sh"]
    subprocess.run(
        [*namespaces, *shell, sys.executable, "-m", "tests.clients.session", work],
        cwd=Path(__file__).parents[2],
        env={"PATH": SYSTEM_PATH},
        check=True,
    )
    return pickle.loads((work / "outcome.pickle").read_bytes())


def _turns(steps, driver, model, say):
    for step in steps:
        match step:
            case Spawn(agent, its_steps):
                ending = [] if its_steps and isinstance(its_steps[-1], Say) else [Say("done")]
                tag = model.script(agent, list(_turns([*its_steps, *ending], driver, model, driver.answer)))
                yield from driver.spawn(agent, f"{tag} go")
            case Run():
                yield driver.run(step)
            case Collect():
                yield driver.collect()
            case Write(path):
                yield driver.write(path)
            case Read(path):
                yield driver.read(path)
            case Say(text):
                yield say(text)
            case Call():
                yield step


def _inside_namespaces(work):
    links = subprocess.check_output(["ip", "-oneline", "link", "show", "up"], text=True).splitlines()
    if [link.split(": ")[1] for link in links] != ["lo"]:
        sys.exit("Refusing to start a client: this network namespace has more than loopback.")
    target, steps, modules, prompt, arguments, folder = pickle.loads((work / "job.pickle").read_bytes())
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
    tag = model.script(MAIN, list(_turns(steps, driver, model, str)))
    # Files, not pipes: a helper process that outlives the client would keep a pipe open.
    with (work / "stdout.txt").open("w") as stdout, (work / "stderr.txt").open("w") as stderr:
        exit_code = subprocess.call(
            [*driver.command(f"{prompt} {tag}"), *arguments],
            cwd=driver.repo / folder,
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
