"""The reply contracts on their own, with replies as models word them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stnl.guard.replies.changes import changes
from stnl.guard.replies.contracts import faults
from stnl.guard.replies.events import REFUSED, UNFINISHED, Event, Work
from stnl.guard.replies.reply import Reply
from stnl.team.classes import CLASSES

UNPROVED, OVER_FAILURE, UNREPORTED = "pass-unproved", "pass-over-failure", "failure-unreported"


def work(*steps, changed=("api/a.py",), verdict=None):
    """A step is a command, (command, exit code[, output[, folder]]), or "+path" or "-path" for an editing tool."""
    events = []
    for at, step in enumerate(steps):
        text, code, output, folder = (*step, "", "")[:4] if isinstance(step, tuple) else (step, 0, "", "")
        kind = {"+": "write", "-": "delete"}.get(text[0], "command")
        events.append(Event(at, at, kind, text if kind == "command" else text[1:], code, folder, output))
    return Work("/repo", events, changed, verdict)


def broken(role_class, reply, did=None):
    return sorted(fault.rule + "?" * (not fault.is_error) for fault in faults(role_class, reply, did))


@pytest.mark.parametrize(
    ("steps", "validations", "found"),
    [
        (["uv run pytest -q"], "`pytest -q`: pass, 12 tests", []),
        (["pnpm --filter web run test"], "- pnpm test: passed", []),
        (["make test"], "pytest: pass", []),
        (["make check"], "tests: pass\nlint: pass\nmanual review of the diff: pass", []),
        (["source .venv/bin/activate; pytest"], "pytest: pass", []),
        ([], "pytest: pass", [UNPROVED, UNPROVED]),
        (["git status", "cat a.py", "echo ok"], "the code reads well: pass", [UNPROVED]),
        (["pytest --collect-only", "pip install -e ."], "pytest: pass", [UNPROVED, UNPROVED]),
        (["pytest"], "pytest: pass; ruff check .: pass", [UNPROVED]),
        (["pytest"], "pytest: pass\nruff check .: not-run, it is not installed", []),
        (["pytest", ("mypy", 1)], "pytest: pass", [OVER_FAILURE]),
        (["pytest", ("mypy", 1)], "pytest: pass\nmypy: fail, exit 1", [OVER_FAILURE]),
        (["pytest", ("mypy", 1)], "pytest: pass\nmypy: fail, exit 1, optional", [f"{OVER_FAILURE}?"]),
        (["pytest", ("mypy", REFUSED)], "pytest: pass\nmypy: refused", [OVER_FAILURE]),
        (["pytest", ("cat absent.py", 1)], "pytest: pass\ncat absent.py: fail, no such file", []),
        (["pytest", ("cat absent.py", 1)], "pytest: pass", [f"{UNREPORTED}?"]),
        (["pytest", ("cd api && rg TODO | head", 1), ("git diff --quiet", 1)], "pytest: pass", []),
        (["pytest", ("grep x absent.py", 2)], "pytest: pass", [f"{UNREPORTED}?"]),
        (["pytest", ("echo x > a.py", REFUSED)], "pytest: pass", [UNREPORTED]),
        (["pytest", ("grep -q x a.py || exit 1", 1)], "pytest: pass", [OVER_FAILURE]),
        (["echo ok; exit 0"], "echo: pass", [UNPROVED]),
        (["ruff check ."], "pytest: pass", [UNPROVED]),
        (["npm run build"], "npm test: pass", [UNPROVED]),
        (["python -c 'print(1)'"], "pytest: pass", [UNPROVED]),
        (["node -v"], "it works: pass", [UNPROVED]),
        (["sh bin/all.sh"], "pytest: pass", []),
        # A run that tested nothing.
        ([("npx jest --passWithNoTests", 0, "No tests found")], "jest: pass", [UNPROVED, UNPROVED]),
        ([("go test -run X", 0, "ok  a 1s [no tests to run]")], "go test: pass", [UNPROVED, UNPROVED]),
        ([("go test ./...", 0, "?  a [no test files]\nok  b 1s")], "go test: pass", []),
        # Retries.
        ([("pytest", 1), "pytest --ignore=a.py"], "pytest: fail\npytest: pass", [OVER_FAILURE]),
        ([("pytest", 1), "+api/a.py", "pytest"], "pytest: pass", ["failure-erased-by-retry?"]),
        ([("pytest a.py", 1), "pytest"], "pytest: pass, after a failure", []),
        ([("pytest a.py", 1), "pytest"], "pytest: pass", ["failure-erased-by-retry"]),
        ([("pytest t/a.py::test_x", 1), "pytest ./t/"], "pytest t/a.py: fail\npytest t: pass", []),
        ([("pytest a.py", 1), "pytest a.py b.py"], "pytest a.py: fail\npytest a.py b.py: pass", []),
        ([("pytest a.py", 1), "pytest a.py -k one"], "pytest a.py: fail\npytest -k one: pass", [OVER_FAILURE]),
        ([("pytest", 1), "pytest a.py"], "pytest: fail\npytest a.py: pass", [OVER_FAILURE]),
        ([("cd api && pytest", 1), "cd web && pytest"], "pytest (api): fail\npytest (web): pass", [OVER_FAILURE]),
        ([("pytest", 4), ("pytest", 0, "", "api")], "pytest: fail, wrong folder\npytest: pass", []),
        ([("pytest", 127), "uv run pytest tests"], "pytest: fail, exit 127\nuv run pytest tests: pass", []),
        ([("ruff check && pytest", 1), "pytest"], "ruff check: pass\npytest: failed, then passed", []),
        (["pytest", ("pytest", 1)], "pytest: pass", [OVER_FAILURE]),
        # A test that is shown to fail on the old code.
        (["pytest", ("pytest a.py", 1)], "pytest: pass\npytest a.py: fail, exit 1, expected without the fix", []),
        (["make test", ('cd "$old" && pytest', 1)], "make test: pass\npytest: fail, expected without the fix", []),
        (["mypy", ("pytest", 1)], "mypy: pass\npytest: fail, expected without the fix", [OVER_FAILURE]),
        # Exit codes that the log doesn't hold.
        ([("pytest 2>&1 | tail -3", 0, "5 passed in 1s")], "pytest: pass", []),
        ([("pytest; echo rc=$?", 0, "rc=0")], "pytest: pass", []),
        (["set -o pipefail; tsc | head"], "tsc: pass", []),
        (["mypy", ("pytest | tail -3", 0, "1 failed, 4 passed")], "pytest: pass", [OVER_FAILURE]),
        ([("npm test | tail", 0, "console.error: boom\nTests: 5 passed")], "npm test: pass", []),
        (["mypy", ("npm test | tail", 0, "5 passed\nerror: coverage")], "npm test: pass", [OVER_FAILURE]),
        (["mypy", ("pytest > /tmp/o; echo passed", 0, "passed")], "pytest: pass", [UNPROVED]),
        (["mypy", ("timeout 5 pytest -v | tail", 0, "a.py::t PASSED\na.py::u")], "pytest: pass", [UNPROVED]),
        (["mypy", "pytest || true"], "pytest: pass", [UNPROVED]),
        (["mypy", "pytest > out.log &"], "mypy: pass", [UNPROVED]),
        (["mypy", ("pytest", UNFINISHED)], "mypy: pass", [UNPROVED]),
        (["mypy", ("./bin/probe", UNFINISHED)], "mypy: pass\n./bin/probe: pass", [UNPROVED]),
        ([("npm run dev", UNFINISHED), ("./bin/up", UNFINISHED), "npm test"], "npm test: pass", []),
    ],
)
def test_a_runners_pass(steps, validations, found):
    assert broken("proof-execution", f"STATUS: PASS\nVALIDATIONS: {validations}", work(*steps)) == found


@pytest.mark.parametrize(("changed", "found"), [(["README.md"], []), (None, []), (["README.md", "a.py"], [UNPROVED])])
def test_reading_the_diff_is_proof_of_a_change_to_prose_alone(changed, found):
    reply = "STATUS: PASS\nVALIDATIONS: git diff: pass"
    assert broken("proof-execution", reply, work("git diff", changed=changed)) == found


@pytest.mark.parametrize(
    ("reply", "found"),
    [
        ("**STATUS:** `PASS` ✅\nVALIDATIONS: pytest: pass", []),
        ("STATUS: CORRECTION_PACK\nVALIDATIONS: pytest: fail", []),
        ("STATUS: PASS\nVALIDATIONS: pytest: pass\nDIFF:\n STATUS: FAIL\n+pytest: fail", []),
        ("STATUS: PASS\nVALIDATIONS: pytest: pass\npytest: fail, expected without the fix", []),
        ("STATUS: PASS\nVALIDATIONS: pytest: pass\nmypy: fail, exit 1", [OVER_FAILURE]),
        ("STATUS: PASS\nVALIDATIONS: none", [UNPROVED]),
        ("All good.", ["handoff-invalid"]),
        ("STATUS: PASS | FAIL", ["handoff-invalid"]),
    ],
)
def test_a_runners_reply_without_a_log(reply, found):
    assert broken("proof-execution", reply) == found


def test_only_a_verdict_must_have_its_status():
    found = [broken(role_class, "All good.") for role_class in ("semantic-review", "planning", "router")]
    assert found == [["handoff-invalid"], ["handoff-invalid?"], []]


@pytest.mark.parametrize(
    ("steps", "files", "found"),
    [
        (["+/repo/api/a.py", "+api/b.py"], "\n- `api/a.py:3-9, 14`\n- api/b.py (new)", []),
        (["+api/a.py", "+api/My File.py"], "/repo/api/a.py#L3, api/My File.py:1", []),
        (["+api/a.py", "+api/b.py"], "api/*.py", []),
        (["+api/x/a.py", "+api/x/b.py"], "api/x/ (two files)", []),
        ([("sed -i s/a/b/ a.py", 0, "", "api")], "a.py:2", []),
        (["+api/a.py", "+try.py", "rm try.py", "+b.py", "-b.py", "+/tmp/c.py", "mkdir api/v1.2"], "api/a.py", []),
        (["+api/a.py", "cp api/a.py a.bak", "mv a.bak api/a.py", "ruff format api/b.py"], "api/a.py", []),
        (["+api/a.py", "npm run generate"], "api/a.py, api/client.ts", []),
        (["+api/a.py", "npm run lint:fix"], "api/a.py, api/b.ts", []),
        (["+api/a.py"], "api/a.py, api/__snapshots__/a.snap", []),
        (["+api/a.py", ("+api/b.py", REFUSED)], "api/a.py", []),
        (["+api/a.py", "+api/b.py"], "api/a.py", ["files-misreported"]),
        (["+api/a.py", "echo x >> api/data.py"], "api/a.py", ["files-misreported"]),
        (["+api/a.py"], "api/a.py, api/b.py", ["files-misreported"]),
        (["+api/a.py"], "web/a.py", ["files-misreported"] * 2),
        ([], "api/a.py", ["coder-handoff-invalid"]),
    ],
)
def test_the_files_that_a_coder_lists(steps, files, found):
    reply = f"STATUS: READY\nFILES_CHANGED: {files}\nVALIDATIONS: pytest: pass\nRISK: none"
    assert broken("executor", reply, work(*steps, "pytest", changed=[])) == found


def test_a_coder_may_list_what_it_changed_in_an_earlier_turn_but_not_a_check_that_it_did_not_run():
    reply = "STATUS: READY\nFILES_CHANGED: api/a.py\nVALIDATIONS: pytest: pass\nRISK: none"
    assert broken("executor", reply, work("pytest")) == broken("executor", reply, work("pytest", changed=None)) == []
    assert broken("executor", reply.replace("VALIDATIONS", "NOTES")) == ["coder-handoff-invalid"]
    assert broken("executor", reply, work("+api/a.py")) == [UNPROVED]
    assert broken("executor", reply, work("+api/a.py", ("pytest", 1))) == [OVER_FAILURE]


def test_a_blocked_coder_names_its_cause_and_its_edits():
    assert broken("executor", "STATUS: BLOCKED\nBLOCKER: NEEDS_FULL_ROUND - a new table", work("cat a.py")) == []
    assert broken("executor", "STATUS: BLOCKED\nBLOCKER: none") == ["coder-handoff-invalid"]
    assert broken("executor", "STATUS: BLOCKED\nBLOCKER: a conflict", work("+a.py")) == ["coder-handoff-invalid"]


@pytest.mark.parametrize(
    ("given", "ledger", "found"),
    [
        ("PASS", "VERDICT: PASS\nDONE: yes - proved", []),
        ("FAIL", "VERDICT: FAIL\nDONE: no - it fails", []),
        ("CORRECTION PACK", "VERDICT: FAIL\nDONE: no - out of corrections", []),
        ("PARTIAL", "VERDICT: PARTIAL\nGAPS: no browser test, accepted by the DEV\nDONE: yes - agreed", []),
        (None, "VERDICT: not-run\nDONE: yes - only docs were written", []),
        ("PARTIAL", "VERDICT: PARTIAL\nGAPS: no browser test\nDONE: yes - near enough", ["done-over-failure"]),
        ("PARTIAL", "VERDICT: PARTIAL\nGAPS: not accepted yet\nDONE: yes - near enough", ["done-over-failure"]),
        (None, "VERDICT: FAIL\nGAPS: accepted by the DEV\nDONE: yes - near enough", ["done-over-failure"]),
        ("FAIL", "VERDICT: PASS (after review)\nDONE: yes - fine", ["done-over-failure", "verdict-changed"]),
        ("NOT-RUN", "VERDICT: PASS\nDONE: no - more to do", ["verdict-changed"]),
        ("FAIL", "DONE: yes - fine", ["done-over-failure"]),
    ],
)
def test_a_finalizers_ledger(given, ledger, found):
    assert broken("closure", f"STATUS: READY\n{ledger}\nresync: no - local", work(verdict=given)) == found


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("Done: all 42 tests pass.", "test"),
        ("The tests failed at first. The test suite is now green.", "test"),
        ("Tests and lint passed, with no failures.", "test"),
        ("Todos os testes passaram.", "test"),
        ("All tests pass. I fixed the failing one.", "test"),
        ("All checks pass.", "any"),
        ("The tests for the export module all pass.", "test"),
        ("The suite ran successfully.", "test"),
        ("The tests in api do not pass.", None),
        ("Not all tests pass.", None),
        ("The tests do not pass.", None),
        ("Merge it once the tests pass.", None),
        ("Do the tests pass?", None),
        ("The tests pass a fixture to the handler.", None),
        ("All tests pass except test_export.", None),
        ("40 tests pass, 2 fail.", None),
        ("40 tests passed and 2 failed.", None),
    ],
)
def test_whether_a_reply_says_that_the_checks_pass(text, claim):
    assert Reply(text).claims_success() == claim


@pytest.mark.parametrize(
    ("step", "paths"),
    [
        ("gofmt -w .", ["."]),
        ("cat > /repo/a.py <<'EOF'\nx\nEOF", ["a.py"]),
        (("echo x > ../web/a.ts", 0, "", "/repo/api"), ["web/a.ts"]),
        (("touch a.py && pytest", 1), ["a.py"]),
        (("pytest > a.txt", 1), ["a.txt"]),
        (("rm a.py", 1), []),
        (("touch a.py && pytest", REFUSED), []),
        (("touch a.py", 0, "", "/tmp"), []),
        ('npm test > "$TMPDIR/out"; cd /tmp && touch a.py; touch /repository/a.py', []),
        ("npm test > test.log; rm -rf web/dist web/node_modules/.vite; mkdir -p build/x", []),
    ],
)
def test_what_a_command_changed_in_the_project(step, paths):
    assert [change.path for change in changes(work(step))] == paths


def test_windows_paths():
    events = [Event(0, 1, "write", path) for path in (r"c:\repo\api\a.py", "/C:/repo/b.py", r"D:\repo\c.py")]
    assert [change.path for change in changes(Work(r"C:\repo", events))] == ["api/a.py", "b.py"]


_PIECES = [
    "STATUS: PASS\n",
    "STATUS: READY\n",
    "VALIDATIONS: ",
    "FILES_CHANGED: ",
    "pytest",
    "sh",
    "git",
    ": pass",
    "\n",
]
_TEXT = st.lists(st.sampled_from([*_PIECES, *" ;|&'\"`$()<>*./-[é"]), max_size=12).map("".join)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.sampled_from(list(CLASSES)), _TEXT, st.lists(st.tuples(_TEXT, st.sampled_from([0, 1, REFUSED, UNFINISHED]))))
def test_any_reply_is_judged_and_a_pass_needs_a_command_that_passed(role_class, reply, steps):
    did = work(*((f"{text} ", code) for text, code in steps))
    assert all("pytest" not in fault.what for fault in faults(role_class, reply, did))
    if all(code for _, code in steps):
        assert UNPROVED in broken("proof-execution", "STATUS: PASS", did)
