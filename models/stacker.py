"""Members' log-odds to one calibrated log-odds, as a weighted sum."""

from collections.abc import Mapping
from typing import Self

import numpy as np
from msgspec import Struct

PRIOR = "prior"
ALWAYS = "always"


class Opinions(Struct, frozen=True):
    """What the members say of some windows, and the conditions that their weights depend on."""

    log_odds: dict[str, np.ndarray]  # NaN where a member abstained
    conditions: dict[str, np.ndarray]  # each from 0 to 1, beginning with ALWAYS

    @classmethod
    def joined(cls, parts: "list[Opinions]") -> Self:
        return cls(
            {n: np.concatenate([p.log_odds[n] for p in parts]) for n in parts[0].log_odds},
            {n: np.concatenate([p.conditions[n] for p in parts]) for n in parts[0].conditions},
        )

    def inputs(self) -> dict[str, np.ndarray]:
        """What each weight multiplies. A member that abstained adds nothing."""
        said = {name: np.nan_to_num(values) for name, values in self.log_odds.items()}
        return {**said, PRIOR: self.conditions[ALWAYS]}


class Stacker(Struct, frozen=True):
    """A logistic regression. Fitted by log loss on out-of-fold opinions, it also calibrates them.

    A member's weight is the sum of its terms, each multiplied by its condition.
    """

    terms: dict[str, dict[str, float]]  # member, or PRIOR -> condition -> coefficient
    usual: dict[str, float]  # member -> its mean weight over the training rows where it spoke

    @classmethod
    def fit(
        cls,
        opinions: Opinions,
        labels: np.ndarray,
        weights: np.ndarray | None = None,
        *,
        prior: "Stacker | None" = None,
        shrinkage: float = 1.0,
    ) -> Self:
        """Coefficients are shrunk toward those of `prior`, and toward zero where it has none."""
        from scipy.optimize import minimize

        inputs, conditions = opinions.inputs(), opinions.conditions
        cells = [(name, condition) for name in inputs for condition in conditions]
        x = np.column_stack([inputs[name] * conditions[condition] for name, condition in cells])
        old = prior.terms if prior else {}
        start = np.array([old.get(name, {}).get(condition, 0.0) for name, condition in cells])
        penalty = shrinkage * np.array([1 if condition == ALWAYS else 5 for _, condition in cells])
        weight = np.ones(len(labels)) if weights is None else weights

        def loss(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
            z, moved = x @ coefficients, coefficients - start
            value = weight @ (np.logaddexp(0, z) - labels * z) + penalty @ moved**2 / 2
            return value, x.T @ (weight * (sigmoid(z) - labels)) + penalty * moved

        def curvature(coefficients: np.ndarray) -> np.ndarray:
            p = sigmoid(x @ coefficients)
            return (x.T * (weight * p * (1 - p))) @ x + np.diag(penalty)

        fitted = minimize(loss, start, jac=True, hess=curvature, method="trust-exact").x
        terms: dict[str, dict[str, float]] = {name: {} for name in inputs}
        for (name, condition), coefficient in zip(cells, fitted.tolist(), strict=True):
            terms[name][condition] = round(coefficient, 6)
        each = cls(terms, {}).weights_for(opinions)
        spoke = {name: ~np.isnan(said) for name, said in opinions.log_odds.items()}
        usual = {n: each[n] @ rows / max(rows.sum(), 1) for n, rows in spoke.items()}
        return cls(terms, {name: round(float(value), 3) for name, value in usual.items()})

    def weights_for(self, opinions: Opinions) -> dict[str, np.ndarray]:
        conditions = opinions.conditions
        return {
            name: np.sum([value * conditions[key] for key, value in terms.items()], axis=0)
            for name, terms in self.terms.items()
        }

    def shares(self, opinions: Opinions) -> dict[str, np.ndarray]:
        """Each member's part of the log-odds, and the prior's."""
        inputs = opinions.inputs()
        return {name: w * inputs[name] for name, w in self.weights_for(opinions).items()}

    def reweighted(self, weights: Mapping[str, float]) -> "Stacker":
        """A member's terms keep their proportions, so a weight of zero silences it."""
        terms, usual = dict(self.terms), dict(self.usual)
        for name, weight in weights.items():
            if usual[name]:
                terms[name] = {key: weight / usual[name] * v for key, v in terms[name].items()}
            else:
                terms[name] = {ALWAYS: float(weight)}
            usual[name] = float(weight)
        return Stacker(terms, usual)


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def logit(probabilities: np.ndarray) -> np.ndarray:
    probabilities = np.clip(probabilities, 1e-12, 1 - 1e-12)
    return np.log(probabilities) - np.log1p(-probabilities)
