"""Compile a repository's docs into a small team of least-privilege coding agents."""

__version__ = "0.3.1"
