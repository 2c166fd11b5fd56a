"""`python -m stnl`"""

from stnl.cli.main import run

run()
