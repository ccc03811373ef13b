"""The first paper's figure 9."""

import os
from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.kept import KEPT, corpus_folder, for_each
from benchmarks.papers import textures
from benchmarks.papers.folds import JOBS, clips
from benchmarks.papers.page import Page, figure, percent, table
from benchmarks.papers.stages import frame_rates
from detector.evaluation.manifests import read_manifest
from detector.methods import PAPER
from detector.progress import silently
from detector.training.examples import Examples
from detector.training.overlap import without_clip_scenes
from detector.training.paper import WIDTH
from detector.training.paper.patches import Patches, cut_from
from detector.training.published import take_of
from detector.training.recipes import RECIPES
from detector.training.stage_two import examples_of
from detector.training.stills import load_still
from detector.training.takes import shows_smoke
from detector.weights import STAGE_ONE, StageOne

SHARES = 0.05, 0.25, 1.0
STEPS = 2000

Rates = tuple[float, float, float]


def run() -> Page:
    rates = [_rates(StageOne(PAPER, {STAGE_ONE[PAPER][0]: own})) for own in list(_networks())]
    forest = [textures.forest_accuracy(share) for share in SHARES]
    axes = (plot := figure()).subplots()
    for number, name in enumerate(("paper, stage one alone", "paper, both stages")):
        axes.plot(SHARES, [own[number][0] for own in rates], marker="o", label=name)
    axes.plot(SHARES, forest, marker="o", label="vibe's forest, on patches")
    axes.set(xlabel="Share of the training samples", ylabel="Accuracy", xscale="log", ylim=(0, 1))
    axes.legend()
    method = f"""
        For `paper`, a DNCNN is trained for {STEPS} steps on the patches of that share of the stills, with one seed. It judges
        the 26th and the 126th frame of each scored clip, counted from where any smoke begins. The SVM is fitted to the
        same frames of the other folds. Each cell has AR, RR and FAR. Trained this briefly, the networks rate no block above a half,
        so here a block is suspect above a third, the share of smoke in their batches.
        The forest's accuracy is on the patches of the [texture experiment](textures.md).
        """
    lines = (
        [f"{share:.0%}", *(", ".join(map(percent, stage)) for stage in own), percent(accuracy)]
        for share, own, accuracy in zip(SHARES, rates, forest, strict=True)
    )
    header = "Share", "`paper`, stage one alone", "`paper`, both stages", "`vibe`'s forest"
    return Page(
        "Accuracy against the share of training samples", [method, table(header, lines)], plot
    )


def _networks() -> Iterator[bytes]:
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
    from detector.training.stage_one import train_block_dncnn

    stills = [load_still(row) for row in read_manifest(corpus_folder() / "stills.jsonl")]
    stills = without_clip_scenes(stills, clips(), silently)
    order = np.random.default_rng(0).permutation(len(stills))
    for share in SHARES:
        patches = Patches.of(cut_from((stills[n] for n in order[: round(share * len(order))]), 0))
        yield train_block_dncnn(patches, WIDTH, STEPS, 0, KEPT, silently)


def _rates(stage_one: StageOne) -> Sequence[Rates]:
    rows, recipe = [row for row in clips() if row.scored], RECIPES[PAPER]
    key = b"even odds" + b"".join(stage_one.files.values())
    bursts = list(
        zip(rows, for_each(rows, f"{JOBS}:first_bursts", stage_one, key=key), strict=True)
    )
    pool = Examples.joined(examples_of(recipe, rows, [[take_of(*own)] for own in bursts], seed=0))
    frames = [(row, proposal.suspects) for row, own in bursts for proposal in own]
    is_smoke = [shows_smoke(row, suspects.time_s) for row, suspects in frames]
    first = [bool(suspects.blocks.any()) for _, suspects in frames]
    svms = {fold: recipe.fit(pool.without(fold)) for fold in {row.fold for row in rows}}
    both = [suspects.scores(svms[row.fold]).max() >= 0.5 for row, suspects in frames]
    return frame_rates(is_smoke, first), frame_rates(is_smoke, both)
