from contextlib import suppress

import psutil


def family_pss_mb(pid: int) -> float:
    """Memory of a process and all below it, counting each page that they share once. Linux only."""
    total = 0
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in root, *root.children(recursive=True):
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total / 1e6
