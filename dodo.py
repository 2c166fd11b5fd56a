"""`doit specialize`, `doit gate` and `doit watch`. Add `repo=PATH` to work on another repository."""

from stnl.dodo import DOIT_CONFIG, task_stnl

__all__ = ["DOIT_CONFIG", "task_stnl"]
