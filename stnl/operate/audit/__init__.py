"""`stnl audit`: checks on the agent setup and on finished runs."""

WORDS = "operate/audit/words"
