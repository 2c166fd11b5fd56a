import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stnl.operate.routing.delegation import find_delegation
from stnl.operate.routing.names import role_names
from tests.bundle.specs import CATALOG

NAMES = role_names(CATALOG, "stnl-")

ORDERS = [
    "use {}",
    "Use the {} to look at this.",
    "please use the {} agent",
    "Can you ask the {} what is missing?",
    "have the {} take a look",
    "Delegate to {}",
    "delegate the checkout change to the {}",
    "hand this off to the {}, please",
    "send the diff to the {}",
    "get the {} to check it",
    "After that use the {}",
    "fix the login using the {} agent",
    "Delegate the fix of the login and the signup to the {}",
    "Spawn `{}` on the diff",
    'Use "{}": see the last commit',
    "The build is red. Read the log and then call the {}.",
    "For this task use the {}",
    "I'd like you to use the subagent {} here",
    "- use **{}** for the rest",
    "use o {} para isso",
    "Por favor, delegue ao {} esta tarefa",
    "peça para o {} olhar isso",
    "chame o agente {}",
    "encaminhe a revisão para o {}",
    "delega a {}",
    "delega al {} la review",
    "usa {} per questa modifica",
    "puoi chiedere al {} di guardare?",
    "affida questo compito all'{}",
    "@{} please check",
    "hey @{}, what do you think?",
    "Fix the totals, then @{} go over it",
    "Could the {} take a look at this?",
    "The {} agent should check this",
    "run it by the {}",
    "When you're done call the {}",
    "don't forget to ask the {}",
    "spawn a {}",
    "@{} is the export safe?",
    "get the {} to reconsider the export",
    "can @{} take a look?",
    "please check this @{}",
    "I want the {} to break the feature down",
    "I'd like the {} to rethink this",
    "get this checked by the {}",
    "{}, take a look at the checkout",
    "{}: please review the last commit",
    "do this with the {} agent",
    "run the {} on my changes to the database",
    "quero que o {} veja o carrinho",
    "voglio che il {} controlli il carrello",
]
MENTIONS = [
    "{}",
    "what does the {} do?",
    "the {} said that it was fine",
    "fix the typo in the {} template",
    "how do I use the {}?",
    "why does the scheduler call the {}?",
    "we use the {} for scheduling",
    "It loads the jobs and then we call the {}",
    "don't use the {}",
    "Do not delegate this to the {}.",
    "never ask the {}",
    "Do not, under any circumstances, use the {}",
    "explain how to load jobs and call the {}",
    "get the {}",
    "get the {} from the database",
    "let the {} know",
    "pass a {} to the constructor",
    "To use the {}, open the settings",
    "assign the {} to the pull request",
    "fix it without using the {}",
    "use the {} module for this",
    "use the {}'s notes",
    "use a {} for the email field",
    "add a link to the {}",
    "pass the user id to the {}",
    "make the scheduler delegate to the {}",
    "run {}.py",
    "call {}() twice",
    "use src/{} as the base",
    "use {}::Plan;",
    'the docs say "use the {}" somewhere',
    "see:\n```\nuse {}\n```",
    "> delegate to {}\nIs that right?",
    "o {} disse que está certo",
    "não use o {}",
    "como usar o {}?",
    "non usare il {}",
    "cosa fa il {}?",
    "thanks, @{}",
    "have the {} return JSON",
    "can the {} run commands?",
    "the {} agent should have fewer tools",
    "stop using the {} agent",
    "Customers pick a plan, then ask the {} for changes",
    "the log shows: use {} for jobs",
    "@{} said that it was fine",
    "fix the bug reported by @{}",
    "write to bob@{}",
    "npm install @{}/core",
    "don't ask @{}",
    "I want the {} to be able to upload files",
    "I don't want the {} to check this",
    "I want the {} page to load faster",
    "fix the problem with the {} agent",
    "{}: alice",
    "the log says\n{}: run failed",
    "quero que o {} possa enviar arquivos",
]


def asked(request):
    return find_delegation(request, lambda: NAMES)[:2]


def spellings(role):
    aliases = CATALOG["roles"][role]["aliases"]
    decomposed = [unicodedata.normalize("NFD", alias) for alias in aliases]
    return [role, role.upper(), f"stnl-{role}", *(role.replace("-", gap) for gap in " _\xa0"), *aliases, *decomposed]


@pytest.mark.parametrize("role", CATALOG["roles"])
def test_every_name_of_every_role_is_recognised_in_every_order(role):
    requests = [order.format(name) for order in ORDERS for name in spellings(role)]
    assert [request for request in requests if asked(request) != ("requested", [role])] == []


@pytest.mark.parametrize("role", CATALOG["roles"])
def test_a_mention_delegates_nothing(role):
    requests = [mention.format(role) for mention in MENTIONS]
    assert [request for request in requests if asked(request) != ("off", [])] == []


@pytest.mark.parametrize("name", ["reviewr", "security-reviewer", "coder_android", "security auditor", "tester"])
def test_a_name_that_is_no_roles_is_read_by_the_same_grammar(name):
    opening = [order for order in ORDERS if " " not in name or not re.match(r'(.*[@`"])?{}', order)]
    found = {order: find_delegation(order.format(name), lambda: NAMES) for order in opening}
    assert [order for order in opening if found[order] != ("requested", [], [name.replace(" ", "-")])] == []
    assert [mention for mention in MENTIONS if asked(mention.format(name))[0] != "off"] == []


