"""Logistic regression over the rows of a gram matrix."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp, softmax

from knowledge.text.matrix import GramMatrix


class Regression:
    """Learns to tell the rows marked in `is_positive` from the others."""

    def __init__(self, matrix: GramMatrix, is_positive: np.ndarray, regularisation: float) -> None:
        self.matrix = matrix

        def loss_and_gradient(constants: np.ndarray) -> tuple[float, np.ndarray]:
            weights = constants[1:]
            logits = matrix.rows @ weights + constants[0]
            errors = expit(logits) - is_positive
            loss = (
                np.logaddexp(0, logits) - is_positive * logits
            ).sum() + regularisation / 2 * weights @ weights
            return loss, np.concatenate([[errors.sum()], matrix.rows.T @ errors + regularisation * weights])

        start = np.zeros(len(matrix.ids) + 1)
        fitted = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", tol=1e-5).x
        self.bias = fitted[0]
        self.weights = fitted[1:]

    def probability(self, grams: np.ndarray) -> float:
        known, columns, values = self.matrix.vector(grams)
        return float(expit(self.bias + self.weights[columns] @ values[known]))


class GroupRegression:
    """Learns which of a matrix's groups a text belongs to."""

    def __init__(self, matrix: GramMatrix, regularisation: float) -> None:
        self.matrix = matrix
        truth = np.eye(matrix.groups)[matrix.group_of]

        def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
            constants = flat.reshape(-1, matrix.groups)
            weights = constants[1:]
            logits = matrix.rows @ weights + constants[0]
            errors = softmax(logits, axis=1) - truth
            loss = logsumexp(logits, axis=1).sum() - (logits * truth).sum()
            gradient = np.vstack([errors.sum(axis=0), matrix.rows.T @ errors + regularisation * weights])
            return loss + regularisation / 2 * (weights**2).sum(), gradient.ravel()

        start = np.zeros((len(matrix.ids) + 1) * matrix.groups)
        fitted = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", tol=1e-3).x
        constants = fitted.reshape(-1, matrix.groups)
        self.bias = constants[0]
        self.weights = constants[1:]

    def probabilities(self, grams: np.ndarray) -> np.ndarray:
        known, columns, values = self.matrix.vector(grams)
        return softmax(self.bias + values[known] @ self.weights[columns])
