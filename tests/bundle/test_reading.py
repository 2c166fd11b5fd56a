import shutil
from pathlib import Path

import pytest

from stnl.result import Blocked
from stnl.shipped import REFERENCE
from stnl.team.bundle import MAX_CHARACTERS, read_bundle
from stnl.team.catalog import parse_catalog
from tests.bundle.specs import SOURCES
from tests.support import write


@pytest.fixture
def bundle(tmp_path):
    return shutil.copytree(REFERENCE, tmp_path / "bundle")


def refusal(bundle):
    with pytest.raises(Blocked) as stop:
        parse_catalog(read_bundle(str(bundle)))
    return stop.value.result["blocked_reason"], stop.value.result["findings"][0]


def test_the_manifest_reaches_every_shipped_file():
    shipped = {path.relative_to(REFERENCE).as_posix() for path in Path(REFERENCE).rglob("*") if path.is_file()}
    assert set(SOURCES) == shipped


@pytest.mark.parametrize("path", SOURCES)
def test_any_missing_file_blocks_and_is_named(bundle, path):
    (bundle / path).unlink()
    reason, finding = refusal(bundle)
    assert (reason, finding["path"]) == ("BLOCKED_REFERENCE_BUNDLE_MISSING", path)


def test_a_file_outside_the_manifest_is_not_read(bundle):
    write(bundle, {"protocol/draft.md": b"\xff", "agents/.#planner.md": b"\xff", "agents/planner.md~": b"\xff"})
    assert read_bundle(str(bundle)) == SOURCES


def test_a_bom_and_crlf_change_nothing(bundle):
    write(bundle, {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in SOURCES.items()})
    assert read_bundle(str(bundle)) == SOURCES


@pytest.mark.parametrize(
    ("content", "cause"),
    [("Você planeja.".encode("cp1252"), "not UTF-8"), (b"x" * (MAX_CHARACTERS + 1), "longer")],
    ids=["encoding", "size"],
)
def test_an_unusable_file_is_named_with_its_cause(bundle, content, cause):
    write(bundle, {"agents/planner.md": content})
    reason, finding = refusal(bundle)
    assert (reason, finding["path"]) == ("BLOCKED_REFERENCE_BUNDLE_INVALID", "agents/planner.md")
    assert cause in finding["message"]


def test_the_manifest_cannot_list_a_file_outside_the_bundle(bundle):
    write(
        bundle.parent, {"private.md": "Private.", "bundle/MANIFEST.md": SOURCES["MANIFEST.md"] + "- `../private.md`\n"}
    )
    assert "leads out" in refusal(bundle)[1]["message"]


def test_a_template_cannot_be_a_link_out_of_the_bundle(bundle):
    write(bundle.parent, {"private.md": "Private.", "bundle/agents/planner.md": None})
    (bundle / "agents/planner.md").symlink_to("../../private.md")
    assert "leads out" in refusal(bundle)[1]["message"]
