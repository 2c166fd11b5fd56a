import json

from ruamel.yaml import YAML

from stnl.gate import formats
from stnl.result import error, result, warning
from tests.gate.project import built, note, path_of
from tests.support import CHECKOUT, shell, write

AWKWARD = result(
    [
        error("safety-placeholder", "a, b/é:1%.md", "100% of {0}\n::error::[x](y)", "Mend it.", 7),
        warning("from-before-the-gate", "", "No file.", "Look."),
    ],
    "BLOCKED",
    "BLOCKED_GATE_FAILED",
)


def test_github_annotations_cannot_be_broken_out_of():
    assert formats.github(AWKWARD) == [
        "::error file=a%2C b/é%3A1%25.md,line=7,title=stnl%3A safety-placeholder"
        "::100%25 of {0}%0A::error::[x](y)%0AMend it.",
        "::warning title=stnl%3A from-before-the-gate::No file.%0ALook.",
    ]


def test_every_sarif_result_has_its_rule_a_uri_and_plain_text():
    log = formats.sarif(AWKWARD)
    (run,) = log["runs"]
    assert (log["version"], run["properties"]["blocked_reason"]) == ("2.1.0", "BLOCKED_GATE_FAILED")
    for entry in run["results"]:
        assert run["tool"]["driver"]["rules"][entry["ruleIndex"]]["id"] == entry["ruleId"]
    assert [(entry["level"], entry["locations"][0]["physicalLocation"]) for entry in run["results"]] == [
        ("error", {"artifactLocation": {"uri": "a%2C%20b/%C3%A9%3A1%25.md"}, "region": {"startLine": 7}}),
        ("warning", {"artifactLocation": {"uri": "stnl.toml"}, "region": {"startLine": 1}}),
    ]
    assert run["results"][0]["message"]["text"] == "100% of {{0}}\n::error::[x] (y) Mend it."


def test_a_pass_is_an_empty_log_and_no_annotation():
    assert formats.sarif(result())["runs"][0]["results"] == []
    assert formats.github(result()) == []


def test_the_command_prints_each_format_and_keeps_its_exit_code(tmp_path):
    repo, path = built(tmp_path, {"stnl.toml": 'allowed_models = ["inherit"]\n'}), path_of("vscode/planner")
    write(repo, {path: note("You may edit files.")((repo / path).read_text(encoding="utf-8"))})
    sarif, github = (shell(repo, "stnl", "gate", "--format", name) for name in ("sarif", "github"))
    assert (sarif.returncode, github.returncode) == (3, 3)
    assert [entry["ruleId"] for entry in json.loads(sarif.stdout)["runs"][0]["results"]] == ["tools-granted-in-text"]
    assert github.stdout.startswith(f"::error file={path},line=")


def test_the_pre_commit_hooks_run_on_a_built_repository(ledger):
    hooks = YAML(typ="safe").load(CHECKOUT / ".pre-commit-hooks.yaml")
    assert [hook["id"] for hook in hooks] == ["stnl-gate", "stnl-specialize"]
    for hook in hooks:
        assert hook["always_run"] and not hook["pass_filenames"]
        assert shell(ledger, *hook["entry"].split()).returncode == 0
