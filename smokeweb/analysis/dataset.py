"""A site's labelled footage as a zip, with a manifest that `train` and `evaluate` read."""

import io
import json
import zipfile
from collections.abc import Iterator

from detector.errors import InputError
from detector.evaluation import FOLDS
from smokeweb.analysis import playback
from smokeweb.events.models import Event, Label, Verdict
from smokeweb.sites.models import Site

LEAD_S, AFTER_S, LONGEST_S = 5, 3, 60


class _Outbox(io.RawIOBase):
    """Cannot be sought, so that zipfile never goes back to what has been sent."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._parts.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        parts, self._parts = self._parts, []
        return b"".join(parts)


def labelled_clips_zip(site: Site) -> Iterator[bytes]:
    labels = site.labels.filter(is_current=True).order_by("pk")
    outbox, rows, left_out = _Outbox(), [], []
    folds: dict[str, int] = {}
    with zipfile.ZipFile(outbox, "w") as archive:
        for label in labels.select_related("recording"):
            try:
                clip, row = _clip_and_row(label)
            except InputError as error:
                left_out.append(f"Label {label.pk}: {error}\n")
                continue
            rows.append(row | {"fold": folds.setdefault(str(row["scene"]), len(folds) % FOLDS)})
            archive.writestr(str(row["file"]), clip)
            yield outbox.take()
        archive.writestr("clips.jsonl", "".join(f"{json.dumps(row)}\n" for row in rows))
        if left_out:
            archive.writestr("left-out.txt", "".join(left_out))
    yield outbox.take()


def _clip_and_row(label: Label) -> tuple[bytes, dict[str, object]]:
    footage = label.recording
    start_s = max(0.0, label.start_s - LEAD_S)
    end_s = min(label.end_s + AFTER_S, start_s + LONGEST_S)
    if not (run := footage.run):
        raise InputError("Its footage is gone.")
    row: dict[str, object] = {
        "file": f"clips/{label.pk}.mp4",
        "scene": f"camera-{footage.camera_id}"
        if footage.camera_id
        else f"upload-{footage.upload_id}",
        "source": str(footage),
    }
    if label.verdict != Verdict.FALSE_ALARM:
        span = label.start_s - start_s, min(label.end_s, end_s) - start_s
        row |= {"label": "smoke", "kind": label.verdict, "smoke": [span], "region": label.box}
    elif _may_show_smoke(label, start_s, end_s):
        raise InputError("Its footage may also show smoke, so it cannot stand as a clear clip.")
    else:
        row |= {"label": "none", "kind": label.cause or "other"}
    return playback.span(run, start_s, end_s), row


def _may_show_smoke(label: Label, start_s: float, end_s: float) -> bool:
    during = {"start_s__lte": end_s, "end_s__gte": start_s}
    events = Event.objects.filter(run__recording=label.recording, **during)
    others = events, label.recording.marks.filter(**during)
    return any(rows.exclude(verdict=Verdict.FALSE_ALARM).exists() for rows in others)
