"""Code that no manifest accounts for: other languages, loose scripts and plain web pages."""

import re
from collections.abc import Iterator

from stnl.evidence.project.detection import ScannedPart
from stnl.evidence.project.file_index import Code, FileIndex, languages
from stnl.evidence.project.parts import is_sizable
from stnl.repo.paths import parent

_SWITCH = r"\w*(?:BUILD|ENABLE|WITH)_(?:UNIT_)?TEST(?:S|ING)?"
# An option that is off, or a condition on a variable that nothing gives a value.
_OFF = rf"""(?i)option\s*\(\s*({_SWITCH})\s+"[^"]*"\s*(?:OFF)?\s*\)"""
_ASKED = rf"(?i)if\s*\(\s*(?!BUILD_TESTING)({_SWITCH})\s*\)"


def scan(files: FileIndex) -> Iterator[ScannedPart]:
    part = ScannedPart(files, "other", ".", "", code := Code())
    paths = [path for path in files.ending(*languages()) if path not in files.claimed]
    if not files.claimed and files.named(*part.listed("yaml_products")):
        paths += files.ending(".yml", ".yaml")
    for path in paths:
        files.file_under(code, path, files.source_zone(parent(path), "."), at_top="/" not in path)
    part.manifest = "".join([*code.sources, *code.tests][:1])
    page = files.has(".", *part.listed("pages"))
    if page and not files.claimed and not is_sizable(part):
        part.manifest = page
        part.add_surface("web_ui", f"{page} is a web page", page)
    for page in filter(files.tree.file_set.__contains__, part.listed("client_pages")):
        if any(path.startswith(f"{parent(page)}/") and path.endswith(".js") for path in code.sources):
            part.add_surface("web_ui", f"{page} is a web page", page, [parent(page)])
    if for_web := [path for path in code.sources if path.endswith(tuple(part.listed("web_sources")))]:
        part.add_surface("web_ui", f"{for_web[0]} is code for a browser", for_web[0], {parent(min(for_web, key=len))})
    entry = files.has(".", "index.php", "public/index.php")
    if entry and entry not in files.claimed:
        part.add_surface("server", f"{entry} answers web requests", entry)
    part.implied = _native_commands(files) if code.sources else []
    part.implied_by = files.has(".", "CMakeLists.txt", "meson.build")
    if part.manifest:
        yield part


def _native_commands(files: FileIndex) -> list[str]:
    """CMake and Meson test only in a folder that they have set up, and ctest builds nothing."""
    cmake = re.sub("#.*", "", files.text(files.has(".", "CMakeLists.txt")))
    if not cmake.strip():
        steps = ("meson compile -C build", "meson test -C build") if files.has(".", "meson.build") else ()
        return [f"meson setup build && {step}" for step in steps]
    unset = [name for name in re.findall(_ASKED, cmake) if not re.search(rf"(?i)(?:option|set)\s*\(\s*{name}\b", cmake)]
    switches = [*re.findall(_OFF, cmake), *unset][:1]
    build = f"cmake -B build{''.join(f' -D{name}=ON' for name in switches)} && cmake --build build"
    has_tests = re.search(r"(?i)enable_testing|include\s*\(\s*CTest", cmake)
    return [build, *[f"{build} && ctest --test-dir build --no-tests=error"] * bool(has_tests)]
