import numpy as np
import pytest
from sklearn.svm import SVC

from detector.svm import Svm, standardised


def test_stored_arrays_decide_as_scikit_learn_does():
    rng = np.random.default_rng(0)
    features = rng.normal(3, 2, (300, 5)).astype(np.float32)
    scaling = features.mean(0), features.std(0)
    points = standardised(features, *scaling)
    fitted = SVC(gamma=0.2).fit(points, features[:, 0] * features[:, 1] > 9)
    svm = Svm(*scaling, 0.2, fitted.support_vectors_, fitted.dual_coef_[0], fitted.intercept_)
    stored = Svm.from_bytes(svm.to_bytes())
    assert stored.decide(features) == pytest.approx(fitted.decision_function(points), abs=1e-4)
    assert stored.decide(features[:0]).shape == (0,)
