"""A published method on the corpus, each fold judged by a classifier that saw none of it."""

from functools import cached_property

from benchmarks.kept import corpus_folder, for_each
from benchmarks.papers.jobs import Scored
from detector.evaluation.manifests import Row, read_manifest
from detector.training.examples import Examples
from detector.training.recipes import RECIPES
from detector.training.stage_two import examples_of
from detector.training.takes import Take
from detector.weights import StageOne

JOBS = "benchmarks.papers.jobs"


def clips() -> list[Row]:
    return read_manifest(corpus_folder() / "clips.jsonl")


def scored_clips() -> list[Row]:
    return [row for row in clips() if row.scored]


class Folds:
    def __init__(self, detector: str, other_files: dict[str, bytes] | None = None) -> None:
        files = StageOne.load(detector).files | (other_files or {})
        self.stage_one, self.recipe = StageOne(detector, files), RECIPES[detector]
        self._key = b"".join(self.stage_one.files.values())

    @cached_property
    def takes(self) -> list[list[Take]]:
        return [[t] for t in for_each(clips(), f"{JOBS}:survey", self.stage_one, key=self._key)]

    @cached_property
    def examples(self) -> Examples:
        return Examples.joined(examples_of(self.recipe, clips(), self.takes, seed=0))

    @cached_property
    def scored(self) -> list[Scored]:
        folds = sorted({row.fold for row in clips()}, key=str)
        fitted = {fold: self.recipe.fit(self.examples.without(fold)).to_bytes() for fold in folds}
        key = self._key + b"".join(fitted.values())
        return for_each(scored_clips(), f"{JOBS}:scores", self.stage_one, fitted, key=key)
