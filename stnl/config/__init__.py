"""stnl.toml, and the flags that override it."""
