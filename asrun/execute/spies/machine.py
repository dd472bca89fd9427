"""Environment variables, and facts about the machine."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module

from asrun.execute import unseen
from asrun.execute.dependencies import HOST_FACTS, Host, Variable
from asrun.execute.spies.wrapping import before
from asrun.execute.tracker import Tracker, caller, is_authors


def install(tracker: Tracker) -> None:
    def variable(_: object, name: object) -> None:
        if isinstance(name, str | bytes):
            text = os.fsdecode(name)
            text = text.upper() if sys.platform == "win32" else text
            tracker.note(Variable(text))
            tracker.mention(tracker.world.environ.get(text))

    environ = type(os.environ)
    before(tracker, environ, "__getitem__", variable)
    for name in ("__iter__", "__len__", "__repr__"):
        before(tracker, environ, name, lambda _: tracker.note(Variable("*")))

    def by_author(act: Callable[[], None], skip: Sequence[str]) -> Callable[..., None]:
        def spy(*_: object, **__: object) -> None:
            if is_authors(caller(skip=tuple(skip))[0]):
                act()

        return spy

    def fact(name: str) -> Callable[[], None]:
        return lambda: tracker.note(Host(name))

    def unwatched(name: str) -> Callable[[], None]:
        return lambda: tracker.lose_sight(f"it calls {name}")

    for name in HOST_FACTS:
        before(tracker, os, name, by_author(fact(name), ("platform", "multiprocessing")))
    before(tracker, os, "getcwd", by_author(fact("folder"), ("pathlib",)))
    for module, names in unseen.CALLS.items():
        for name in names:
            with suppress(ImportError, AttributeError):
                spy = by_author(unwatched(f"{module}.{name}"), unseen.CALLED_THROUGH.get(name, ()))
                before(tracker, import_module(module), name, spy)
    with suppress(ImportError):  # multiprocessing starts its processes this way, unaudited.
        started = import_module("_posixsubprocess")

        def spawned(*_: object) -> None:
            if caller()[0] != "subprocess":
                tracker.lose_sight("it starts another process")

        before(tracker, started, "fork_exec", spawned)
