"""Tells a tracker of every read: by audit hook where Python has one, else by a wrapper."""

from asrun.execute.spies import audit, imports, machine, paths
from asrun.execute.tracker import Tracker


def install(tracker: Tracker) -> None:
    """Spies on this process for the rest of its life."""
    for spy in (audit, paths, machine, imports):
        spy.install(tracker)
