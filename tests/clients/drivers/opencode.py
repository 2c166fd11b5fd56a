from tests.clients.drivers.base import Driver, given
from tests.clients.replies import Call


class OpenCode(Driver):
    def configure(self):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.model_url}/v1", "apiKey": "unused"},
            "models": {"mock": {}, "strong": {}, "cheap": {}, "gpt-5": {}},
        }
        settings = {"autoupdate": False, "share": "disabled", "snapshot": False, "model": "mock/mock"}
        self.save(
            ".config/opencode/opencode.json",
            {**settings, "enabled_providers": ["mock"], "provider": {"mock": provider}},
        )
        off = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE")
        return {
            "npm_config_offline": "true",
            "npm_config_registry": self.model_url,
            **{f"OPENCODE_DISABLE_{feature}": "1" for feature in off},
        }

    def command(self, prompt):
        return [self.installed("opencode-linux-*/bin/opencode"), "run", "--format=json", "--title=probe", prompt]

    def spawn(self, agent, prompt):
        return [Call("task", {"subagent_type": agent, "description": "probe", "prompt": prompt})]

    def write(self, path):
        return Call("write", {"filePath": str(self.repo / path), "content": "x"})

    def read(self, path):
        return Call("read", {"filePath": str(self.repo / path)})

    def run(self, step):
        command = f"{step.command} > /dev/null 2>&1 &" if step.background else step.command
        return Call("bash", given(command=command, workdir=self.folder_of(step), timeout=step.timeout * 1000))
