"""The roles that a repository gets only for a reason."""

import json

import pytest

from tests.support import stnl, write

RULES = "# Rules\n\n## Rules\n\n- Prices must never be floats.\n"
WEB = {
    "README.md": "# Shop\n",
    "package.json": json.dumps({"name": "shop", "dependencies": {"react": "19", "react-dom": "19"}}),
    "index.html": '<div id="root"></div>\n',
    "src/App.tsx": "export const App = () => <h1>Shop</h1>;\n",
}


def decision(root, files, role):
    return next(agent for agent in stnl(write(root, WEB | files), "explain")["agents"] if agent["id"] == role)


@pytest.mark.parametrize(
    ("local", "is_included"),
    [("docs/features/cart/rules.md", True), ("src/cart/docs/rules.md", True), ("tools/notes/docs/rules.md", False)],
)
def test_resync_needs_docs_of_the_product_beside_the_shared_ones(tmp_path, local, is_included):
    assert decision(tmp_path, {"docs/rules.md": RULES, local: RULES}, "resync")["included"] == is_included


@pytest.mark.parametrize(
    ("said", "reason"),
    [("Prices must never be floats.", "DEFAULT"), ("Components must use the design system's tokens.", "REQUIRED")],
)
def test_a_documented_design_system_requires_the_designer(tmp_path, said, reason):
    files = {"docs/rules.md": f"# Rules\n\n## Rules\n\n- {said}\n"}
    assert decision(tmp_path, files, "designer")["reason"].startswith(reason)
