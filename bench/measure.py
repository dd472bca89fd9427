"""Times a tool's commands from outside, as an author meets them."""

import os
import re
import signal
import socket
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

import psutil

ENVIRON = {
    **os.environ,
    **{"PYTHONPATH": ".", "OPENBLAS_NUM_THREADS": "1"},
    **{"NO_MKDOCS_2_WARNING": "1", "DISABLE_MKDOCS_2_WARNING": "true"},
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0.0


def megabytes(pid: int) -> float:
    """Of a process and all below it, counting memory that they share once where the system can."""
    total = 0
    with suppress(psutil.Error):
        for process in (top := psutil.Process(pid), *top.children(recursive=True)):
            with suppress(psutil.Error):
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.rss)
    return total / 1e6


def command(arguments: list[str], folder: Path) -> Cost:
    samples, done = [0.0], threading.Event()

    def sample(pid: int) -> None:
        while not done.wait(0.2 if len(samples) < 10 else 1):
            samples.append(megabytes(pid))

    began = time.perf_counter()
    with subprocess.Popen(
        arguments, cwd=folder, env=ENVIRON, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        threading.Thread(target=sample, args=[process.pid]).start()
        log = process.communicate()[0]
    seconds = time.perf_counter() - began
    done.set()
    if process.returncode:
        raise RuntimeError(f"{' '.join(arguments)} failed:\n{log.decode()}")
    return Cost(seconds, max(samples))


class Preview:
    def __init__(self, process: "subprocess.Popen[bytes]", url: str, log: Path) -> None:
        self.process, self._url, self._log = process, url, log

    def wait_for(self, text: str, patience: float) -> bool:
        deadline = time.perf_counter() + patience
        while time.perf_counter() < deadline and self.process.poll() is None:
            with suppress(OSError), urlopen(self._url, timeout=patience) as response:
                if text.encode() in response.read():
                    return True
            time.sleep(0.01)
        return False

    def save(self, path: Path, text: str, shown: str, patience: float = 600) -> Cost | None:
        """From saving a file until the page shows the change; None if it stays stale."""
        self.settle()
        began = time.perf_counter()
        path.write_text(text, "utf-8")
        if not self.wait_for(shown, patience):
            return None
        return Cost(time.perf_counter() - began, megabytes(self.process.pid))

    def settle(self) -> None:
        """Waits until the server is idle, so that one edit's work is not charged to the next."""
        server = psutil.Process(self.process.pid)
        while server.cpu_percent(0.35) > 30:
            pass

    def last_run(self) -> float:
        """How long asrun says that its last page ran."""
        self.settle()
        return float(re.findall(r"slowest .* \(([\d.]+) s\)", self._log.read_text("utf-8"))[-1])


@contextmanager
def preview(program: str, folder: Path, page: str, first_shown: str) -> Iterator[Preview]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    log = folder.with_suffix(".log")
    with log.open("wb") as file:
        process = subprocess.Popen(
            [program, "serve", "-a", address], cwd=folder, env=ENVIRON, stdout=file, stderr=file
        )
    try:
        server = Preview(process, f"http://{address}/{page}/", log)
        if not server.wait_for(first_shown, 900):
            raise RuntimeError(f"{program} serve did not start:\n{log.read_text('utf-8')}")
        yield server
    finally:
        process.send_signal(signal.SIGINT)
        with suppress(subprocess.TimeoutExpired):
            process.wait(5)
        process.kill()
        process.wait()
