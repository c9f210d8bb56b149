"""Starts processes that end with the command."""

import os
import signal
import threading
import time
from contextlib import suppress
from typing import Any

import loky
import psutil

_ENVIRONMENT = {
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "BLIS")},
    # By default loky takes a worker's cached similarities, or PyTorch, for a leak and restarts it.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",
}


def process_pool(count: int) -> Any:
    """An executor whose processes start with its first task."""
    return loky.ProcessPoolExecutor(count, initializer=_start, initargs=(os.getpid(),), env=_ENVIRONMENT)


def _start(command: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the command, which then ends its workers
    threading.Thread(target=_end_with, args=(command,), daemon=True).start()


def _end_with(command: int) -> None:
    """A command that is killed cannot end its workers, nor the programs that they started."""
    with suppress(psutil.Error):
        process = psutil.Process(command)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()
    os._exit(1)
