"""Reads shell commands to say what they would do. Nothing here runs one."""
