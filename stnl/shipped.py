"""Where the files that ship with stnl are: inside an installed package, or at the top of a checkout."""

import os

from stnl import __version__

PACKAGE = os.path.dirname(os.path.abspath(__file__))
_INSTALLED = os.path.join(PACKAGE, "_shipped")
_TOP = _INSTALLED if os.path.isdir(_INSTALLED) else os.path.dirname(PACKAGE)

INSTALLED_HASHES = os.path.join(f"{PACKAGE}-{__version__}.dist-info", "RECORD")
COMPILED = os.path.join(_INSTALLED, "compiled")
REFERENCE = os.path.join(_TOP, "reference")
CACHE_GITIGNORE = os.path.join(_TOP, ".stnl-cache-gitignore")
