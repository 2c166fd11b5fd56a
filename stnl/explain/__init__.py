"""Explains a team: why each agent is there, what feeds it, and what each client enforces."""
