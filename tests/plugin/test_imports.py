"""The walker that finds the files of a section's program."""

from asrun import imports


def test_follows_relative_late_and_circular_imports_once_each(tmp_path):
    (tmp_path / "kit").mkdir()
    (tmp_path / "kit/__init__.py").write_text("from . import a")
    (tmp_path / "kit/a.py").write_text("def later():\n    from .b import value")
    (tmp_path / "kit/b.py").write_text("import kit.a, numpy.random")
    (tmp_path / "kit/unused.py").write_text("import scipy")
    reached = list(imports.walk(["import kit", "import (broken"], tmp_path))
    assert [m.path.name for m in reached if m.path] == ["__init__.py", "a.py", "b.py"]
    assert [m.name for m in reached if not m.path] == ["kit.b.value", "numpy.random", "numpy"]
