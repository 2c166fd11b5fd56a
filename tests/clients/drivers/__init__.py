"""How to start each real client against the mock model, and what its tools are called."""

from tests.clients.drivers.claude import Claude
from tests.clients.drivers.codex import Codex
from tests.clients.drivers.copilot import Copilot
from tests.clients.drivers.gemini import Gemini
from tests.clients.drivers.opencode import OpenCode

DRIVERS = {"vscode": Copilot, "codex": Codex, "claude": Claude, "gemini": Gemini, "opencode": OpenCode}
