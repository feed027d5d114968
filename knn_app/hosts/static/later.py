"""Modules that the first frame does not need are fetched apart, and unpacked when imported."""

import importlib
import io
import zipfile
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder

LIBRARY = "/library"  # where the worker's Python files are
INDEX = "later.json"  # in that folder: for each of those modules, the zip file that holds it


def package_of(name: str) -> str:
    """The top-level package or module that a file's path or a module's name belongs to."""
    return name.partition("/")[0].partition(".")[0]


class LaterModules:
    """The last finder in `sys.meta_path`, so it is asked only for what the others lack."""

    def __init__(self, index: Mapping[str, str], fetch: Callable[[str], bytes]) -> None:
        self._index, self._fetch = index, fetch

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if name not in self._index:
            return None
        with zipfile.ZipFile(io.BytesIO(self._fetch(self._index[name]))) as archive:
            package = [each for each in archive.namelist() if package_of(each) == package_of(name)]
            archive.extractall(LIBRARY, package)
        importlib.invalidate_caches()
        return PathFinder.find_spec(name, path)
