"""Runs in the reader's browser: `in_browser FILE [OPTION...]`, with the options of run_record."""

import sys
from pathlib import Path

from runrecord import InputError
from runrecord.commands.run_record import from_bytes

if __name__ == "__main__":
    path, *options = sys.argv[1:]
    try:
        output = from_bytes(Path(path).read_bytes(), Path(path).name, options)
    except InputError as error:
        sys.exit(str(error))
    print(output.summary)
    Path("report.html").write_text(output.report, encoding="utf-8")
    Path("record.json").write_text(output.json, encoding="utf-8")
