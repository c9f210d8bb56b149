import numpy as np
import pytest

import mdabench
from helpers import SMALL, plugin_file
from mdabench.data import derived_table

PLUGIN = """
@dataclass
class Weighted(Predictor):
    power: float = 1.0

    def score(self, train):
        weight = float(Path(__file__).with_name("weight.txt").read_text())
        return weight * train.associations.sum(1, keepdims=True) ** self.power + 0 * train.associations

@dataclass
class Alike(Similarity):
    def compute(self, train, side):
        value = float(Path(__file__).with_name("alike.txt").read_text())
        return np.full((len(train.names(side)),) * 2, value)
"""


@pytest.fixture
def predict(tmp_path):
    """Gives the table, and whether any fit was made for it."""
    (tmp_path / "weight.txt").write_text("1")
    (tmp_path / "alike.txt").write_text("0.5")
    file = plugin_file(tmp_path, PLUGIN)

    def stored():
        return {path: path.read_text() for path in tmp_path.glob("out/fits/runs/*/manifest.json")}

    def call(*overrides, disease="Simulated Disease 1", **keywords):
        before = stored()
        options = {"plugins": file, "disease": disease, "out": tmp_path / "out", **keywords}
        table = mdabench.predict(
            *SMALL, "predictor=weighted", "similarity.mirna=alike", *overrides, **options
        )
        return table, stored() != before

    return call


def test_a_stored_fit_serves_another_disease_with_the_same_result(predict):
    assert predict()[1]
    reused, was_fitted = predict(disease="Simulated Disease 2")
    assert not was_fitted
    forced, was_fitted = predict(disease="Simulated Disease 2", force=True)
    assert was_fitted
    assert reused.equals(forced)
    assert reused.attrs == forced.attrs
    assert set(reused["inputs"]) == {"unverified"}


def test_any_change_makes_a_new_fit(predict, tmp_path):
    first, _ = predict()
    for override in ("weighted.power=2", "demo.seed=1"):
        assert predict(override)[1]
    assert predict(isolated=True)[1]
    (tmp_path / "weight.txt").write_text("2")
    assert predict()[0]["score"].equals(2 * first["score"])
    (tmp_path / "alike.txt").write_text("0.25")  # only the reasons read this
    assert set(predict()[0]["nearest_mirna_similarity"]) == {0.25}
    plugin_file(tmp_path, PLUGIN.replace("return weight", "return 3 * weight"))
    assert predict()[0]["score"].equals(6 * first["score"])


@pytest.mark.parametrize("name", ["scores.npy", "checksums.json"])
def test_a_damaged_fit_is_made_again(predict, tmp_path, capsys, name):
    first, _ = predict()
    for path in tmp_path.glob(f"out/fits/runs/*/{name}"):
        np.save(path, np.zeros((30, 20))) if name == "scores.npy" else path.unlink()
    assert predict()[0].equals(first)
    assert "is damaged" in capsys.readouterr().err


def test_a_derived_table_is_kept_only_while_intact_and_of_the_same_version(tmp_path, monkeypatch):
    monkeypatch.setattr("mdabench.data.derived.user_cache_folder", lambda: tmp_path)
    assert derived_table("names", "1", lambda: ["a"]) == ["a"]
    assert derived_table("names", "1", lambda: ["b"]) == ["a"]
    assert derived_table("names", "2", lambda: ["b"]) == ["b"]
    path = tmp_path / "derived/names.txt"
    path.write_text(path.read_text().replace('"b"', '"c"'))
    assert derived_table("names", "2", lambda: ["d"]) == ["d"]
    monkeypatch.setattr("mdabench.data.derived.user_cache_folder", lambda: path)  # cannot be written to
    assert derived_table("names", "2", lambda: ["e"]) == ["e"]
