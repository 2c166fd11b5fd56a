"""The commands that agents are given, from the docs, the scan of the project and stnl.toml."""

from stnl.facts.commands.choice import resolve_commands

__all__ = ["resolve_commands"]
