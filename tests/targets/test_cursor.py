from stnl.team.classes import CLASSES
from tests.targets.specs import header


def test_only_roles_that_edit_or_run_commands_are_not_readonly():
    writers = [role_class for role_class in CLASSES if not header("cursor", role_class)["readonly"]]
    assert writers == ["executor", "proof-execution", "closure", "sync"]
