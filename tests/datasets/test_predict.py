import io
import json
import subprocess
import sys
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

import mdabench
from mdabench import Dataset, DatasetLoader, InputError, PluginError, Predictor, SideInformation
from mdabench.candidates.hits import expected_hits
from mdabench.candidates.predict import run_prediction
from mdabench.candidates.terminal import print_prediction
from mdabench.cli.main import main
from mdabench.config.request import request
from mdabench.data import Vocabulary, term_keys

MIRNAS = ["hsa-mir-1", "hsa-mir-2", "hsa-mir-3", "hsa-mir-4", "hsa-mir-5"]
DISEASES = ["Colon Neoplasms", "Colonic Neoplasms", "Lung Neoplasms", "=Asthma, [red]Severe\x1b[2J"]
PAIRS = np.array([[1, 0, 1, 0], [0, 1, 1, 1], [0, 1, 0, 0], [0, 0, 1, 1], [0, 0, 0, 1]])
SEMANTIC = np.array([[1, 0, 0, 0], [0, 1, 0.5, 0], [0, 0.5, 1, 0.2], [0, 0, 0.2, 1]])
VOCABULARY = Vocabulary(dict.fromkeys(term_keys([*DISEASES[:2], "colon cancer"]), "Colonic Neoplasms"))


@dataclass
class Small(DatasetLoader):
    def load(self):
        known = SideInformation(
            mirna_matrices={"misim2010": np.eye(5)},
            disease_matrices={"semantic": SEMANTIC},
            leaky=["misim2010"],
        )
        return Dataset(PAIRS, MIRNAS, DISEASES, known.as_independent(), vocabulary=VOCABULARY)


@dataclass
class LastFirst(Predictor):
    """Later cells score higher, and training pairs highest."""

    def score(self, train):
        return np.arange(20.0).reshape(5, 4) + 100 * train.associations


@pytest.fixture
def predict(tmp_path):
    def call(*overrides, predictor=LastFirst, **keywords):
        return mdabench.predict(*overrides, dataset=Small, predictor=predictor, out=tmp_path, **keywords)

    return call


def test_candidates_by_hand(predict, tmp_path):
    table = predict(disease="colonic neoplasms")
    # mir-1 is known under the twin name.
    assert table["mirna"].tolist() == ["hsa-mir-5", "hsa-mir-4"]
    assert table["score"].tolist() == [17, 13]
    assert table["popularity_rank"].tolist() == [2, 1]
    assert table["nearest_disease"].tolist() == ["", "Lung Neoplasms"]
    assert table["nearest_mirna"].tolist() == ["hsa-mir-2", "hsa-mir-2"]
    assert table["nearest_mirna_similarity"].tolist() == pytest.approx([2.2 / 4, 4.5 / 5])
    saved = pd.read_csv(tmp_path / "candidates.csv")
    assert list(saved)[:4] == ["rank", "mirna", "disease", "score"]
    assert saved["mirna"].tolist() == table["mirna"].tolist()


def test_a_twin_is_listed_by_its_better_known_name(predict):
    assert set(predict(disease="Colon Neoplasms")["disease"]) == {"Colonic Neoplasms"}
    assert set(predict(disease="colon cancer")["disease"]) == {"Colonic Neoplasms"}
    assert predict(mirna="hsa-miR-5-3p")["disease"].tolist() == ["Lung Neoplasms", "Colonic Neoplasms"]


def test_all_pairs_are_one_list_without_known_pairs_or_twins(predict):
    assert predict(all=True)["score"].tolist() == [18, 17, 13, 11, 10, 3]
    assert predict(all=True, top=2)["rank"].tolist() == [1, 2]


