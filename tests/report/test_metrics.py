from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score

from helpers import table_of
from mdabench import Fold
from mdabench.report.curves import FALSE_RATES, precision_curve, roc_curve
from mdabench.run.record import Run
from mdabench_metrics import mdabench_metrics


def fold_of(*pairs, repeat=0):
    return Fold(*np.transpose(pairs), repeat)


def split(known, parts):
    return [fold_of(*pairs) for pairs in np.array_split(np.argwhere(known), parts)]


def measure(ranks):
    return {cls.name: cls().compute(ranks) for cls in mdabench_metrics()}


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
        "warm_ap": 1,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert np.isnan([found[name] for name in ("pooled_auc", "auc_disease_degree_0")]).all()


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


@given(seed=st.integers(0, 10**6), parts=st.sampled_from([3, 10**6]), levels=st.sampled_from([3, 10**6]))
def test_moving_the_empty_rows_and_columns_anywhere_leaves_the_warm_metrics(make_ranks, seed, parts, levels):
    rng = np.random.default_rng(seed)
    known = (rng.random((40, 30)) < np.outer(np.linspace(0, 0.7, 40), np.linspace(0, 0.7, 30))).astype(float)
    scores, folds = rng.integers(levels, size=known.shape), split(known.T, min(parts, int(known.sum())))
    folds = [Fold(fold.columns[::2], fold.rows[::2]) for fold in folds]

    def with_cold_cells_at(place):
        def score(train, _):
            return np.where(np.outer(train.any(1), train.any(0)), scores, place).astype(float)

        return measure(make_ranks(known, folds, score, pools_folds=parts > 3))

    last, first, anywhere = map(with_cold_cells_at, (-1, levels, rng.integers(levels, size=known.shape)))
    for name in ("warm_auc", "warm_ap"):
        assert last[name] == first[name] == anywhere[name]
    assert last["global_auc"] != first["global_auc"]


def test_warm_ap_is_scikit_learns_on_the_warm_cells(make_ranks, known):
    scores, fold = np.random.default_rng(5).integers(9, size=known.shape) + known, split(known, 3)[2]
    tested = np.zeros(known.shape, bool)
    tested[fold.rows, fold.columns] = True
    train = (known > 0) & ~tested
    cells = np.outer(train.any(1), train.any(0)) & ~train
    found = measure(make_ranks(known, [fold], lambda *_: scores))
    assert found["warm_ap"] == pytest.approx(average_precision_score(tested[cells], scores[cells]))
    assert found["warm_ap"] != pytest.approx(found["ap"])


def test_a_cell_known_under_a_synonym_is_not_warm(make_ranks):
    # Columns 0 and 1 are one disease. The fit sees (0, 0) as (0, 1); row 1 loses it under both names.
    known = np.array([[1, 1, 1], [1, 1, 1], [1, 0, 1], [0, 1, 0], [0, 0, 1]], float)
    ranks = make_ranks(known, [fold_of((0, 0), (1, 0), (1, 1))], lambda *_: known, synonyms=[[0, 1]])
    # Of the five candidates, (2, 1) and (3, 0) are known under the other name.
    assert list(ranks.candidates) == [5, 5, 5]
    assert list(ranks.warm_candidates) == [0, 3, 3]


def test_pooling_folds_that_share_their_scores_gives_scikit_learns_ap(make_ranks, known):
    scores = np.random.default_rng(0).integers(30, size=known.shape) + 5 * known
    ranks = make_ranks(known, split(known, int(known.sum())), lambda *_: scores, pools_folds=True)
    expected = average_precision_score(known.ravel(), scores.ravel())
    assert measure(ranks)["ap"] == pytest.approx(expected)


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
    found = measure(make_ranks(known, split(known, 1), lambda *_: scores, side))
    axis = 0 if side == "disease" else 1
    in_order = np.take_along_axis(known, np.argsort(-scores, axis), axis)
    for top in (20, 50):
        assert found[f"recall_top_{top}"] == pytest.approx(
            in_order.take(range(top), axis).sum() / known.sum()
        )


@pytest.mark.parametrize("pools_folds", [False, True])
def test_constant_scores_earn_what_guessing_does(make_ranks, known, pools_folds):
    found = measure(
        make_ranks(known, split(known, 1 + pools_folds), lambda *_: known * 0, pools_folds=pools_folds)
    )
    for name in ("global_auc", "local_auc", "degree_matched_auc", "balanced_ap"):
        assert found[name] == pytest.approx(0.5)
    assert found["ap"] == pytest.approx(known.mean()) == found["prevalence"]
    assert (found["tied_share"], found["global_auc_ties_lost"], found["global_auc_ties_won"]) == (1, 0, 1)
    if not pools_folds:
        assert found["recall_top_20"] == pytest.approx(20 / len(known))


@pytest.mark.parametrize("pools_folds", [False, True])
def test_rescaling_one_folds_scores_or_shuffling_the_table_changes_nothing(make_ranks, known, pools_folds):
    scores, folds = np.random.default_rng(3).random(known.shape) + known / 3, split(known, 4)
    make_ranks = partial(make_ranks, pools_folds=pools_folds)
    plain = make_ranks(known, folds, lambda *_: scores)
    rescaled = make_ranks(known, folds, lambda _, number: scores * 1000 - 7 if number == 2 else scores)
    expected = pytest.approx(measure(plain), nan_ok=True, rel=1e-12)
    assert measure(rescaled) == expected
    assert measure(plain.sample(frac=1, random_state=0)) == expected


def test_the_spread_is_over_repeats(make_ranks, make_run, known):
    scores = np.random.default_rng(4).random((3, *known.shape))
    folds = [fold_of(*np.argwhere(known), repeat=repeat) for repeat in range(3)]
    found = table_of(
        [Run(make_run("a").manifest, make_ranks(known, folds, lambda _, number: scores[number]))]
    ).iloc[0]
    for name, truth in (("global_auc_sd", roc_auc_score), ("ap_sd", average_precision_score)):
        assert found[name] == pytest.approx(np.std([truth(known.flat, fit.flat) for fit in scores], ddof=1))


@pytest.mark.parametrize("predictor", ["popularity", "other"])
def test_the_areas_under_the_drawn_curves_are_the_metrics(make_run, predictor):
    ranks = make_run(predictor, 0.5).ranks
    found = measure(ranks)
    for scope in ("global", "warm", "local"):
        assert np.trapezoid(roc_curve(ranks, scope), FALSE_RATES) == pytest.approx(
            found[f"{scope}_auc"], abs=0.003
        )
    assert precision_curve(ranks).mean() == pytest.approx(found["ap"], abs=0.003)
