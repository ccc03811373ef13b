"""The first paper's table 5."""

from collections.abc import Sequence

import numpy as np

from benchmarks.papers.folds import Folds, scored_clips
from benchmarks.papers.page import Page, figure, percent, table
from detector.methods import PAPER, VIBE
from detector.training.takes import shows_smoke

RATES = "AR", "RR", "FAR"


def frame_rates(is_smoke: Sequence[bool], alarms: Sequence[bool]) -> tuple[float, float, float]:
    """Formulas 6 to 8."""
    truth, said = np.array(is_smoke), np.array(alarms)
    return float(np.mean(truth == said)), float(said[truth].mean()), float(said[~truth].mean())


def run() -> Page:
    rates = {}
    for name in PAPER, VIBE:
        clips = list(zip(scored_clips(), Folds(name).scored, strict=True))
        is_smoke = [shows_smoke(row, time_s) for row, own in clips for time_s in own.times_s]
        first = [blocks.any() for _, own in clips for blocks in own.suspects]
        both = [scores.max() >= 0.5 for _, own in clips for scores in own.scores]
        rates[f"{name}, stage one alone"] = frame_rates(is_smoke, first)
        rates[f"{name}, both stages"] = frame_rates(is_smoke, both)
    axes = (plot := figure()).subplots()
    for number, (name, own) in enumerate(rates.items()):
        axes.bar(np.arange(len(RATES)) + 0.2 * number - 0.3, own, 0.18, label=name)
    axes.set(xticks=range(len(RATES)), xticklabels=RATES, ylabel="Share of frames", ylim=(0, 1))
    plot.legend(loc="outside lower center", ncols=2)
    method = """
        Every frame of the scored clips that has a verdict, out of fold. As in the papers, a frame is alarmed if any one
        block of it is, wherever that lies, and the classifier decides at its own boundary.
        """
    lines = ([name, *map(percent, own)] for name, own in rates.items())
    return Page("Stage one alone against both stages", [method, table(["", *RATES], lines)], plot)
