"""Adds the bundle's templates and catalog to a wheel in compiled form, which a first build would have to do."""

import json
import shutil
import sys
import tempfile

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileBundle(BuildHookInterface):
    def initialize(self, version, build_data):
        self.folder = tempfile.mkdtemp()
        if version == "standard":
            sys.path.insert(0, self.root)
            from stnl.render.templates import compile_into
            from stnl.shipped import REFERENCE
            from stnl.team.bundle import compiled_catalog, read_bundle
            from stnl.team.catalog import parse_catalog

            bundle = read_bundle(REFERENCE)
            compile_into(self.folder, bundle)
            with open(compiled_catalog(self.folder, bundle), "w", encoding="utf-8") as file:
                json.dump(parse_catalog(bundle), file)
            build_data["force_include"][self.folder] = "stnl/_shipped/compiled"

    def finalize(self, version, build_data, artifact_path):
        shutil.rmtree(self.folder)