def test_isolated_erases_twins_too_and_offers_the_erased_pairs(predict):
    table = predict(disease="Colonic Neoplasms", isolated=True, predictor="popularity")
    # (degree without either colon column + 1) x (0 + 1)
    assert table["score"].tolist() == [3, 3, 2, 2, 1]
    assert set(table.loc[table["evidence"] == "erased pairs", "mirna"]) == set(MIRNAS[:3])
    assert set(table["nearest_mirna"]) == {""}
    assert set(table["marks"]) == {"isolated"}


def test_each_isolated_name_gets_a_fit_of_its_own(predict):
    names = ["Lung Neoplasms", "Colonic Neoplasms"]
    alone = [predict(disease=name, isolated=True, predictor="popularity")["score"] for name in names]
    together = predict(disease=names, isolated=True, predictor="popularity")
    assert together["score"].tolist() == pd.concat(alone).tolist()


def test_evidence_from_a_file(predict, tmp_path):
    path = tmp_path / "lab, 2.csv"
    path.write_text("miRNA,disease\nhsa-miR-4-5p,colon cancer\nhsa-miR-2,colon cancer\nhsa-mir-77,gout\n")
    table = predict(disease="Colonic Neoplasms", evidence=path)
    assert table["evidence"].tolist() == ["", "lab, 2.csv"]
    (hits,) = table.attrs["hits"]
    assert (hits["top"], hits["hits"], hits["confirmed"], hits["candidates"]) == (2, 1, 1, 2)
    assert (tmp_path / "candidates_hits.csv").exists()
    predict(all=True)
    assert not (tmp_path / "candidates_hits.csv").exists()


def test_hits_stand_beside_popularity_and_chance(tmp_path):
    def run(predictor, top):
        keywords = {"disease": "Simulated Disease 1", "evidence": ["later", "screen"], "out": tmp_path}
        return mdabench.predict(f"predictor={predictor}", top=top, **keywords)

    every = run("rlsmda", 1000)
    confirmed = every["evidence"] != ""
    hits, popular = (pd.DataFrame(table.attrs["hits"]) for table in (every, run("popularity", 1)))
    either = hits[hits["source"] == "any"]
    assert either["hits"].tolist() == [confirmed[:20].sum(), confirmed[:50].sum()]
    assert either["chance_hits"].tolist() == pytest.approx([20 * confirmed.mean(), 50 * confirmed.mean()])
    assert hits["popularity_hits"].tolist() == popular["hits"].tolist() != hits["hits"].tolist()
    assert set(popular["marks"]) == {"simulated"}


@given(st.lists(st.tuples(st.integers(0, 2), st.booleans()), min_size=1, max_size=5), st.data())
def test_hits_average_over_every_order_of_ties(candidates, data):
    top = data.draw(st.integers(1, len(candidates)))
    orders = [sorted(order, key=lambda one: -one[0]) for order in permutations(candidates)]
    expected = np.mean([sum(hit for _, hit in order[:top]) for order in orders])
    scores, confirmed = map(np.array, zip(*candidates, strict=True))
    assert expected_hits(scores, confirmed, top) == pytest.approx(expected)


def test_a_leaky_preset_is_marked(predict):
    assert set(predict("similarity=published", predictor="lsgsp", all=True)["marks"]) == {
        "leaky; reconstruction"
    }
    assert set(predict("similarity=published", all=True)["inputs"]) == {"clean"}  # it reads no similarity


@dataclass
class Signed(Predictor):
    sign: int = -1
    search_space = {"sign": (-1, 1)}

    def score(self, train):
        return self.sign * np.outer(train.associations.sum(1), train.associations.sum(0))


def test_predict_tunes_and_records_what_ran(tmp_path):
    options = {"predictor": Signed, "disease": "Simulated Disease 1", "out": tmp_path}
    by_hand = mdabench.predict("signed.sign=1", **options)
    tuned = mdabench.predict("tune=nested", "seed=3", **options)
    assert tuned["mirna"].equals(by_hand["mirna"])
    assert (by_hand["params"][0], tuned["params"][0], tuned["seed"][0]) == ("sign=1", "sign=tuned", 3)
    record = json.loads((tmp_path / "candidates.json").read_text())
    assert [(own["queries"], own["params"]) for own in record["tuned"]] == [
        (["Simulated Disease 1"], {"sign": 1})
    ]
    assert (record["dataset"], record["tune"], record["inputs"]) == ("demo", "nested", "clean")
    assert "numpy" in record["versions"]


