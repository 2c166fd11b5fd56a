"""Runs a bundle's templates in Jinja's sandbox."""

import os
import re
import traceback
from collections.abc import Mapping
from functools import lru_cache
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any

import jinja2
from jinja2 import BaseLoader, Environment, StrictUndefined, Template, TemplateNotFound, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from stnl import shipped
from stnl.digest import digest_of
from stnl.result import Blocked
from stnl.team.bundle import invalid, missing

_SANDBOX = ImmutableSandboxedEnvironment(
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    optimized=False,  # A template runs a few times, which doesn't repay the optimiser.
)
# Random text would break the promise of the same bytes for the same input.
del _SANDBOX.globals["lipsum"], _SANDBOX.filters["random"]


class Templates:
    def __init__(self, sources: Mapping[str, str]) -> None:
        self._sources = sources
        self._environment = _SANDBOX.overlay(loader=_Loader(sources), cache_size=-1)

    def render(self, path: str, values: Mapping[str, Any]) -> str:
        """The template's text, with at most one blank line in a row and none at either end."""
        try:
            text = self._environment.get_template(path).render(values)
        except TemplateNotFound as failure:
            raise missing(str(failure.name)) from None
        except TemplateSyntaxError as failure:
            raise _broken(failure.name or path, failure.lineno, str(failure.message)) from None
        except Exception as failure:  # A user's template can raise whatever Python can.
            frames = [frame for frame in traceback.extract_tb(failure.__traceback__) if frame.filename in self._sources]
            place = (frames[-1].filename, frames[-1].lineno) if frames else (path, None)
            raise _broken(*place, str(failure) or type(failure).__name__) from None
        return re.sub(r"\n\n\n+", "\n\n", text.replace(" \n", "\n")).strip()


def _broken(path: str, line: int | None, cause: str) -> Blocked:
    remedy = f"Correct {path} in the reference bundle. To keep braces as text, put them in a `{{% raw %}}` block."
    return invalid(path, f"The template cannot be rendered: {cause.rstrip('.')}.", remedy, line)


class _Loader(BaseLoader):
    def __init__(self, sources: Mapping[str, str]) -> None:
        self.sources = sources

    def load(self, environment: Environment, name: str, globals: Any = None) -> Template:
        if name not in self.sources:
            raise TemplateNotFound(name)
        template = Template.from_code(environment, _compiled(name, self.sources[name]), environment.globals)
        template.filename = name
        return template


@lru_cache(maxsize=128)
def _compiled(name: str, source: str) -> CodeType:
    path = _compiled_file(shipped.COMPILED, name, source)
    code = os.path.exists(path) and SourceFileLoader(name, path).get_code(name)
    return code or _SANDBOX.compile(source, name, filename=name)


def compile_into(folder: str, sources: Mapping[str, str]) -> None:
    """As Python modules, for a wheel."""
    for name in (name for name in sources if name.endswith(".md")):
        with open(_compiled_file(folder, name, sources[name]), "w", encoding="utf-8") as file:
            file.write(_SANDBOX.compile(sources[name], name, filename=name, raw=True))


def _compiled_file(folder: str, name: str, source: str) -> str:
    return os.path.join(folder, f"{digest_of(jinja2.__version__, name, source)}.py")
