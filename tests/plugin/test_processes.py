"""No page loses its process to another thread, however the forks and the retirements fall.

ASRUN_STRESS_ROUNDS=200 runs that many seeds.
"""

import os
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from asrun.execute import pool as pools
from asrun.execute.runner import cores, page_environ
from asrun.execute.starts import MOST_RESTING
from asrun.execute.world import World
from asrun.model import Job, Step
from tests.plugin.harness import block, forks, until

SLOW_FORKS = """
import os, random, time
delays = random.Random({seed})
for moment in ("before", "after_in_child"):
    os.register_at_fork(**{{moment: lambda: time.sleep(delays.choice([0, 0, 0.005, 0.04]))}})
"""
# Stands in for a heavy package: it fills its cache when first imported, and reads its settings.
HEAVY = """
import os
for name in ("cache", "settings"):
    path = os.path.join(os.environ["STRESS"], name)
    if not os.path.exists(path):
        open(path, "w").close()
    open(path).close()
"""


@forks
@pytest.mark.parametrize("seed", range(int(os.environ.get("ASRUN_STRESS_ROUNDS", 2))))
def test_templates_and_resting_pages_come_and_go_under_load(tmp_path, monkeypatch, seed):
    chance, packages, root = random.Random(seed), tmp_path / "packages", tmp_path / "book"
    packages.mkdir(), root.mkdir()
    (packages / "sitecustomize.py").write_text(SLOW_FORKS.format(seed=seed))
    (packages / "numpy.py").write_text(HEAVY)
    monkeypatch.setattr(pools, "REST_AFTER_SECONDS", 1e-6)  # After every step.
    environ = page_environ() | {"PYTHONPATH": str(packages), "STRESS": str(tmp_path)}
    world = World(str(root), environ, {})
    pool = pools.Pool(world, can_fork=True, serving=True, records=False)
    # Each page comes twice with one start, so its second run resumes from a copy, if one is left.
    work = [(page, edit) for page in range(MOST_RESTING + 4) for edit in (1, 2)]
    chance.shuffle(work)
    outdating, saving = set(chance.sample(work, 3)), threading.Lock()

    def run(page, edit):
        if (page, edit) in outdating:
            with saving:
                (tmp_path / "settings").write_text(f"{page} {edit}")
                world.refresh()
        codes = [f"import numpy\nx = {page}", f"print(x * 10 + {edit})"]
        job = Job(f"p{page}", tuple(Step("block", code) for code in codes))
        result = pool.run(job)
        return result.failures or int(result.outputs[1][0].text)

    try:
        with ThreadPoolExecutor(4 * cores()) as threads:
            results = list(threads.map(run, *zip(*work, strict=True)))
    finally:
        pool.close()
    assert results == [page * 10 + edit for page, edit in work]
    until(
        lambda: not [process for process in psutil.process_iter() if started_for(process, tmp_path)]
    )


def started_for(process, folder):
    try:
        return process.environ().get("STRESS") == str(folder)
    except psutil.Error:
        return False


def test_a_first_build_on_a_new_machine_is_as_good_as_any_other(forked_or_spawned, tmp_path):
    book = forked_or_spawned
    book.write("../slow/sitecustomize.py", SLOW_FORKS.format(seed=0) if os.name == "posix" else "")
    book.env |= {"MPLCONFIGDIR": str(tmp_path / "empty"), "PYTHONPATH": str(tmp_path / "slow")}
    for number in range(3):
        book.page(f"p{number}", block(f"import matplotlib\nprint({number})"))
    assert len(book.ran()) == 3
    assert book.ran() == {}
    assert book.text("p2").endswith("2")


@forks
def test_a_template_that_the_system_kills_is_replaced(book):
    book.page("a", block("print('one')"))
    with book.serving() as server:
        for process in book.processes():
            if "asrun.execute.worker" in " ".join(process.cmdline()):
                process.kill()
        book.page("a", block("print('two')"))
        server.shows("a", "two")


POOLS = """
    import inspect, multiprocessing, os, threading
    from concurrent.futures import ProcessPoolExecutor
    from dataclasses import dataclass
    SCALE, LOCK = None, threading.Lock()
    @dataclass
    class Scaled:
        value: int
    def prepare(scale):
        global SCALE
        SCALE = scale
    def scaled(x): return Scaled(x * SCALE)
    def stays_here(): return LOCK
    if __name__ == '__main__':
        for method in multiprocessing.get_all_start_methods():
            context = multiprocessing.get_context(method)
            with context.Pool(1, prepare, [7]) as pool:
                assert pool.map(scaled, [1, 2]) == [Scaled(7), Scaled(14)]
        with ProcessPoolExecutor(1) as pool:
            assert pool.submit(os.getpid).result() != os.getpid()
        print(inspect.getsource(Scaled))
"""


def test_pools_and_inspect_work_as_in_a_script(forked_or_spawned):
    book = forked_or_spawned
    book.page(
        "a", "---\ntimeout: 60\n---\n# A\n\n" + block("x = 1") + block(POOLS, 'result="text"')
    )
    book.page("b", "# B\n\n" + block("x = 1\nif __name__ == '__main__':\n    print('main')"))
    assert "docs/b.md:5: this is skipped: a block does not run as `__main__`" in book.build().log
    assert book.text("a") == "A @dataclass class Scaled: value: int"
    assert book.text("b") == "B"
