"""Time run_record beside a plain scikit-learn script: python -m bench.record_speed [CSV]."""

import json
import os
import random
import subprocess
import sys
import time
from csv import DictReader, DictWriter
from itertools import accumulate
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
COMMANDS = {
    "run_record": ["-m", "snippets.run_record", "--json"],
    "scikit-learn": ["-m", "bench.plain_sklearn"],
}
REPEATS = 3


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def synthetic_rows() -> list[dict[str, str]]:
    """Made-up queries in the shape of BANKING77: 13,083 rows, 77 classes, about 12 words a row."""
    rng = random.Random(0)
    words = [f"word{rank}" for rank in range(2_400)]
    zipf = list(accumulate(1 / rank**1.2 for rank in range(1, len(words) + 1)))
    topics = [rng.sample(words[20:400], 8) for _ in range(77)]
    rows = []
    for number in range(13_083):
        label = number % len(topics)
        text = rng.choices(words, cum_weights=zipf, k=rng.randint(3, 16))
        text += rng.choices(topics[label], k=rng.randint(1, 4))
        split = "train" if number < 10_003 else "test"
        cells = split, str(number), " ".join(text), f"intent{label}"
        rows.append(dict(zip(("split", "sample_id", "text", "label"), cells, strict=True)))
    return rows


def write_copies(rows: list[dict[str, str]], copies: int, path: Path) -> None:
    """Each further copy has its words in another order, so that no cache of texts can help."""
    rng = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
        for copy in range(1, copies):
            for row in rows:
                words = row["text"].split()
                rng.shuffle(words)
                changes = {"sample_id": f"{row['sample_id']}.{copy}", "text": " ".join(words)}
                writer.writerow(row | changes)


def run(arguments: list[str], output: Path) -> Cost:
    """The wall time and peak memory of one whole process, start-up included."""
    with output.open("wb") as stdout:
        start = time.perf_counter()
        command = [sys.executable, *arguments]
        child = subprocess.Popen(command, cwd=ROOT, stdout=stdout, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)
    return Cost(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))


def side_by_side(data: Path, rows: int) -> Cost:
    """Print a line for each command, and return the cost of ours."""
    outputs = {name: data.with_name(f"{name}.json") for name in COMMANDS}
    costs: dict[str, list[Cost]] = {name: [] for name in COMMANDS}
    for _ in range(REPEATS):  # in turn, so that a busy moment does not fall on one of them
        for name, arguments in COMMANDS.items():
            costs[name].append(run([*arguments, str(data)], outputs[name]))
    typical = {name: Cost(*map(median, zip(*runs, strict=True))) for name, runs in costs.items()}
    for name, (seconds, megabytes) in typical.items():
        accuracy = json.loads(outputs[name].read_bytes())["history"][-1]["eval_accuracy"]
        ratio = seconds / typical["scikit-learn"].seconds
        print(
            f"{rows:8,}  {name:12}  {seconds:7.2f}  {ratio:5.2f}  {megabytes:7.0f}  {accuracy:8.3f}"
        )
    return typical["run_record"]


def measure(csv: Path | None) -> None:
    """Print the comparison on a CSV with the book's four columns, or on synthetic rows."""
    if csv:
        with csv.open(encoding="utf-8", newline="") as file:
            rows = list(DictReader(file))
    else:
        rows = synthetic_rows()
    print(f"{csv.name if csv else 'synthetic queries'}, median of {REPEATS} runs")
    print("    rows  command       seconds  ratio  peak MB  accuracy")
    costs = []
    with TemporaryDirectory() as folder:
        data = Path(folder, "data.csv")
        for copies in 1, 10:
            write_copies(rows, copies, data)
            costs.append(side_by_side(data, copies * len(rows)))
    slower, larger = (large / small for small, large in zip(*costs, strict=True))
    print(f"run_record at ten times the rows: {slower:.1f}x the time, {larger:.1f}x the memory")


if __name__ == "__main__":
    measure(Path(sys.argv[1]) if len(sys.argv) > 1 else None)
