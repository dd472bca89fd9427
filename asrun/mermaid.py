"""Mermaid without a network: its script for the site, and its parser for `asrun check`."""

import hashlib
import json
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

# Mermaid 11.16.0's own mermaid.min.js, which the mermaidx package carries unchanged.
_SHA256 = "74d7c46dabca328c2294733910a8aa1ed0c37451776e8d5295da38a2b758fb9b"


def provide(docs_dir: str, javascript: str | None) -> None:
    """Puts the script where mermaid2 was told to find it, unless the author has."""
    if not javascript or "://" in javascript or not javascript.endswith("mermaid.min.js"):
        return
    target = Path(docs_dir, javascript)
    if not target.exists():
        from asrun.execute.store import write_atomically

        target.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(target, _script())


def syntax_errors(diagrams: Iterable[str]) -> dict[str, str]:
    """What Mermaid says of each diagram that it cannot parse."""
    if not (sources := set(diagrams)):
        return {}
    from mermaidx.engines.quickjs_engine import Engine

    # Its public calls also lay each diagram out, in a new interpreter, at seconds apiece.
    context = Engine()._build_context()
    errors = {}
    for source in sources:
        context.eval(
            f"globalThis.verdict = null; mermaid.parse({json.dumps(source)})"
            ".then(() => verdict = '', error => verdict = String(error.message || error));"
        )
        while context.eval("verdict") is None:
            if not context.execute_pending_job() and not context.eval("__runNextTimer()"):
                raise RuntimeError("Mermaid's parser gave no answer")
        if verdict := json.loads(context.eval("JSON.stringify(verdict)")):
            errors[source] = verdict
    return errors


def _script() -> str:
    spec = find_spec("mermaidx")
    assert spec and spec.origin
    script = Path(spec.origin).with_name("assets").joinpath("mermaid.js").read_bytes()
    if hashlib.sha256(script).hexdigest() != _SHA256:
        raise ValueError("mermaidx does not hold Mermaid 11.16.0: reinstall mermaidx==0.10.1")
    return script.decode()
