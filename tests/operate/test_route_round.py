"""The size of a round, its owner, and its slices."""

import pytest

from stnl.operate.routing.reading import read
from tests.support import shell, stnl, write

BACK, FRONT = "coder-backend", "coder-frontend"


def route(repo, request):
    return stnl(repo, "route", f"!agents {request}")


def coders(result):
    return [agent for agent in result["pipeline"] if agent.startswith("coder")]


@pytest.mark.parametrize(
    ("request_text", "coder"),
    [
        ("fix a typo", "coder"),
        ("fix the typo in the login page's title", FRONT),
        ("corrija o erro de digitação em api/app/main.py", BACK),
        ("update README.md", "coder"),
        ("add a section on password resets to the README", "coder"),
        ("In the README, add the release steps", "coder"),
        ('The README says "recieve", please fix it', "coder"),
        ("[docs] drop the old login steps", "coder"),
        ("README: the install command is wrong", "coder"),
        ("main.py divides by zero", BACK),
        ("main.py: remove the unused import", BACK),
        ("docs: describe the migration", "coder"),
        ("atualize o web/README.md com as instruções de instalação", FRONT),
        ("document the status codes of api/app/main.py", BACK),
        ("fix the rounding in api/app/main.py and add a test", BACK),
        ("fix roundTotal on the server side", BACK),
        ("make an empty order answer 422", BACK),
        ("change the button's colour to blue", FRONT),
        ("fix the empty name in Parcel", "coder-ios"),
        ("remove the unused import in main.rs", "coder"),
        ("add a test for api/app/main.py", BACK),
        ("fix the discount calculation in api/app/main.py", BACK),
        ("fix the KeyError in api/app/main.py when the cart is empty", BACK),
        ("fix(api): off-by-one in pagination", BACK),
        ('change the page title to "Track my parcels near home"', FRONT),
        ("raise the timeout in api/app/main.py to 30 seconds", BACK),
    ],
)
def test_a_small_change_takes_one_coder_and_the_runner(team, request_text, coder):
    result = route(team, request_text)
    assert (result["round"], result["pipeline"]) == ("quick", ["orchestrator", coder, "validation-runner"])
    assert (result["risk_tracks"], result["slices"]) == ([], [])


@pytest.mark.parametrize(
    ("request_text", "reason"),
    [
        ("fix the password check in api/app/main.py", "risk track security"),
        ("fix the typo in the password hashing", "risk track security"),
        ("fix the typo in the title, and remove the login check", "risk track security"),
        ("add OAuth login and document it in README.md", "risk track security"),
        ("update README.md and rewrite the login", "risk track security"),
        ("fix the typo in README.md and the login crash", "risk track security"),
        ("fix the typo in the title and the login bypass", "risk track security"),
        ("update README.md and add a link to the login page", "risk track security"),
        ("In the README, add the steps. Then rewrite the login", "risk track security"),
        ("fix the crash when README.md is missing", "nothing in it shows"),
        ("add comments to parcels in the backend", "nothing in it shows"),
        ("add a message queue to the backend", "nothing in it shows"),
        ("send a text message from the backend", "nothing in it shows"),
        ("chore(web): adopt the stricter rules", "nothing in it shows"),
        ("fix(api): timezone handling", "nothing in it shows"),
        ("fix the data model in api/app/main.py", "nothing in it shows"),
        ("chore(api): upgrade api/pyproject.toml to pydantic 2", "nothing in it shows"),
        ("add a dead letter queue to the backend", "nothing in it shows"),
        ("fix(api): delete the empty accounts", "nothing in it shows"),
        ("remova o limite de upload no backend", "nothing in it shows"),
        ("adicione busca por texto no backend", "nothing in it shows"),
        ("fix(api): negative balances let people withdraw money", "nothing in it shows"),
        ("rename Order to Purchase in api/app/main.py and its callers", "nothing in it shows"),
        ("fix the typo in the orders table name", "contract"),
        ("fix the spelling of the key that the backend returns", "contract"),
        ("fix the README parser", "nothing in it shows"),
        ("add spelling suggestions", "nothing in it shows"),
        ("fix in api/app/main.py:\n- the rounding\n- the sort order", "several changes"),
        ("rename the total field in api/app/main.py", "contract"),
        ("fix(api)!: round totals down", "contract"),
        ("corrija o formato da API pública", "contract"),
        ("refactor api/app/main.py", "kind refactor"),
        ("fix the race in api/app/main.py", "large or hard"),
        ("fix typos across the whole codebase", "large or hard"),
        ("implement docs/export.md", "large or hard"),
        ("rewrite all the docs", "large or hard"),
        ("fix the rounding in api/app/main.py, then change the sort order", "several changes"),
        ("fix the rounding in api/a.py, api/b.py, api/c.py and api/d.py", "more than 3 files"),
        ("fix the rounding in api/app/main.py and web/src/App.tsx", "more than one owner"),
        ("fix(api): bound the query and fix the totals", "several changes"),
        ("rename ParcelRow to ParcelCell in the iOS app", "nothing in it shows"),
        ("fix api/app/main.py", "vague"),
        ("add coupons as described in docs/coupons.md", "nothing in it shows"),
        ("fix the docs generator crash", "nothing in it shows"),
        ("fix the empty total", "no path or surface"),
    ],
)
def test_anything_else_takes_the_full_round_and_says_why(team, request_text, reason):
    result = route(team, request_text)
    assert result["round"] == "full"
    assert reason in result["round_reason"]
    assert {"planner", "finalizer"} < set(result["pipeline"])


