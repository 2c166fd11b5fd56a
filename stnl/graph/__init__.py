"""The doit tasks, their freshness, and watch mode."""
