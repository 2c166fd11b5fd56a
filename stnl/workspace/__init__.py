"""Ownership, publishing and cleanup: the only code that changes a user's files."""
