from pathlib import Path

import pytest

from detector import Box, Event, Result
from detector.errors import InputError
from detector.evaluation.manifests import Row, read_manifest
from detector.evaluation.metrics import Rate, evaluate, score_clip

SMOKE = Row(file=Path("a.mp4"), label="smoke", smoke=[(4, 8)], region=Box(0, 0, 0.4, 0.5))
CLEAR = Row(file=Path("b.mp4"), label="none", kind="fog")
IN_REGION = Box(0.1, 0.1, 0.3, 0.3)


def result(*events, outcome=None):
    found = [Event(start, alarm, end, 0.9, box, alarm) for start, alarm, end, box in events]
    return Result(
        "", "tuned", "", 10, 100, outcome or ("smoke" if found else "clear"), events=found
    )


@pytest.mark.parametrize(
    ("events", "delay_s"),
    [
        ([], None),
        ([(5, 6.5, 9, IN_REGION)], 2.5),
        ([(1, 2, 5, IN_REGION)], 0),
        ([(1, 2, 3, IN_REGION)], None),
        ([(5, 6, 9, Box(0.3, 0.1, 0.6, 0.3))], 2),
        ([(5, 6, 9, Box(0.4, 0.1, 0.6, 0.3))], None),
        ([(5, 5, 9, Box(0.8, 0.8, 1, 1)), (5, 7, 9, IN_REGION)], 3),
    ],
)
def test_smoke_is_found_only_at_its_time_and_place(events, delay_s):
    score = score_clip(SMOKE, result(*events))
    assert (score.hit, score.delay_s) == (delay_s is not None, delay_s)


def test_figures_add_up():
    results = [result((5, 6, 8, IN_REGION)), result((0, 1, 1.95, IN_REGION)), result()]
    evaluation = evaluate([SMOKE, CLEAR, CLEAR], results)
    assert (evaluation.found.count, evaluation.found.of, evaluation.median_delay_s) == (1, 1, 2)
    assert evaluation.false_alarms_by_kind == {"fog": Rate.among([True, False])}
    assert evaluation.frames.recall == pytest.approx(21 / 41, abs=1e-4)
    assert evaluation.frames.false_alarm_rate == pytest.approx(10 / 259, abs=1e-4)


def test_a_failure_never_flatters():
    evaluation = evaluate([SMOKE, CLEAR], [result(outcome="failed")] * 2)
    assert (evaluation.found.count, evaluation.found.of, evaluation.false_alarms.of) == (0, 1, 0)


def test_the_interval_is_wilsons():
    assert Rate.among([True] * 18 + [False] * 4).interval == (0.615, 0.927)


def test_a_manifest_saved_on_windows_reads_the_same(tmp_path):
    text = '\ufeff{"file": "clips\\\\é.mp4", "label": "none", "note": 1}\r\n\r\n'
    (manifest := tmp_path / "m.jsonl").write_bytes(text.encode())
    assert read_manifest(manifest) == [Row(file=tmp_path / "clips/é.mp4", label="none")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"file": "a.mp4"', "Invalid JSON"),
        ('{"file": "a.mp4"}', "label: Field required"),
        ('{"file": "a.mp4", "label": "fire"}', "'smoke' or 'none'"),
        ('{"file": "a.mp4", "label": "smoke", "region": [10, 10, 200, 100]}', "fractions"),
        ('{"file": "a.mp4", "label": "smoke", "smoke": [[5, 2]]}', "cannot end before"),
        ('{"file": "a.mp4", "label": "none", "smoke": [[1, 2]]}', "has smoke spans"),
    ],
)
def test_a_bad_row_is_named_by_line_and_cause(tmp_path, line, cause):
    (manifest := tmp_path / "m.jsonl").write_text(f"\n{line}\n")
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read_manifest(manifest)
