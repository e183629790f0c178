import numpy as np
import pytest

from tests.support.cells import close
from xl_logreg.core.resampling import split


@pytest.mark.parametrize("weights", [None, np.full(103, 0.5), np.full(103, 1e6 + 1)])
def test_folds_are_stratified_and_hold_each_observation_out_once(weights):
    y = (np.arange(103) % 4 == 0).astype(int)
    held_total = np.zeros(103)
    for training, held in split(y, weights, 5, 0):
        held_total[held.rows] += 1 if weights is None else held.weights
        learnt, seen = (np.bincount(y[part.rows], part.weights) for part in (training, held))
        assert seen / (seen + learnt) == pytest.approx([0.2, 0.2], abs=0.04)
    assert held_total == close(np.ones(103) if weights is None else weights)
