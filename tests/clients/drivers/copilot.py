import re

from tests.clients.drivers.base import Driver, given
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

    def run(self, step):
        command = f"cd {self.folder_of(step)} && {step.command}" if step.folder else step.command
        waiting = given(mode=step.background and "async", initial_wait=step.timeout)
        return Call("bash", {"command": command, "description": "probe", **waiting})

    def collect(self):
        def read(request):
            shell = re.findall(r"shellId: (\w+)", "\n".join(request.tool_results))[-1]
            return Call("read_bash", {"shellId": shell, "delay": 5})

        return read
