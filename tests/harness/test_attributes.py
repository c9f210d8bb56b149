"""Attributes, and the `inputs` that follow from what a run reads."""

import pickle
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

import mdabench
from helpers import SMALL, board_of, planned, reachable, run, runs, training
from mdabench import Attribute, Dataset, Fold, InputError, MissingInformation, Predictor, Protocol, Similarity
from mdabench.folds import training_of
from mdabench.report.methods_text import methods_text
from mdabench.run.split import split_of
from mdabench.testing import checks

ROWS, COLUMNS = 7, 5
NAMES = [f"m{i}" for i in range(ROWS)], [f"d{j}" for j in range(COLUMNS)]


@pytest.fixture(scope="module")
def demo():
    return mdabench.load_dataset("demo", *SMALL)


def of_every_form():
    rng = np.random.default_rng(0)
    return {
        "dense": Attribute(rng.random((ROWS, 3)), "mirna"),
        "sparse": Attribute(scipy.sparse.coo_matrix(rng.random((COLUMNS, 9)) < 0.3), "disease"),
        "text": Attribute([f"about {name}" for name in NAMES[0]], "mirna"),
        "square": Attribute(rng.random((COLUMNS, COLUMNS)), "disease", "independent"),
    }


@dataclass
class Listed(Protocol):
    fold: Fold

    def split(self, dataset, rng):
        return [self.fold]


