import numpy as np
import pytest
from sklearn.svm import SVC

from detector.svm import Svm, kernel_space


def test_stored_arrays_decide_as_scikit_learn_does():
    rng = np.random.default_rng(0)
    features = rng.normal(3, 2, (300, 5)).astype(np.float32)
    scaling = features.mean(0), features.std(0), np.full(5, 0.4, np.float32)
    points = kernel_space(features, *scaling)
    fitted = SVC(gamma=1).fit(points, features[:, 0] * features[:, 1] > 9)
    svm = Svm(*scaling, fitted.support_vectors_, fitted.dual_coef_[0], fitted.intercept_)
    stored = Svm.from_bytes(svm.to_bytes())
    assert stored.decide(features) == pytest.approx(fitted.decision_function(points), abs=1e-4)
    assert stored.decide(features[:0]).shape == (0,)
