"""The whole harness on hmdd2, against values from independent float64 code."""

from functools import cache

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from helpers import planned, run, table_of


@pytest.fixture(scope="module")
def leaderboard_row(real_data, tmp_path_factory):
    """One folder serves all, so that the yardstick runs once on each split."""
    out = tmp_path_factory.mktemp("hmdd2")

    @cache
    def row(overrides):
        *_, last = run(out, "dataset=hmdd2", *overrides.split()).values()
        return table_of([last]).iloc[0]

    return row


@pytest.mark.parametrize(
    ("overrides", "expected", "tolerance"),
    [
        ("predictor=popularity", {"global_auc": 0.9193, "local_auc": 0.8353, "pooled_auc": 0.9193}, 0.001),
        ("predictor=rlsmda", {"global_auc": 0.8706, "local_auc": 0.8298, "pooled_auc": 0.8706}, 0.001),
        (
            "predictor=dlrmc protocol=kfold",
            {"warm_auc": 0.906, "warm_ap": 0.229, "degree_matched_auc": 0.694},
            0.007,
        ),
        ("predictor=popularity protocol=kfold", {"warm_auc": 0.928, "warm_ap": 0.199}, 0.002),
        ("predictor=lsgsp protocol=kfold", {"warm_auc": 0.926, "warm_ap": 0.194, "ap": 0.034}, 0.002),
        ("predictor=mcmda protocol=kfold", {"warm_auc": 0.917, "warm_ap": 0.107}, 0.002),
        ("predictor=rlsmda protocol=kfold", {"warm_auc": 0.864, "warm_ap": 0.217}, 0.002),
        ("predictor=popularity protocol=kfold", {"accuracy": 0.842, "mcc": 0.685}, 0.003),
        ("predictor=lsgsp protocol=kfold", {"accuracy": 0.826, "mcc": 0.652}, 0.003),
        ("predictor=rlsmda protocol=kfold", {"accuracy": 0.808, "mcc": 0.623}, 0.003),
        ("predictor=popularity protocol=new_disease", {"local_auc": 0.8353}, 0.003),
        ("predictor=popularity protocol=new_mirna", {"local_auc": 0.8696}, 0.001),
    ],
)
def test_reference_values(leaderboard_row, overrides, expected, tolerance):
    row = leaderboard_row(overrides)
    assert {name: row[name] for name in expected} == pytest.approx(expected, abs=tolerance)


def test_temporal_agrees_with_scikit_learn(real_data, tmp_path):
    overrides = "dataset=hmdd2", "predictor=popularity", "protocol=temporal"
    (job,) = planned(*overrides)
    (fold,), pairs = job.split.folds, job.spec.dataset.associations
    scores = np.outer(pairs.sum(axis=1) + 1, pairs.sum(axis=0) + 1)
    tested, candidates = scores[fold.rows, fold.columns], scores[fold.candidates]
    expected = roc_auc_score([1] * len(tested) + [0] * len(candidates), [*tested, *candidates])
    row = table_of([*run(tmp_path, *overrides).values()]).iloc[0]
    assert (row["global_auc"], row["test_pairs"]) == pytest.approx((expected, 5113))
