"""Runs a command, and prints its seconds and its peak memory with that of its children."""

import resource
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil

started = time.perf_counter()
process = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
children = [0]


def watch() -> None:
    while True:
        time.sleep(0.2)
        with suppress(psutil.Error):
            found = psutil.Process(process.pid).children()
            children.append(sum(each.memory_info().rss for each in found))


threading.Thread(target=watch, daemon=True).start()
if process.wait():
    sys.exit(1)
own = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024
print(time.perf_counter() - started, (own + max(children)) / 2**20)
