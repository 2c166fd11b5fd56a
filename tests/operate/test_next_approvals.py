"""Which wordings of a task wait for the operator."""

import json

import pytest

from tests.support import stnl, write

HELD = {
    "publishes a version": [
        "Tag release v1.2",
        "[P1] Cut the 2.0 release",
        "Release 3.4.0-rc1",
        "Update the changelog and publish the package to npm",
        "Bump the version, then run `cargo publish`",
        "Create the v1.2 tag",
        "Upload the wheels to PyPI",
        "Submit the build to the App Store",
        "Check that CI is green, then ship v2",
        "Get v2.3.1 out on PyPI",
        "Bump to 1.4.0, tag and push",
        "Get the 1.8 build into customers' hands",
        "Go live with v3",
        "Promote rc3 to stable",
        "Publish @acme/ui",
        "Colocar a versão 2.1 no ar",
        "Publicar a versão 1.2",
        "Criar a tag v1.2",
        "Precisamos lançar nova versão no npm",
    ],
    "rewrites history": [
        "Forçar push na main",
        "Force-push the cleaned branch",
        "git push --force origin main",
        "git push origin main -f",
        "Fix main by force pushing the backup",
        "Remove the leaked key from git history",
        "Use git filter-repo on the big files",
        "Squash all commits on the trunk",
        "Reset main to last week's commit",
        "git push origin +main",
        "Reset the release branch to v2.0",
        "Roll main back by two commits",
        "Drop the last three commits from main",
        "Juntar os commits da main em um só",
        "Fazer push forçado",
        "Reescrever o histórico do repositório",
    ],
    "changes production": ["Drop the legacy tables in production", "Fazer deploy em produção"],
    "requires the operator": [
        "Swap the DNS (needs the operator's approval)",
        "Do not start without operator sign-off",
        "Get Ana's approval first, then swap the DNS",
        "Human review required",
        "Trocar o provedor; aguardando revisão humana",
    ],
    "changes ": [
        "Add the new rule to `CLAUDE.md`",
        "Remover a regra do AGENTS.md",
        "Move the rules from CLAUDE.md to the wiki",
        "Check CLAUDE.md for stale rules and delete them",
        "Tighten .claude/settings.json.",
    ],
}
FREE = [
    "Write release notes for v1.2",
    "Create the release checklist",
    "Publish the release notes",
    "Document how to tag and publish a release",
    "Add a CI job that runs npm publish",
    "Block force pushes on main",
    "Fix the release workflow",
    "Publish order events to Kafka",
    "Release the lock on error",
    "Add a tag filter",
    "Make API v2 available behind a flag",
    "Resize the image for users on mobile",
    "Lint all commits in a PR",
    "Triage bugs reported in release 1.3",
    "Rebase the branch onto main",
    "Delete an entry of the search history",
    "Run the production build in CI",
    "Upgrade React to 19.1 from npm",
    "Sort the imports as in AGENTS.md",
    "No approval needed: tidy the footer",
    "Escrever as notas da versão 1.2",
    "Impedir push forçado na main",
    "Documentar como publicar a versão",
]


def waiting(root, descriptions):
    tasks = [{"id": text, "description": text, "status": "planned"} for text in descriptions]
    result = stnl(write(root, {".project/tasks.json": json.dumps({"tasks": tasks})}), "next")
    return {entry["task"]: entry["reason"] for entry in result["needs_operator"]}


@pytest.mark.parametrize("reason", HELD)
def test_a_step_that_cannot_be_taken_back_waits(tmp_path, reason):
    found = waiting(tmp_path, HELD[reason])
    assert [text for text in HELD[reason] if reason not in found.get(text, "")] == []


def test_work_that_only_talks_of_one_does_not(tmp_path):
    assert waiting(tmp_path, FREE) == {}
