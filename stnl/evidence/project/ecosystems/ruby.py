"""Bundler projects: Rails and Rack apps, and gems."""

import re
from collections.abc import Iterator

from stnl.evidence.project.detection import ScannedPart, parts_for
from stnl.evidence.project.file_index import FileIndex
from stnl.repo.paths import join, parent


def scan(files: FileIndex) -> Iterator[ScannedPart]:
    gemspecs = files.ending(".gemspec")
    for part in parts_for(files, "ruby"):
        own_specs = [path for path in gemspecs if parent(path) == part.folder]
        text = "\n".join(files.text(path) for path in (part.manifest, *own_specs))
        part.needs = re.findall(r"""(?m)^[ \t]*+(?:gem|\w+\.add_\w*dependency)[ (]+["']([\w-]+)""", text)
        part.stack = ["Ruby"]
        part.standalone = bool(own_specs)
        part.docs_site = bool(part.uses("docs_site")) and not own_specs and not part.code.sources
        # A gem's Gemfile names the frameworks and databases that it is tested against.
        if files.has(part.folder, "config.ru", "config/application.rb") or not own_specs:
            part.add_surface_for("server", part.uses("server") * bool(part.code.sources))
            part.detect_storage()
        if not re.search(r"(?m)^ *config\.api_only = true", files.source(join(part.folder, "config/application.rb"))):
            part.detect_pages(is_engine=bool(own_specs))
        if "web_ui" in part.surfaces and "server" not in part.surfaces:
            part.add_surface("code", f"{own_specs[0]} is a gem with code of its own beside its pages", own_specs[0])
        part.implied = [*_test_command(part), *_linter(part)]
        yield part


def _linter(part: ScannedPart) -> list[str]:
    """Standard may be there only as a set of rules for RuboCop."""
    found = part.implies(part.needs)
    is_rubocop = part.files.has(part.folder, ".rubocop.yml") and not part.files.has(part.folder, ".standard.yml")
    return [f"bundle exec {tool}" for tool in (found[-1:] if is_rubocop else found[:1])]


def _test_command(part: ScannedPart) -> list[str]:
    if any(path.endswith("_spec.rb") for path in part.code.tests) and "minitest" not in part.needs:
        return ["bundle exec rspec"]
    if part.files.has(part.folder, "bin/rails") and not part.standalone:
        return ["bin/rails test"]
    rakefile = part.files.has(part.folder, "Rakefile")
    return ["bundle exec rake test"] if rakefile and re.search("TestTask|:test", part.files.text(rakefile)) else []
