"""Times xl_logreg beside its peers, in one process. Run: python -m benchmarks.peers

Each peer gets the loosest tolerance at which it converges (every score within 1e-5 of the
exact fit) and the better of one thread and all. We run as a user would, with no tuning.
"""

import argparse
import os
import tracemalloc
import warnings
from functools import partial

import numpy as np
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold
from threadpoolctl import threadpool_limits

import xl_logreg
from benchmarks.common import as_cells, awkward_table, seconds
from xl_logreg import udfs

TOLERANCES = [10.0**-power for power in range(3, 13)]
SHAPES = [(100, 2), (5_000, 10), (100_000, 20), (1_000_000, 10), (50_000, 200)]
STRENGTH = 10.0

# Each peer returns its coefficients in the user's units, a row for each class after the first.


def statsmodels_logit(x, y, tolerance):
    model = sm.Logit if y.max() == 1 else sm.MNLogit
    design = np.column_stack([np.ones(len(x)), x])
    return np.atleast_2d(model(y, design, check_rank=False).fit(disp=0, tol=tolerance).params.T)


def glum(x, y, tolerance, strength=0.0, l1_ratio=0.0):
    model = GeneralizedLinearRegressor(
        family="binomial",
        alpha=strength / len(y),
        l1_ratio=l1_ratio,
        gradient_tol=tolerance,
        scale_predictors=bool(strength),
    ).fit(x, y)
    return np.r_[model.intercept_, model.coef_][None]


def scikit_learn(solver, x, y, tolerance, strength=0.0, l1_ratio=0.0):
    mean, spread = np.zeros(x.shape[1]), 1.0
    if solver != "newton-cholesky" or strength:
        mean, spread = x.mean(axis=0), x.std(axis=0)
        x = (x - mean) / spread
    inverse = 1 / strength if strength else np.inf
    model = LogisticRegression(
        C=inverse, l1_ratio=l1_ratio, solver=solver, tol=tolerance, max_iter=2000
    ).fit(x, y)
    slopes = model.coef_ / spread
    rows = np.column_stack([model.intercept_ - slopes @ mean, slopes])
    return rows if len(rows) == 1 else rows[1:] - rows[0]


PEERS = {
    "statsmodels": statsmodels_logit,
    "glum": glum,
    "newton-cholesky": partial(scikit_learn, "newton-cholesky"),
    "lbfgs": partial(scikit_learn, "lbfgs"),
    "saga": partial(scikit_learn, "saga"),
}
PLAIN = ["statsmodels", "glum", "newton-cholesky", "lbfgs"]


def cross_validated(peer, x, y, tolerance):
    for training, held in StratifiedKFold(10, shuffle=True, random_state=0).split(x, y):
        (row,) = peer(x[training], y[training], tolerance)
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
    exact, times, gaps = fit().matrix, {}, []
    for name in names:
        peer = partial(PEERS[name], **penalty)
        for tolerance in TOLERANCES:
            gap = peer(x, y, tolerance) - exact
            if np.abs(gap[:, :1] + gap[:, 1:] @ x[:10_000].T).max() < 1e-5:
                for threads in {1, os.cpu_count()}:
                    with threadpool_limits(threads):
                        taken = seconds(partial(wrap, peer, x, y, tolerance))
                    times[name] = min(taken, times.get(name, np.inf))
                break
        if name in ("newton-cholesky", "glum"):
            gaps.append((np.abs(peer(x, y, 1e-13) - exact) / np.maximum(np.abs(exact), 1)).max())
    own, best = seconds(ours or fit, 1), min(times, key=times.get)
    tracemalloc.start()
    fit()
    extra = tracemalloc.get_traced_memory()[1] / x.nbytes
    tracemalloc.stop()
    print(
        f"| {label} | {1000 * own:,.2f} | {best} {1000 * times[best]:,.2f} | "
        f"{times[best] / own:.1f}x | {min(gaps):.0e} | {extra:.2f} |",
        flush=True,
    )


def fits(seed, shapes, variants):
    print("| Work | Ours, ms | Fastest peer, ms | Ratio | Largest error | Extra memory / x |")
    for shape in shapes:
        compare("{:,} x {}".format(*shape), *awkward_table(*shape, seed), PLAIN)
    if variants:
        x, y = awkward_table(100_000, 20, seed)
        compare("Ridge", x, y, PLAIN[1:], strength=STRENGTH, l1_ratio=0.0)
        compare("Lasso", x, y, ["glum", "saga"], strength=STRENGTH, l1_ratio=1.0)
        compare("Five classes", *awkward_table(100_000, 20, seed, 5), PLAIN[2:] + PLAIN[:1])
        compare("10-fold CV", x, y, PLAIN, partial(xl_logreg.cv, x, y), cross_validated)


def cells(seed):
    x, y = map(as_cells, awkward_table(100_000, 10, seed))
    block = tuple(map(tuple, udfs.LOGREG_FIT(x, y)))
    body, thousand = x[1:], x[1:1001]
    print("| Call | Ours, ms | np.array, ms | Ours / np.array |")
    for label, work, bare in (
        ("LOGREG_FIT", lambda: udfs.LOGREG_FIT(x, y), body),
        ("LOGREG_PROB", lambda: udfs.LOGREG_PROB(block, x), body),
        ("LOGREG_ACCURACY", lambda: udfs.LOGREG_ACCURACY(block, x, y), body),
        ("LOGREG_PROB, one row", lambda: udfs.LOGREG_PROB(block, x[1:2]), thousand),
    ):
        own, other = seconds(work), seconds(partial(np.array, bare))
        print(f"| {label} | {1000 * own:.2f} | {1000 * other:.2f} | {own / other:.2f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("shapes", nargs="*", help="such as 20000x15; default: the standard set")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    chosen = [tuple(map(int, shape.split("x"))) for shape in arguments.shapes]
    fits(arguments.seed, chosen or SHAPES, variants=not chosen)
    if not chosen:
        cells(arguments.seed)
