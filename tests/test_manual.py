"""The manual is true: its commands run, its configs are accepted, and its links lead somewhere."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

from stnl.config.model import Config
from tests.support import CHECKOUT, example, shell, stnl, write

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").rglob("*.md"))]
BOARD = '{"tasks": [{"id": "T-1", "description": "[P1] Round the totals", "status": "pending"}]}'


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


def commands(page):
    return [line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith(("stnl ", "doit "))]


def named(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.relative_to(CHECKOUT).as_posix())


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
@named([page for page in PAGES if commands(page)])
def test_its_commands_pass_on_the_example(page, tmp_path):
    repo = write(example(tmp_path), {".project/tasks.json": BOARD})
    stnl(repo, "specialize")
    environment = {**os.environ, "PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]}
    for command in commands(page):
        run = subprocess.run(command, shell=True, cwd=repo, env=environment, capture_output=True, text=True)
        assert (run.returncode, run.stderr) == (0, ""), f"{command}\n{run.stdout}"


def configs(page):
    return [block for block in blocks(page, "toml") if tomllib.loads(block).keys() & Config.model_fields.keys()]


@named([page for page in PAGES if configs(page)])
def test_its_configs_are_accepted(page, tmp_path):
    repo = example(tmp_path)
    for config in configs(page):
        agents = tomllib.loads(config).get("agents", {}).values()
        write(repo, {agent["prompt"]: "Review.\n" for agent in agents if "prompt" in agent})
        assert stnl(write(repo, {"stnl.toml": config}), "explain")["exit"] == 0, config


@named(PAGES)
def test_its_links_lead_somewhere(page):
    prose = re.sub(r"(?ms)^```.*?^```|`[^`\n]*`", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings]


def test_the_readmes_first_day_is_real(tmp_path):
    repo, page = example(tmp_path), CHECKOUT / "README.md"
    stnl(repo, "specialize", "--target", "claude")
    doc, rules, command = blocks(page, "markdown")
    _, stale, refusal = blocks(page, "text")
    assert doc in (repo / "docs/architecture.md").read_text()
    assert set(rules.splitlines()) <= set((repo / ".claude/rules/stnl/for-backend.md").read_text().splitlines())
    assert command in (repo / ".claude/agents/coder-backend.md").read_text()
    call = {"agent_type": "coder-backend", "tool_name": "Write", "tool_input": {"file_path": "frontend/src/api.ts"}}
    hook = [sys.executable, "-m", "stnl", "guard", "claude"]
    assert refusal.strip() in subprocess.check_output(hook, cwd=repo, input=json.dumps(call), text=True)
    (repo / "backend/app/orders.py").rename(repo / "backend/app/order_service.py")
    assert stale in shell(repo, "stnl", "gate", "--target", "claude").stdout
