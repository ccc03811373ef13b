"""Runs a job on each clip, on all cores, and keeps what it gives for the next run."""

import hashlib
import pickle
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pytest

from detector.batch import usable_cores
from detector.evaluation.manifests import Row
from detector.isolation import last_message
from tests.corpus import CHECKOUT, find_corpus

KEPT = CHECKOUT / "build/benchmarks"


def corpus_folder() -> Path:
    if not (folder := find_corpus()):
        pytest.skip("Needs real footage: set SMOKEWEB_CORPUS to the corpus's folder.")
    return folder


def for_each(rows: Sequence[Row], job: str, *arguments: object, key: bytes) -> list[Any]:
    """What `job(row, *arguments)` last yields. `key` holds all else that decides it."""
    folder = KEPT / f"traces-{hashlib.sha256(key).hexdigest()[:12]}"
    folder.mkdir(parents=True, exist_ok=True)

    def kept(row: Row) -> Any:
        if not (path := folder / f"{job.split(':')[1]}-{row.file.name}.pickle").exists():
            path.write_bytes(pickle.dumps(last_message(job, row, *arguments)))
        return pickle.loads(path.read_bytes())

    with ThreadPoolExecutor(usable_cores()) as pool:
        return list(pool.map(kept, rows))
