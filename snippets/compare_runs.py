"""The command that compares the errors of two runs. The work is done in runrecord/."""

from runrecord.commands import run_command
from runrecord.commands.compare_runs import main

if __name__ == "__main__":
    run_command(main)
