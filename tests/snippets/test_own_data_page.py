"""The page of P7-4.5 is the commands' reference, so it must keep up with them."""

import json
import re
from pathlib import Path

import pytest

from presentation.terminal import Terminal
from runrecord import InputError
from runrecord.commands import compare_runs, run_record
from snippets.routing import DATA

PAGE = Path("docs/runs/your-own-data.md").read_text(encoding="utf-8")


def test_lists_exactly_the_options_there_are():
    usage = run_record.parser().format_usage() + compare_runs.parser().format_usage()
    assert set(re.findall(r"`(--[a-z-]+)", PAGE)) == set(re.findall(r"--[a-z-]+", usage))


def test_lists_every_field_of_the_record():
    record = json.loads(run_record.from_bytes(Path(DATA).read_bytes(), "data.csv").json)
    parts = [record, record["method"], record["baseline"], record["history"][0], record["rows"][0]]
    assert [field for part in parts for field in part if f"`{field}`" not in PAGE] == []


def test_the_terminal_prints_what_the_command_prints(capsys):
    run_record.main([DATA, "--epochs", "4"])
    real = capsys.readouterr().out
    terminal = Terminal()
    terminal.files[DATA] = Path(DATA).read_text(encoding="utf-8")
    line = f"python -m snippets.run_record {DATA} --epochs 4"
    terminal.run(line)
    assert capsys.readouterr().out == f"$ {line}\n{real}"
    with pytest.raises(AssertionError, match="expected to fail"):
        terminal.run(line, fails=True)
    with pytest.raises(InputError):
        terminal.run(f"{line} --text-column body")
