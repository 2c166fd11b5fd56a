"""Turns an agent's spec and its template into text."""
