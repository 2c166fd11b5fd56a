"""The programs that stnl knows, and what the names of tasks say. Docs and manifests are both read with these."""
