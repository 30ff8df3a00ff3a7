"""The first stage: ridge regressions that score each sentence on its own."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.sparse.linalg import LinearOperator, cg

from glossator_models.labeller.examples import Floats, Ints
from glossator_models.labeller.features import Features, Vocabulary

LANDMARKS = 512
STEPS = 20
SHAPE, VEC, KER, GAMMA = 0.3, 0.4, 1.0, 1.0

Design = tuple[csr_array, Floats]
"""A head's sparse and dense columns."""


@dataclass(frozen=True)
class Views:
    """Turns features into the input of each head: everything together, the shape alone and the meaning alone.

    Each head sees its own part well, so the second stage can weigh them as the project needs.
    """

    wording: Vocabulary
    shape: Vocabulary
    centre: Floats
    landmarks: Floats
    whitening: Floats

    @classmethod
    def fit(cls, features: Features) -> "Views":
        centre = features.vectors.mean(axis=0)
        chosen = np.random.default_rng(0).permutation(len(features.vectors))[:LANDMARKS]
        landmarks = _unit(features.vectors[chosen] - centre)
        # Nyström's method: a Gaussian kernel at the cost of a linear model.
        values, axes = np.linalg.eigh(_kernel(landmarks @ landmarks.T))
        whitening = axes / np.sqrt(np.maximum(values, 1e-2))
        return cls(
            Vocabulary.fit(features.wording), Vocabulary.fit(features.shape), centre, landmarks, whitening
        )

    def designs(self, features: Features) -> list[Design]:
        wording, shape = self.wording.transform(features.wording), self.shape.transform(features.shape)
        vectors = _unit(features.vectors - self.centre)
        meaning = _kernel(vectors @ self.landmarks.T) @ self.whitening
        return [
            (
                hstack([wording, SHAPE * shape], format="csr"),
                np.hstack([VEC * vectors, KER * meaning]) if KER else VEC * vectors,
            ),
            (shape, vectors[:, :0]),
            (shape[:, :0], np.hstack([VEC * vectors, meaning])),
        ]


def fit_head(design: Design, classes: Ints, count: int, weights: Floats) -> Floats:
    """Coefficients of shape (columns + 1, fits, classes): one fit per column of the rows' `weights`.

    All fits share each pass over the data, so cross-validation costs little more than one fit. The last row holds
    the intercepts, and a score is a class's excess over its share of the examples.
    """
    sparse, dense = design
    shares = weights / np.maximum(weights.sum(axis=0), 1e-9)
    means = np.vstack([sparse.T @ shares, dense.T @ shares])
    shape = (len(means), weights.shape[1], count)
    repeated = np.repeat(weights, count, axis=1)

    def back(residuals: Floats) -> Floats:
        by_fit = residuals.reshape(len(classes), *shape[1:])
        centred = (by_fit - np.einsum("nf,nfk->fk", shares, by_fit)).reshape(len(classes), -1) * repeated
        return np.vstack([sparse.T @ centred, dense.T @ centred]).ravel()

    def normal(flat: Floats) -> Floats:
        return back(_product(design, flat.reshape(len(means), -1))) + LAM * flat

    right = back(np.tile(np.eye(count, dtype=np.float32)[classes], shape[1]))
    solution, _ = cg(
        LinearOperator((len(right),) * 2, normal, dtype=np.float32), right, rtol=1e-3, maxiter=STEPS
    )
    slopes = solution.reshape(shape)
    return np.concatenate([slopes, -np.einsum("cf,cfk->fk", means, slopes)[None]])


LAM = 1.0


def head_scores(design: Design, coefficients: Floats) -> Floats:
    """Scores of shape (rows, ...) for coefficients of shape (columns + 1, ...)."""
    flat = coefficients.reshape(len(coefficients), -1)
    scores: Floats = _product(design, flat[:-1]) + flat[-1]
    return scores.reshape(len(scores), *coefficients.shape[1:])


def _product(design: Design, slopes: Floats) -> Floats:
    sparse, dense = design
    product: Floats = sparse @ slopes[: sparse.shape[1]] + dense @ slopes[sparse.shape[1] :]
    return product


def _kernel(cosines: Floats) -> Floats:
    return np.exp(2 * GAMMA * (cosines - 1))


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-3)
    return unit
