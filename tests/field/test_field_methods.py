"""What holds for every method, and the AUCs of independent implementations on real data."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from helpers import training
from mdabench.core.registry import load_registry
from mdabench.ranks import rank_share
from mdabench.run.split import split_of
from mdabench_field import mdabench_predictors
from mdabench_lsgsp import Gstrw, Idnc
from mdabench_protocols import Kfold

METHODS = {cls.name: cls for cls in [*mdabench_predictors(), Idnc, Gstrw]}
QUICK = {"egbmmda": {"trees": 3}, "imcmda": {"iterations": 20}, "nimcgcn": {"epochs": 3, "width": 16}}


def quick(name, **options):
    if name == "nimcgcn":
        pytest.importorskip("torch")
    return METHODS[name](**{**QUICK.get(name, {}), **options})


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", METHODS)
def test_tiny_empty_and_full_data_give_finite_scores(name, make_train):
    for pairs in np.eye(2), np.eye(2, 7), np.eye(7, 2), np.zeros((3, 4)), np.ones((4, 3)):
        scores = quick(name).score(make_train(*pairs.shape, pairs=pairs))
        assert scores.shape == pairs.shape
        assert np.isfinite(scores).all()


@pytest.mark.parametrize("name", METHODS)
def test_a_fit_repeats_exactly(name, make_train):
    assert_array_equal(quick(name).score(make_train()), quick(name).score(make_train()))


@pytest.mark.parametrize("name", METHODS)
def test_the_search_space_holds_valid_values(name):
    assert METHODS[name].citation and METHODS[name].search_space
    for option, values in METHODS[name].search_space.items():
        assert [getattr(quick(name, **{option: value}), option) for value in values] == list(values)


@pytest.mark.parametrize(
    "name", ["hdmp", "wbsmda", "mda_skf", "idnc", "gstrw", "ncpmda", "pbmda", "lrsslmda"]
)
def test_renumbering_the_mirnas_changes_nothing(name, make_train):
    # The label graph of LRSSLMDA is full of ties, so it gets room for every neighbour.
    method = quick(name, **{"lrsslmda": {"neighbours": 14}, "hdmp": {"neighbours": 4}}.get(name, {}))
    order = np.random.default_rng(0).permutation(14)
    assert_allclose(method.score(make_train(order=order)), method.score(make_train())[order], atol=1e-6)


@pytest.mark.parametrize(
    ("name", "global_auc", "local_auc"),
    [
        ("hdmp", 0.834, 0.779),
        ("wbsmda", 0.826, 0.793),
        ("ncpmda", 0.922, 0.839),
        ("pbmda", 0.920, 0.823),
        ("mda_skf", 0.908, None),
    ],
)
def test_five_fold_auc_on_hmdd2(real_data, name, global_auc, local_auc):
    dataset = load_registry().datasets["hmdd2"]().load()
    full, split = training(dataset, "misim2010", leaky=True), split_of(Kfold(), dataset, seed=0)
    ranker = split.ranker
    ranks = np.concatenate(
        [ranker.rank(quick(name).score(full.without(f.rows, f.columns)), f, 0) for f in split.folds]
    )
    for prefix, expected in ("", global_auc), ("local_", local_auc):
        if expected:
            shares = rank_share(*(ranks[prefix + column] for column in ("below", "tied", "candidates")))
            assert shares.mean() == pytest.approx(expected, abs=0.015)
