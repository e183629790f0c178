"""Plain and penalised fits, and cross-validation, on tables of numbers."""

import tracemalloc
from functools import partial

import numpy as np
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold

import xl_logreg
from benchmarks.common import awkward_table
from benchmarks.peers.libraries import PEERS, PLAIN, converging, heading, race

SHAPES = [(100, 2), (5_000, 10), (100_000, 20), (1_000_000, 10), (50_000, 200)]
STRENGTH = 10.0


def cross_validated(peer, x, y):
    for training, held in StratifiedKFold(10, shuffle=True, random_state=0).split(x, y):
        (row,) = peer(x[training], y[training])
        chances = 1 / (1 + np.exp(-row[0] - x[held] @ row[1:]))
        (
            np.mean((chances >= 0.5) == y[held]),
            roc_auc_score(y[held], chances),
            log_loss(y[held], chances),
        )


def compare(label, x, y, names, ours=None, wrap=lambda peer, *data: peer(*data), **penalty):
    options = (
        {"lambda_": STRENGTH, "l1_ratio": penalty["l1_ratio"], "standardize": True}
        if penalty
        else {}
    )
    fit = partial(xl_logreg.fit, x, y, **options)
    exact = fit().matrix
    error = min(
        (np.abs(PEERS[name](x, y, 1e-13, **penalty) - exact) / np.maximum(np.abs(exact), 1)).max()
        for name in {"newton-cholesky", "glum"}.intersection(names)
    )
    tracemalloc.start()
    fit()
    extra = tracemalloc.get_traced_memory()[1] / x.nbytes
    tracemalloc.stop()
    peers = converging(names, x, y, exact, **penalty)
    works = {name: partial(wrap, peer, x, y) for name, peer in peers.items()}
    race(label, ours or fit, works, f"{error:.0e}", f"{extra:.2f}")


def run(seed, shapes=None):
    heading("Largest error", "Extra memory / x")
    for shape in shapes or SHAPES:
        compare("{:,} x {}".format(*shape), *awkward_table(*shape, seed), PLAIN)
    if not shapes:
        x, y = awkward_table(100_000, 20, seed)
        compare("Ridge", x, y, PLAIN[1:], strength=STRENGTH, l1_ratio=0.0)
        compare("Lasso", x, y, ["glum", "saga"], strength=STRENGTH, l1_ratio=1.0)
        compare("Five classes", *awkward_table(100_000, 20, seed, 5), PLAIN[2:] + PLAIN[:1])
        compare("10-fold CV", x, y, PLAIN, partial(xl_logreg.cv, x, y), cross_validated)
