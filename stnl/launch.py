"""The entry point. A hook runs `stnl guard CLIENT` on every tool call, so that goes round the argument parser."""

import gc
import os
import sys


def run() -> None:
    # The process is short, so collecting garbage is time lost. Watch mode collects between its builds.
    gc.disable()
    if len(sys.argv) == 3 and sys.argv[1] == "guard" and os.path.exists(_client_module(sys.argv[2])):
        from stnl.cli.guard import serve

        serve(sys.argv[2])
        os._exit(0)
    from stnl.cli import main

    main.run()


def _client_module(name: str) -> str:
    return os.path.join(os.path.dirname(__file__), "targets", name, "guard.py")
