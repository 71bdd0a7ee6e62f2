"""The parallel map, and child processes."""

import os
import threading
import time
from contextlib import closing
from functools import partial

import pytest

from corpusdb.errors import Busy
from corpusdb.parallel import Workers
from corpusdb.processes import Crashed, Pool


def test_results_come_in_order_and_few_tasks_are_made_ahead():
    made = []

    def tasks():
        for number in range(40):
            made.append(number)
            yield number

    def square(number):
        time.sleep(0.01 * (number % 3 == 0))
        return number**2

    with Workers(3).map(square, tasks()) as results:
        for number, result in enumerate(results):
            assert result == number**2
            assert len(made) <= number + 7
    assert number == 39


def test_an_error_ends_the_map_and_its_threads():
    before = set(threading.enumerate())
    with pytest.raises(ZeroDivisionError):
        list(Workers(2).map_locally(lambda number: 1 / number, range(-5, 50)))
    assert set(threading.enumerate()) <= before


def test_a_local_map_needs_no_cluster_and_one_task_needs_no_thread():
    workers = Workers(2, scheduler="not an address")
    assert list(workers.map_locally(abs, [-1, -2, -3])) == [1, 2, 3]
    assert list(workers.map_locally(lambda _: threading.get_ident(), [0])) == [
        threading.get_ident()
    ]


def test_a_pool_reuses_its_child_and_replaces_one_that_died():
    with closing(Pool("os", 1)) as pool:
        with pool.borrow() as child:
            first = child.call(os.getpid)
            with pytest.raises(Busy), pool.borrow(timeout=0.01):
                pass
        with pool.borrow() as child:
            assert child.call(os.getpid) == first != os.getpid()
            with pytest.raises(Crashed):
                child.call(partial(os._exit, 1))
        with pool.borrow() as child:
            assert child.call(os.getpid) != first
            with pytest.raises(ZeroDivisionError):
                child.call_checked(partial(time.sleep, 60), lambda: 1 / 0)
            assert child.process.poll() is not None
