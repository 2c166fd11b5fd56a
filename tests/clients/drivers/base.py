import json
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from tests.clients.script import Run


@dataclass
class Driver(ABC):
    repo: Path
    home: Path
    modules: Path
    model_url: str

    @abstractmethod
    def configure(self):
        """Trust the repository and point the client at the mock model. Return its environment variables."""

    @abstractmethod
    def command(self, prompt):
        """The command line of one non-interactive session."""

    @abstractmethod
    def spawn(self, agent, prompt):
        """The turns that start `agent` and wait for it."""

    @abstractmethod
    def write(self, path):
        """The turn that creates a file."""

    @abstractmethod
    def run(self, step):
        """The turn that takes a `Run` step."""

    def collect(self):
        """The turn that waits for the last background command."""
        return self.run(Run("sleep 3"))

    def answer(self, text):
        """The turn with which a subagent ends."""
        return text

    def folder_of(self, step):
        return step.folder and str(self.repo / step.folder)

    def save(self, path, content):
        file = self.home / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")

    def installed(self, pattern):
        found = sorted(self.modules.glob(pattern))
        if not found:
            raise FileNotFoundError(f"{self.modules} has no {pattern}")
        return found[0]


def given(**arguments):
    """The arguments that have a value."""
    return {name: value for name, value in arguments.items() if value}
