"""Retraining on a thousand labels through a real server, and what its model costs detection."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import pytest

import detector
from benchmarks.detection import ROUNDS, cpu_s
from benchmarks.footage import SD, Footage
from benchmarks.table import Row, Text
from benchmarks.web import page_row
from detector.weights import CLASSIFIER
from tests.corpus import FALSE_ALARMS, find_corpus
from tests.server import Server

LABELS = 1000
SMOKE_CLIPS = "yard-bonfire.mp4", "chimney-grey-sky.mp4", "bilkent-forest5.mp4"
MULTIPLY = f"""
import itertools, uuid
from smokeweb.events.models import Label
given = list(Label.objects.all())
for label in itertools.islice(itertools.cycle(given), {LABELS} - len(given)):
    event, label.pk = label.event, None
    event.pk = uuid.uuid4()
    event.save(force_insert=True)
    label.event = event
    Label.objects.bulk_create([label])
"""


def measure(footage: Footage, scratch: Path) -> Iterator[Row | Text]:
    if not (corpus := find_corpus()):
        pytest.skip("Needs real footage: set SMOKEWEB_CORPUS to the corpus's folder.")
    server = Server(scratch)
    server.add_owner()
    with server:
        site = server.add_site()
        for verdict, names in ("false_alarm", FALSE_ALARMS), ("smoke", SMOKE_CLIPS):
            for name in names:
                server.ended(upload := server.upload(site, corpus / "clips" / name, "high"))
                for event in server.events(f"upload={upload}")[:1]:
                    server.call("PUT", f"/events/{event['id']}/label", verdict=verdict)
        server.shell(MULTIPLY)
        start = time.perf_counter()
        model = server.retrained(site)
        yield Row(
            f"Retraining on {LABELS} labels", time.perf_counter() - start, " s", 15, model["state"]
        )
        yield page_row(server, "Review page", f"/sites/{site}/review/?verdict=smoke")
        yield page_row(server, "Models page", f"/sites/{site}/models/")
        server.shell(
            f"open({CLASSIFIER['tuned']!r}, 'wb').write(SiteModel.objects.get().classifier)"
        )
    if model["state"] == "active":
        yield _slowdown(footage.clip("smoke", SD), scratch)


def _slowdown(clip: Path, weights: Path) -> Row:
    def timed(folder: Path | None) -> float:
        return cpu_s(lambda: detector.detect(clip, weights=folder))

    ratio = statistics.median(timed(weights) / timed(None) for _ in range(2 * ROUNDS))
    return Row("Detection with that model against the shipped one, on smoke", ratio, "x", 1.1)
