"""Writes an analysis to a folder: an annotated clip, VCIs, best frames and scores."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from detector.analysis import Analysis
from detector.blocks import COLUMNS, ROWS, Image
from detector.encoding import Mp4Writer
from detector.events import HOLD_SCORE
from detector.evidence import FRAME_PX, EvidenceKeeper, vci_jpeg
from detector.requests import ANNOTATED_CLIP
from detector.results import Box
from detector.sources.frames import Frame
from detector.spreadsheet import csv_header, csv_line
from detector.watcher import Look

FPS = 25
LONGEST_HOLD_S = 1
"""Snapshots that are minutes apart play at one a second."""
SCORE_COLUMNS = "time_s", "stage_one", "stage_two", "persistent", "suspect_blocks"
BLOCK_COLOUR, BOX_COLOUR = (255, 190, 60), (255, 60, 50)


def annotated_steps(analysis: Analysis, folder: Path) -> Iterator[tuple[Frame, Look | None]]:
    """The analysis's steps, written to the folder as they pass."""
    folder.mkdir(parents=True, exist_ok=True)
    keeper = EvidenceKeeper()
    latest = strongest = None
    previous_s = clip_s = 0.0
    with (
        Mp4Writer(folder / ANNOTATED_CLIP, FPS) as writer,
        (folder / "scores.csv").open("w", encoding="utf-8", newline="") as scores,
    ):
        scores.write(csv_header(SCORE_COLUMNS))
        for frame, look in analysis.steps(every_frame=True):
            if look:
                latest = look
                scores.write(csv_line(_scores(look)))
                strongest = max(strongest or look, look, key=lambda seen: seen.scores.sum())
                if keeper.add(look):
                    _write_evidence(keeper, analysis.open_numbers, folder)
            end_s = frame.time_s + frame.duration_s
            held_s, previous_s = min(LONGEST_HOLD_S, max(0, end_s - previous_s)), end_s
            if ticks := round((clip_s + held_s) * FPS) - round(clip_s * FPS):
                picture = frame.fitted(min(FRAME_PX, analysis.source.longest_side_px))
                for _ in range(ticks):
                    writer.write(draw(picture, latest) if latest else picture)
            clip_s += held_s
            yield frame, look
    _write_evidence(keeper, set(), folder)
    if strongest:
        (folder / "vci.jpg").write_bytes(vci_jpeg(strongest))


def draw(picture: Image, look: Look) -> Image:
    """A copy of the picture with the look's smoky blocks and event boxes outlined."""
    picture = picture.copy()
    for row, column in np.argwhere(look.scores >= HOLD_SCORE):
        block = Box(column / COLUMNS, row / ROWS, (column + 1) / COLUMNS, (row + 1) / ROWS)
        _outline(picture, block, BLOCK_COLOUR, 1)
    for seen in look.sightings:
        _outline(picture, seen.box, BOX_COLOUR, 3)
    return picture


def _scores(look: Look) -> list[float]:
    grids = look.verdict.first_scores, look.verdict.scores, look.scores
    highest = [round(float(grid.max()), 4) for grid in grids]
    return [round(look.frame.time_s, 3), *highest, len(look.verdict.suspects.features)]


def _outline(picture: Image, box: Box, colour: tuple[int, int, int], thickness: int) -> None:
    x0, y0, x1, y1 = (np.array(box) * (picture.shape[1::-1] * 2)).astype(int)
    cv2.rectangle(picture, (x0, y0), (x1, y1), colour, thickness)


def _write_evidence(keeper: EvidenceKeeper, still_open: set[int], folder: Path) -> None:
    for evidence in keeper.news(still_open):
        for kind, jpeg in ("frame", evidence.frame_jpeg), ("vci", evidence.vci_jpeg):
            if jpeg:
                (folder / f"event-{evidence.number}-{kind}.jpg").write_bytes(jpeg)
