"""Writes the benchmark's books. The pages are the same for every tool; only mkdocs.yml differs.

Each book's first page, docs/part0/page0.md, holds the marks PROSE0 and CODE0 for edits.
"""

import json
import random
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np

FIRST_PAGE = "part0/page0"
FIRST_DATA = "data/0.csv"

LESSON = '''\
import io

import numpy as np


def fit(features, labels):
    """The loss and accuracy of a softmax model after each of ten epochs."""
    targets = np.eye(4)[labels]
    weights, log = np.zeros((features.shape[1], 4)), []
    for step in range(1, 3201):
        scores = features @ weights
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances = odds / odds.sum(axis=1, keepdims=True)
        weights -= 0.05 * features.T @ (chances - targets) / len(labels)
        if step % 320 == 0:
            loss = -np.log((chances * targets).sum(axis=1)).mean()
            log.append((loss, (chances.argmax(axis=1) == labels).mean()))
    return log


def draw(log):
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure, text = Figure(figsize=(5, 3)), io.StringIO()
    figure.add_subplot().plot([loss for loss, _ in log])
    with rc_context({"svg.hashsalt": "bench"}):
        figure.savefig(text, format="svg", metadata={"Date": None})
    return "<svg" + text.getvalue().partition("<svg")[2]
'''


def fence(code: str, session: str, options: str = "") -> str:
    return f'```python exec="on" source="above" session="{session}" {options}\n{code}\n```'


class Writer:
    def __init__(self, root: Path, seed: int) -> None:
        self.root, self.pages = root, list[str]()
        self._random, self._numbers = random.Random(seed), np.random.default_rng(seed)
        lengths = self._random.choices(range(2, 10), k=4000)
        self._words = ["".join(self._random.choices("aeioubdgklmnprst", k=n)) for n in lengths]
        self._weights = list(accumulate(1 / rank for rank in range(1, 4001)))
        self.write("lesson.py", LESSON)
        self.write("docs/index.md", "# Home\n")

    def write(self, name: str, text: str) -> None:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def prose(self, paragraphs: int) -> str:
        def paragraph() -> str:
            a, b, *rest = self._random.choices(self._words, cum_weights=self._weights, k=100)
            return f"Here **{a}** and `{b}` {' '.join(rest)}."

        return "\n\n".join(paragraph() for _ in range(paragraphs))

    def page(self, *blocks: str, language: str = "") -> None:
        """About 300 words before the first block, and as many around each of the first three."""
        number = len(self.pages) - bool(language)
        parts = [f"# Page {number}", f"PROSE0 {self.prose(3)}"]
        for count, block in enumerate(blocks):
            parts += (
                [f"## Step {count}", self.prose(1), block, self.prose(2)] if count < 3 else [block]
            )
        name = f"part{number // 10}/page{number}"
        self.write(f"docs/{name}{language}.md", "\n\n".join(parts) + "\n")
        if not language:
            self.pages.append(f"{name}.md")

    def sections(self, count: int, translations: tuple[str, ...] = ()) -> None:
        """Each trains on its own CSV for about a quarter of a second, then prints and draws."""
        for number in range(len(self.pages), len(self.pages) + count):
            features = self._numbers.normal(size=(500, 16))
            scores = features @ self._numbers.normal(size=(16, 4)) + self._numbers.normal(
                size=(500, 4)
            )
            (self.root / "data").mkdir(exist_ok=True)
            table = np.column_stack([features, scores.argmax(axis=1)])
            np.savetxt(self.root / f"data/{number}.csv", table, "%.3f", ",")
            train = (
                "import lesson, numpy as np\n"
                f'rows = np.loadtxt("data/{number}.csv", delimiter=",")\n'
                "log = lesson.fit(rows[:, :-1], rows[:, -1].astype(int))\n"
                'print("CODE0".lower(), f"rows{len(rows)}")'
            )
            tabulate = (
                'print("| loss | accuracy |\\n|---|---|")\n'
                'for loss, accuracy in log:\n    print(f"| {loss:.4f} | {accuracy:.3f} |")'
            )
            for language in ("", *translations):
                session = f"s{number}{language}"
                curve = fence("print(lesson.draw(log))", session, 'html="on"')
                first = fence(train, session, 'result="text"')
                self.page(first, fence(tabulate, session), curve, language=language)


MARK = 'print("CODE0".lower())'


def tiny_blocks(book: Writer) -> None:
    for page in range(10):
        sums = [fence(f"print({page} + {n})", f"s{page}") for n in range(99)]
        book.page(fence(MARK, f"s{page}"), *sums)


def slow_page(book: Writer) -> None:
    book.page(fence("import time\ntime.sleep(10)\nx = 6 * 7", "slow"), fence(MARK, "slow"))
    book.sections(9)


def large_table(book: Writer) -> None:
    rows = 'print("| n | square | cube |\\n|---|---|---|")\nfor n in range(5000):\n'
    book.page(fence(MARK, "t"), fence(rows + '    print(f"| {n} | {n**2} | {n**3} |")', "t"))
    book.sections(9)


def large_file(book: Writer) -> None:
    book.write("large.csv", "".join(f"{n:09},{n % 7:09}\n" for n in range(5_000_000)))
    total = 'import numpy as np\nprint(np.loadtxt("large.csv", delimiter=",").sum())'
    book.page(fence(f"{total}\n{MARK}", "large"))
    book.sections(9)


@dataclass(frozen=True)
class Shape:
    title: str
    fill: Callable[[Writer], None]
    languages: tuple[str, ...] = ()

    def write(self, root: Path, tool: str, seed: int) -> None:
        self.fill(book := Writer(root, seed))
        plugins: list[object] = ["search", "markdown-exec", *["asrun"] * (tool == "asrun")]
        if self.languages:
            codes = [
                {"locale": c, "name": c, "default": c == "en"} for c in ("en", *self.languages)
            ]
            plugins.append({"i18n": {"languages": codes, "reconfigure_search": False}})
        theme = {"font": False, "features": ["navigation.prune"]}
        parts = [book.pages[start : start + 10] for start in range(0, len(book.pages), 10)]
        config = {
            "site_name": "Bench",
            "theme": theme if tool == "zensical" else {"name": "material", **theme},
            "plugins": plugins,
            "markdown_extensions": ["tables", "pymdownx.highlight", "pymdownx.superfences"],
            "nav": ["index.md", *({f"Part {n}": pages} for n, pages in enumerate(parts))],
        }
        book.write("mkdocs.yml", "".join(f"{key}: {json.dumps(config[key])}\n" for key in config))


SHAPES = {
    "40": Shape("40 sections", lambda book: book.sections(40)),
    "400": Shape("400 sections", lambda book: book.sections(400)),
    "tiny": Shape("1,000 tiny blocks", tiny_blocks),
    "slow": Shape("one 10 s page", slow_page),
    "table": Shape("a 5,000-row table", large_table),
    "data": Shape("a 100 MB data file", large_file),
    "languages": Shape(
        "10 sections in 3 languages", lambda book: book.sections(10, (".zh", ".fa")), ("zh", "fa")
    ),
}
