"""What `stack` does with dates, and with a list in which most names have no pair."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

from helpers import training
from mdabench import Attribute, Dataset, SideInformation
from mdabench.folds import training_of
from mdabench.run.split import split_of
from mdabench_datasets.demo import Demo
from mdabench_protocols import Forecast
from mdabench_stack import Stack
from mdabench_stack.inner_folds import learns_from_dates, period_folds
from mdabench_stack.recency import recent_activity
from mdabench_stack.traits import from_scope_notes

DEMO = Demo().load()


def dated(rows, columns, times, shape, **more):
    links = np.zeros(shape)
    links[rows, columns] = 1
    reports = pd.DataFrame({"row": rows, "column": columns, "time": times, **more})
    names = [f"m{i}" for i in range(shape[0])], [f"d{j}" for j in range(shape[1])]
    return training(Dataset(links, *names, attributes={"reports": Attribute(reports, "pair")}), "gip", "gip")


def test_an_inner_fold_knows_only_what_came_before_its_pairs():
    time = DEMO.attributes["reports"].values.set_index(["row", "column"])["time"]
    folds = period_folds(training(DEMO), 5)
    assert [fold.cut for fold in folds] == [250, 300, 350, 400, 450]
    for fold in folds:
        past, rows, columns = training_of(training(DEMO), fold), fold.rows, fold.columns
        start = past.associations.sum()
        assert past.attribute("reports")["time"].max() == start
        assert sorted(time[list(zip(rows, columns, strict=True))]) == list(np.arange(start, start + 50) + 1)


def test_one_screen_does_not_fill_a_period():
    rows, columns = np.tile(np.arange(40), 3), np.repeat([0, 1, 2], 40)
    times = np.concatenate([np.full(60, 1), np.arange(2, 22), np.full(40, 30)])
    found = np.concatenate([fold.columns for fold in period_folds(dated(rows, columns, times, (40, 3)), 2)])
    assert np.bincount(found).tolist() == [0, 20, 5]


@pytest.mark.parametrize(
    ("times", "expected"),
    [([1, 2, 3], True), ([4, 4, 4], False), ([1, 2, np.nan], True), ([1, np.nan, np.nan], False)],
)
def test_periods_need_dates_that_differ_on_most_pairs(times, expected):
    train = replace(dated([0, 1, 2], [0, 1, 2], times, (3, 3)), is_forecast=True)
    assert learns_from_dates(train) is expected
    assert bool(train.warnings) is not expected


def test_recent_counts_by_hand():
    # Paper 1 reports two pairs of d0. Paper 2 repeats one of them, and adds a pair of d1.
    train = dated([0, 1, 0, 1], [0, 0, 0, 1], [1, 1, 2, 2], (2, 2), pmid=[1, 1, 2, 2])
    counts = {name: np.expm1(own) / 10_000 for name, own in recent_activity(train)["disease"].items()}
    old = 0.5 ** ((1 / 3) / 0.3)
    np.testing.assert_allclose(counts["new_pairs_0.3"], np.array([2 * old, 1]) / (2 * old + 1))
    np.testing.assert_allclose(counts["papers_0.3"], np.array([old + 0.5, 0.5]) / (old + 1))
    np.testing.assert_allclose(counts["papers_inf"], [0.75, 0.25])


def test_the_past_teaches_a_better_forecast_than_random_folds_do():
    dataset = Demo(mirnas=200, diseases=100, pairs=2500).load()
    train = training_of(training(dataset), split_of(Forecast(periods=1, share=0.15), dataset, 0).folds[0])
    unseen = train.associations == 0
    with_dates, without = (
        average_precision_score(dataset.associations[unseen], Stack(4, tree_weight=0).score(own)[unseen])
        for own in (train, replace(train, is_forecast=False))
    )
    assert with_dates > 1.2 * without


def test_a_random_split_gets_random_inner_folds_though_the_pairs_are_dated():
    train = training(DEMO)
    Stack(2, tree_weight=0).score(train)
    assert "reports" not in train.usage.attributes


def test_mentions_count_the_notes_that_hold_a_whole_name():
    notes = ["A pain in the lung.", "A kind of LUNG disease with fever.", None]
    dataset = Dataset(np.eye(3), list("abc"), ["Lung Disease", "Fever", "Lung"])
    train = training(replace(dataset, attributes={"scope_notes": Attribute(notes, "disease")}))
    np.testing.assert_allclose(np.expm1(from_scope_notes(train, "disease")["mentions"]), [1, 1, 2])


def test_in_a_catalogue_the_neighbours_of_studied_diseases_come_first():
    # Four branches of 20 diseases. Only in the first two has anything been studied.
    rng, branches = np.random.default_rng(0), np.repeat(np.arange(4), 20)
    is_studied = (branches < 2) & (rng.random(80) < 0.7)
    links = (rng.random((30, 80)) < 0.3) & is_studied
    known = SideInformation(disease_matrices={"semantic": branches[:, None] == branches})
    dataset = Dataset(links, [f"m{i}" for i in range(30)], [f"d{j}" for j in range(80)], known)
    means = Stack(4, tree_weight=0).score(training(dataset)).mean(axis=0)
    assert means[~is_studied & (branches < 2)].min() > means[branches >= 2].max()
