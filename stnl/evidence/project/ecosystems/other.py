"""Code that no manifest accounts for: other languages, loose scripts and plain web pages."""

import re
from collections.abc import Iterator

from stnl.evidence.project.detection import ScannedPart
from stnl.evidence.project.file_index import LAYOUT, Code, FileIndex, languages
from stnl.evidence.project.parts import is_sizable
from stnl.repo.paths import parent
from stnl.text.wordlists import words

# Browser code that is this many times smaller than what the manifests describe is a sample or a report.
_STRAY_RATIO = 20
# A small C project may have just one program for its tests.
_TEST_PROGRAM = r"(?:(?<!la|at)(?<!con|pro)tests?|\bsmoke)\.c(?:c|pp)?$"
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
    code.tests = code.tests or [path for path in code.sources if re.search(_TEST_PROGRAM, path)]
    _detect_clients(part)
    _detect_server(part)
    pages = [each["path"] for each in part.surfaces.values()]
    # The file that stands for the part tells its language, which a shell script seldom does.
    part.manifest = min([*code.sources, *code.tests, *pages], key=lambda path: path.endswith(".sh"), default="")
    part.implied = _native_commands(files) if code.sources else []
    part.implied_by = files.has(".", "CMakeLists.txt", "meson.build")
    if part.manifest:
        yield part


def _detect_clients(part: ScannedPart) -> None:
    files = part.files
    page = files.has(".", *part.listed("pages"))
    if page and not files.claimed and not is_sizable(part):
        part.add_surface("web_ui", f"{page} is a web page", page)
    scripts = {path.partition("/")[0] for path in part.code.sources if path.endswith(".js")}
    for folder in sorted(scripts.union(part.listed("clients"))):
        if (
            (page := files.has(folder, "index.html"))
            and folder.lower() not in words(LAYOUT, "home_page")
            and files.claimed.isdisjoint(files.under(folder))
        ):
            part.add_surface("web_ui", f"{page} is a web page", page, [folder])
    if len(for_web := part.sources_ending("web_sources")) > max(len(files.claimed) // _STRAY_RATIO, 2):
        part.add_surface("web_ui", f"{for_web[0]} is code for a browser", for_web[0], {parent(min(for_web, key=len))})


def _detect_server(part: ScannedPart) -> None:
    """Beside what manifests describe, a loose server has only its own folder."""
    entry = part.files.has(".", "index.php", "public/index.php")
    if entry and entry not in part.files.claimed:
        part.add_surface("server", f"{entry} answers web requests", entry)
    elif found := part.find_in_code("server"):
        folders = [parent(found[0])] * bool(part.files.claimed)
        part.add_surface("server", f"{found[0]} answers requests", found[0], folders, found[1])
    if "server" in part.surfaces:
        part.detect_pages()
        part.detect_storage()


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
