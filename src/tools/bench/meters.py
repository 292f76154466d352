"""Watching what processes use: time, memory and temporary space."""
import contextlib
import re
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import ContextManager

from engines import server_dir


def backends() -> list[int]:
    """The private server's processes, parallel workers included."""
    postmaster = (server_dir() / "data/postmaster.pid").read_text().split()[0]
    children = Path(f"/proc/{postmaster}/task/{postmaster}/children")
    return [int(pid) for pid in children.read_text().split()]


@contextlib.contextmanager
def peak(measure: Callable[[], int], interval: float = 0.25) -> Iterator[list[int]]:
    """Yield a list to which a reading is added at each interval, in seconds."""
    readings: list[int] = []
    done = threading.Event()

    def watch() -> None:
        while not done.wait(interval):
            with contextlib.suppress(OSError):  # A process or a file has just gone.
                readings.append(measure())

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield readings
    finally:
        done.set()
        watcher.join()


def peak_memory(processes: Callable[[], list[int]], field: str) -> ContextManager[list[int]]:
    """Readings of the largest value, in bytes, that a field of /proc/PID/status has."""
    def largest() -> int:
        statuses = "".join(Path(f"/proc/{pid}/status").read_text() for pid in processes())
        return max(map(int, re.findall(field + r":\s*(\d+) kB", statuses)), default=0) * 1024

    return peak(largest, 0.025)


def run_measured(command: list[str]) -> tuple[float, int]:
    """Run a program, and return its time and its peak memory.

    The peak that wait4() gives would include this process's, from before the program replaced it.
    """
    start = time.perf_counter()
    process = subprocess.Popen(command)
    with peak_memory(lambda: [process.pid], "VmHWM") as memory:
        process.wait()
        seconds = time.perf_counter() - start
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    return seconds, max(memory, default=0)
