import numpy as np
import pytest
from sklearn.svm import SVC

from detector.svm import Svm


def test_the_stored_svm_decides_as_scikit_learn_does():
    rng = np.random.default_rng(0)
    features, probes = rng.normal(3, 2, (2, 200, 5))
    is_smoke = features[:, 0] * features[:, 1] > 9
    untrained = Svm.untrained(features.mean(axis=0), features.std(axis=0), 0.2, np.ones(1))
    theirs = SVC(gamma=0.2).fit(untrained.points(features), is_smoke)
    stored = Svm.from_bytes(untrained.fitted(features, is_smoke, 1).to_bytes())
    expected = theirs.decision_function(untrained.points(probes))
    assert stored.decide(probes) == pytest.approx(expected, abs=0.01)
