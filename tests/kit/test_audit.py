import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import mdabench
from helpers import configured, plugin_file
from mdabench import PluginError
from mdabench.checks import leaks, shuffle
from mdabench.checks.audit import audits
from mdabench.checks.leak_effect import leak_effect
from mdabench.checks.sample import default_preset
from mdabench.checks.trial import Trial
from mdabench.cli.main import main
from mdabench.core.registry import load_registry
from mdabench.run.split import split_of
from mdabench.testing import sample_dataset, training
from mdabench_protocols import Kfold

LEAKS = Path(__file__).parent / "cheats" / "cheats.py"
INSTALLED = load_registry()


def trial(name, dataset="demo", seed=0, **parameters):
    registry = INSTALLED if name in INSTALLED.predictors else load_registry([LEAKS])
    dataset = mdabench.load_dataset(dataset) if isinstance(dataset, str) else dataset
    return Trial(registry.predictors[name](**parameters), dataset, default_preset(), seed)


@pytest.fixture(scope="module")
def demo():
    return mdabench.load_dataset("demo")


@pytest.mark.parametrize(
    ("name", "causes"),
    [
        ("by_position", {"loads_no_dataset": "loads the whole dataset", "shuffled_pairs": "reads the whole"}),
        ("whole_kernel", {"loads_no_dataset": "loads the whole dataset"}),
        ("global_cache", {"keeps_no_state": "cached from an earlier fold"}),
        ("class_cache", {"keeps_no_state": "cached from an earlier fold"}),
        ("lru_cache", {"keeps_no_state": "cached from an earlier fold"}),
        ("empty_first", {"empty_lines_not_first": "ranks empty rows and columns first"}),
    ],
)
def test_a_cheat_fails_with_its_cause(name, causes, capsys):
    assert main(["audit", "--plugin", str(LEAKS), f"predictor={name}"]) == 1
    failures = dict(re.findall(r"FAIL  (\w+): (.*)", capsys.readouterr().out))
    assert all(cause in failures.get(check, "") for check, cause in causes.items()), failures
    assert "pickles" not in failures


def test_a_load_at_import_is_seen_and_a_load_of_other_data_is_noted(tmp_path):
    file = plugin_file(
        tmp_path,
        """
        DEGREES = load_dataset("demo").associations.sum()

        @dataclass
        class Early(Predictor):
            def score(self, train):
                return train.associations / DEGREES
        """,
    )
    for dataset, status in ("demo", "FAIL"), (sample_dataset(), "note"):
        (audit,) = audits(configured(plugins=file, dataset=dataset, command="audit"))
        assert {f.check: f.status for f in audit.findings if f.status in ("FAIL", "note")} == {
            "loads_no_dataset": status,
            "inputs": "note",
            "more_than_additive": "note",  # all candidates score 0
        }


@pytest.mark.parametrize("name", ["by_position", "by_name", "blended"])
def test_the_shuffle_finds_a_read_of_the_pairs(name, demo):
    for seed in range(3):
        with pytest.raises(PluginError, match="still finds the real pairs"):
            leaks.shuffled_pairs(trial(name, demo, seed))


def test_the_shuffle_is_calibrated_for_a_predictor_whose_side_information_names_the_pairs():
    sample = sample_dataset()
    informed = trial("informed", sample)
    (scores,) = informed.fit()
    assert scores[sample.associations > 0].mean() > 2 * scores.mean()
    z = [shuffle.recovery(replace(informed, seed=seed)).z for seed in range(30)]
    assert abs(np.mean(z)) < 0.6
    assert 0.6 < np.std(z) < 1.4


def test_a_deal_keeps_every_degree(demo):
    pairs, rng = demo.associations, np.random.default_rng(0)
    dealt = pairs[np.ix_(shuffle._deal(pairs.sum(axis=1), rng), shuffle._deal(pairs.sum(axis=0), rng))]
    assert all((dealt.sum(axis=axis) == pairs.sum(axis=axis)).all() for axis in (0, 1))
    assert (dealt != pairs).sum() > demo.pairs / 2


