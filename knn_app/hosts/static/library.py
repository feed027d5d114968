"""Python for the browser: the runtime, and all that it can import, in a few compressed files."""

import gzip
import io
import json
import shutil
import tarfile
import zipfile
from collections import defaultdict
from collections.abc import Mapping
from importlib.metadata import distribution
from pathlib import Path, PurePosixPath

import knn_app
import knn_core
from knn_app.hosts.static.later import INDEX, LIBRARY, package_of
from knn_app.hosts.static.pins import PYODIDE, WHEELS, fetched
from knn_app.hosts.static.programs import python_in_pyodide, run
from knn_app.hosts.static.rehearsal import IMPORTED, RESULTS, STANDARD
from knn_app.lessons.reading import BUILT_IN
from knn_app.scene.packaged import PACKAGED, path_of

type Files = dict[str, bytes]  # by path

FIRST, WASM, STANDARD_LIBRARY = "first.zip", "pyodide.wasm.gzip", "python_stdlib.zip"

_MODULES = (".py", ".so")
_FOR_COMPILERS = (".pyi", ".pxd", ".h", ".c", ".a", "-musl.so")
_UNUSED_FOLDERS = {"tests", "f2py", "_examples", "_pyinstaller"}


def unpack_runtime(folder: Path) -> None:
    folder.mkdir()
    with tarfile.open(fetched(PYODIDE)) as archive:
        for member in archive:
            if content := archive.extractfile(member):
                (folder / PurePosixPath(member.name).name).write_bytes(content.read())


def lay_out(library: Path, lessons: Path = BUILT_IN) -> None:
    """Put in a new folder everything that the worker can import or read."""
    for pin in WHEELS:
        with zipfile.ZipFile(fetched(pin)) as wheel:
            wheel.extractall(library, [name for name in wheel.namelist() if _is_used(name)])
    unused = shutil.ignore_patterns(".*", "__pycache__", "web", "streamlit", "plots", "builtin")
    for package in (knn_app, knn_core):
        shutil.copytree(
            package.__path__[0],
            library / package.__name__,
            ignore=unused,
            copy_function=shutil.copyfile,
        )
    chosen = library / BUILT_IN.relative_to(Path(knn_app.__path__[0]).parent)
    for path in lessons.glob("[!.]*.[tT][oO][mM][lL]"):
        _write(chosen / path.name, path.read_bytes())
    for data, (name, file, *_) in PACKAGED.items():
        installed = distribution(name)
        _write(library / file, path_of(data).read_bytes())
        folder = f"{name.replace('-', '_')}-{installed.version}.dist-info"
        about = f"Name: {name}\nVersion: {installed.version}\n"
        _write(library / folder / "METADATA", about.encode())


def _is_used(name: str) -> bool:
    folders = set(PurePosixPath(name).parts)
    if name.partition("/")[0].endswith(".dist-info"):
        return name.endswith("/METADATA")  # some packages look up their own version
    return not (name.endswith(("/", *_FOR_COMPILERS)) or folders & _UNUSED_FOLDERS)


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def python_files(scratch: Path, lessons: Path) -> tuple[Files, Files]:
    """The site's files by name: those that the first frame needs, and those that can wait."""
    runtime, library, results = (scratch / name for name in ("runtime", "library", "results"))
    unpack_runtime(runtime)
    lay_out(library, lessons)
    results.mkdir()
    command = python_in_pyodide(
        runtime, {LIBRARY: library, RESULTS: results}, "knn_app.hosts.static.rehearsal"
    )
    options = [] if lessons == BUILT_IN else ["--verify-lessons"]
    run([*command, *options], "The lab did not pass its trial run under Node.js")

    imported = set(json.loads((results / IMPORTED).read_bytes()))
    first, later = _divided(_without_compiled_sources(_files_in(library)), imported)
    standard, later["standard.zip"] = _standard_library(runtime, _files_in(results / STANDARD))
    first[INDEX] = json.dumps(_index_of(later), sort_keys=True).encode()
    lock = json.loads((runtime / "pyodide-lock.json").read_bytes())
    return {
        # Not every server knows .mjs and .wasm, or compresses what it sends.
        "pyodide.js": (runtime / "pyodide.mjs").read_bytes(),
        "pyodide.asm.js": (runtime / "pyodide.asm.mjs").read_bytes(),
        WASM: gzip.compress((runtime / "pyodide.asm.wasm").read_bytes(), 6, mtime=0),
        "pyodide-lock.json": json.dumps(lock | {"packages": {}}).encode(),
        STANDARD_LIBRARY: _zipped(standard),
        FIRST: _zipped(first),
    }, {name: _zipped(files) for name, files in later.items()}


def _files_in(folder: Path) -> Files:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def _without_compiled_sources(files: Files) -> Files:
    return {name: content for name, content in files.items() if f"{name}c" not in files}


def _divided(files: Files, imported: set[str]) -> tuple[Files, dict[str, Files]]:
    """Other people's modules wait, unless they were imported; so do their packages' other files."""
    packages = {package_of(name) for name in files if name.endswith("/__init__.py")}
    unimported = packages - set(map(package_of, imported))
    first: Files = {}
    later: dict[str, Files] = defaultdict(dict)
    for name, content in files.items():
        is_spare = name.endswith(_MODULES) and not name.startswith("knn_") and name not in imported
        waits = is_spare or package_of(name) in unimported
        (later[f"{package_of(name)}.zip"] if waits else first)[name] = content
    return first, later


def _standard_library(runtime: Path, compiled: Files) -> tuple[Files, Files]:
    """The packages that were imported, and the others. Python wants each in one place."""
    with zipfile.ZipFile(runtime / STANDARD_LIBRARY) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    imported = set(map(package_of, compiled))
    first = {name: files.pop(name) for name in list(files) if package_of(name) in imported}
    return _without_compiled_sources(first | compiled), files


def _index_of(later: Mapping[str, Files]) -> dict[str, str]:
    return {
        name.partition(".")[0].removesuffix("/__init__").replace("/", "."): archive
        for archive, files in later.items()
        for name in files
        if name.endswith(_MODULES)
    }


def _zipped(files: Files) -> bytes:
    """With no dates, so that a build of the same files is the same, and stays in caches."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED)
    return content.getvalue()
