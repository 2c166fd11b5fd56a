import hashlib

from tests.clients.drivers.base import Driver, given
from tests.clients.replies import Call

SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "model": {"disableLoopDetection": True},
}


class Gemini(Driver):
    def configure(self):
        self.save(".gemini/settings.json", SETTINGS)
        # What the client stores when a user acknowledges an agent.
        seen = {file.stem: hashlib.sha256(file.read_bytes()).hexdigest() for file in self.repo.glob(".gemini/agents/*")}
        self.save(".gemini/acknowledgments/agents.json", {str(self.repo): seen})
        return {
            "GEMINI_API_KEY": "unused",
            "GOOGLE_GEMINI_BASE_URL": self.model_url,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }

    def command(self, prompt):
        flags = ["--model=gemini-2.5-pro", "--approval-mode=yolo"]
        return ["node", self.installed("@google/gemini-cli/bundle/gemini.js"), "-p", prompt, *flags]

    def spawn(self, agent, prompt):
        return [Call("invoke_agent", {"agent_name": agent, "prompt": prompt})]

    def write(self, path):
        return Call("write_file", {"file_path": str(self.repo / path), "content": "x"})

    def run(self, step):
        arguments = given(command=step.command, dir_path=self.folder_of(step), is_background=step.background)
        return Call("run_shell_command", arguments)

    def answer(self, text):
        return Call("complete_task", {"result": text})
