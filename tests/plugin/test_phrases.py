"""The loader that finds a language's phrases."""

import pytest

from asrun import phrases


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "en.toml").write_text('[form]\nrun = "Run"', encoding="utf-8")
    (tmp_path / "zh.toml").write_text('[form]\nrun = "运行"', encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize(
    ("language", "phrase"), [("zh", "运行"), ("zh-Hans", "运行"), ("zh_CN", "运行"), ("de", "Run")]
)
def test_a_language_gets_its_own_file_or_the_english(folder, language, phrase):
    assert phrases.load(folder, language, "form") == {"run": phrase}


def test_a_caller_cannot_change_what_the_next_one_gets(folder):
    phrases.load(folder, "en", "form").clear()
    assert phrases.load(folder, "en", "form") == {"run": "Run"}
