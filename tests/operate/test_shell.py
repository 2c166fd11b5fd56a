import pytest

from stnl.operate.audit import shell


@pytest.mark.parametrize(
    "command",
    [
        "echo x > a.py",
        "echo x>>'my file.py'",
        "cat > /repo/a.py <<'EOF'\nx\nEOF",
        "cat <<EOF | tee a.py\nx\nEOF",
        "cd api && sed -i.bak s/a/b/ main.py",
        "LC_ALL=C sudo rm -rf src",
        "cp /tmp/a.py .",
        "bash -lc 'touch a.py'",
        "git -C api commit -m fix",
        "ruff check --fix",
        "uv run ruff format api",
        "find . -name '*.py' | xargs rm",
        "python3 - <<EOF\nopen('a.py', 'w').write('x')\nEOF",
        "node -e \"fs.writeFileSync('a.js', '')\"",
    ],
)
def test_a_command_that_changes_the_project(command):
    assert shell.writes_project(command, "/repo")


@pytest.mark.parametrize(
    "command",
    [
        "pytest -q 2>&1 | tail -5",
        "make test > /dev/null 2>&1",
        "npm test > /tmp/out.txt",
        "npm test > test.log",
        'npm test > "$TMPDIR/out"',
        "cd /tmp && touch probe",
        "grep -rn '>' src --include=*.py",
        'echo "a > b; rm c"',
        "ls # > a.py",
        "sed -n 1,20p main.py",
        "perl -Mstrict -c a.pl",
        "cp a.py /tmp/a.py",
        "rm -rf web/dist && mkdir -p build/x",
        "git diff --stat && git log -3",
        "git apply --check fix.patch",
        "git clean --dry-run",
        "cargo fmt --all -- --check",
        "rm -rf web/node_modules/.vite",
        "python3 - <<EOF\nprint(1 > 0, open('a.py').read())\nEOF",
        "echo 'never closed",
    ],
)
def test_a_command_that_does_not(command):
    assert not shell.writes_project(command, "/repo")


@pytest.mark.parametrize(
    ("command", "exit_code", "expected"),
    [
        ("cd api && rg TODO | head", 1, True),
        ("git diff --quiet", 1, True),
        ("grep x absent.txt", 2, False),
        ("pytest | grep passed", 1, False),
        ("cat absent.txt", 1, False),
    ],
)
def test_a_search_that_finds_nothing_has_not_failed(command, exit_code, expected):
    assert shell.found_nothing(command, exit_code) == expected


@pytest.mark.parametrize(
    ("command", "name", "is_dry_run"),
    [
        ("uv run pytest -q tests/a.py", ["pytest"], False),
        ("python -m pytest tests", ["pytest"], False),
        ("pytest -k rounding", ["pytest"], False),
        ("CI=1 npm run lint", ["npm", "lint"], False),
        ("terraform plan", ["terraform", "plan"], True),
        ("kubectl apply --dry-run=client -f a.yaml", ["kubectl", "apply"], True),
        ("kubectl apply --dry-run=none", ["kubectl", "apply"], False),
    ],
)
def test_a_commands_name_and_whether_it_is_a_dry_run(command, name, is_dry_run):
    (call,) = shell.calls(command)
    assert (shell.name_words(call), shell.is_dry_run(call)) == (name, is_dry_run)
