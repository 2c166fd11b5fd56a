import json
from uuid import uuid4

import tomlkit

from tests.clients.drivers.base import Driver
from tests.clients.replies import Call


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
        return self.run(f"echo x > {path}")

    def run(self, command):
        arguments = {"cmd": command, "login": False}
        through_script = Call("exec", f"text(await tools.exec_command({json.dumps(arguments)}))")
        return lambda request: Call("exec_command", arguments) if "exec_command" in request.tools else through_script


def _full_name(tool, request):
    return next(name for name in request.tools if name.rpartition(".")[2] == tool)
