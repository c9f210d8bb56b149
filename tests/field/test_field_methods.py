"""What holds for every method, and the AUCs of independent implementations on real data."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from helpers import training
from mdabench import Fold, load_dataset
from mdabench.core.registry import load_registry
from mdabench.ranks import shares
from mdabench.run.split import split_of
from mdabench_baselines import Popularity
from mdabench_field import mdabench_predictors
from mdabench_lsgsp import Gstrw, Idnc
from mdabench_protocols import Kfold

METHODS = {cls.name: cls for cls in [*mdabench_predictors(), Idnc, Gstrw]}
QUICK = {"egbmmda": {"trees": 3}, "imcmda": {"iterations": 20}}


def quick(name, **options):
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
    "name",
    [
        "hdmp",
        "wbsmda",
        "mda_skf",
        "idnc",
        "gstrw",
        "ncpmda",
        "pbmda",
        "lrsslmda",
        "mdhgi",
        "hgimda",
        "rwrmda",
    ],
)
def test_renumbering_the_mirnas_changes_nothing(name, make_train):
    # The label graph of LRSSLMDA is full of ties, so it gets room for every neighbour.
    method = quick(name, **{"lrsslmda": {"neighbours": 14}, "hdmp": {"neighbours": 4}}.get(name, {}))
    order = np.random.default_rng(0).permutation(14)
    assert_allclose(method.score(make_train(order=order)), method.score(make_train())[order], atol=1e-6)


def test_the_stand_ins_say_so_and_stay_out_of_the_experiments_on_all_methods():
    predictors = load_registry().predictors
    stand_ins = {name for name, cls in predictors.items() if cls.stand_in}
    assert stand_ins == {"idnc", "gstrw"}

    def named(experiment):
        text = (Path(__file__).parents[2] / "conf" / "experiment" / f"{experiment}.yaml").read_text()
        return set(",".join(re.findall(r"predictor=(\S+)", text)).split(","))

    assert named("all_methods") == named("tuned_methods") | named("networks")
    assert named("all_methods").isdisjoint(stand_ins) and {*METHODS} - stand_ins <= named("all_methods")
    assert all(predictors[name].search_space for name in named("all_methods"))


@cache
def hmdd2():
    dataset = replace(load_dataset("hmdd2"), attributes={})  # the reference has no genomic clusters
    return dataset, training(dataset, "misim2010", leaky=True), split_of(Kfold(), dataset, seed=0)


def five_fold_aucs(score):
    _, full, split = hmdd2()
    ranks = np.concatenate(
        [split.ranker.rank(score(full.without(f.rows, f.columns)), f) for f in split.folds]
    )
    return {scope: shares(ranks, scope).mean() for scope in ("global", "local")}


def wbsmda_with_zeros_in_empty_lines(train):
    """As the reference has it."""
    return quick("wbsmda").score(train) * np.outer(
        train.associations.any(axis=1), train.associations.any(axis=0)
    )


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        (quick("hdmp").score, {"global": 0.834, "local": 0.779}),
        (wbsmda_with_zeros_in_empty_lines, {"global": 0.826, "local": 0.793}),
        (quick("ncpmda", zero=0).score, {"global": 0.922, "local": 0.839}),
        (quick("pbmda").score, {"global": 0.920, "local": 0.823}),
        (quick("mda_skf").score, {"global": 0.908}),
        (quick("hgimda").score, {"global": 0.842, "local": 0.792}),
        (quick("rwrmda").score, {"local": 0.802}),
    ],
    ids=["hdmp", "wbsmda", "ncpmda", "pbmda", "mda_skf", "hgimda", "rwrmda"],
)
def test_five_fold_auc_on_hmdd2(real_data, score, expected):
    """The reference was measured on another split. The tolerance is too tight for popularity to pass."""

    def distance(found):
        return max(abs(found[scope] - value) for scope, value in expected.items())

    assert distance(five_fold_aucs(score)) < 0.004 < distance(five_fold_aucs(Popularity().score))


@pytest.mark.parametrize(("name", "expected"), [("mdhgi", (0.8715, 0.8001)), ("blharmda", (0.9207, 0.8332))])
def test_one_fold_equals_the_authors_code(real_data, name, expected):
    dataset, _, split = hmdd2()
    rows, columns = np.nonzero(dataset.associations)
    hidden = np.array_split(np.random.default_rng(0).permutation(len(rows)), 5)[0]
    fold = Fold(rows[hidden], columns[hidden])
    ranks = split.ranker.rank(quick(name).score(training(dataset).without(fold.rows, fold.columns)), fold)
    assert [shares(ranks, scope).mean() for scope in ("global", "local")] == pytest.approx(expected, abs=2e-4)
