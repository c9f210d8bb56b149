"""Splits by date: what a fold holds, what it cannot reach, and the second yardstick."""

import pickle
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

import mdabench
from helpers import SMALL, board_of, planned, reachable, run, runs, table_of, training
from mdabench import Attribute, Dataset, Fold, InputError, PairList, Predictor, Protocol, PublishedSplit
from mdabench.dates import periods
from mdabench.folds import training_of
from mdabench.run.sources import _HARNESS_SOURCES
from mdabench.run.split import split_of
from mdabench_baselines import Trend
from mdabench_datasets.demo import Demo
from mdabench_protocols import Forecast, Given


def dated(reports, shape=(6, 5), **more):
    """From rows of (row, column, time, paper)."""
    table = pd.DataFrame(reports, columns=["row", "column", "time", "paper"])
    links = np.zeros(shape)
    links[table["row"], table["column"]] = 1
    names = [f"m{i}" for i in range(shape[0])], [f"d{j}" for j in range(shape[1])]
    attributes = {"reports": Attribute(table, "pair", "independent")}
    return Dataset(links, *names, name="dated", attributes=attributes, **more)


def cells(rows, columns):
    return set(zip(rows.tolist(), columns.tolist(), strict=True))


EARLY = [(0, 0, 1, "a"), (1, 0, 2, "b"), (1, 1, 3, "c"), (2, 1, 4, "d"), (0, 0, 4, "d"), (2, 2, 5, "e")]


def test_nothing_later_than_the_cut_can_be_reached():
    def view(later):
        dataset = dated(EARLY + later)
        fold = split_of(Forecast(periods=2, share=0.25), dataset, seed=0).folds[0]
        assert fold.cut == 5
        train = training_of(training(dataset, "gip", "gip"), fold)
        _ = train.attribute("reports"), train.mirna_similarity, train.disease_similarity, train.rng
        assert b"FUTURE" not in pickle.dumps(train)
        return reachable(train)

    # Two futures of five new pairs each. Both also report a known pair again.
    one = [(3, 0, 6), (4, 1, 7), (5, 2, 8), (0, 3, 9), (1, 4, 10), (0, 0, 6)]
    other = [(0, 1, 60), (0, 2, 70), (5, 4, 80), (2, 0, 90), (3, 3, 99), (2, 2, 61)]
    assert view([(*row, "FUTURE") for row in one]) == view([(*row, "FUTURE 2") for row in other])


def test_a_fold_tests_its_period_and_later_pairs_are_no_candidates():
    dataset = Demo().load()
    time = dataset.attributes["reports"].values
    split = split_of(Forecast(), dataset, seed=0)
    assert [fold.cut for fold in split.folds] == [300, 350, 400, 450]
    for fold in split.folds:
        period = time[time["time"].between(fold.cut + 1, fold.cut + 50)]
        assert cells(fold.rows, fold.columns) == cells(period["row"], period["column"])
        assert training_of(training(dataset), fold).associations.sum() == fold.cut
    assert (split.ranker.candidates == (dataset.associations == 0)).all()


def test_a_pair_with_no_date_is_neither_trained_on_nor_tested():
    dataset = dated([*EARLY, (4, 4, np.nan, "x")])
    (fold,) = split_of(Forecast(periods=1, share=0.4), dataset, seed=0).folds
    assert cells(fold.rows, fold.columns) == {(2, 1), (2, 2)}
    assert not training_of(training(dataset), fold).associations[4, 4]
    assert "1 pair with no date" in " ".join(fold.notes)


@given(st.lists(st.integers(0, 12), min_size=1), st.integers(1, 6), st.floats(0.01, 0.16))
def test_periods_follow_each_other_and_none_is_empty(times, count, share):
    times = np.array(times, float)
    found = periods(times, count, share)
    assert len(found) <= count
    assert bool(found) == (len(set(times)) > 1)
    assert [period.cut for period in found[1:]] == [period.end for period in found[:-1]]
    for cut, end in found:
        assert (times <= cut).any() and ((times > cut) & (times <= end)).any()
    assert not found or found[-1].end == times.max()