@pytest.mark.parametrize(
    ("name", "parameters", "lines"),
    [
        ("empty_first", {"rows": 0}, "columns"),
        ("empty_first", {"columns": 0}, "rows"),
        ("empty_as_hub", {}, "rows and columns"),
    ],
)
def test_empty_lines_first_on_either_side(name, parameters, lines, demo):
    with pytest.raises(PluginError, match=f"ranks empty {lines} first"):
        leaks.empty_lines_not_first(trial(name, demo, **parameters))


@pytest.mark.parametrize("name", ["noise", "constant"])
def test_scores_that_say_nothing_pass(name, demo):
    own = trial(name, demo)
    assert "AUC 0.5" in leaks.shuffled_pairs(own)
    assert leaks.empty_line_shares(own) == pytest.approx({"rows": 0.5, "columns": 0.5}, abs=0.05)


def test_empty_columns_that_rank_high_but_not_first_get_a_note(demo):
    with pytest.raises(leaks.Inconclusive, match="warm_auc"):
        leaks.empty_lines_not_first(trial("lsgsp", demo))


def test_a_use_of_the_names_gets_a_note(demo):
    with pytest.raises(leaks.Inconclusive, match="KeyError"):
        leaks.ignores_names(trial("whole_kernel", demo))


def test_lsgsp_passes_on_real_data(real_data):
    assert main(["audit", "dataset=hmdd1", "predictor=lsgsp"]) == 0


def test_the_effect_of_a_leak_equals_a_plain_computation(demo):
    from sklearn.metrics import roc_auc_score

    own, split = trial("rlsmda", demo), split_of(Kfold(), demo, 0)
    full, unknown = training(demo), demo.associations == 0

    def auc(leaky):
        aucs = []
        for fold in split.folds:
            train = full.without(fold.rows, fold.columns)
            M, D = (full if leaky else train).mirna_similarity, train.disease_similarity
            M, D = (S @ np.linalg.inv(S + np.eye(len(S))) for S in (M, D))
            scores = 0.9 * M @ train.associations + 0.1 * train.associations @ D
            values = np.r_[scores[fold.rows, fold.columns], scores[unknown]]
            aucs.append(roc_auc_score(np.arange(len(values)) < len(fold.rows), values))
        return np.mean(aucs)

    effect = leak_effect(own, "kfold", split)
    assert effect.per_fold["global"] == pytest.approx(auc(False), abs=1e-3)
    assert effect.all_pairs["global"] == pytest.approx(auc(True), abs=1e-3)
    assert auc(True) > auc(False) + 0.1


def test_honest_predictors_exit_0_and_write_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["audit", "predictor=popularity,rlsmda"]) == 0
    shown = capsys.readouterr().out
    assert (
        shown.count("PASSED") == shown.count("rebuilt per fold") == shown.count("built from all pairs") == 2
    )
    assert not list(tmp_path.iterdir())


def test_a_files_predictors_and_similarities_are_audited_by_default(tmp_path):
    file = plugin_file(
        tmp_path,
        """
        @dataclass
        class Apart(Similarity):
            def compute(self, train, side):
                return 1 - train.similarity("gip", side)

        @dataclass
        class Crashes(Predictor):
            def score(self, train):
                raise SystemExit("[bold]no")
        """,
    )
    found = {
        a.subject.split(" on ")[0]: a.findings for a in audits(configured(plugins=file, command="audit"))
    }
    assert {name: [f.check for f in own if f.status == "FAIL"] for name, own in found.items()} == {
        "similarity apart": ["is_a_similarity"],
        "crashes": ["shape_and_finite"],
    }


def test_a_file_that_cannot_be_imported_fails(tmp_path, capsys):
    assert main(["audit", "--plugin", str(plugin_file(tmp_path, "import no_such_module"))]) == 1
    assert "no_such_module" in capsys.readouterr().err
