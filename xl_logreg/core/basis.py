"""Working coordinates for a design matrix, so that no fit depends on a column's scale or offset.

A basis has a constant, then each column that is not redundant, centred on a middle value and
scaled to about [-1, 1]. Columns that nearly repeat one another are also made orthogonal.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg import solve_triangular

from xl_logreg.core import Array
from xl_logreg.core.cholesky import factorise
from xl_logreg.errors import LogRegError

BLOCK_NUMBERS = 2**17  # a block of rows this large stays in the processor's cache
REDUNDANT = 1e-7  # the share of a column left by those before it; R's lm uses the same
WELL_APART = 1e-3  # above this share, cross products keep enough digits
ROUNDING = 1e-14  # a spread this small beside the values is not data


@dataclass(frozen=True)
class Frame:
    """The map from working coefficients to the user's."""

    centre: Array
    transform: Array  # gives the coefficients of (1, x - centre)
    kept: Array
    redundant: dict[int, list[int]]  # each column left out, with the columns that determine it

    def to_user(self, working: Array) -> Array:
        user: Array = working.dot(self.transform.T)
        user[..., 0] -= user[..., 1:].dot(self.centre)
        return user

    def from_user(self, user: Array) -> Array:
        centred = user.copy()
        centred[:, 0] += user[:, 1:] @ self.centre
        rows = np.r_[0, self.kept + 1]
        return solve_triangular(self.transform[rows], centred[:, rows].T).T


@dataclass(frozen=True)
class Stored:
    """A working matrix held in memory, with one row per coefficient."""

    frame: Frame
    working: Array
    gram: Array | None = None  # its cross products, if they are at hand
    precision: type = np.float64  # of `cross`

    def block(self, rows: slice | Array) -> Array:
        return self.working[:, rows]

    def to_native(self, working: Array) -> Array:
        return working

    def scores(self, native: Array, rows: slice) -> Array:
        return native @ self.working[:, rows]

    def sums(self, residuals: Array, rows: slice) -> Array:
        return residuals @ self.working[:, rows].T

    def from_native(self, sums: Array) -> Array:
        return sums

    def cross(self, weights: Array, rows: slice) -> Array:
        """The weighted cross products of the working columns."""
        return _cross(self.working[:, rows], weights, self.precision)


@dataclass(frozen=True)
class Streamed:
    """The same interface over the caller's own matrix, which is too tall to be worth copying."""

    frame: Frame
    x: Array
    precision: type = np.float64

    @cached_property
    def _scales(self) -> Array:
        return np.asarray(self.frame.transform.max(axis=0))[:, None]

    def block(self, rows: slice | Array) -> Array:
        kept = self.frame.kept
        block = _centred(self.x[rows], self.frame.centre)
        if len(kept) < self.x.shape[1]:
            block = block[np.r_[0, kept + 1]]
        block *= self._scales
        return block

    def to_native(self, working: Array) -> Array:
        """Coefficients in the form that `scores` takes."""
        return self.frame.to_user(working)

    def scores(self, native: Array, rows: slice) -> Array:
        scores = native[..., 1:] @ self.x[rows].T
        scores += native[..., :1]
        return scores

    def sums(self, residuals: Array, rows: slice) -> Array:
        total = np.add.reduce(residuals, axis=-1, keepdims=True)
        return np.concatenate([total, residuals @ self.x[rows]], axis=-1)

    def from_native(self, sums: Array) -> Array:
        """The total of `sums` over the rows, as a gradient in the working coefficients."""
        sums[..., 1:] -= sums[..., :1] * self.frame.centre
        gradient: Array = sums @ self.frame.transform
        return gradient

    def cross(self, weights: Array, rows: slice) -> Array:
        return _cross(self.block(rows), weights, self.precision)


Basis = Stored | Streamed


def _cross(block: Array, weights: Array, precision: type) -> Array:
    scaled: Array = np.multiply(block, np.sqrt(weights), dtype=precision)
    return scaled.dot(scaled.T).astype(float, copy=False)  # type: ignore[no-any-return]


