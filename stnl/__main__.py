"""`python -m stnl`"""

from stnl.launch import run

run()