@given(seed=st.integers(0, 10**6), cut=st.sampled_from([None, 5]))
def test_no_attribute_lets_a_hidden_pair_be_seen(seed, cut):
    """Two worlds share their training data and nothing else. A fold must not tell them apart."""
    rng = np.random.default_rng(seed)
    order = rng.permutation(ROWS * COLUMNS)
    seen = pd.DataFrame(
        {"cell": rng.choice(order[:12], 20), "time": rng.integers(6, size=20), "paper": "old"}
    )

    def view(hidden, tag):
        known = np.isin(np.arange(ROWS * COLUMNS), [*order[:12], *hidden]).reshape(ROWS, COLUMNS)
        # Rows about the hidden pairs, about unknown cells and, past the cut, about training pairs.
        extra = [*hidden, *rng.choice(order[12:], 6), *(rng.choice(order[:12], 4) if cut else [])]
        times = np.where(np.isin(extra, order[:12]), 9, rng.integers(10, size=len(extra)))
        unseen = pd.DataFrame({"cell": extra, "time": times, "paper": tag})
        table = pd.concat([unseen[:3], seen, unseen[3:]], ignore_index=True)
        table = table.assign(row=table.cell // COLUMNS, column=table.cell % COLUMNS)
        table = table.assign(kind=table.paper.astype("category"), papers=[[paper] for paper in table.paper])
        dataset = Dataset(known, *NAMES, attributes={**of_every_form(), "reports": Attribute(table, "pair")})
        tested, untested = np.divmod(hidden[:2], COLUMNS), np.divmod(hidden[2:], COLUMNS)
        (fold,) = split_of(Listed(Fold(*tested, hidden=untested, cut=cut)), dataset, 0).folds
        train = training_of(training(dataset), fold)
        reports = train.attribute("reports")
        pd.testing.assert_frame_equal(reports[list(seen)], seen)
        for name in dataset.attributes:
            train.attribute(name)
        assert tag.encode() not in pickle.dumps(train)
        return reachable(train)

    assert view(order[12:16], "SECRET") == view(order[-7:], "HIDDEN")


def test_inner_folds_hide_rows_too_and_undated_rows_do_not_pass_a_cut():
    rows, columns = np.nonzero(np.eye(ROWS, COLUMNS))
    table = Attribute(pd.DataFrame({"row": rows, "column": columns}), "pair")
    full = training(Dataset(np.eye(ROWS, COLUMNS), *NAMES, attributes={"notes": table}))
    assert list(full.without(0, 0).without(3, 3).attribute("notes").row) == [1, 2, 4]
    assert full.without(0, 0, cut=2000).attribute("notes").empty


def test_a_fit_cannot_change_an_attribute():
    table = Attribute(pd.DataFrame({"row": [0], "column": [0]}), "pair")
    full = training(Dataset(np.eye(ROWS, COLUMNS), *NAMES, attributes={**of_every_form(), "rows": table}))
    for train in full, pickle.loads(pickle.dumps(full)):
        for array in train.attribute("dense"), train.attribute("square"), train.attribute("sparse").data:
            with pytest.raises(ValueError, match="read-only"):
                array[0] = 2
        rows = train.attribute("rows")
        rows.loc[0, "row"] = 5
        assert train.attribute("rows").row[0] == 0
        assert isinstance(train.attribute("text"), tuple)
    with pytest.raises(MissingInformation, match="There are: dense, sparse"):
        full.attribute("absent")


def test_values_by_name_are_put_in_order():
    square = pd.DataFrame(np.arange(25.0).reshape(5, 5), NAMES[1], NAMES[1])
    given = {
        "frame": Attribute(square.iloc[::-1, [1, 0, 4, 3, 2]], "disease"),
        "series": Attribute(square["d0"][::-1], "disease"),
        "dict": Attribute({"d3": "x", "other": "y"}, "disease"),
    }
    train = training(Dataset(np.eye(ROWS, COLUMNS), *NAMES, attributes=given))
    assert np.array_equal(train.attribute("frame"), square)
    assert list(train.attribute("series")) == [0, 5, 10, 15, 20]
    assert train.attribute("dict") == (None, None, None, "x", None)


@pytest.mark.parametrize(
    ("values", "axis", "message"),
    [
        (np.ones((COLUMNS, 2)), "mirna", "5 rows, but there are 7"),
        (pd.DataFrame(np.ones((ROWS, 2)), list("abcdefg")), "mirna", "every name"),
        ("text", "mirna", "a row for each name"),
        (np.ones((ROWS, COLUMNS)), "pair", "DataFrame with the columns"),
        (pd.DataFrame({"row": [7], "column": [0]}), "pair", "from 0 to 6"),
        (np.ones(ROWS), "mirnas", "Did you mean 'mirna'"),
    ],
)
def test_an_attribute_that_does_not_fit_is_refused(values, axis, message):
    with pytest.raises(InputError, match=message):
        Dataset(np.eye(ROWS, COLUMNS), *NAMES, attributes={"a": Attribute(values, axis)})


@dataclass
class Degrees(Predictor):
    def score(self, train):
        assert train.has_attribute("table") and "other" not in train.side_information.mirna_matrices
        return train.associations.sum(1)[:, None] + train.associations.sum(0)


@dataclass
class Reads(Predictor):
    def score(self, train):
        return train.attribute("table") @ train.attribute("table").T @ train.associations


def with_table(dataset, *origin):
    table = Attribute(np.random.default_rng(0).random((30, 4)), "mirna", *origin)
    return replace(dataset, attributes={"table": table})


@pytest.mark.parametrize(
    ("origin", "protocol", "inputs"),
    [
        ((), "kfold", "unverified"),
        (("independent",), "kfold", "clean"),
        (("from_pairs",), "kfold", "leaky"),
        (("from_pairs",), "temporal", "clean"),
        (("suspected",), "temporal", "leaky"),
        ((), "temporal", "unverified"),
    ],
)
def test_a_run_is_as_clean_as_what_it_read(demo, tmp_path, origin, protocol, inputs):
    found = run(tmp_path, dataset=with_table(demo, *origin), predictor=[Reads, Degrees], protocol=protocol)
    assert {name: own.manifest.inputs for name, own in found.items()} == {
        "popularity": "clean",
        "degrees": "clean",
        "reads": inputs,
    }
    text = " ".join(methods_text(board_of(list(found.values())))[0])
    assert ("reads read table, which is independent" in text) == (origin == ("independent",))


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_read_through_a_cached_similarity_counts_for_each_run_that_uses_it(demo, tmp_path, jobs):
    # Workers cannot import this module, so its classes must be local ones, which are sent whole.
    @dataclass
    class FromTable(Similarity):
        uses_associations = False
        sides = ("mirna",)

        def compute(self, train, side):
            return train.attribute("table") @ train.attribute("table").T

    @dataclass
    class Counts(Predictor):
        def score(self, train):
            return np.add.outer(train.associations.sum(axis=1), train.associations.sum(axis=0))

    predictors = ["rlsmda", Counts, "lsgsp"]
    found = run(tmp_path, dataset=with_table(demo), similarity=FromTable, predictor=predictors, jobs=jobs)
    assert [own.manifest.inputs for own in found.values()] == ["clean", "unverified", "clean", "unverified"]
    assert found["lsgsp"].manifest.read == {"table": "unverified", "tree_numbers": "independent"}


def test_side_information_from_python_is_unverified_also_where_it_replaces_clean_values(demo, tmp_path):
    known = demo.side_information
    own = replace(known, disease_matrices={"semantic": np.eye(20)})
    changed = replace(known, tree_numbers={**known.tree_numbers, demo.diseases[0]: ["Z1"]})
    datasets = [replace(demo, side_information=side) for side in (known, own, changed, own.as_independent())]
    found = runs(tmp_path, dataset=datasets, predictor="rlsmda", protocol="kfold")[1::2]
    assert [own.manifest.inputs for own in found] == ["clean", "unverified", "unverified", "clean"]


@dataclass
class WithKernel(Predictor):
    kernel: object = None
    file: str = ""

    def input_files(self):
        return [self.file] if self.file else []

    def score(self, train):
        return train.associations if self.kernel is None else self.kernel @ train.associations


def test_data_that_a_plugin_brings_itself_is_unverified_until_declared(tmp_path):
    predictors = [WithKernel(), WithKernel(np.eye(30)), WithKernel(file=__file__)]
    for independent, inputs in (False, "unverified"), (True, "clean"):
        found = runs(tmp_path, *SMALL, predictor=predictors, protocol="kfold", independent=independent)
        assert [own.manifest.inputs for own in found[1:]] == ["clean", inputs, inputs]


def test_attributes_follow_the_names_in_the_contract_checks():
    sample = mdabench.testing.sample_dataset()
    rows, columns = np.nonzero(sample.associations)
    attributes = {
        "table": Attribute(sample.associations[:, :20], "mirna"),
        "reports": Attribute(pd.DataFrame({"row": rows, "column": columns}), "pair"),
    }

    @dataclass
    class Both(Reads):
        def score(self, train):
            reports = train.attribute("reports")
            assert sorted(zip(reports.row, reports.column, strict=True)) == list(
                map(tuple, np.argwhere(train.associations))
            )
            return super().score(train)

    for check in checks(Both, replace(sample, attributes=attributes)):
        if check.name in ("renumbering", "other_shapes", "inputs_untouched"):
            check()


@dataclass
class Noisy(Similarity):
    uses_associations = False

    def compute(self, train, side):
        train.warn("made up")
        noise = train.rng.random((len(train.names(side)), 3))
        return noise @ noise.T


def test_a_pair_free_similarity_gets_the_seed_and_keeps_its_warnings(tmp_path):
    options = {"similarity": Noisy, "predictor": "rlsmda", "protocol": "new_disease"}
    _, first, second = runs(tmp_path / "both", *SMALL, seed=[0, 1], **options)
    assert not first.ranks.score.equals(second.ranks.score)
    assert second.ranks.equals(run(tmp_path / "alone", *SMALL, seed=1, **options)["rlsmda"].ranks)
    assert first.manifest.warnings == {"made up": 20}


def test_loaders_that_differ_inside_an_array_are_two_datasets():
    @dataclass
    class FromArray(mdabench.DatasetLoader):
        pairs: np.ndarray

        def load(self):
            return Dataset(self.pairs, range(60), range(60), default_similarity="gip")

    pairs = np.eye(60)
    other = pairs.copy()
    other[30, 31] = 1  # printed, the two arrays look the same
    jobs = planned(dataset=[FromArray(pairs), FromArray(other)], predictor="popularity")
    assert [job.manifest.pairs for job in jobs] == [60, 61]


@pytest.mark.parametrize(
    ("value", "inputs"),
    [
        (np.eye(5).tolist(), "unverified"),
        (partial(np.add, np.eye(5)), "unverified"),
        (np.eye(5).dot, "unverified"),
        ((lambda kept: lambda: kept)(np.eye(5)), "unverified"),
        ((64, 32), "clean"),
        (np.tanh, "clean"),
    ],
)
def test_a_parameter_that_can_hold_data_is_unverified_even_as_a_default(tmp_path, value, inputs):
    @dataclass
    class Carrier(mdabench.Predictor):
        extra: object = field(default_factory=lambda: value)

        def score(self, train):
            return train.associations.T.sum(axis=0)[:, None] + train.associations

    found = run(tmp_path, *SMALL, "protocol=kfold", predictor=Carrier)
    assert found["carrier"].manifest.inputs == inputs
