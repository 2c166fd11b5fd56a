"""From the docs' statements to rules by path: what is delivered whole, what is quoted and what is pointed to."""
