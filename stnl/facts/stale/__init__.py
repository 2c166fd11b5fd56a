"""What the docs cite and the repository lacks. A false alarm costs more than a miss, so doubt means silence."""
