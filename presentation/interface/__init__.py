"""The markup and the words of the controls, the editor and the downloads."""

import tomllib
from pathlib import Path

import jinja2

HERE = Path(__file__).parent


def phrases(lang: str, group: str) -> dict[str, str]:
    """One table of that language's file. A phrase may hold `{fields}` for `str.format`."""
    text = (HERE / f"{lang}.toml").read_text(encoding="utf-8")
    table: dict[str, str] = tomllib.loads(text)[group]
    return table


def markup(template: str, **values: object) -> str:
    """The HTML of a template in this folder, with every value escaped."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(f"{template}.html").render(values)
