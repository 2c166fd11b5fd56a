from html.parser import HTMLParser

import pytest

from tests.build.sample import ALL_TARGETS, BACKEND, BACKEND_RULE
from tests.support import append, shell, stnl, write


def test_the_account_has_surfaces_commands_agents_and_claims(repo):
    result = stnl(repo, "explain", "--target", ALL_TARGETS)
    assert [result["surfaces"][name] for name in ("server", "web_ui", "ios")] == [True, True, False]
    assert {(command["kind"], command["cwd"]) for command in result["commands"]} >= {("test", "api"), ("test", "web")}
    agents = {agent["id"]: agent for agent in result["agents"]}
    assert len(agents) == 13
    assert not agents["coder-ios"]["included"]
    assert all(agent["reason"] for agent in agents.values())
    enforced = {name for name, on in agents["planner"]["clients"].items() if on["tools"] == "enforced"}
    assert enforced == {"vscode", "claude", "gemini", "opencode"}
    (rule,) = [claim for claim in result["claims"] if claim["claim"] in BACKEND_RULE]
    assert rule["evidence_refs"] == [{"path": "api/CONTRIBUTING.md", "line": 5, "end_line": 5}]


def test_an_agent_is_explained_by_the_lines_that_its_file_quotes(built):
    claims = [claim for claim in stnl(built, "explain", "coder-backend")["claims"] if claim["shown_in"]]
    assert claims
    assert all(claim["claim"] in (built / BACKEND).read_text() for claim in claims)
    assert "api/CONTRIBUTING.md:5" in shell(built, "stnl", "explain", "coder-backend").stdout
    assert "[team]" in shell(built, "stnl", "explain", "coder-ios").stdout


def test_a_doc_is_explained_by_the_agents_that_it_feeds(repo):
    printed = shell(repo / "web", "stnl", "explain", "CONTRIBUTING.md").stdout
    assert "coder-frontend" in printed
    assert "coder-backend" not in printed


@pytest.mark.parametrize(
    ("path", "why"),
    [
        ("CHANGELOG.md", "changelogs"),
        ("docs/private.md", "ignores"),
        ("README.md", "no sentence"),
        ("docs/e.md", "empty"),
    ],
)
def test_a_doc_that_feeds_no_agent_gets_the_reason(repo, path, why):
    write(repo, {"CHANGELOG.md": BACKEND_RULE, ".gitignore": "private.md\n", "docs/private.md": "x", "docs/e.md": ""})
    assert why in stnl(repo, "explain", path)["subject"]["unused"]


def test_a_mistyped_subject_gets_a_suggestion(repo):
    assert stnl(repo, "explain", "planer")["next_action"] == "Did you mean `planner`?"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.ids, self.text = set(), set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links |= {value for name, value in attributes if name in ("href", "src")}
        self.ids |= {f"#{value}" for name, value in attributes if name == "id"}

    def handle_data(self, data):
        self.text += data


def test_the_page_is_self_contained_and_doc_text_stays_text(repo, tmp_path):
    hostile = "`<script>alert(1)</script>` or `<img src=x>`"
    append(repo / "CONTRIBUTING.md", f"- Never put {hostile} in a template.\n")
    for action in ("created", "updated"):
        assert stnl(repo, "explain", "--html", tmp_path / "team.html")["files"][0]["action"] == action
    page = Page((tmp_path / "team.html").read_text("utf-8"))
    assert hostile in page.text
    assert not page.tags & {"script", "img", "link"}
    assert page.links <= page.ids
    assert "#agent-coder-ios" not in page.ids


def test_the_page_replaces_no_other_file(repo):
    assert stnl(repo, "explain", "--html", repo / "README.md")["exit"] == 3
    assert (repo / "README.md").read_text().startswith("# Tickets")
