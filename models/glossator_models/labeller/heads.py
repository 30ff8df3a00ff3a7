"""The first stage: ridge regressions that score each sentence on its own."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from glossator_models.labeller.examples import Floats, Ints
from glossator_models.labeller.features import Features, Vocabulary

LANDMARKS = 512
# Of conjugate gradients. Further steps no longer change held-out scores.
STEPS = 20
# Beside the wording, which counts 1. With rows of unit length, a ridge penalty of 1 suits every size of project.
SHAPE_WEIGHT, VECTOR_WEIGHT, KERNEL_WEIGHT = 0.3, 0.3, 0.7

Design = tuple[csr_array, Floats]
"""A head's sparse and dense columns."""


@dataclass(frozen=True)
class Views:
    """Turns features into the input of each head: everything together, the shape alone and the meaning alone.

    The second stage weighs the heads as the project needs.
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
        return cls(Vocabulary.fit(features.wording), Vocabulary.fit(features.shape), centre, landmarks, whitening)

    def designs(self, features: Features) -> list[Design]:
        wording, shape = self.wording.transform(features.wording), self.shape.transform(features.shape)
        vectors = _unit(features.vectors - self.centre)
        kernel = _kernel(vectors @ self.landmarks.T) @ self.whitening
        meaning = np.hstack([VECTOR_WEIGHT * vectors, KERNEL_WEIGHT * kernel])
        return [
            (hstack([wording, SHAPE_WEIGHT * shape], format="csr"), meaning),
            (shape, meaning[:, :0]),
            (shape[:, :0], meaning / KERNEL_WEIGHT),
        ]


def fit_head(design: Design, classes: Ints, count: int, weights: Floats) -> Floats:
    """Coefficients of shape (columns + 1, fits, classes): one fit per column of the rows' `weights`.

    All fits share each pass over the data, so cross-validation costs little more than one fit. The last row holds
    the intercepts, and a score is a class's excess over its share of the examples.
    """
    from scipy.sparse.linalg import LinearOperator, cg

    sparse, dense = design
    targets = np.tile(np.eye(count, dtype=np.float32)[classes], weights.shape[1])
    weights = np.repeat(weights, count, axis=1)
    totals = np.maximum(weights.sum(axis=0), 1e-9)
    scales = np.vstack([_relevance(sparse, targets, weights), np.ones((dense.shape[1], len(totals)), np.float32)])

    def mean(values: Floats) -> Floats:
        means: Floats = np.einsum("ij,ij->j", weights, values) / totals
        return means

    def back(residuals: Floats) -> Floats:
        centred = (residuals - mean(residuals)) * weights
        return np.ravel(np.vstack([sparse.T @ centred, dense.T @ centred]) * scales)

    def normal(flat: Floats) -> Floats:
        return back(_product(design, flat.reshape(scales.shape) * scales)) + flat

    system = LinearOperator((scales.size, scales.size), normal, dtype=np.float32)
    slopes = cg(system, back(targets), rtol=1e-3, maxiter=STEPS)[0].reshape(scales.shape) * scales
    return np.vstack([slopes, -mean(_product(design, slopes))]).reshape(len(slopes) + 1, -1, count)


def head_scores(design: Design, coefficients: Floats) -> Floats:
    """Scores of shape (rows, ...) for coefficients of shape (columns + 1, ...)."""
    flat = coefficients.reshape(len(coefficients), -1)
    scores: Floats = _product(design, flat[:-1]) + flat[-1]
    return scores.reshape(len(scores), *coefficients.shape[1:])


def _relevance(sparse: csr_array, targets: Floats, weights: Floats) -> Floats:
    """A scale per column and class that spares telling words the penalty: their naive Bayes log-count ratio."""
    present = sparse.sign().T
    inside, outside = present @ (weights * targets) + 1, present @ (weights * (1 - targets)) + 1
    ratios = np.abs(np.log(inside / inside.sum(axis=0) * outside.sum(axis=0) / outside)) + 0.5
    energy = sparse.power(2).sum(axis=0)
    scales: Floats = ratios * np.sqrt((energy.sum() + 1e-9) / (energy @ ratios**2 + 1e-9))
    return scales


def _product(design: Design, slopes: Floats) -> Floats:
    sparse, dense = design
    product: Floats = sparse @ slopes[: sparse.shape[1]] + dense @ slopes[sparse.shape[1] :]
    return product


def _kernel(cosines: Floats) -> Floats:
    return np.exp(2 * (cosines - 1))


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-3)
    return unit
