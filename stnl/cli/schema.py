"""Print the JSON Schema of stnl.toml, for an editor to check and complete it.

examples:
  stnl schema > stnl.schema.json     then start stnl.toml with: #:schema ./stnl.schema.json
"""

import argparse
import json

from stnl.cli import report
from stnl.config.model import Config


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes the common options only."""


def raw(args: argparse.Namespace) -> int:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **Config.model_json_schema()}
    report.emit([json.dumps(schema, indent=2)])
    return 0
