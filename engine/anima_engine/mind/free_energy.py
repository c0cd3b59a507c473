"""Predictive coding, one function for each term. An observation is predicted as weight × belief."""

from anima_engine.mind.dynamics import kernel


@kernel
def prediction_error(observed: float, weight: float, belief: float) -> float:
    return observed - weight * belief


@kernel
def inaccuracy(error: float, precision: float) -> float:
    return 0.5 * precision * error**2


@kernel
def complexity(belief: float, prior: float, prior_precision: float) -> float:
    return 0.5 * prior_precision * (belief - prior) ** 2


@kernel
def belief_gradient(
    observed: float, weight: float, belief: float, precision: float, prior: float, prior_precision: float
) -> float:
    """The slope of inaccuracy + complexity along the belief."""
    return prior_precision * (belief - prior) - precision * weight * prediction_error(observed, weight, belief)


@kernel
def weight_gradient(observed: float, weight: float, belief: float, precision: float) -> float:
    return -precision * belief * prediction_error(observed, weight, belief)