@pytest.mark.parametrize("request_text", ["review the diff", "use the planner"])
def test_no_round_runs_where_nothing_is_changed(team, request_text):
    assert route(team, request_text)["round"] is None


def test_the_summary_names_the_round(team):
    assert "Quick round: it changes only docs." in shell(team, "stnl", "route", "!agents update README.md").stdout


@pytest.mark.parametrize(
    ("request_text", "owners"),
    [
        ("fix(api): the page size is off", [BACK]),
        ("fix(web): the api call is repeated", [FRONT]),
        ("fix(parcel): keep the exit code", ["coder"]),
        ("ios: keep the scroll position", ["coder-ios"]),
        ("feat(api, web): coupons", [BACK, FRONT]),
        ("fix(ui): keep the scroll position", [FRONT]),
        ("fix(web/src): keep the scroll position", [FRONT]),
        ("fix(coupon): expire at midnight", [BACK]),
        ("urgent: fix the button", [FRONT]),
    ],
)
def test_a_commit_style_scope_names_its_owner(repo, request_text, owners):
    assert coders(route(write(repo, {"api/app/coupons.py": ""}), request_text)) == owners


def test_a_commits_type_is_the_kind(team):
    kinds = [route(team, f"{type}(api): review totals")["kind"] for type in ("fix", "feat", "perf", "test")]
    assert kinds == ["bugfix", "feature", "refactor", "tests"]


@pytest.mark.parametrize(
    ("request_text", "count"),
    [
        ("add login, search and export", 3),
        ("add login, password reset, and profile editing, each with an endpoint and a page", 3),
        ("Build the account area. It needs an avatar, an address book and invoices.", 3),
        ("add a coupon table, expose it in an endpoint and show the discount on the page", 1),
        ("add sign-up and sign-in", 2),
        ("implement a wishlist and coupons", 2),
        ("build these: drag and drop, dark mode, CSV export", 3),
        ("crie cadastro de clientes, relatório de vendas e exportação", 3),
        ("add:\n1. an export endpoint and its button\n2. a search endpoint and its page", 2),
        ("add export:\n1. the endpoint\n2. the page", 1),
        ("add an export endpoint and a download button in the web app", 1),
        ("add the orders table, the orders endpoint and the orders page in web/src/App.tsx", 1),
        ("add an endpoint and show it in web/src/App.tsx", 1),
        ("add an endpoint", 0),
        ("add a profile page with name, address and orders", 0),
        ("add search, with tests and docs", 0),
        ("add name, email and phone fields to the form", 0),
        ("add a report that lists orders, returns and invoices", 0),
        ("fix the crash:\n1. open the cart\n2. press the back arrow", 0),
        ("fix login, search and export", 0),
    ],
)
def test_each_feature_is_a_slice_and_no_layer_is(team, request_text, count):
    result = route(team, request_text)
    assert [piece["item"] for piece in result["slices"]] == ([None] if count == 1 else list(range(1, count + 1)))
    assert {agent for piece in result["slices"] for agent in piece["agents"]} <= set(result["pipeline"])


def test_a_slice_has_the_coders_that_its_feature_names(team):
    result = route(team, "add a search page, a coupons endpoint and a billing page")
    assert [piece["agents"] for piece in result["slices"]] == [[FRONT], [BACK], [FRONT]]


@pytest.mark.parametrize(
    ("request_text", "kind"),
    [
        ("update the README and the changelog", "docs"),
        ("document the export and update the README", "docs"),
        ("document the export and add an endpoint for it", "feature"),
    ],
)
def test_a_task_is_docs_only_if_all_of_it_is(team, request_text, kind):
    assert route(team, request_text)["kind"] == kind


@pytest.mark.parametrize("path", ["api/(shop)/cart.ts", "api/+page.ts", "api/$id.ts", "api/app/(shop)/cart"])
def test_a_path_is_whole_with_a_routers_marks_in_it(team, path):
    assert read(f"fix the rounding in {path}.").words == ["fix", "the", "rounding", "in", "path", "."]
    assert coders(route(team, f"fix the rounding in {path}")) == [BACK]
