"""Judges an agent's final reply against what it did. The guard and the audit of a run share it."""

WORDS = "guard/replies/words"
