"""Adds the bundle's templates to a wheel in compiled form, which saves a first build a twentieth of its time."""

import shutil
import sys
import tempfile

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileTemplates(BuildHookInterface):
    def initialize(self, version, build_data):
        self.folder = tempfile.mkdtemp()
        if version == "standard":
            sys.path.insert(0, self.root)
            from stnl.render.templates import compile_into
            from stnl.shipped import REFERENCE
            from stnl.team.bundle import read_bundle

            compile_into(self.folder, read_bundle(REFERENCE))
            build_data["force_include"][self.folder] = "stnl/_shipped/compiled"

    def finalize(self, version, build_data, artifact_path):
        shutil.rmtree(self.folder)
