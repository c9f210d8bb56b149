"""`stack` and `classifier` as predictors."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from scipy.stats import rankdata
from sklearn.metrics import average_precision_score, roc_auc_score

import mdabench
from helpers import training
from mdabench import Dataset, InputError, SideInformation
from mdabench.run.split import split_of
from mdabench_datasets.demo import Demo
from mdabench_datasets.hmdd import Hmdd2
from mdabench_protocols import Kfold
from mdabench_stack import Classifier, Stack, learner
from mdabench_stack.features import PairFeatures
from mdabench_stack.inner_folds import random_folds

DEMO = Demo().load()
SMALL = Demo(mirnas=30, diseases=20, pairs=120).load()
QUICK = Stack(trees=20, inner_folds=4)
FOREST = Classifier(4, estimator="sklearn.ensemble.RandomForestClassifier", params={"n_estimators": 10})


def popularity(train):
    return np.outer(train.associations.sum(axis=1) + 1, train.associations.sum(axis=0) + 1)


def first_fold(dataset):
    fold = split_of(Kfold(), dataset, seed=1).folds[0]
    return training(dataset).without(fold.rows, fold.columns)


def measure(metric, scores, train, dataset):
    unseen = train.associations == 0
    return metric(dataset.associations[unseen], scores[unseen])


def bare(links):
    return Dataset(links, [f"m{i}" for i in range(len(links))], [f"d{j}" for j in range(links.shape[1])])


@pytest.mark.parametrize("predictor", [Stack(), Stack(tree_weight=0), Stack(tree_weight=1), Classifier()])
def test_finds_hidden_pairs_better_than_degrees_do(predictor):
    train = first_fold(DEMO)
    learned, counted = (
        measure(roc_auc_score, s, train, DEMO) for s in (predictor.score(train), popularity(train))
    )
    assert learned > counted + 0.02


def test_leads_popularity_on_hmdd2(real_data):
    dataset = Hmdd2().load()
    train = first_fold(dataset)
    scores = Stack().score(train)
    for metric, margin in [(roc_auc_score, 0.01), (average_precision_score, 0.06)]:
        assert measure(metric, scores, train, dataset) > margin + measure(
            metric, popularity(train), train, dataset
        )


@pytest.mark.parametrize("predictor", [QUICK, FOREST])
def test_the_seed_decides_the_scores(predictor):
    first, again, other = (predictor.score(training(SMALL, seed=seed)) for seed in (0, 0, 1))
    np.testing.assert_array_equal(first, again)
    assert not np.allclose(first, other)


def test_examples_are_hidden_first_and_never_in_an_empty_row_or_column(monkeypatch):
    asked = []

    class Spy(PairFeatures):
        def __init__(self, train, fixed, uses_dates):
            self.links = train.associations

        def table(self, rows, columns):
            assert not self.links[rows, columns].any()
            assert self.links[rows].any(axis=1).all() and self.links[:, columns].any(axis=0).all()
            asked.extend(zip(rows, columns, strict=True))
            return np.zeros((len(rows), 1))

    monkeypatch.setattr(learner, "PairFeatures", Spy)
    train = training(DEMO)
    _, hidden = Stack().examples(train, random_folds(train, 10), {}, False)
    cells = np.array(asked)
    np.testing.assert_array_equal(hidden, DEMO.associations[tuple(cells.T)])
    assert 400 < hidden.sum() == len(np.unique(cells[hidden], axis=0)) < DEMO.pairs
    assert (~hidden).sum() == pytest.approx(4 * DEMO.pairs, rel=0.1)


def test_the_draw_of_unknown_pairs_is_taken_back_out():
    @dataclass
    class Constant(Stack):
        def fit(self, features, hidden, seed):
            return lambda table: np.zeros(len(table))

    chances = Constant(negatives=1).score(training(DEMO))
    degrees = np.outer(DEMO.associations.sum(axis=1), DEMO.associations.sum(axis=0))
    ratio = chances / (1 - chances) / np.sqrt(degrees)
    np.testing.assert_allclose(ratio, ratio[0, 0])


@pytest.mark.parametrize("predictor", [QUICK, FOREST, Classifier(4, estimator="sklearn.svm.LinearSVC")])
def test_empty_rows_and_columns_rank_below_those_with_one_pair(predictor):
    train = first_fold(DEMO).without(np.arange(100), np.zeros(100, int))
    ranks = rankdata(predictor.score(train)).reshape(DEMO.shape)
    for side, side_ranks in [("mirna", ranks), ("disease", ranks.T)]:
        degree = train.profiles(side).sum(axis=1)
        assert side_ranks[degree == 0].mean() < side_ranks[degree == 1].mean()
        assert side_ranks[degree == 0].max() < ranks.max()


@pytest.mark.parametrize("side", ["mirna", "disease"])
def test_an_erased_entity_is_ranked_by_its_neighbours(side):
    # Four equal blocks, so degrees say nothing and only the family or the tree can place entity 0.
    groups = np.repeat(np.arange(4), 8)
    same = groups[:, None] == groups
    dataset = bare(same & (np.random.default_rng(0).random(same.shape) < 0.7))
    known = SideInformation(
        families=dict(zip(dataset.mirnas, map(str, groups), strict=True)), disease_matrices={"semantic": same}
    )
    erased = (0, np.arange(32)) if side == "mirna" else (np.arange(32), 0)
    scores = QUICK.score(training(replace(dataset, side_information=known)).without(*erased))[erased]
    assert scores[:8].min() > scores[8:].max()


def test_with_no_side_information_an_erased_disease_gets_the_popular_mirnas():
    train = training(bare(SMALL.associations), "gip", "gip").without(np.arange(30), 3)
    np.testing.assert_array_equal(rankdata(QUICK.score(train)[:, 3]), rankdata(popularity(train)[:, 3]))
    assert not train.warnings


def test_says_so_when_the_presets_similarity_is_missing():
    train = training(bare(SMALL.associations.T))
    assert np.isfinite(QUICK.score(train)).all()
    assert "ran without the preset's disease similarity" in train.warnings


@pytest.mark.parametrize("links", [np.zeros((3, 4)), np.eye(8), np.ones((5, 4)), np.array([[1, 0, 1]])])
def test_says_so_when_there_is_nothing_to_learn_from(links):
    train = training(bare(links), "gip", "gip")
    np.testing.assert_array_equal(rankdata(QUICK.score(train)), rankdata(popularity(train)))
    assert train.warnings == ["too few pairs to learn from: ranked by degrees"]


def test_blocks_do_not_change_the_scores(monkeypatch):
    whole = Stack(4, tree_weight=0).score(training(SMALL))
    monkeypatch.setattr(learner, "BLOCK", 77)
    np.testing.assert_allclose(Stack(4, tree_weight=0).score(training(SMALL)), whole, rtol=1e-4)


def test_refuses_data_past_its_limit():
    with pytest.raises(InputError, match="up to 10,000"):
        Stack().score(training(bare(np.ones((2, 10_001)))))


def test_names_with_no_pairs_do_not_count_toward_the_limit(monkeypatch):
    monkeypatch.setattr(learner, "MAX_NAMES", 30)
    wide = bare(np.pad(SMALL.associations, [(0, 5), (0, 50)]))
    assert np.isfinite(QUICK.score(training(wide, "gip", "gip"))).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"estimator": "sklearn.linear_model.Logistic"}, "cannot be imported"),
        ({"estimator": "not a name"}, "cannot be imported"),
        ({"estimator": "LogisticRegression"}, "cannot be imported"),
        ({"estimator": "collections.Counter"}, "not a scikit-learn estimator"),
        ({"estimator": "sklearn.linear_model.Ridge"}, "not a classifier"),
        ({"estimator": "sklearn.ensemble.VotingClassifier"}, "'estimators'"),
        ({"estimator": "sklearn.naive_bayes.MultinomialNB"}, "Negative values"),
        ({"params": {"depth": 3}}, "'depth'"),
        ({"params": {"C": -1}}, "'C' parameter"),
        ({"params": {"solver": "lbfgs", "dual": True}}, "dual"),
        ({"inner_folds": 1}, "at least 2"),
    ],
)
def test_a_bad_estimator_is_refused_before_any_work(options, message):
    with pytest.raises(InputError, match=message):
        Classifier(**options)


def test_an_estimators_warning_reaches_the_leaderboard():
    train = training(SMALL)
    Classifier(4, params={"max_iter": 1}).score(train)
    assert "fitting gave a ConvergenceWarning" in train.warnings


def test_an_estimators_parameter_can_be_swept(tmp_path):
    overrides = ["protocol=kfold", "protocol.folds=2", "predictor=classifier", "classifier.params.C=0.001,1"]
    board = mdabench.compare(*overrides, out=tmp_path, jobs=1)
    swept = board[board.predictor == "classifier"]
    assert list(swept.status) == ["ok", "ok"]
    assert swept.warm_auc.nunique() == 2