@pytest.mark.parametrize(
    ("request_text", "unknown"),
    [
        ("!agents use the security-reviewer to check x.py", ["security-reviewer"]),
        ("!agents use the validaton runner", ["validaton-runner"]),
        ("!agents use the zanzibar agent", ["zanzibar"]),
        ("use the `zanzibar` agent", ["zanzibar"]),
        ("!agents delegate to zanzibar", ["zanzibar"]),
        ("!agents use zanzibar to review the diff", ["zanzibar"]),
        ("!agents use the debugger to find the crash", ["debugger"]),
        ("!agents peça ao revisor de segurança para olhar isso", ["revisor-de-seguranca"]),
        ("!agents use o agente de segurança", ["agente-de-seguranca"]),
        ("!agents chame o agente zanzibar", ["zanzibar"]),
        ("use the debugger to find the crash", []),
        ("refactor it, and delegate to the base class", []),
        ("!agents with the security-reviewer, check x.py", ["security-reviewer"]),
        ("!agents run the migration runner before the tests start", []),
        ("ask the revewier to look", ["revewier"]),
        ("!agents use redis for caching", []),
        ("!agents use the logger to print errors", []),
        ("!agents use the review to fix the totals", []),
        ("!agents use the user agent to pick the layout", []),
        ("!agents fix planner test", []),
        ("!agents peça ao revisor de código para olhar isso", []),
    ],
)
def test_what_is_taken_for_an_agents_name(request_text, unknown):
    assert find_delegation(request_text, lambda: NAMES).unknown == unknown


def test_no_two_roles_share_a_name():
    assert set(NAMES.values()) == set(CATALOG["roles"])


@pytest.mark.parametrize(
    ("request_text", "mode", "roles"),
    [
        ("implement this fix", "off", []),
        ("fai code review del diff", "off", []),
        ("delegate to worker", "requested", []),
        ("use coder-android", "requested", []),
        ("!agents fix the bug", "required", []),
        ("fix the bug !AGENTS", "required", []),
        ("it does not work !agents", "required", []),
        ("!agents the planner crashes", "required", []),
        ("!agents usa reviewer", "required", ["reviewer"]),
        ("!agents reviewer: the diff", "required", ["reviewer"]),
        ("what does `!agents` mean?", "off", []),
        ("do it without !agents", "off", []),
        ("don't use !agents here", "off", []),
        ("if (!agents.length) return", "off", []),
        ("if (!agents) return", "off", []),
        ("sort the jobs using the planner", "off", []),
        ("fix the login using coder-backend", "requested", ["coder-backend"]),
        ("usa coder_backend questa volta", "requested", ["coder-backend"]),
        ("!agents reviewer check this", "required", ["reviewer"]),
        ("@agent-reviewer the last commit", "requested", ["reviewer"]),
        ('@"reviewer (agent)" the last commit', "requested", ["reviewer"]),
        ("@planner and @reviewer, have a look", "requested", ["planner", "reviewer"]),
        ("run resync on the database", "off", []),
        ("use resync to refresh the cache", "off", []),
        ("run the resync agent on the database notes", "requested", ["resync"]),
        ("use the planner to design the database", "requested", ["planner"]),
        ("use resync to check the database notes", "requested", ["resync"]),
        ("call the finalizer in the destructor", "off", []),
        ("let the reviewer approve orders in the admin page", "off", []),
        ("I want the planner to support recurring jobs", "off", []),
        ("No, use the reviewer", "requested", ["reviewer"]),
        ("use a revisora", "requested", ["reviewer"]),
        ("use the planner and the reviewer", "requested", ["planner", "reviewer"]),
        ("ask the reviewer first, then use the planner", "requested", ["reviewer", "planner"]),
        ("don't use the planner; use the reviewer", "requested", ["reviewer"]),
        ("use the reviewer, not the planner", "requested", ["reviewer"]),
        ("use the reviewer on what the planner wrote", "requested", ["reviewer"]),
        ("use the reviewer, the planner is wrong", "requested", ["reviewer"]),
    ],
)
def test_modes_and_locks(request_text, mode, roles):
    assert asked(request_text) == (mode, roles)


def test_an_ordinary_prompt_does_not_need_the_catalog():
    assert find_delegation("Fix the rounding in prices.py, then explain it.", lambda: 1 / 0).mode == "off"


PIECES = [
    "use",
    "@",
    "@planner",
    "have",
    "this",
    "with",
    ":",
    "the",
    "planner",
    "!agents",
    "delegate",
    "to",
    "a",
    "and",
    ",",
    "`",
    '"',
    "```",
    "\n",
    "agent",
    "'",
    "é",
    "de",
    "agente",
    "reviewr",
]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join))
def test_only_a_role_that_the_request_names_is_ever_locked(request_text):
    mode, roles = asked(request_text)
    assert roles in ([], ["planner"])
    assert not roles or "planner" in request_text
    assert mode != "required" or "!agents" in request_text
