"""Judges agent files; one module per family of rules."""
