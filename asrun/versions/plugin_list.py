"""Adds asrun to the text of a site's configuration, and changes nothing else in it."""

import yaml

_ENTRIES = {
    # With all its languages, every page would load a script for Pyodide.
    "markdown-exec": "markdown-exec: {languages: [python, py, pycon]}",
    "asrun": "asrun: {}",
}


def with_asrun(text: str) -> str:
    """Raises ValueError if that cannot be done safely."""
    newline = "\r\n" if "\r\n" in text else "\n"
    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError as error:
        raise ValueError(f"it is not valid YAML: {error}") from None
    if not isinstance(root, yaml.MappingNode):
        raise ValueError("it is not `key: value` pairs")
    settings = {key.value: value for key, value in root.value}
    plugins = settings.get("plugins")
    if plugins is None and "INHERIT" not in settings and not root.flow_style:
        entries = ["search", *_ENTRIES.values()]  # Search is on until there is a list.
        lines = ["plugins:", *(f"  - {entry.removesuffix(': {}')}" for entry in entries), ""]
        return text + newline * (not text.endswith("\n")) + newline.join(lines)
    if not isinstance(plugins, yaml.CollectionNode):
        raise ValueError("add markdown-exec and asrun to its `plugins` by hand")
    is_list = isinstance(plugins, yaml.SequenceNode)
    listed = {_name(item if is_list else item[0]) for item in plugins.value}
    missing = [entry for name, entry in _ENTRIES.items() if name not in listed]
    missing = [entry.removesuffix(": {}") if is_list else entry for entry in missing]
    if plugins.flow_style:
        end = len(text[: plugins.end_mark.index - 1].rstrip())
        added = "".join(f", {entry}" for entry in missing)
        return text[:end] + (added if text[end - 1] not in "[{," else added[2:]) + text[end:]
    # After the last line that belongs to the list, and not after the next setting's comment.
    lines = text[: plugins.end_mark.index].splitlines(keepends=True)
    while not lines[-1].strip() or lines[-1].lstrip().startswith("#"):
        lines.pop()
    before, start = "".join(lines), " " * plugins.start_mark.column + "- " * is_list
    added = "".join(f"{start}{entry}{newline}" for entry in missing)
    return (
        before + newline * bool(added and not before.endswith("\n")) + added + text[len(before) :]
    )


def _name(node: yaml.Node) -> str:
    return str(node.value[0][0].value if isinstance(node, yaml.MappingNode) else node.value)
