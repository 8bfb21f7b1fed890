import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from semtree.nn.runtime.threads import map_batches


@pytest.fixture(autouse=True)
def _two_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


def threads_of_a_new_thread():
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(torch.get_num_threads).result()


def test_batches_run_side_by_side_with_a_thread_each_and_keep_their_order():
    meeting = threading.Barrier(2, timeout=60)

    def work(batch):
        meeting.wait()
        return batch, torch.get_num_threads()

    assert list(map_batches(work, range(8))) == [(batch, 1) for batch in range(8)]
    assert torch.get_num_threads() == threads_of_a_new_thread() == 2


def test_a_few_batches_have_all_threads():
    assert list(map_batches(lambda _: torch.get_num_threads(), range(3))) == [2, 2, 2]


def test_an_error_stops_the_work_and_restores_the_threads():
    started = []

    def work(batch):
        started.append(batch)
        return 1 / batch

    with pytest.raises(ZeroDivisionError):
        list(map_batches(work, range(100)))
    assert len(started) <= 3
    assert threads_of_a_new_thread() == 2


@pytest.mark.parametrize(("chosen", "wanted"), [(None, "PASSIVE"), ("ACTIVE", "ACTIVE")])
def test_idle_threads_sleep_unless_the_user_chose_otherwise(chosen, wanted):
    environment = os.environ | {"OMP_WAIT_POLICY": chosen}
    script = "import os, sys, semtree; print(os.environ['OMP_WAIT_POLICY'], 'torch' in sys.modules)"
    printed = subprocess.check_output(
        [sys.executable, "-c", script], env={k: v for k, v in environment.items() if v}, text=True
    )
    assert printed.split() == [wanted, "False"]
