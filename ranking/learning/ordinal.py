"""The `paper` model, which is ordinal regression, and the paper's logistic baseline."""

import warnings

import mord
import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from ranking.learning.features import Features
from ranking.learning.metrics import spearman
from ranking.learning.ranker import Ranker
from ranking.learning.scales import Scales, learn_scales
from ranking.learning.splits import folds
from ranking.learning.tuning import best_before_decline

VARIANTS = {"AT": mord.LogisticAT, "IT": mord.LogisticIT, "SE": mord.LogisticSE}
PENALTIES = (1000, 100, 10, 1, 0.1, 0.01, 0.001)
_MOST_LEVELS = 7
_STEPS_TO_CHOOSE, _STEPS = 40, 300


def fit_ordinal(features: Features, gold: np.ndarray, groups: np.ndarray, *, seed: int) -> Ranker:
    trials = []
    for train, test in folds(groups, seed):
        known = features.rows(train)
        scales = learn_scales(known, balanced=False)
        trials.append((_matrix(scales, known), gold[train], _matrix(scales, features.rows(test)), gold[test]))

    def merit(variant: str, penalty: float) -> float:
        return sum(
            spearman(unseen @ _weights(seen, scores, variant, penalty, _STEPS_TO_CHOOSE), truth) or 0
            for seen, scores, unseen, truth in trials
        )

    peaks = {name: best_before_decline(merit(name, each) for each in PENALTIES) for name in VARIANTS}
    variant = max(peaks, key=lambda name: peaks[name][1])
    penalty = PENALTIES[peaks[variant][0]]
    scales = learn_scales(features, balanced=False)
    matrix = _matrix(scales, features)
    weights = _weights(matrix, gold, variant, penalty, _STEPS)
    # The latent score ranks better than the predicted level. A line puts it on the scale of the gold
    # scores, so that the predictions of different folds can be pooled.
    latent = matrix @ weights
    if latent.var() > 0:
        weights = weights * abs(np.cov(latent, gold, bias=True)[0, 1]) / latent.var()
    intercept = float(np.mean(gold - matrix @ weights))
    return Ranker("paper", False, scales, weights, intercept, {"variant": variant, "penalty": penalty})


def logistic_baseline(known: Features, gold: np.ndarray, unseen: Features) -> np.ndarray:
    """The mean score of the likeliest level, from a classifier that does not know the levels' order."""
    scales, levels = learn_scales(known, balanced=False), _levels(gold)
    if not levels.any() or not len(scales.factors):
        return np.full(len(unseen.sets), gold.mean())
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        classifier = LogisticRegression(tol=1e-3).fit(_matrix(scales, known), levels)
    return (np.bincount(levels, gold) / np.bincount(levels))[classifier.predict(_matrix(scales, unseen))]


def _weights(
    matrix: sparse.csr_matrix, gold: np.ndarray, variant: str, penalty: float, steps: int
) -> np.ndarray:
    levels = _levels(gold)
    if not levels.any() or not matrix.shape[1]:
        return np.zeros(matrix.shape[1])
    # mord passes SciPy an option that it has deprecated.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        return VARIANTS[variant](alpha=penalty, max_iter=steps).fit(matrix, levels).coef_


def _levels(gold: np.ndarray) -> np.ndarray:
    """Levels from 0 up with none empty, as mord requires. Finer scores are cut at their quantiles."""
    if len(np.unique(gold)) > _MOST_LEVELS:
        cuts = np.quantile(gold, np.linspace(0, 1, _MOST_LEVELS + 1)[1:-1])
        gold = np.searchsorted(cuts, gold)
    return np.unique(gold, return_inverse=True)[1]


def _matrix(scales: Scales, features: Features) -> sparse.csr_matrix:
    terms, dense = scales.matrices(features)
    return sparse.csr_matrix(sparse.hstack([terms, sparse.csr_matrix(dense)]))
