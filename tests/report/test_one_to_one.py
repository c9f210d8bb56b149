import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from mdabench import Fold
from mdabench_metrics.classification import METRICS, best_cut, groups_of

SCORERS = {
    "accuracy": metrics.accuracy_score,
    "precision": metrics.precision_score,
    "recall": metrics.recall_score,
    "specificity": lambda truth, passed: metrics.recall_score(truth, passed, pos_label=False),
    "f1": metrics.f1_score,
    "mcc": metrics.matthews_corrcoef,
}


def measured(ranks):
    return {cls.name: cls().compute(ranks) for cls in METRICS}


def test_the_best_cut_by_hand():
    # At 0.2 three quarters are found: 0.55, against 0.15, 0.35 and 0.1 at the other cuts.
    assert best_cut(np.array([0.9, 0.1, 0.2, 0.15])) == 0.2


def test_they_equal_scikit_learns_mean_over_drawn_negatives_at_the_same_cut(make_ranks):
    rng = np.random.default_rng(0)
    known = (rng.random((120, 90)) < 0.08).astype(float)
    scores = rng.normal(size=known.shape) + 1.5 * known
    ranks = make_ranks(known, [Fold(*np.nonzero(known))], lambda *_: scores)

    candidates, held, group = np.sort(scores[known == 0]), ranks["score"].to_numpy(), groups_of(ranks)
    thresholds = np.empty(len(held))
    for own in range(5):  # Youden's point on scikit-learn's ROC curve of the other four groups
        others = held[group != own]
        false, true, cuts = metrics.roc_curve(
            [1] * len(others) + [0] * len(candidates), [*others, *candidates]
        )
        best = cuts[np.argmax(true - false)]
        thresholds[group == own] = np.nextafter(candidates[candidates < best].max(), np.inf)

    truth, draws = np.repeat([True, False], len(held)), []
    for _ in range(100):
        passed = np.concatenate([held >= thresholds, rng.choice(candidates, len(held), False) >= thresholds])
        draws.append({name: scorer(truth, passed) for name, scorer in SCORERS.items()})
    assert measured(ranks) == pytest.approx(pd.DataFrame(draws).mean().to_dict(), abs=0.004)


def test_no_pair_helps_to_choose_its_own_cut(make_ranks):
    """With a cut chosen on the pairs that it judges, 30 random scores would reach about 0.56."""
    rng, known = np.random.default_rng(0), np.eye(30)
    tables = (
        make_ranks(known, [Fold(*np.nonzero(known))], lambda *_: rng.random(known.shape)) for _ in range(100)
    )
    assert np.mean([measured(ranks)["accuracy"] for ranks in tables]) == pytest.approx(0.5, abs=0.02)


def test_perfect_and_constant_scores(make_ranks, known):
    fold = [Fold(*np.nonzero(known))]
    assert set(measured(make_ranks(known, fold, lambda *_: known)).values()) == {1}
    constant = measured(make_ranks(known, fold, lambda *_: np.ones_like(known)))
    assert (constant["accuracy"], constant["mcc"]) == (0.5, 0)
