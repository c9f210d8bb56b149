import json
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from helpers import SMALL, configured, run
from mdabench import InputError, PluginError, SideInformation, exchange, load_dataset
from mdabench.checks.audit import audits
from mdabench.cli.main import main
from mdabench.run.export import export
from mdabench.testing import sample_dataset, training

KFOLD = [*SMALL, "protocol=kfold"]


def answered(folder, *overrides):
    """An export with popularity's scores in it."""
    export(configured(*overrides, command="export").only_spec(), folder, overrides)
    for fold in folder.glob("folds/*"):
        pairs = np.loadtxt(fold / "associations.csv", delimiter=",")
        np.savetxt(fold / "scores.csv", np.outer(pairs.sum(axis=1) + 1, pairs.sum(axis=0) + 1), delimiter=",")
    return folder


def scored(folder, *overrides):
    return run(folder.parent / "out", *overrides, "predictor=external", flags={"scores": folder})


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return answered(tmp_path_factory.mktemp("export") / "folds", *KFOLD)


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "a,b ${c}")


@pytest.mark.parametrize("protocol", ["kfold", "loocv protocol.sample=4", "temporal", "new_disease"])
def test_scored_back_a_method_gets_its_own_ranks(protocol, tmp_path):
    overrides = [*SMALL, *f"protocol={protocol}".split()]
    runs = scored(answered(tmp_path / "export", *overrides), *overrides)
    pd.testing.assert_frame_equal(runs["external"].ranks, runs["popularity"].ranks)
    assert runs["external"].manifest.external


def test_it_holds_training_files_only_and_a_fixed_similarity_once(tmp_path):
    export(configured(*KFOLD, command="export").only_spec(), tmp_path)
    top = {"export.json", "folds", "mirnas.txt", "diseases.txt", "disease_similarity.csv"}
    assert {path.name for path in tmp_path.iterdir()} == top
    names = list(json.loads((tmp_path / "export.json").read_text())["folds"])
    assert names == sorted(path.name for path in tmp_path.glob("folds/*"))  # not in the order of the folds
    for fold in tmp_path.glob("folds/*"):
        assert {path.name for path in fold.iterdir()} == {
            "associations.csv",
            "mirna_similarity.csv",
            "seed.txt",
        }
        pairs = np.loadtxt(fold / "associations.csv", delimiter=",")
        assert pairs.sum() == 80
        rebuilt = training(replace(load_dataset(*SMALL), associations=pairs)).mirna_similarity
        assert (np.loadtxt(fold / "mirna_similarity.csv", delimiter=",") == rebuilt).all()


@pytest.mark.parametrize(
    ("override", "message"),
    [("seed=1", "other folds"), ("similarity=gip", "other similarities"), ("demo.seed=1", "other folds")],
)
def test_stale_scores_fail_their_run(override, message, folder):
    runs = scored(folder, *KFOLD, override)
    assert message in runs["external"].manifest.status
    assert runs["popularity"].manifest.status == "ok"


def test_scores_for_other_names_fail(folder):
    assert "other miRNAs" in scored(folder, "protocol=kfold")["external"].manifest.status


def test_missing_files_are_refused_and_changed_ones_rerun(folder):
    first, second, *_ = folder.glob("folds/*/scores.csv")
    before = scored(folder, *KFOLD)["external"].manifest.fingerprint
    shutil.copy(first, second)
    assert scored(folder, *KFOLD)["external"].manifest.fingerprint != before
    first.unlink()
    with pytest.raises(InputError, match="1 of the 5 folds"):
        scored(folder, *KFOLD)
    (folder / "export.json").write_text("[]")
    with pytest.raises(InputError, match="Cannot read"):
        scored(folder, *KFOLD)


@pytest.fixture(scope="module")
def awkward():
    """Names that a careless reader would change, and scores that need all their digits."""
    sample = sample_dataset()
    diseases = [
        "NA",
        "Carcinoma, Renal Cell",
        "Twin",
        "Twin ",
        "007",
        'a "b"',
        "Sjögren",
        *sample.diseases[7:],
    ]
    train = training(replace(sample, diseases=diseases, side_information=SideInformation()))
    scores = np.random.default_rng(0).normal(size=sample.shape) * 1e-7
    return train, pd.DataFrame(scores, train.mirnas, train.diseases)


def as_rows(table):
    return table.stack().rename_axis(["mirna", "disease"]).rename("score").reset_index()


def test_scores_are_matched_by_name_in_any_order(awkward, tmp_path):
    train, table = awkward
    table.iloc[::-1, ::-1].to_csv(tmp_path / "named.csv")
    as_rows(table).sample(frac=1, random_state=0).to_csv(tmp_path / "rows.csv", index=False)
    table.to_csv(tmp_path / "bare.csv", index=False, header=False)
    for path in tmp_path.iterdir():
        assert (exchange.read_scores(path, train) == table.to_numpy()).all()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda table: as_rows(table)[1:].to_csv(index=False), "test-mir-1 and NA has 0"),
        (lambda table: as_rows(table).iloc[[0, *range(1728)]].to_csv(index=False), "test-mir-1 and NA has 2"),
        (lambda table: table.iloc[1:, 1:].to_csv(), "83 of the pairs"),
        (lambda table: table.rename(index={"test-mir-2": "x"}).to_csv(), "'x' is not in mirnas.txt"),
        (lambda table: table.T.to_csv(index=False, header=False), "36 rows of 48"),
        (lambda table: table.to_csv(index=False, header=False)[:-200], "could not convert"),
    ],
)
def test_partial_or_foreign_scores_are_never_filled_in(spoil, message, awkward, tmp_path):
    train, table = awkward
    (tmp_path / "scores.csv").write_text(spoil(table), encoding="utf-8")
    with pytest.raises(PluginError, match=message):
        exchange.read_scores(tmp_path / "scores.csv", train)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["demo.mirnas=500", "demo.diseases=400", "demo.pairs=5000"], "protocol.sample="),
        (["seed=0,1"], "not a sweep"),
        (["predictor=dlrmc"], "no effect"),
        (["similarity=published"], "MISIM"),
    ],
)
def test_a_refused_export_writes_nothing(overrides, message, tmp_path, capsys):
    assert main(["export", *overrides, "--out", str(tmp_path / "export")]) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_it_never_overwrites_and_external_scores_cannot_be_audited(folder):
    with pytest.raises(InputError, match="not an empty folder"):
        export(configured(*KFOLD, command="export").only_spec(), folder)
    with pytest.raises(InputError, match="cannot be audited"):
        next(audits(configured("predictor=external", flags={"scores": folder}, command="audit")))
