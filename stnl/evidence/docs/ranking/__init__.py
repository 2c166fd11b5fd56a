"""How likely each passage is to be a rule."""
