"""The exact files that a site is made of. Each is fetched once, and checked at every build.

To change one, give its new name and SHA-256. Pyodide's version fixes `_PYTHON` and the platform
of the compiled wheels: both are under "info" in its pyodide-lock.json.
"""

import hashlib
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from knn_app.hosts.static.programs import BuildError, Command, npm, pip, run

_PYTHON = "3.14"
_COMPILED = "cp314-cp314-pyemscripten_2026_0_wasm32.whl"


class Pin(NamedTuple):
    file: str
    sha256: str

    @property
    def name(self) -> str:
        return self.file.split("-")[0]

    @property
    def version(self) -> str:
        return self.file.removesuffix(".tgz").split("-")[1]


PYODIDE = Pin(
    "pyodide-314.0.8.tgz", "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
)
_WHEELS = {
    "chardet-7.9.0-py3-none-any.whl": (
        "63cb7605417504dbe3bd9cf324234fbe488b743203c7c56c210d7680ab80b2c5"
    ),
    f"contourpy-1.4.0-{_COMPILED}": (
        "fa1b787362a3856e63dd2b89449f6c384d55ee1beb8f94f4bcc871b40f02462c"
    ),
    "et_xmlfile-2.0.0-py3-none-any.whl": (
        "7a91720bc756843502c3b7504c77b8fe44217c85c537d85037f0f536151b2caa"
    ),
    "jinja2-3.1.6-py3-none-any.whl": (
        "85ece4451f492d0c13c5dd7c13a64681a86afae63a5f347908daf103ce6d2f67"
    ),
    "latex2mathml-3.81.1-py3-none-any.whl": (
        "c337668441b71c819b6733905a8058ba9a9d767bae11a0c5fdacb3aff31361bd"
    ),
    # It has no pure wheel. The compiled part of this one is left out, and it runs without.
    "markupsafe-3.0.4-cp314-cp314-musllinux_1_2_x86_64.whl": (
        "0d9c47709875fdb321452056622e930c52afbc07a7d780762fbb8b4d91ce6fa4"
    ),
    f"numpy-2.6.0-{_COMPILED}": (
        "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"
    ),
    "openpyxl-3.1.5-py2.py3-none-any.whl": (
        "5282c12b107bffeef825f4617dc029afaf41d0ea60823bbb665ef3079dc79de2"
    ),
    "segno-1.6.6-py3-none-any.whl": (
        "28c7d081ed0cf935e0411293a465efd4d500704072cdb039778a2ab8736190c7"
    ),
}
WHEELS = [Pin(file, sha256) for file, sha256 in _WHEELS.items()]


def fetched(pin: Pin, tell: Callable[[str], object] = lambda news: None) -> Path:
    """The file in the cache. One that is missing or damaged there is fetched."""
    kept = user_cache_path("knn-lab", appauthor=False, ensure_exists=True) / pin.file
    if _is_intact(kept, pin):
        return kept
    tell(f"Fetching {pin.name} {pin.version}")
    # Beside the cache, so that another build never sees half a file.
    with tempfile.TemporaryDirectory(dir=kept.parent) as folder:
        tool, command = _download(pin, folder)
        run(command, f"{tool} could not fetch {pin.file}. Check the network and {tool}'s settings")
        if not _is_intact(new := Path(folder, pin.file), pin):
            raise BuildError(
                f"What {tool} fetched is not the published {pin.file}, so it was not used. "
                f"Check which registry {tool} is set to use."
            )
        return new.replace(kept)


def _is_intact(path: Path, pin: Pin) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == pin.sha256


def _download(pin: Pin, folder: str) -> tuple[str, Command]:
    if pin.file.endswith(".tgz"):
        options = ["--ignore-scripts", "--pack-destination", folder]
        return "npm", [*npm(), "pack", f"{pin.name}@{pin.version}", *options]
    platform = pin.file.removesuffix(".whl").rpartition("-")[2]
    options = ["--platform", platform, "--python-version", _PYTHON, "--dest", folder]
    wanted = ["--no-deps", "--only-binary=:all:", f"{pin.name}=={pin.version}"]
    return "pip", [*pip(), "download", *options, *wanted]
