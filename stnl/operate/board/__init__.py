"""`stnl next`: the task board."""
