"""What a command would do, and whether an agent may be offered it."""
