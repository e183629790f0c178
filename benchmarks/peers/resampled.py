"""Selection and the bootstrap, against a plain loop over the fastest peer."""

from functools import partial

import numpy as np
from scipy.special import expit
from scipy.stats import rankdata

import xl_logreg
from benchmarks.common import awkward_table
from benchmarks.peers.libraries import PLAIN, converging, fastest, heading, race

REPEATS = 50


def scores(row, x):
    return row[0] + x @ row[1:]


def eliminate(peer, x, y):
    def criterion(columns):
        own = scores(peer(x[:, columns], y)[0], x[:, columns])
        return 2 * np.logaddexp(0, own * (1 - 2 * y)).sum() + 2 * len(columns)

    kept = list(range(x.shape[1]))
    best = criterion(kept)
    while len(kept) > 1:
        value, column = min((criterion([k for k in kept if k != j]), j) for j in kept)
        if value >= best:
            break
        best, kept = value, [k for k in kept if k != column]
    return kept


def validate(peer, x, y):
    def measures(own, outcome):
        events = outcome.sum()
        area = (rankdata(own) @ outcome / events - (events + 1) / 2) / (len(own) - events)
        return area, np.mean((expit(own) - outcome) ** 2)

    generator = np.random.default_rng(0)
    for _ in range(REPEATS):
        rows = generator.integers(len(y), size=len(y))
        own = scores(peer(x[rows], y[rows])[0], x)
        measures(own[rows], y[rows]), measures(own, y), peer(own[:, None], y)


def compare(label, ours, loop, x, y):
    peers = converging(PLAIN, x, y, xl_logreg.fit(x, y).matrix)
    name, _ = fastest({name: partial(peer, x, y) for name, peer in peers.items()})
    works = {name: partial(loop, peers[name], x, y)}
    race("{}, {:,} x {}".format(label, *x.shape), partial(ours, x, y), works)


def run(seed):
    heading()
    for rows, columns in ((400, 8), (30_000, 16)):
        x, y = awkward_table(rows, columns // 2, seed)
        noise = awkward_table(rows, columns // 2, seed + 1)[0]
        compare("`select`", partial(xl_logreg.fit, select="aic"), eliminate, np.c_[x, noise], y)
    for shape in ((400, 5), (30_000, 10)):
        ours = partial(xl_logreg.validate, repeats=REPEATS)
        compare(f"{REPEATS} bootstrap samples", ours, validate, *awkward_table(*shape, seed))