def row_blocks(height: int, width: int) -> list[slice]:
    step = max(BLOCK_NUMBERS // max(width, 1), 1024)
    return [slice(start, start + step) for start in range(0, height, step)]


def make_basis(
    x: Array, sample: Array | None = None, ridge: Array | None = None, *, drop: bool = True
) -> Basis:
    """`sample` picks rows that may stand for a tall x wherever they settle a question.

    `ridge` is each column's quadratic penalty, which makes a repeated column estimable.
    Without `drop`, only constant columns are left out and the axes stay the user's.
    """
    height, width = x.shape
    few = x[:: height // 32 + 1].copy()
    few.sort(axis=0)
    centre = few[len(few) // 2]  # unlike a mean, it is not dragged away by one wild value
    part = _centred(x if sample is None else x[sample], centre)
    spread = np.maximum.reduce(np.abs(part), axis=1)
    noise = ROUNDING * np.abs(centre)
    varies = spread[1:] > noise
    if sample is not None and not varies.all():  # the sample may have missed a rare value
        for column in np.flatnonzero(~varies):
            spread[column + 1] = np.abs(x[:, column] - centre[column]).max()
        varies = spread[1:] > noise
    if not sum(spread.tolist()) < np.inf:
        raise LogRegError("A term is too large to compute. Rescale the predictors.")
    if ridge is not None:
        spread[1:] += np.sqrt(ridge / height)

    (kept,) = varies.nonzero()
    if len(kept) == width:
        frame = Frame(centre, np.diag(1 / spread), kept, {})
    else:
        rows = np.r_[0, kept + 1]
        constant: dict[int, list[int]] = {int(j): [] for j in np.flatnonzero(~varies)}
        frame = Frame(centre, np.eye(width + 1)[:, rows] / spread[rows], kept, constant)
        part, spread = part[rows], spread[rows]
    part /= spread[:, None]

    basis: Basis = Stored(frame, part) if sample is None else Streamed(frame, x)
    # Streaming subtracts the centre after summing, which costs digits when it is far from zero.
    if sample is not None and (np.abs(centre[kept]) > 1e4 * spread[1:]).any():
        basis = Stored(frame, basis.block(slice(None)))
    if not drop:
        return basis
    gram = part.dot(part.T)
    prior = np.empty((0, len(gram)))
    if ridge is not None:
        prior = frame.transform[1:] * np.sqrt(ridge)[:, None]
        gram += prior.T @ prior
    if not well_apart(gram):
        return _disentangle(basis, height, prior)
    return Stored(frame, part, gram) if sample is None else basis


def _centred(x: Array, centre: Array) -> Array:
    block = np.empty((x.shape[1] + 1, len(x)))
    block[0] = 1
    np.subtract(x.T, centre[:, None], out=block[1:])
    return block


def well_apart(gram: Array | None, share: float = WELL_APART) -> bool:
    """Whether each column keeps this share of its length once those before it are taken out."""
    if gram is None or (factor := factorise(gram)) is None:
        return False
    shares: list[float] = (factor.diagonal() ** 2 / gram.diagonal()).tolist()
    return min(shares) > share**2


def _disentangle(basis: Basis, height: int, prior: Array) -> Basis:
    """Leave out each column that those before it determine, and whiten the rest if need be."""
    frame = basis.frame
    blocks = row_blocks(height, prior.shape[1])
    if isinstance(basis, Streamed) and well_apart(
        sum((z @ z.T for z in map(basis.block, blocks)), prior.T @ prior)
    ):
        return basis
    triangle = prior
    for rows in blocks:
        triangle = _triangle(np.vstack([triangle, basis.block(rows).T]))
    independent, recipes = _independent_columns(triangle)
    source = [-1, *frame.kept.tolist()]
    redundant = {source[j]: [source[i] for i in used if i] for j, used in recipes.items()}
    frame = Frame(
        frame.centre,
        frame.transform[:, independent],
        frame.kept[np.array(independent[1:], int) - 1],
        frame.redundant | redundant,
    )
    triangle = _triangle(triangle[:, independent])
    apart = well_apart(triangle.T @ triangle)
    if apart and isinstance(basis, Streamed):
        return Streamed(frame, basis.x)
    working = basis.block(slice(None))[independent]
    if apart:
        return Stored(frame, working)
    return whitened(Stored(frame, working), triangle / triangle[0, 0], bounded=True)


def whitened(basis: Basis, triangle: Array, *, bounded: bool = False) -> Stored:
    """In coordinates `triangle @ coefficients`, where its cross products become the identity."""
    whitening = solve_triangular(triangle, np.eye(len(triangle)))
    working = whitening.T @ basis.block(slice(None))
    if bounded:  # only ever down: under a penalty, a whitened column may be all but empty
        spread = np.maximum(np.abs(working).max(axis=1), 1)
        whitening, working = whitening / spread, working / spread[:, None]
    return Stored(replace(basis.frame, transform=basis.frame.transform @ whitening), working)


def _triangle(matrix: Array) -> Array:
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def _independent_columns(matrix: Array) -> tuple[list[int], dict[int, list[int]]]:
    """Gram-Schmidt in the user's order, so that the later of two twins is the one left out."""
    units = matrix / np.linalg.norm(matrix, axis=0)
    axes = np.empty((min(units.shape), len(units)))
    independent: list[int] = []
    dependent: list[int] = []
    for index, column in enumerate(units.T):
        known = axes[: len(independent)]
        rest = column - (known @ column) @ known
        rest -= (known @ rest) @ known  # a second sweep removes the first one's rounding
        if (length := np.linalg.norm(rest)) > REDUNDANT:
            axes[len(independent)] = rest / length
            independent.append(index)
        else:
            dependent.append(index)
    known = axes[: len(independent)]
    shares = solve_triangular(known @ units[:, independent], known @ units[:, dependent])
    return independent, {
        index: [independent[i] for i in np.flatnonzero(np.abs(share) > 1e-5)]
        for index, share in zip(dependent, shares.T, strict=True)
    }
