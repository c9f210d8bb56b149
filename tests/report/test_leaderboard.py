import re
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from mdabench.evaluation.protocols import Holdout, Kfold, Loocv, NewDisease
from mdabench.results.leaderboard import leaderboard
from mdabench.results.marks import MARKS
from mdabench.results.run import Run


def by_label(*runs):
    return leaderboard(runs).set_index("label")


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
    manifest = replace(yardstick.manifest, predictor="copy", fingerprint="copy")
    board = by_label(Run(manifest, yardstick.ranks.sample(frac=1, random_state=0)), yardstick)
    assert list(board["rank"].items()) == [("popularity", 1), ("copy", 1)]
    assert list(board.filter(like="vs_popularity").loc["copy"]) == [0, 0, 0, 1]


def test_other_runs_change_only_the_correction(make_run):
    runs = [make_run("popularity"), make_run("a", 1)]
    alone = by_label(*runs).loc["a"]
    crowded = by_label(make_run("b", 0.1), make_run("popularity", similarity="gip"), *runs[::-1]).loc["a"]
    same = ["warm_auc_low", "local_auc_high", "vs_popularity_low", "vs_popularity_high"]
    assert list(alone[same]) == list(crowded[same])
    assert crowded["vs_popularity_p"] / alone["vs_popularity_p"] == pytest.approx(2)


def test_unlike_tests_are_never_ranked_together(make_run, known):
    tests = [{"leaky": True}, {}, {"seed": 1}, {"protocol": Holdout()}, {"known": known[:50]}]
    board = leaderboard([make_run(name, 1, **test) for test in tests for name in ("popularity", "a")])
    assert list(board["group"]) == [1, 1, 2, 2, 3, 3, 4, 4, 5, 5]
    assert list(board["rank"]) == [1, 2] * 5
    assert list(board["marks"]) == [""] * 8 + ["leaky"] * 2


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
    assert leaderboard([make_run("a", **fields)])["marks"].item() == mark


@pytest.mark.parametrize(
    ("mark", "change"),
    [
        ("mostly tied", lambda ranks: {"below": 0, "tied": ranks["candidates"]}),
        ("near-constant", lambda ranks: {"score": 1 + 1e-6 * ranks["score"]}),
        ("pooled unsound", lambda ranks: {"pooled_share": 0.01}),
    ],
)
def test_marks_from_the_scores(make_run, mark, change):
    run = make_run("a")
    assert leaderboard([Run(run.manifest, run.ranks.assign(**change(run.ranks)))])["marks"].item() == mark


def test_the_manual_explains_every_column_and_mark(make_run):
    manual = (Path(__file__).parents[2] / "docs" / "metrics.md").read_text()
    named = set(re.findall(r"`([^`]+)`", manual))
    columns = pd.Series(leaderboard([make_run("a", protocol=Kfold())]).columns)
    stems = columns.str.replace(r"_(low|high|p|sd)$|(?<=_degree_).*", "", regex=True)
    assert {*stems, *MARKS} <= {name.removesuffix("BIN") for name in named}
