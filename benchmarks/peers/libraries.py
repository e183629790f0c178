"""The peers, and the rule that each is timed at its best."""

import os
from functools import partial

import numpy as np
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from benchmarks.common import seconds

TOLERANCES = [10.0**-power for power in range(3, 13)]
CLOSE = 1e-5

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
    "newton-cg": partial(scikit_learn, "newton-cg"),
}
PLAIN = ["statsmodels", "glum", "newton-cholesky", "lbfgs"]


def loosest(peer, error):
    """The peer at the loosest tolerance at which it is close; None if it never is."""
    return next((own for own in TOLERANCES if error(peer(own)) < CLOSE), None)


def score_error(x, exact, found):
    gap = found - exact
    return np.abs(gap[:, :1] + gap[:, 1:] @ x[:10_000].T).max()


def converging(names, x, y, exact, **penalty):
    """By name, each peer that gets there, as a function of x and y."""
    peers = {}
    for name in names:
        peer = partial(PEERS[name], **penalty)
        if tolerance := loosest(partial(peer, x, y), partial(score_error, x, exact)):
            peers[name] = partial(peer, tolerance=tolerance)
    return peers


def best_time(work):
    """With the better of one thread and all that are allowed."""
    times = []
    for threads in {1, int(os.environ.get("OPENBLAS_NUM_THREADS", os.cpu_count()))}:
        with threadpool_limits(threads):
            times.append(seconds(work))
    return min(times)


def fastest(works):
    times = {name: best_time(work) for name, work in works.items()}
    return min(times.items(), key=lambda pair: pair[1])


def race(label, ours, works, *extras):
    """Prints a row: our time, and that of the fastest of the works."""
    (name, theirs), own = fastest(works), seconds(ours, 1)
    cells = label, f"{1000 * own:,.2f}", f"{name} {1000 * theirs:,.2f}", f"{theirs / own:.1f}x"
    print("|", " | ".join([*cells, *extras]), "|", flush=True)


def heading(*extras):
    print("|", " | ".join(["Work", "Ours, ms", "Fastest peer, ms", "Ratio", *extras]), "|")
