"""A process that outlives the build by a moment, to end everything that its pages started.

It waits for its input to close, which happens however the build ends, even by SIGKILL.
"""

import os
import shutil
import signal
import sys
from contextlib import suppress

import psutil

from asrun.execute import marks


def kill_tree(process: psutil.Process) -> None:
    """Ends a process, its descendants and what is left of its process group."""
    with suppress(psutil.Error):
        for child in process.children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
    kill_group(process)


def kill_group(process: psutil.Process) -> None:
    if hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    with suppress(psutil.Error):
        process.kill()


def _is_marked(process: psutil.Process, mark: str) -> bool:
    if sys.platform == "linux" and process.rlimit(marks.UNUSED_LIMIT)[0] == marks.number(mark):
        return process.status() != psutil.STATUS_ZOMBIE
    return process.environ().get(marks.VARIABLE) == mark


def sweep(scratch: str) -> None:
    """Kills the processes that inherited this build's mark, even if they left their group."""
    born = psutil.Process().create_time()
    for _ in range(10):  # One may start another while we look.
        marked = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.create_time() > born - 2 and _is_marked(process, scratch):
                    marked.append(process)
        if not marked:
            break
        for process in marked:
            kill_tree(process)
    shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdin.buffer.read()
    sweep(sys.argv[1])
