import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score

from mdabench.evaluation.metrics import metrics
from mdabench.evaluation.protocols import Fold
from mdabench.results.curves import FALSE_RATES, precision_curve, roc_curve


def fold_of(*pairs, repeat=0):
    return Fold(*np.transpose(pairs), repeat)


def split(known, parts):
    return [fold_of(*pairs) for pairs in np.array_split(np.argwhere(known), parts)]


def measure(ranks, pools_folds=False, local_side="disease"):
    return metrics(ranks, pools_folds=pools_folds, local_side=local_side)


def test_a_4_by_3_case_worked_by_hand(make_ranks):
    known = np.array([[1, 1, 0], [1, 0, 0], [1, 1, 0], [0, 0, 1]], float)
    scores = np.array([[8, 9, 5], [3, 7, 3], [9, 9, 1], [4, 2, 9]], float)
    # The candidates score 5, 7, 3, 1, 4 and 2. Hiding (1, 0), which scores 3, empties its row.
    found = measure(make_ranks(known, [fold_of((0, 0), (1, 0))], lambda *_: scores))
    expected = {
        "global_auc": (1 + 2.5 / 6) / 2,
        "warm_auc": 1,
        "local_auc": (1 + 0) / 2,  # Their disease has one candidate, which scores 4.
        "ap": (1 / 1 + 2 / (2 + 4)) / 2,
        "prevalence": 2 / 8,
        "balanced_ap": (1 + 2 / (2 + 4 / 3)) / 2,
        # (r+1)(c+1) gives the candidates 4, 3, 2, 6, 4 and 6.
        "degree_matched_auc": (1 + (6 + 6 + 2 / 2) / 25) / 2,
        "tied_share": (0 + 1 / 6) / 2,
        "global_auc_ties_lost": (1 + 2 / 6) / 2,
        "global_auc_ties_won": (1 + 3 / 6) / 2,
        "auc_mirna_degree_0": 2.5 / 6,
        "auc_mirna_degree_1_2": 1,
        "auc_disease_degree_1_2": 1,  # The pair with the empty row stays apart.
        "test_pairs": 2,
        "warm_pairs": 1,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert np.isnan([found[name] for name in ("pooled_auc", "auc_disease_degree_0", "warm_auc_sd")]).all()


@given(seed=st.integers(0, 10**6), levels=st.sampled_from([2, 5, 10**6]), parts=st.sampled_from([1, 3]))
def test_metrics_equal_scikit_learns(make_ranks, seed, levels, parts):
    rng = np.random.default_rng(seed)
    known = (rng.random((14, 9)) < 0.35).astype(float)
    scores, folds = rng.integers(levels, size=(parts, *known.shape)).astype(float), split(known, parts)
    found = measure(make_ranks(known, folds, lambda _, number: scores[number]))

    aucs, aps, balanced, sizes = [], [], [], []
    for fold, fit in zip(folds, scores, strict=True):
        held, others = fit[fold.rows, fold.columns], fit[known == 0]
        truth, both = np.r_[np.ones(len(held)), np.zeros(len(others))], np.r_[held, others]
        aucs.append(roc_auc_score(truth, both))
        aps.append(average_precision_score(truth, both))
        weights = np.where(truth, 1, len(held) / len(others))
        balanced.append(average_precision_score(truth, both, sample_weight=weights))
        sizes.append(len(held))
    assert found["global_auc"] == pytest.approx(np.average(aucs, weights=sizes))
    assert found["ap"] == pytest.approx(np.mean(aps))
    assert found["balanced_ap"] == pytest.approx(np.mean(balanced))


def test_pooling_folds_that_share_their_scores_gives_scikit_learns_ap(make_ranks, known):
    scores = np.random.default_rng(0).integers(30, size=known.shape) + 5 * known
    ranks = make_ranks(known, split(known, int(known.sum())), lambda *_: scores)
    expected = average_precision_score(known.ravel(), scores.ravel())
    assert measure(ranks, pools_folds=True)["ap"] == pytest.approx(expected)


def test_local_auc_by_disease_is_scikit_learns_and_counts_the_skipped(make_ranks):
    rng = np.random.default_rng(1)
    known, scores = (rng.random((20, 5)) < 0.4).astype(float), rng.integers(6, size=(20, 5)).astype(float)
    known[:, 0] = 1  # No candidate is left to rank against.
    found = measure(make_ranks(known, split(known, 1), lambda *_: scores))
    aucs = [roc_auc_score(known[:, column], scores[:, column]) for column in range(1, 5)]
    assert found["local_auc_by_disease"] == pytest.approx(np.mean(aucs))
    assert found["local_auc"] == pytest.approx(np.average(aucs, weights=known[:, 1:].sum(axis=0)))
    assert found["skipped_diseases"] == 1


@pytest.mark.parametrize("side", ["disease", "mirna"])
def test_recall_is_the_share_found_in_a_real_top_list(make_ranks, side):
    rng = np.random.default_rng(2)
    known, scores = (rng.random((70, 80)) < 0.4).astype(float), rng.random((70, 80))
    found = measure(make_ranks(known, split(known, 1), lambda *_: scores, side), local_side=side)
    axis = 0 if side == "disease" else 1
    in_order = np.take_along_axis(known, np.argsort(-scores, axis), axis)
    for top in (20, 50):
        assert found[f"recall_top_{top}"] == pytest.approx(
            in_order.take(range(top), axis).sum() / known.sum()
        )


@pytest.mark.parametrize("pools_folds", [False, True])
def test_constant_scores_earn_what_guessing_does(make_ranks, known, pools_folds):
    found = measure(make_ranks(known, split(known, 1 + pools_folds), lambda *_: known * 0), pools_folds)
    for name in ("global_auc", "local_auc", "degree_matched_auc", "balanced_ap"):
        assert found[name] == pytest.approx(0.5)
    assert found["ap"] == pytest.approx(known.mean()) == found["prevalence"]
    assert (found["tied_share"], found["global_auc_ties_lost"], found["global_auc_ties_won"]) == (1, 0, 1)
    if not pools_folds:
        assert found["recall_top_20"] == pytest.approx(20 / len(known))


@pytest.mark.parametrize("pools_folds", [False, True])
def test_rescaling_one_folds_scores_or_shuffling_the_table_changes_nothing(make_ranks, known, pools_folds):
    scores, folds = np.random.default_rng(3).random(known.shape) + known / 3, split(known, 4)
    plain = make_ranks(known, folds, lambda *_: scores)
    rescaled = make_ranks(known, folds, lambda _, number: scores * 1000 - 7 if number == 2 else scores)
    expected = pytest.approx(measure(plain, pools_folds), nan_ok=True, rel=1e-12)
    assert measure(rescaled, pools_folds) == expected
    assert measure(plain.sample(frac=1, random_state=0), pools_folds) == expected


def test_the_spread_is_over_repeats(make_ranks, known):
    scores = np.random.default_rng(4).random((3, *known.shape))
    folds = [fold_of(*np.argwhere(known), repeat=repeat) for repeat in range(3)]
    found = measure(make_ranks(known, folds, lambda _, number: scores[number]))
    for name, truth in (("global_auc_sd", roc_auc_score), ("ap_sd", average_precision_score)):
        assert found[name] == pytest.approx(np.std([truth(known.flat, fit.flat) for fit in scores], ddof=1))


@pytest.mark.parametrize("predictor", ["popularity", "other"])
def test_the_areas_under_the_drawn_curves_are_the_metrics(make_run, predictor):
    ranks = make_run(predictor, 0.5).ranks
    found = measure(ranks)
    for metric in ("global_auc", "local_auc"):
        assert np.trapezoid(roc_curve(ranks, metric), FALSE_RATES) == pytest.approx(found[metric], abs=0.003)
    assert precision_curve(ranks, False).mean() == pytest.approx(found["ap"], abs=0.003)
