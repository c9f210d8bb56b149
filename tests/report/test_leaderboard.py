import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers import table_of
from mdabench import Fold, Metric
from mdabench.analysis.marks import Mark
from mdabench.run.record import Run
from mdabench_protocols import Holdout, Kfold, Loocv, NewDisease


def by_label(*runs):
    return table_of(runs).set_index("label")


def test_rows_are_ranked_and_paired(make_run):
    board = by_label(make_run("popularity"), make_run("worse", -0.5), make_run("better", 0.5))
    assert list(board["rank"].items()) == [("better", 1), ("popularity", 2), ("worse", 3)]
    auc = board["warm_auc"]
    assert list(board["vs_popularity"]) == pytest.approx(list(auc - auc["popularity"]))
    assert list(board["vs_leader"]) == pytest.approx(list(auc - auc["better"]))
    assert board.loc["better", "vs_popularity_low"] > 0 > board.loc["worse", "vs_popularity_high"]
    assert ((board["warm_auc_low"] < auc) & (auc < board["warm_auc_high"])).all()


def test_a_method_against_itself_shows_no_gain_whatever_the_order_of_its_table(make_run):
    yardstick = make_run("popularity")
    manifest = replace(yardstick.manifest, predictor="copy", fingerprint="copy", yardstick=False)
    board = by_label(Run(manifest, yardstick.ranks.sample(frac=1, random_state=0)), yardstick)
    assert list(board["rank"].items()) == [("popularity", 1), ("copy", 1)]
    assert list(board.filter(like="vs_popularity").loc["copy"]) == [0, 0, 0, 1]


def test_other_runs_change_only_the_correction(make_run):
    runs = [make_run("popularity"), make_run("a", 1)]
    alone = by_label(*runs).loc["a"]
    crowded = by_label(make_run("b", 0.1), make_run("popularity", similarity="gip"), *runs[::-1]).loc["a"]
    same = ["warm_auc_low", "local_auc_high", "vs_popularity"]
    assert list(alone[same]) == list(crowded[same])
    assert crowded["vs_popularity_p"] / alone["vs_popularity_p"] == pytest.approx(2)
    assert (
        crowded["vs_popularity_low"]
        < alone["vs_popularity_low"]
        < alone["vs_popularity_high"]
        < crowded["vs_popularity_high"]
    )


def test_unlike_tests_are_never_ranked_together(make_run, known):
    tests = [{}, {"seed": 1}, {"protocol": Holdout()}, {"known": known[:50]}]
    runs = [make_run(name, 1, **test) for test in tests for name in ("popularity", "a")]
    board = table_of([make_run("a", 2, inputs="leaky"), *runs, make_run("b", -0.2, inputs="unverified")])
    assert list(board["group"]) == [1, 1, 1, 2, 2, 3, 3, 4, 4, 5]
    assert list(board["rank"]) == [1, 2, 3] + [1, 2] * 3 + [1]
    assert list(board["marks"]) == ["", "", "unverified"] + [""] * 6 + ["leaky"]
    assert board["vs_popularity"].iloc[-1] == pytest.approx(
        board["warm_auc"].iloc[-1] - board["warm_auc"].iloc[1]
    )


class MeanPlace(Metric):
    higher_is_better = False

    def per_pair(self, ranks):
        return (ranks.candidates - ranks.below).to_numpy(float)


def test_any_metric_can_rank_and_only_a_mean_over_pairs_is_tested(make_run):
    runs = [make_run("popularity"), make_run("worse", -1), make_run("better", 1)]
    by_place, by_ap = table_of(runs, "mean_place", [MeanPlace]), table_of(runs, "ap")
    assert list(by_place.predictor) == list(by_ap.predictor) == ["better", "popularity", "worse"]
    assert by_place.mean_place_low[0] > 1
    assert by_place.vs_popularity_high[0] < 0
    assert by_ap.vs_popularity[0] == by_ap.ap[0] - by_ap.ap[1]
    assert by_ap.vs_popularity_p.isna().all()


def test_a_result_whose_interval_holds_one_half_is_marked(make_run, make_ranks, known):
    noise = np.random.default_rng(1).random(known.shape)
    ranks = make_ranks(known, [Fold(*np.argwhere(known)[::3].T)], lambda *_: noise)
    (row,) = table_of([Run(make_run("noise").manifest, ranks)]).itertuples()
    assert row.warm_auc_low < 0.5 < row.warm_auc_high
    assert row.marks == "near chance"


def test_a_cold_start_is_ordered_by_local_auc(make_run):
    board = by_label(*(make_run(name, 1, protocol=NewDisease()) for name in ("popularity", "a")))
    assert board["warm_auc"].isna().all()
    assert board.loc["a", "vs_popularity"] == pytest.approx(-board["local_auc"].diff().iloc[1])


def test_a_failed_run_has_a_reason_and_no_numbers(make_run):
    failed = make_run("bad", status="fold 3 returned NaN")
    for board in (by_label(failed, make_run("popularity")), by_label(failed)):
        assert board["status"].iloc[-1] == "fold 3 returned NaN"
        assert board.loc["bad", ["rank", "warm_auc", "ap", "test_pairs", "seconds"]].isna().all()


def test_only_the_best_row_of_a_sweep_is_marked(make_run):
    sweep = [make_run("a", skill, params={"z": 1e-05, "beta": skill}) for skill in (0.25, 1.0)]
    board = by_label(*sweep, make_run("b", 0.5))
    assert list(board["marks"].items()) == [("a beta=1", "best of sweep"), ("b", ""), ("a beta=0.25", "")]
    assert board.loc["a beta=1", "params"] == "beta=1 z=1e-05"


@pytest.mark.parametrize(
    ("mark", "fields"),
    [
        ("simulated", {"simulated": True}),
        ("sampled", {"protocol": Loocv(sample=30)}),
        ("", {"protocol": Loocv(sample=10**6)}),
        ("tuned here", {"tuned_on_dataset": True}),
        ("reconstruction", {"reconstruction": "the kernel is a guess"}),
        ("external", {"external": True}),
        ("warned", {"warnings": {"did not converge": 2}}),
        ("below chance", {"skill": -9}),
    ],
)
def test_marks_from_the_manifest(make_run, mark, fields):
    assert table_of([make_run("a", **fields)])["marks"].item() == mark


@pytest.mark.parametrize(
    ("mark", "change"),
    [
        (
            "mostly tied",
            lambda ranks: {
                "warm_below": ranks["warm_candidates"] * 0.4,
                "warm_tied": ranks["warm_candidates"] * 0.6,
            },
        ),
        ("near-constant", lambda ranks: {"score": 1 + 1e-6 * ranks["score"]}),
        ("pooled unsound", lambda ranks: {"pooled_share": 0.01}),
    ],
)
def test_marks_from_the_scores(make_run, mark, change):
    run = make_run("a")
    assert table_of([Run(run.manifest, run.ranks.assign(**change(run.ranks)))])["marks"].item() == mark


def test_the_manual_explains_every_column_and_mark(make_run):
    manual = (Path(__file__).parents[2] / "docs" / "metrics.md").read_text()
    named = set(re.findall(r"`([^`]+)`", manual))
    columns = pd.Series(table_of([make_run("a", protocol=Kfold())]).columns)
    stems = columns.str.replace(r"_(low|high|p|sd)$|(?<=_degree_).*", "", regex=True)
    assert {*stems, *(mark.words for mark in Mark if mark is not Mark.ISOLATED)} <= {
        name.removesuffix("BIN") for name in named
    }
