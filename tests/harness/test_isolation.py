"""A predictor can reach nothing that depends on the hidden pairs."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

import mdabench
from helpers import SMALL, reachable, run, training
from mdabench import Fold, MissingInformation, PluginError, Predictor, SideInformation, Similarity
from mdabench.checks.sample import default_preset
from mdabench.core.training import Training
from mdabench.run.ranking import Ranker
from mdabench.run.tasks import Fitter


@pytest.fixture(scope="module")
def dataset():
    return mdabench.load_dataset("demo", *SMALL)


SEEN = []


@dataclass
class Spy(Predictor):
    def score(self, train):
        for side in ("mirna", "disease"):
            for name in ("gip", "integrated", "hamming"):
                train.similarity(name, side)
            train.derived(np.linalg.eigvalsh, side)
        SEEN.append((reachable(train), train.rng.random()))
        return train.associations


def test_nothing_reachable_changes_when_only_the_hidden_pairs_do(dataset):
    def view(pairs, number):
        rows, columns = pairs.T
        known = dataset.associations.copy()
        known[rows, columns] = 1
        whole = replace(dataset, associations=known)
        Fitter(training(whole), Ranker.of(whole), Spy(), False).folds({number: Fold(rows, columns)})
        return SEEN.pop()

    unknown = np.argwhere(dataset.associations == 0)
    assert view(unknown[:3], 0) == view(unknown[-5:], 9)
    # The same probe does notice a change in the training pairs.
    assert view(unknown[:3], 0)[0] != view(np.argwhere(dataset.associations)[:1], 0)[0]


def test_inputs_cannot_be_made_writable(dataset):
    train = training(dataset)
    for array in (train.associations, train.mirna_similarity, train.disease_similarity):
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.setflags(write=True)
    with pytest.raises(AttributeError):
        train.associations = None


CALLS = []


def counted(matrix):
    CALLS.append(1)
    return matrix.sum()


def test_only_what_ignores_the_pairs_is_reused_across_folds(dataset):
    full = training(dataset)
    folds = [full.without(*pair) for pair in np.argwhere(dataset.associations)[:3]]
    for side, calls in (("disease", 1), ("mirna", 3)):
        CALLS.clear()
        assert all(fold.derived(counted, side) == fold.derived(counted, side) for fold in folds)
        assert len(CALLS) == calls
    with pytest.raises(PluginError, match="module-level"):
        full.derived(lambda matrix: matrix * full.associations.sum(), "disease")


def in_a_list(matrix):
    return [np.zeros(3)]


def test_a_fold_cannot_leave_anything_in_the_cache(dataset):
    full = training(dataset)
    full.without(0, 0).derived(in_a_list, "disease")[0] += 1
    assert not full.without(0, 1).derived(in_a_list, "disease")[0].any()
    with pytest.raises(ValueError, match="read-only"):
        full.derived(np.linalg.eigh, "disease").eigenvalues[0] = 1


@pytest.mark.parametrize("peek", [lambda t: t.associations, lambda t: t.similarity("gip", "mirna")])
def test_a_fixed_similarity_is_given_no_pairs(dataset, peek):
    @dataclass
    class Mislabelled(Similarity):
        uses_associations = False

        def compute(self, train, side):
            return peek(train) @ peek(train).T

    preset = default_preset("own")
    train = Training.of(dataset, replace(preset, similarities={**preset.similarities, "own": Mislabelled()}))
    with pytest.raises(PluginError, match="uses_associations"):
        _ = train.mirna_similarity


def test_a_leaky_matrix_is_reachable_only_under_a_leaky_preset(dataset):
    side = SideInformation(mirna_matrices={"misim2010": np.eye(30)}, leaky=["misim2010"])
    leaky = replace(dataset, side_information=side)
    assert training(leaky, leaky=True).similarity("misim2010", "mirna").shape == (30, 30)
    assert not training(leaky).side_information.mirna_matrices
    with pytest.raises(MissingInformation):
        training(leaky).similarity("misim2010", "mirna")


@dataclass
class Recorder(Predictor):
    power: int = 1
    search_space = {"power": [0, 1, 2]}

    def score(self, train):
        SEEN.append(train.associations > 0)
        return np.outer(train.associations.sum(1) + 1, train.associations.sum(0) + 1) ** self.power


@pytest.mark.parametrize("protocol", ["kfold", "loocv", "new_disease", "holdout"])
def test_nested_tuning_never_sees_a_test_pair(tmp_path, protocol, monkeypatch):
    monkeypatch.setattr("mdabench.run.tasks.TIMING_SECONDS", -1)  # one fit times the tuning
    SEEN.clear()
    result = run(tmp_path, *SMALL, "tune=nested", protocol=protocol, predictor=Recorder)["recorder"]
    assert np.array_equal(SEEN.pop(0), SEEN[0])  # it is the first of those below
    choices = result.manifest.tuned
    assert sorted(fold for choice in choices for fold in choice["folds"]) == sorted(set(result.ranks.fold))
    fits_per_choice = 3 * 3  # settings x inner folds; with one job, all tuning comes first, in order
    for index, choice in enumerate(choices):
        tested = result.ranks[result.ranks.fold.isin(choice["folds"])]
        fits = SEEN[index * fits_per_choice : (index + 1) * fits_per_choice]
        assert len(fits) == fits_per_choice
        assert not any(seen[tested.row, tested.column].any() for seen in fits)
        assert choice["params"]["power"] > 0  # constant scores lose
    assert len(SEEN) == len(choices) * fits_per_choice + result.ranks.fold.nunique()


def test_a_parameter_that_the_user_set_is_not_tuned(tmp_path):
    result = run(tmp_path, *SMALL, "tune=nested", "recorder.power=1", protocol="kfold", predictor=Recorder)
    assert result["recorder"].manifest.tuned == []
