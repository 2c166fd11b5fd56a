"""Holds agents to their limits. The clients' hooks run this on every tool call, so it imports little."""

WORDS = "guard/words"
