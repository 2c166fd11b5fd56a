import json
import re
from uuid import uuid4

import tomlkit

from tests.clients.drivers.base import Driver, given
from tests.clients.replies import Call
from tests.clients.script import Run


class Codex(Driver):
    """Drives the agent tools of the client's default model."""

    def configure(self):
        provider = {"name": "mock", "base_url": f"{self.model_url}/v1", "env_key": "MOCK_KEY", "wire_api": "responses"}
        config = {
            "model_provider": "mock",
            "check_for_update_on_startup": False,
            "analytics": {"enabled": False},
            "feedback": {"enabled": False},
            "features": {"plugins": False},
            "model_providers": {"mock": provider},
            "projects": {str(self.repo): {"trust_level": "trusted"}},
        }
        self.save(".codex/config.toml", tomlkit.dumps(config))
        return {"CODEX_HOME": str(self.home / ".codex"), "MOCK_KEY": "unused"}

    def command(self, prompt):
        return [self.installed("@openai/codex-linux-*/vendor/*/bin/codex"), "exec", "--json", prompt]

    def spawn(self, agent, prompt):
        arguments = {"agent_type": agent, "message": prompt, "task_name": f"t{uuid4().hex[:8]}", "fork_turns": "none"}
        return [
            lambda request: Call(_full_name("spawn_agent", request), arguments),
            lambda request: Call(_full_name("wait_agent", request), {"timeout_ms": 10_000}),
        ]

    def write(self, path):
        patch = f"*** Begin Patch\n*** Add File: {self.repo / path}\n+x\n*** End Patch"
        through_shell = self.run(Run(f"apply_patch <<'END'\n{patch}\nEND"))
        through_script = Call("exec", f"text(await tools.apply_patch({json.dumps(patch)}))")
        return lambda request: through_script if "exec" in request.tools else through_shell(request)

    def run(self, step):
        waiting = 250 if step.background else step.timeout * 1000
        options = given(workdir=self.folder_of(step), yield_time_ms=waiting)
        return lambda request: _call("exec_command", {"cmd": step.command, "login": False, **options}, request)

    def collect(self):
        def poll(request):
            process = re.findall(r"session.id\W+(\d+)", "\n".join(request.tool_results), re.IGNORECASE)[-1]
            return _call("write_stdin", {"session_id": int(process), "chars": "", "yield_time_ms": 5000}, request)

        return poll


def _call(tool, arguments, request):
    """The default model reaches the shell through a script, and other models directly."""
    if tool in request.tools:
        return Call(tool, arguments)
    return Call("exec", f"text(await tools.{tool}({json.dumps(arguments)}))")


def _full_name(tool, request):
    return next(name for name in request.tools if name.rpartition(".")[2] == tool)
