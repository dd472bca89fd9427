"""The site's own copy of Pyodide: `make pyodide` makes it, and this MkDocs hook publishes it."""

import hashlib
import json
import shutil
from pathlib import Path
from urllib.parse import urlsplit

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from packaging.utils import parse_wheel_filename

COPY = Path(__file__).parent.parent / "build" / "pyodide"
LOCK = COPY / "pyodide-lock.json"


def on_post_build(config: MkDocsConfig) -> None:
    """Put the copy at `extra.pyodide_url`, if that is a folder of this site."""
    address = config.extra["pyodide_url"]
    if urlsplit(address).scheme or address.startswith("/"):
        return
    if not LOCK.exists():
        raise PluginError(f"PYODIDE_URL is {address!r}, but {COPY} is missing: run `make pyodide`.")
    target = Path(config.site_dir, address)
    if not target.exists():  # this runs once a language
        shutil.copytree(COPY, target)


def lock_wheels(original: Path) -> None:
    """Write the copy's list of packages: only the wheels that pip fetched."""
    lock = json.loads(original.read_text(encoding="utf-8"))
    packages = {}
    for wheel in sorted(COPY.glob("*.whl")):
        name, version, *_ = parse_wheel_filename(wheel.name)
        digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
        ours = {"file_name": wheel.name, "version": str(version), "sha256": digest}
        packages[name] = lock["packages"][name] | ours
    LOCK.write_text(json.dumps(lock | {"packages": packages}), encoding="utf-8")


if __name__ == "__main__":
    lock_wheels(COPY.with_name("pyodide-package") / LOCK.name)