@pytest.mark.parametrize(
    "command",
    [
        "predict --all protocol=kfold",
        "predict --all kfold.folds=3",
        "predict --all rank_by=ap",
        "predict --all --release later.csv",
        "predict --all predictor=popularity tune=nested",
        "predict --all predictor=rlsmda gip.bandwidth=2",
        "audit tune=nested",
        "export tune=nested --out folds",
        "data seed=1",
    ],
)
def test_what_can_have_no_effect_is_refused(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(command.split()) == 2
    assert "no effect" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_names_stay_text(tmp_path):
    prediction = run_prediction(request(dataset=Small, predictor=LastFirst), tmp_path, all_pairs=True)
    screen = io.StringIO()
    print_prediction(prediction, Console(file=screen, force_terminal=False))
    assert "=Asthma, [red]Severe" in screen.getvalue()
    assert "\x1b" not in screen.getvalue()
    assert "\"'=Asthma" in (tmp_path / "candidates.csv").read_text()


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({}, "exactly one"),
        ({"disease": "Lung Neoplasms", "all": True}, "exactly one"),
        ({"all": True, "isolated": True}, "cannot go with --all"),
        ({"all": True, "top": 0}, "at least 1"),
        ({"disease": "Lung Neoplams"}, "Did you mean 'Lung Neoplasms'"),
        ({"mirna": "hsa-mir-2"}, "no candidates"),
        ({"all": True, "evidence": "dbdemc"}, "No evidence 'dbdemc'"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(predict, tmp_path, keywords, message):
    with pytest.raises(InputError, match=message):
        predict(**keywords)
    assert not list(tmp_path.iterdir())


def test_a_failing_predictor_is_named(predict):
    @dataclass
    class Broken(Predictor):
        def score(self, train):
            return train.associations * np.nan

    with pytest.raises(PluginError, match="'broken' failed: returned NaN"):
        predict(all=True, predictor=Broken)


def test_ties_and_warnings_are_told(predict, capsys):
    @dataclass
    class Constant(Predictor):
        def score(self, train):
            train.warn("did not converge")
            return np.zeros((5, 4))

    assert set(predict(all=True, predictor=Constant)["tied_with"]) == {5}
    told = capsys.readouterr().err
    assert "order means nothing" in told
    assert "did not converge" in told


def test_the_command_needs_no_mlflow(tmp_path):
    arguments = ["predict", "predictor=popularity", "--all", "--evidence", "later", "--out", str(tmp_path)]
    script = (
        f"import sys, mdabench.cli.main as cli; sys.exit(cli.main({arguments}) or 'mlflow' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8", check=True)
    assert all(word in done.stdout for word in ("sim-mir-", "[simulated]", "Popularity", "Chance"))
    assert "simulated: the data are simulated" in done.stdout


def test_a_name_with_a_comma_on_real_data(real_data, tmp_path):
    name = ["--disease", "Carcinoma, Hepatocellular"]
    assert main(["predict", "dataset=hmdd2", "predictor=rlsmda", *name, "--out", str(tmp_path)]) == 0
    assert pd.read_csv(tmp_path / "candidates.csv")["disease"].tolist() == ["Carcinoma Hepatocellular"] * 50


def test_the_result_never_overwrites_an_input(tmp_path):
    evidence = tmp_path / "candidates.csv"
    evidence.write_text("kept")
    with pytest.raises(mdabench.InputError, match="overwrite"):
        mdabench.predict(all=True, evidence=evidence, out=tmp_path)
    assert evidence.read_text() == "kept"
