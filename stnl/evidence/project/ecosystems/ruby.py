"""Bundler projects: Rails and Rack apps, and gems."""

import re
from collections.abc import Iterator

from stnl.evidence.project.detection import Draft, drafts_for
from stnl.evidence.project.file_index import Survey
from stnl.repo.paths import parent


def scan(survey: Survey) -> Iterator[Draft]:
    gemspecs = survey.ending(".gemspec")
    for draft in drafts_for(survey, "ruby", [*survey.named("Gemfile"), *gemspecs]):
        own_specs = [path for path in gemspecs if parent(path) == draft.folder]
        text = "\n".join(survey.text(path) for path in (draft.manifest, *own_specs))
        draft.needs = re.findall(r"""(?m)^[ \t]*+(?:gem|\w+\.add_\w*dependency)[ (]+["']([\w-]+)""", text)
        draft.stack = ["Ruby"]
        draft.standalone = bool(own_specs)
        draft.docs_site = bool(draft.uses("docs_site")) and not own_specs and not draft.code.sources
        # A gem's Gemfile names the frameworks and databases that it is tested against.
        if survey.has(draft.folder, "config.ru", "config/application.rb") or not own_specs:
            draft.show_dependency("server", draft.uses("server") * bool(draft.code.sources))
            draft.show_pages()
            draft.show_storage()
        draft.implied = [*_test_command(draft), *(f"bundle exec {tool}" for tool in draft.implies(draft.needs)[:1])]
        yield draft


def _test_command(draft: Draft) -> list[str]:
    if any(path.endswith("_spec.rb") for path in draft.code.tests) and "minitest" not in draft.needs:
        return ["bundle exec rspec"]
    if draft.survey.has(draft.folder, "bin/rails") and not draft.standalone:
        return ["bin/rails test"]
    rakefile = draft.survey.has(draft.folder, "Rakefile")
    return ["bundle exec rake test"] if rakefile and re.search("TestTask|:test", draft.survey.text(rakefile)) else []