@pytest.mark.parametrize(
    ("dataset", "message"),
    [
        (dated([(0, 0, 7, "a"), (1, 1, 7, "a")]), "two dates or more"),
        (replace(dated(EARLY), attributes={}), "needs the attribute 'reports'"),
    ],
)
def test_data_without_enough_dates_are_refused(dataset, message):
    with pytest.raises(InputError, match=message):
        split_of(Forecast(), dataset, seed=0)


def test_periods_that_leave_nothing_to_train_on_are_refused():
    with pytest.raises(InputError, match="no pairs to train on"):
        Forecast(periods=10, share=0.1)


def test_trend_by_hand():
    # Of four pairs, 3, 1, 1 and 0 were first reported later. The second report of (0, 0) does not count.
    reports = [(0, 0, 1, ""), (0, 1, 2, ""), (1, 1, 2, ""), (1, 0, 3, ""), (0, 0, 3, "")]
    weights = np.array([[0.5**3, 0.5], [1, 0.5], [0, 0]])
    expected = np.outer(weights.sum(axis=1) + 0.1, weights.sum(axis=0) + 0.1)
    np.testing.assert_allclose(Trend(half_life=0.25).score(training(dated(reports, (3, 2)))), expected)
    undated = training(replace(dated(reports, (3, 2)), attributes={}))
    assert len(np.unique(Trend().score(undated)[:2])) == 1
    assert "no training pair has a date" in undated.warnings[0]


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ("protocol=kfold predictor=ease", ["popularity", "ease"]),
        ("protocol=forecast predictor=ease", ["popularity", "trend", "ease"]),
        (
            "protocol=forecast predictor=trend,ease similarity=gip,leak_free",
            ["popularity", "trend", "ease", "ease"],
        ),
        ("protocol=forecast predictor=trend trend.half_life=0.3,1", ["popularity", "trend", "trend"]),
        ("protocol=forecast predictor=trend tune=nested", ["popularity", "trend", "trend"]),
    ],
)
def test_trend_joins_a_split_by_date_once(overrides, expected):
    assert [job.spec.label for job in planned(*SMALL, *overrides.split())] == expected


def test_methods_are_paired_with_trend_over_all_seeds(tmp_path):
    table = table_of(runs(tmp_path, "protocol=forecast", "predictor=ease", "seed=0,1"))
    ease, trend = (table[table.predictor == name] for name in ("ease", "trend"))
    assert ease.vs_reference.tolist() == pytest.approx((ease.warm_auc - trend.warm_auc.iloc[0]).tolist())
    assert ease.vs_reference_p.notna().all()


def test_a_leaky_forecast_has_both_yardsticks_and_no_other_group(tmp_path):
    overrides = "protocol=forecast", "predictor=rlsmda", "similarity.leaky=true"
    (group,) = board_of(runs(tmp_path, *overrides)).groups
    assert group.leaky and {row.label for row in group.rows} == {"popularity", "trend", "rlsmda"}


def test_a_cut_alone_hides_the_pairs_first_reported_after_it():
    published = PublishedSplit(PairList("theirs", [("m2", "d1")]), cut=3)
    dataset = dated([*EARLY, (4, 4, np.nan, "x")], published_split=published)
    (fold,) = split_of(Given(), dataset, seed=0).folds
    assert cells(*np.nonzero(training_of(training(dataset), fold).associations)) == {(0, 0), (1, 0), (1, 1)}


def test_test_pairs_that_the_dataset_lacks_are_not_taken_to_be_later(tmp_path):
    dataset = Demo().load()
    later = [f"{mirna},{disease}" for mirna, disease in Demo().later_release().pairs]
    (tmp_path / "test.csv").write_text("\n".join(["miRNA,disease", *later]))
    overrides = "predictor=rlsmda", "similarity.leaky=true"
    given = run(tmp_path / "a", "protocol=given", *overrides, flags={"test": [str(tmp_path / "test.csv")]})
    temporal = run(tmp_path / "b", "protocol=temporal", *overrides)
    assert given["rlsmda"].manifest.pairs == dataset.pairs
    assert (given["rlsmda"].manifest.inputs, temporal["rlsmda"].manifest.inputs) == ("leaky", "clean")


