"""A program as an archive and as a notebook. Both run in an empty folder, and never vary."""

import io
import json
import zipfile
from pathlib import PurePosixPath

import nbformat
from nbformat import v4

from presentation.programs import Program

SCRIPT = '''\
"""Prints the figures of section {section} of Beyond the Score."""

import os
import runpy
import sys
from pathlib import Path

os.chdir(Path(__file__).parent)
sys.argv[1:] = {args}
runpy.run_module("{module}", run_name="__main__", alter_sys=True)
'''

README = """\
# Beyond the Score, section {section}

With Python 3.11 or later, in this folder:

    pip install -r requirements.txt
    python run.py

That prints the section's figures. The code is in `{main_file}`.
`results.json` holds the results that the page was built from.

{credit}
"""


def archive(program: Program, findings: str, credit: str) -> bytes:
    """A zip file of one folder, with the program, a script that runs it, and its findings."""
    about = {"section": program.section, "module": program.module, "main_file": program.main_file}
    files = {
        "README.md": README.format(**about, credit=credit),
        "requirements.txt": "".join(f"{line}\n" for line in program.requirements()),
        "run.py": SCRIPT.format(**about, args=json.dumps(program.args)),
        "results.json": findings,
        **program.files,
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as zipped:
        for path, text in files.items():
            entry = zipfile.ZipInfo(f"{program.section}/{path}")  # dated 1980, not now
            entry.external_attr = 0o644 << 16
            zipped.writestr(entry, text, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def notebook(program: Program, credit: str, say: dict[str, str]) -> str:
    """A notebook that writes out the files that the module needs, then is the module."""
    needed = {path: text for path, text in program.files.items() if path != program.main_file}
    folders = sorted({str(PurePosixPath(path).parent) for path in needed})
    opening = f"# {say['title'].format(section=program.section)}\n\n{credit}"
    if packages := " ".join(program.requirements()):
        opening += "\n\n" + say["install"].format(command=f"`%pip install {packages}`")
    set_up = (
        "import os\nimport sys\n\n"
        f"for folder in {json.dumps(folders)}:\n    os.makedirs(folder, exist_ok=True)\n"
        f"sys.argv[1:] = {json.dumps(program.args)}"
    )
    cells = [
        (v4.new_markdown_cell, opening),
        (v4.new_markdown_cell, say["files"]),
        (v4.new_code_cell, set_up),
        *((v4.new_code_cell, f"%%writefile {path}\n{text}") for path, text in needed.items()),
        (v4.new_markdown_cell, say["lesson"]),
        # Formatted code has two empty lines between definitions and nowhere else.
        *(
            (v4.new_code_cell, part.strip())
            for part in program.files[program.main_file].split("\n\n\n")
        ),
    ]
    document = v4.new_notebook(
        metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        # Left to itself, nbformat gives each cell a random ID.
        cells=[new_cell(text, id=f"cell-{n}") for n, (new_cell, text) in enumerate(cells, 1)],
    )
    return f"{nbformat.writes(document)}\n"
