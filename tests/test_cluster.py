import socket
import subprocess
import sys

import pytest
from distributed import Client
from helpers import everything, story
from polars.testing import assert_frame_equal

from corpusdb import Corpus, CorpusError, parallel
from corpusdb.analyses.keywords import keywords
from corpusdb.ingest import batches


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@pytest.fixture
def cluster(tmp_path):
    address = free_address()

    def start(role, *options):
        quiet = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *options, *quiet]
        return subprocess.Popen(command, stderr=subprocess.DEVNULL)

    processes = [start("scheduler", "--host", address)]
    processes += [
        start("worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny")
        for _ in range(2)
    ]
    try:
        with Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.parametrize("kill_during", [None, "Reading", "Finding keywords"])
def test_a_cluster_gives_the_local_result(cluster, corpus, write, monkeypatch, kill_during):
    address, processes = cluster
    monkeypatch.setattr(batches, "BATCH_BYTES", 1)
    monkeypatch.setattr(keywords, "BATCH_WORDS", 5000)
    for number in range(12):
        write(f"t/{number}.txt", story(1500, {"wolf": range(number, 200)}, seed=number))
    write("t/bad.txt", "")

    def progress(task, done, total):
        if task == kill_during and done:
            processes[0].kill()

    remote = Corpus("remote.duckdb", scheduler=address, progress=progress)
    assert remote.ingest("t").equals(corpus.ingest("t"))
    assert_frame_equal(remote.keywords(), corpus.keywords())
    expected = everything(corpus)
    for view, rows in everything(remote).items():
        assert_frame_equal(rows, expected[view])
    assert (processes[0].poll() is not None) == bool(kill_during)


def test_no_scheduler(write, monkeypatch):
    monkeypatch.setattr(parallel, "_CLUSTER_TIMEOUT", 1)
    with pytest.raises(CorpusError, match="No Dask scheduler answers"):
        Corpus(scheduler=free_address()).ingest(write("a.txt", "The fox."))
