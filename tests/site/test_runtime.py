"""The one setting that says where Python comes from."""

import json
import re
from types import SimpleNamespace

import pytest
from mkdocs.exceptions import PluginError

from presentation import runtime
from tests.conftest import ROOT

DEFAULT = re.search(r'PYODIDE_URL, "(.*)"', (ROOT / "mkdocs.yml").read_text(encoding="utf-8"))[1]


def publish(address, folder):
    runtime.on_post_build(SimpleNamespace(extra={"pyodide_url": address}, site_dir=folder))


def test_the_default_is_the_tested_version_at_the_address_that_pyodide_itself_names():
    version = json.loads((ROOT / "build/pyodide-package/package.json").read_bytes())["version"]
    loader = (runtime.COPY / "pyodide.mjs").read_text(encoding="utf-8")
    before, after = re.search(r"`(https://[^`$]*)\$\{\w+\}(/full/)`", loader).groups()
    assert before + version + after == DEFAULT


def test_only_a_folder_of_the_site_needs_the_copy(tmp_path, monkeypatch):
    monkeypatch.setattr(runtime, "LOCK", tmp_path / "missing.json")
    publish(DEFAULT, tmp_path)
    with pytest.raises(PluginError, match="make pyodide"):
        publish("pyodide/", tmp_path)
    assert list(tmp_path.iterdir()) == []
