"""The whole harness on hmdd2, against values from independent float64 code."""

import pytest

from helpers import run, table_of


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
        ("predictor=dlrmc protocol=temporal", {"global_auc": 0.744, "ap": 0.175, "test_pairs": 7958}, 0.005),
    ],
)
def test_reference_values(real_data, tmp_path, overrides, expected, tolerance):
    *_, last = run(tmp_path, "dataset=hmdd2", *overrides.split()).values()
    row = table_of([last]).iloc[0]
    assert {name: row[name] for name in expected} == pytest.approx(expected, abs=tolerance)
