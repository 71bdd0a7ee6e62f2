"""The parallel map, and child processes."""

import threading
import time

import pytest

from corpusdb.parallel import Workers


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
