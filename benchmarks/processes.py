from collections.abc import Callable
from contextlib import suppress

import psutil


def family_pss_mb(pid: int) -> float:
    """Memory of a process and all below it, counting each page that they share once. Linux only."""
    return _family_sum(pid, lambda process: process.memory_full_info().pss / 1e6)


def family_cpu_s(pid: int) -> float:
    return _family_sum(pid, lambda process: sum(process.cpu_times()[:2]))


def _family_sum(pid: int, of: Callable[[psutil.Process], float]) -> float:
    total = 0.0
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in root, *root.children(recursive=True):
            with suppress(psutil.Error):
                total += of(process)
    return total