@pytest.mark.parametrize(
    ("overrides", "marked"), [("forecast", False), ("forecast forecast.periods=5", True), ("kfold", True)]
)
def test_testing_the_pairs_that_chose_the_defaults_is_marked(overrides, marked):
    @dataclass
    class Designed(Predictor):
        tuned_until = {"demo": 300}

        def score(self, train):
            return train.associations

    assert (
        planned(*f"protocol={overrides}".split(), predictor=Designed())[-1].manifest.tuned_on_dataset
        is marked
    )


def test_a_run_is_not_reused_once_its_protocol_stops_calling_the_test_pairs_later():
    def key(is_later):
        class Release(Protocol):
            def split(self, dataset, rng):
                rows, columns = np.nonzero(dataset.associations == 0)
                return [Fold(rows[:5], columns[:5], is_later=is_later)]

        return planned(*SMALL, "predictor=ease", protocol=Release())[-1].key

    assert key(True) == key(True) != key(False)


def test_every_public_module_that_a_fit_may_use_is_in_the_fingerprint():
    modules = {path.stem for path in Path(mdabench.__file__).parent.glob("[a-z]*.py")}
    assert modules - set(_HARNESS_SOURCES) == {"comparison", "merge", "rerun", "results", "testing"}


def test_nested_tuning_goes_by_date_too(tmp_path):
    seen = []

    @dataclass
    class Spy(Predictor):
        power: int = 1
        search_space = {"power": (1, 2)}

        def score(self, train):
            seen.append(train.attribute("reports")["time"].tolist())
            return np.zeros(train.associations.shape)

    run(tmp_path, "protocol=forecast", "forecast.periods=1", "tune=nested", predictor=Spy())
    assert {len(times) for times in seen} == {315, 360, 405, 450}
    assert all(sorted(times) == list(range(1, len(times) + 1)) for times in seen)


def test_a_published_split_ranks_known_and_unknown_diseases_among_their_own_negatives(tmp_path):
    rng = np.random.default_rng(0)
    draw = rng.random((30, 12))
    is_trained = (draw < 0.3) & (np.arange(12) < 8)
    is_tested, is_negative = (draw > 0.3) & (draw < 0.45), draw > 0.7
    rows, columns = np.nonzero(is_trained | is_tested)
    reports = [(i, j, 2 if is_tested[i, j] else 1, "") for i, j in zip(rows, columns, strict=True)]
    tested, negatives = (
        [(f"m{i}", f"d{j}") for i, j in np.argwhere(mask)] for mask in (is_tested, is_negative)
    )
    published = PublishedSplit(PairList("theirs", tested, negatives=negatives), cut=1)
    dataset = dated(reports, (30, 12), published_split=published)

    found = run(tmp_path, "protocol=given", "predictor=popularity", "similarity=gip", dataset=dataset)
    row = table_of([found["popularity"]]).iloc[0]
    scores = np.outer(is_trained.sum(axis=1) + 1, is_trained.sum(axis=0) + 1)
    is_known = is_trained.any(axis=0)
    for metric, subset in ("global", True), ("known_disease", is_known), ("unknown_disease", ~is_known):
        kept = (is_tested | is_negative) & subset
        assert row[f"{metric}_auc"] == pytest.approx(roc_auc_score(is_tested[kept], scores[kept]))
    assert "trend" in found
    with pytest.raises(InputError, match="no effect"):
        split_of(Given(index_base=0), dataset, seed=0)


def test_forecasts_of_hmdd_match_the_reference(real_data, tmp_path):
    overrides = "dataset=hmdd3_full", "protocol=forecast", "predictor=popularity"
    table = table_of(runs(tmp_path, *overrides)).set_index("predictor").loc[["popularity", "trend"]]
    assert table.warm_auc.tolist() == pytest.approx([0.920, 0.923], abs=0.005)
    assert table.warm_ap.tolist() == pytest.approx([0.059, 0.072], abs=0.015)
    assert table.warm_ap["trend"] > 1.1 * table.warm_ap["popularity"]


def test_timely_matches_the_reference(real_data, tmp_path):
    found = run(tmp_path, "dataset=timely", "protocol=given", "predictor=popularity")
    row = table_of([found["popularity"]]).iloc[0]
    assert (row.test_pairs, row.candidates) == (18288, 18280)
    measured = row[["global_auc", "known_disease_auc", "unknown_disease_auc"]].tolist()
    assert measured == pytest.approx([0.8277, 0.7837, 0.6892], abs=0.001)
