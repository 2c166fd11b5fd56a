from tests.clients.drivers.base import Driver
from tests.clients.replies import Call


class Copilot(Driver):
    def configure(self):
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{self.model_url}/v1",
            "COPILOT_PROVIDER_API_KEY": "unused",
            "COPILOT_MODEL": "mock",
        }

    def command(self, prompt):
        flags = ["--allow-all-tools", "--trust-folder", "--disable-client-telemetry"]
        return [self.installed("@github/copilot-linux-*/copilot"), "-p", prompt, *flags]

    def spawn(self, agent, prompt):
        arguments = {"agent_type": agent, "name": agent, "description": "probe", "prompt": prompt, "mode": "sync"}
        return [Call("task", arguments)]

    def write(self, path):
        return Call("create", {"path": str(self.repo / path), "file_text": "x"})

    def run(self, command):
        return Call("bash", {"command": command, "description": "probe"})
