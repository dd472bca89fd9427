"""The run record of your own CSV: a command, and `from_bytes`. The work is done in runrecord/."""

import os

if __name__ == "__main__":
    # A batch is too small to share: more threads only wait for each other. NumPy reads this once.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from runrecord.commands import run_command
from runrecord.commands.run_record import from_bytes, main

__all__ = ["from_bytes", "main"]

if __name__ == "__main__":
    run_command(main)
