"""Starts a server on a free loopback port, for benchmarks and tests."""

import re
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx


@contextmanager
def serving(database: Path, *options: object) -> Iterator[httpx.Client]:
    command = [sys.executable, "-m", "corpusdb", "serve", "--db", database, "--port", 0, *options]
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr
        log: list[str] = []
        reader = threading.Thread(target=log.extend, args=[server.stderr])
        try:
            banner = server.stderr.readline()
            port = re.search(r":(\d+)/\?token=(\S+)", banner)
            assert port, banner
            reader.start()
            # Only Linux recognises the server's owner.
            needs_token = sys.platform != "linux"
            with httpx.Client(
                base_url=f"http://127.0.0.1:{port[1]}",
                headers={"Authorization": f"Bearer {port[2]}"} if needs_token else {},
                timeout=120,
                trust_env=False,
            ) as client:
                yield client
        finally:
            server.terminate()
            if reader.ident:
                reader.join()
            assert "Traceback" not in "".join(log), "".join(log)
