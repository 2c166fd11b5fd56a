"""Files in, plain records out: statements, units, surfaces and commands."""
