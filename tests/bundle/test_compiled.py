"""The compiled templates that a wheel holds."""

import pytest

from stnl import shipped
from stnl.render import templates
from stnl.result import Blocked

SOURCES = {"a.md": "One\n{% include 'b.md' %}", "b.md": "Two\n{{ name }}\n", "catalog.toml": "{{"}


@pytest.fixture
def compiled(tmp_path, monkeypatch):
    templates.compile_into(str(tmp_path), SOURCES)
    monkeypatch.setattr(shipped, "COMPILED", str(tmp_path))
    templates._compiled.cache_clear()
    yield tmp_path
    templates._compiled.cache_clear()


def test_one_is_used_only_for_the_very_same_source(compiled):
    for module in compiled.glob("*.py"):
        module.write_text(module.read_text().replace("Two", "Compiled"))
    assert templates.Templates(SOURCES).render("a.md", {"name": "x"}) == "One\nCompiled\nx"
    assert templates.Templates(SOURCES | {"b.md": "Two"}).render("a.md", {"name": "x"}) == "One\nTwo"


def test_a_fault_in_one_names_its_template(compiled):
    with pytest.raises(Blocked) as blocked:
        templates.Templates(SOURCES).render("a.md", {})
    assert [(found["path"], found["line"]) for found in blocked.value.result["findings"]] == [("b.md", 2)]
