from collections.abc import Callable
from pathlib import Path

from detector.classifier import Classifier, unpacked
from detector.errors import InputError
from detector.features import FEATURES
from detector.forest import Forest
from detector.methods import DEFAULT, PAPER, TUNED, VIBE
from detector.methods.base import Proposer
from detector.methods.method import Method
from detector.methods.paper.hog import HogSvm
from detector.methods.paper.proposer import PaperProposer
from detector.methods.tuned import TunedProposer
from detector.methods.vibe.proposer import VibeProposer
from detector.svm import Svm
from detector.weights import StageOne, Weights

PROPOSERS: dict[str, Callable[..., Proposer]] = {
    TUNED: TunedProposer,
    PAPER: PaperProposer,
    VIBE: VibeProposer,
}
"""Each takes the files of its stage one."""
CLASSIFIERS: dict[str, type[Classifier]] = {TUNED: Svm, PAPER: HogSvm, VIBE: Forest}


def load_method(name: str = DEFAULT, weights: Path | None = None) -> Method:
    """A method with an empty history. `weights` is a folder that training wrote."""
    loaded = Weights.load(name, weights)
    classifier = unpacked(CLASSIFIERS[name], loaded.classifier)
    if type(classifier) is Svm and len(classifier.mean) != len(FEATURES):
        raise InputError(
            "These weights are for an earlier release. Renew them: smokeweb train --stage two"
        )
    return Method(name, loaded.version, proposer_of(loaded.stage_one), classifier)


def proposer_of(stage_one: StageOne) -> Proposer:
    return PROPOSERS[stage_one.detector](*stage_one.files.values())
