"""GitHub Copilot, in VS Code and in its CLI."""
