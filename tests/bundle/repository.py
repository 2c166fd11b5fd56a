"""A repository with evidence for all thirteen roles, and one with a bundle of its own."""

import json
import shutil

from stnl.shipped import REFERENCE
from tests.support import write

FULL_STACK = {
    "README.md": "# Parcel\n\nTracks parcels.\n\n## Development\n\nRun the tests:\n\n```sh\ncd api\npytest\n```\n",
    "docs/architecture.md": (
        "# Architecture\n\n## Boundaries\n\n"
        "- The web app must reach the database only through the API.\n"
        "- Every endpoint must check the caller's access token.\n"
    ),
    "docs/features/tracking/CONTEXT.md": "# Tracking\n\n## Rules\n\n- A delivered parcel must never change status.\n",
    "api/pyproject.toml": '[project]\nname = "api"\ndependencies = ["fastapi", "sqlalchemy", "psycopg", "pytest"]\n',
    "api/app/main.py": "from fastapi import FastAPI\n\napp = FastAPI()\n",
    "api/migrations/001_parcels.sql": "create table parcels (id integer);\n",
    "api/tests/test_main.py": "def test_app():\n    pass\n",
    "web/package.json": json.dumps(
        {"name": "web", "scripts": {"build": "vite build"}, "dependencies": {"react": "19", "react-dom": "19"}}
    ),
    "web/index.html": '<div id="root"></div>\n',
    "web/src/App.tsx": "export const App = () => <h1>Parcel</h1>;\n",
    "ios/Parcel.xcodeproj/project.pbxproj": "SDKROOT = iphoneos;\nIPHONEOS_DEPLOYMENT_TARGET = 17.0;\n",
    "ios/Parcel/ParcelApp.swift": "import SwiftUI\n\n@main\nstruct ParcelApp: App {}\n",
    "cli/Cargo.toml": '[package]\nname = "parcel"\nversion = "1.0.0"\n\n[dependencies]\nclap = "4"\n',
    "cli/src/main.rs": "fn main() {}\n",
    "cli/tests/track.rs": "#[test]\nfn tracks() {}\n",
}


def with_own_bundle(root, targets=("vscode",)):
    """Write the repository, and return the folder of its copy of the bundle."""
    config = f'targets = {json.dumps(targets)}\nallowed_models = ["inherit"]\nreference = "bundle"\n'
    write(root, {**FULL_STACK, "stnl.toml": config})
    return shutil.copytree(REFERENCE, root / "bundle")
