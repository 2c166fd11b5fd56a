from tests.clients.drivers.base import Driver, given
from tests.clients.replies import Call


class Claude(Driver):
    def configure(self):
        self.save(".claude.json", {"projects": {str(self.repo): {"hasTrustDialogAccepted": True}}})
        off = ("DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC")
        return {"ANTHROPIC_BASE_URL": self.model_url, "ANTHROPIC_API_KEY": "unused", **dict.fromkeys(off, "1")}

    def command(self, prompt):
        return [
            self.installed("@anthropic-ai/claude-code-linux-*/claude"),
            "-p",
            prompt,
            "--permission-mode=acceptEdits",
        ]

    def spawn(self, agent, prompt):
        arguments = {"subagent_type": agent, "description": "probe", "prompt": prompt, "run_in_background": False}
        return [Call("Agent", arguments)]

    def write(self, path):
        return Call("Write", {"file_path": str(self.repo / path), "content": "x"})

    def run(self, step):
        command = f"cd {self.folder_of(step)} && {step.command}" if step.folder else step.command
        return Call("Bash", given(command=command, run_in_background=step.background, timeout=step.timeout * 1000))
