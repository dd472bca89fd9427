"""The markup of the controls, the editor and the form for a reader's CSV."""

from pathlib import Path

import jinja2


def markup(template: str, **values: object) -> str:
    """The HTML of a template in this folder, with every value escaped."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(f"{template}.html").render(values)
