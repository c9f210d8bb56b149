"""Attributes that load only when they are read."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from helpers import run, training
from mdabench import Attribute, Dataset, Deferred, InputError, Predictor
from mdabench.checks.sample import default_preset
from mdabench.checks.trial import Trial
from mdabench.core.pickling import dumps
from mdabench.data import padded
from mdabench.testing import sample_dataset
from mdabench_baselines import Popularity

SAMPLE = sample_dataset()


def dataset_with(load, version="1"):
    return replace(SAMPLE, attributes={"table": Attribute(Deferred(load, version), "mirna")})


def table():
    return np.arange(48 * 500.0).reshape(48, 500)


def test_an_unread_one_is_never_loaded(tmp_path):
    dataset = dataset_with(partial(np.load, tmp_path / "absent.npy"))
    assert training(dataset).has_attribute("table")
    Trial(Popularity(), dataset, default_preset()).cropped(20, 20).fit()
    runs = run(tmp_path, "protocol=kfold", "predictor=rlsmda", dataset=dataset)
    assert runs["rlsmda"].manifest.inputs == "clean"


def test_a_worker_loads_it_and_the_run_takes_its_origin(tmp_path):
    @dataclass
    class Reader(Predictor):
        def score(self, train):
            return train.attribute("table")[:, :36]

    np.save(tmp_path / "table.npy", table())
    dataset = dataset_with(partial(np.load, tmp_path / "table.npy"))
    own = run(tmp_path / "out", "protocol=kfold", dataset=dataset, predictor=Reader, jobs=2)["reader"]
    assert own.manifest.read == {"table": "unverified"}
    assert_array_equal(own.ranks["score"], 500 * own.ranks["row"] + own.ranks["column"])


def test_it_loads_once_comes_read_only_and_is_never_pickled():
    calls = []
    train = training(dataset_with(lambda: calls.append(1) or table()))
    before = len(dumps(train))
    assert train.attribute("table") is train.without(0, 0).attribute("table")
    assert calls == [1] and not train.attribute("table").flags.writeable
    assert len(dumps(train)) < before + 100
    assert any(key == "table" for key, _ in train._shared.checksums())


def test_the_version_alone_gives_its_fingerprint():
    dataset = dataset_with(table)
    before = replace(dataset).fingerprint
    training(dataset).attribute("table")
    assert dataset.fingerprint == before != dataset_with(table, "2").fingerprint


def test_it_follows_its_names_through_a_renumbering():
    by_name = dict(zip(SAMPLE.mirnas[::-1], range(48), strict=True))
    trial = Trial(Popularity(), dataset_with(lambda: by_name), default_preset())
    moved = trial.rearranged(np.array([5, 0, 9]), np.arange(36), (["a", "b", "c"], SAMPLE.diseases))
    assert moved.training().attribute("table").tolist() == [42, 47, 38]


def test_wrong_ones_are_refused():
    with pytest.raises(InputError, match="has 3 rows, but there are 48"):
        training(dataset_with(lambda: [1, 2, 3])).attribute("table")
    with pytest.raises(InputError, match="cannot be Deferred"):
        Attribute(Deferred(table, "1"), "pair")


def test_new_names_get_empty_rows_of_a_deferred_attribute():
    table = Attribute(Deferred(lambda: np.ones((2, 3)), "1"), "mirna")
    wider = padded(Dataset(np.eye(2), ["a", "b"], ["x", "y"], attributes={"table": table}), {"mirna": ["c"]})
    assert training(wider, "gip", "gip").attribute("table").sum(axis=1).tolist() == [3, 3, 0]
