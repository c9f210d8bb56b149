"""The tables of a split by date."""

from dataclasses import replace

import pytest
from scipy.stats import kendalltau

from helpers import board_of, runs
from mdabench.ranks import mean, shares
from mdabench.report.agreement import agreement_tables
from mdabench.report.split_tables import folds_table, quoted_table
from mdabench.report.verdict import verdict


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return runs(tmp_path_factory.mktemp("dated"), "protocol=forecast,kfold", "predictor=ease,rlsmda,lsgsp")


def test_each_period_has_its_own_figures(finished):
    forecast, kfold = board_of(finished).groups
    table = folds_table(forecast).frame.set_index("predictor")
    for row in forecast.ranked:
        expected = [mean(shares(part, "warm")) for _, part in row.pairs.groupby("fold")]
        found = [table.loc[row.label, f"warm AUC after {cut}"] for cut in (300, 350, 400, 450)]
        assert found == pytest.approx(expected)
    assert not folds_table(kfold).rows


def test_agreement_is_kendalls_tau_over_the_shared_methods(finished):
    board = board_of(finished)
    (table,) = agreement_tables(board.sections)
    forecast, kfold = ({row.label: row.result.value for row in group.ranked} for group in board.groups)
    tau = kendalltau([forecast[name] for name in kfold], list(kfold.values())).statistic
    assert f"tau {tau:.2f}" in table.caption
    ranks = table.frame.set_index("predictor")["kfold rank"]
    assert list(ranks.sort_values().index) == list(kfold)


def test_trend_is_no_method_in_the_verdict(finished):
    forecast = board_of(finished).groups[0]
    assert "The second yardstick, trend, is" in verdict(forecast).detail
    assert [metric.name for metric in forecast.shown_in("terminal")] == [
        "local_auc",
        "degree_matched_auc",
        "warm_ap",
    ]
    behind = [run for run in finished if run.manifest.is_dated and run.manifest.predictor != "lsgsp"]
    assert verdict(board_of(behind).groups[0]).headline.startswith("No method beats trend")
    yardsticks = [run for run in finished if run.manifest.is_dated and not run.manifest.is_method]
    assert verdict(board_of(yardsticks).groups[0]).headline.startswith("Only the yardsticks")


def test_quoted_figures_stand_apart_and_nothing_is_marked_best(finished):
    quoted = {"Theirs": {"global_auc": 0.999, "not_installed": 0.5}}
    marked = [replace(run, manifest=replace(run.manifest, quoted=quoted)) for run in finished]
    table = quoted_table(board_of(marked).groups[0])
    assert table.header == ["method", "figures", "global AUC"]
    assert table.cells[-1] == [("Theirs", "", False), ("quoted", "", False), ("0.999", "", False)]
    assert not any(cell.is_bold for row in table.cells for cell in row)
    assert not quoted_table(board_of(finished).groups[0]).rows
