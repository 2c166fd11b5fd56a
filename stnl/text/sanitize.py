"""The former home of these names."""

from stnl.text.invisible import find_invisible, visible
from stnl.text.quoting import code_span, quotable
from stnl.text.secrets import REDACTED, find_secret, redact

__all__ = ["REDACTED", "code_span", "find_invisible", "find_secret", "quotable", "redact", "visible"]
