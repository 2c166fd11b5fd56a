"""The compiled templates and catalog that a wheel holds."""

import json
from pathlib import Path

import pytest

from stnl import shipped
from stnl.config.options import Options
from stnl.graph.setup import read_setup
from stnl.render import templates
from stnl.result import Blocked
from stnl.team.bundle import compiled_catalog, read_bundle
from stnl.team.catalog import parse_catalog
from tests.support import write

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


def test_a_checked_catalog_is_used_only_for_the_very_same_bundle(compiled, tmp_path_factory):
    def version(sources):
        root = tmp_path_factory.mktemp("repo")
        write(root, {"stnl.toml": 'reference = "own"\n', **{f"own/{path}": text for path, text in sources.items()}})
        return read_setup(Options(str(root), ("claude",), ("inherit",))).catalog["version"]

    bundle = read_bundle(shipped.REFERENCE)
    catalog = parse_catalog(bundle)
    Path(compiled_catalog(str(compiled), bundle)).write_text(json.dumps({**catalog, "version": "compiled"}))
    assert version(bundle) == "compiled"
    assert version({**bundle, "catalog.toml": bundle["catalog.toml"] + "\n"}) == catalog["version"]
