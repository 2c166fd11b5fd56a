"""The repository's files: which there are, and their content."""
